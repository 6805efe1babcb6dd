// MutationObserver.
import { window } from "./native.mjs";

/**
 * What is being observed. Nodes look whether it is empty before they describe a change.
 * @type {{observer: MutationObserver, target: any, options: any}[]}
 */
export let observed = [];

/** Text that became nodes later would look like a change. @param {any} node */
function makeNodes(node) {
    node._nodes().forEach(makeNodes);
}

class MutationObserver {
    /** @type {object[]} */
    _records = [];

    /** @param {(records: object[], observer: MutationObserver) => void} callback */
    constructor(callback) {
        this._callback = callback;
    }
    /** @param {any} target @param {any} given */
    observe(target, given) {
        const options = {
            attributes: Boolean(given.attributeFilter || given.attributeOldValue),
            characterData: Boolean(given.characterDataOldValue),
            ...given,
        };
        makeNodes(target);
        observed = observed.filter((old) => old.observer !== this || old.target !== target);
        observed.push({ observer: this, target, options });
    }
    disconnect() {
        observed = observed.filter((old) => old.observer !== this);
        this._records = [];
    }
    takeRecords() {
        return this._records.splice(0);
    }
}

const BLANK = { addedNodes: [], removedNodes: [], attributeName: null, oldValue: null };

/** @param {any} node @param {"childList" | "attributes" | "characterData"} type @param {any} how */
export function mutated(node, type, how) {
    const told = new Set();
    for (const { observer, target, options } of observed) {
        if (!options[type] || told.has(observer)) continue;
        if (options.subtree ? !target.contains(node) : target !== node) continue;
        if (how.attributeName && options.attributeFilter?.includes(how.attributeName) === false)
            continue;
        const record = { ...BLANK, ...how, type, target: node };
        if (!options[how.attributeName ? "attributeOldValue" : "characterDataOldValue"])
            record.oldValue = null;
        told.add(observer);
        if (observer._records.push(record) === 1)
            Promise.resolve().then(() => {
                if (observer._records.length) observer._callback(observer.takeRecords(), observer);
            });
    }
}

window.MutationObserver = MutationObserver;
