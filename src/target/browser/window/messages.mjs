// Other ways to run something soon: messages, which are copied, and idle callbacks.
//
// All are timers here, so a loop of messages runs every 4 ms where a browser's would spin.
import "./clock.mjs";
import { EventTarget, defineHandlers, fire } from "./events.mjs";
import { DOMException } from "./exception.mjs";
import { window } from "./native.mjs";

const IDLE_MS = 5;
const { setTimeout, clearTimeout } = window; // a game may replace them

/** @param {any} value @param {Map<object, any>} copies @returns {any} */
function shallowCopy(value, copies) {
    const Kind = value.constructor;
    if (value instanceof Date || value instanceof RegExp) return new Kind(value);
    if (value instanceof ArrayBuffer) return value.slice(0);
    if (ArrayBuffer.isView(value)) {
        const length = "length" in value ? value.length : value.byteLength;
        return new Kind(clone(value.buffer, copies), value.byteOffset, length);
    }
    if (value instanceof Error) return new (window[value.name] ?? Error)(value.message);
    if (value instanceof Set) return new Set();
    if (value instanceof Map) return new Map();
    return Array.isArray(value) ? new Array(value.length) : {};
}

/** @param {any} value @param {Map<object, any>} copies @returns {any} */
function clone(value, copies) {
    if (typeof value === "function" || typeof value === "symbol" || value instanceof EventTarget)
        throw new DOMException("The value could not be cloned.", "DataCloneError");
    if (typeof value !== "object" || !value) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = shallowCopy(value, copies);
    copies.set(value, copy);
    if (value instanceof Set) for (const item of value) copy.add(clone(item, copies));
    else if (value instanceof Map)
        for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
    else if (!ArrayBuffer.isView(value))
        for (const name of Object.keys(value)) copy[name] = clone(value[name], copies);
    return copy;
}

/** @param {unknown} value */
export const structuredClone = (value) => clone(value, new Map());

class MessagePort extends EventTarget {
    /** @type {MessagePort | null} */
    _other = null;

    /** @param {unknown} message */
    postMessage(message) {
        const data = structuredClone(message);
        setTimeout(() => this._other?._other && fire(this._other, "message", { data }));
    }
    start() {}
    close() {
        this._other = null;
    }
}
defineHandlers(MessagePort.prototype, "message");

class MessageChannel {
    port1 = new MessagePort();
    port2 = new MessagePort();

    constructor() {
        [this.port1._other, this.port2._other] = [this.port2, this.port1];
    }
}

/** @param {unknown} message */
function postMessage(message) {
    const details = { data: structuredClone(message), origin: window.location.origin };
    setTimeout(() => fire(window, "message", { ...details, source: window }));
}

/** @param {(deadline: object) => void} run */
function requestIdleCallback(run) {
    return setTimeout(() => {
        // The clock stands still, so it is asking that uses the time up.
        let left = IDLE_MS;
        run({ didTimeout: false, timeRemaining: () => Math.max((left -= 1 / 16), 0) });
    }, 1);
}

Object.assign(window, { structuredClone, MessageChannel, MessagePort, postMessage });
Object.assign(window, { requestIdleCallback, cancelIdleCallback: clearTimeout });
