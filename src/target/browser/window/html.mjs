// Reads HTML and CSS selectors, as far as finding a game's elements and scripts takes.
import { native } from "./native.mjs";

const EMPTY = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const RAW = /^(script|style|textarea|title|noscript|template)$/;
/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

/** @param {string} text */
const decode = (text) => text.replace(/&(\w+);/g, (whole, name) => ENTITIES[name] ?? whole);

/** @param {string} text @param {any} element */
function readAttributes(text, element) {
    for (const [, name, a, b, c] of text.matchAll(
        /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g,
    ))
        element.setAttribute(name, decode(a ?? b ?? c ?? ""));
}

/**
 * Appends the nodes that `html` describes to `root`.
 * @param {string} html @param {any} root @param {any} document
 */
export function parseHtml(html, root, document) {
    const piece =
        /<!--[^]*?-->|<[!?][^>]*>|<(\/?)([a-z][\w:-]*)((?:"[^"]*"|'[^']*'|[^>])*)>|([^][^<]*)/giy;
    /** @type {Record<string, any>} */
    const given = { html: document.documentElement, head: document.head, body: document.body };
    const open = [root];
    for (let found; (found = piece.exec(html));) {
        const [, closes, typed, attributes, text] = found;
        const tag = typed?.toLowerCase();
        const parent = open[open.length - 1];
        if (text?.trim()) parent.appendChild(document.createTextNode(decode(text)));
        if (!tag) continue;
        if (closes) {
            const at = open.map((element) => element.localName).lastIndexOf(tag);
            if (at > 0) open.length = at;
        } else if (tag in given) {
            readAttributes(attributes, given[tag]);
            if (tag !== "html") open.splice(1, open.length, given[tag]);
        } else {
            const element = document.createElement(tag);
            readAttributes(attributes, element);
            if (RAW.test(tag)) {
                const start = piece.lastIndex;
                const length = html.slice(start).search(new RegExp(`</${tag}|$`, "i"));
                element.textContent = html.slice(start, start + length);
                element._line = html.slice(0, start).split("\n").length;
                piece.lastIndex += length;
            }
            element._parsed = true;
            parent.appendChild(element);
            if (!EMPTY.test(tag)) open.push(element);
        }
    }
}

/** @param {any} element @param {string} compound Such as canvas#game.big[hidden]. */
function matchesCompound(element, compound) {
    const parts = compound.match(/\[[^\]]*\]|[#.:]?[^#.:[]+/g) ?? [];
    return parts.every((part) => {
        if (part[0] === "#") return element.id === part.slice(1);
        if (part[0] === ".") return element.classList.contains(part.slice(1));
        if (part === ":checked") return element.checked;
        const siblings = part[0] === ":" ? (element.parentNode?.children ?? [element]) : [];
        if (part === ":first-child") return siblings[0] === element;
        if (part === ":last-child") return siblings[siblings.length - 1] === element;
        const nth = /^:nth-child\((\d+)\)$/.exec(part);
        if (nth) return siblings[Number(nth[1]) - 1] === element;
        const attribute = /^\[([\w-]+)(?:=["']?(.*?)["']?)?\]$/.exec(part);
        if (attribute) {
            const value = element.getAttribute(attribute[1]);
            return attribute[2] === undefined ? value !== null : value === attribute[2];
        }
        if (!/^([\w-]+|\*)$/.test(part))
            native.refuse(`the game uses the selector "${part}", which the sandbox lacks`);
        return part === "*" || element.localName === part.toLowerCase();
    });
}

/** @param {any} element @param {string[]} steps @returns {boolean} */
function matchesSteps(element, steps) {
    if (!element || !matchesCompound(element, steps[steps.length - 1])) return false;
    const before = steps.slice(0, -1);
    if (!before.length) return true;
    if (before[before.length - 1] === ">")
        return matchesSteps(element.parentElement, before.slice(0, -1));
    for (let above = element.parentElement; above; above = above.parentElement)
        if (matchesSteps(above, before)) return true;
    return false;
}

/** @param {any} element @param {string} selectors */
export function matches(element, selectors) {
    return selectors
        .split(",")
        .some((one) => matchesSteps(element, one.match(/>|(?:\[[^\]]*\]|[^\s>])+/g) ?? [""]));
}
