// Elements, and the small parts that every section uses. Text enters the page only through these,
// as text nodes and attribute values.
"use strict";

/** @type {PageData} */
let DATA;

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/** @type {<T extends Element>(element: T, attributes: Attributes, children: Child[]) => T} */
function fillElement(element, attributes, children) {
    for (const [key, value] of Object.entries(attributes)) {
        if (value !== undefined && value !== false) element.setAttribute(key, String(value));
    }
    for (const child of children) if (child) element.append(child);
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
function el(tag, attributes = {}, ...children) {
    return fillElement(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
function svg(tag, attributes = {}, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    return fillElement(element, attributes, children);
}

/** @type {(label: string, act: () => void, attributes?: Attributes) => HTMLButtonElement} */
function pushButton(label, act, attributes = {}) {
    const element = el("button", { type: "button", ...attributes }, label);
    element.addEventListener("click", act);
    return element;
}

/** Worst first. Each has a shape and a word of its own, so that none relies on its colour. */
const OUTCOMES = {
    fail: { word: "failed", shape: "M2 1h12l1 1v12l-1 1H2l-1-1V2z", sign: "M5 5l6 6m0-6l-6 6" },
    unknown: { word: "unknown", shape: "M8 0l8 15H0z", sign: "M8 6v3.5m0 2.7v.1" },
    pass: { word: "passed", shape: "M8 .5a7.5 7.5 0 1 0 .01 0z", sign: "M5 8.5l2 2 4-4.5" },
    skipped: { word: "skipped", shape: "M8 0l8 8-8 8-8-8z", sign: "M5 8h6" },
};
const WORST_FIRST = /** @type {Outcome[]} */ (Object.keys(OUTCOMES));

/** Rules, and a bot with no band, pass without a win, but a tick would call the level sound. */
const NEVER_WON = { word: "never won", shape: OUTCOMES.pass.shape, sign: "M4.5 11.5l7-7" };

/** The badge for results that are shown as one. @param {Result[]} results @returns {Sign} */
function signOf(results) {
    const outcome = worstOf(results);
    const lost = results.some(({ wins }) => wins === 0) &&
        !results.some(({ wins, kind }) => wins || kind === "finished");
    return outcome === "pass" && lost ? "unwon" : outcome;
}

/** @param {Sign} outcome */
function badge(outcome) {
    const { word, shape, sign } = outcome === "unwon" ? NEVER_WON : OUTCOMES[outcome];
    return svg("svg",
        { "class": `badge ${outcome}`, "viewBox": "0 0 16 16", "role": "img", "aria-label": word },
        svg("path", { d: shape }), svg("path", { d: sign, class: "sign" }));
}

/** @param {{outcome: Outcome}} result */
const isFinding = ({ outcome }) => outcome === "fail" || outcome === "unknown";

/** A mutant or a margin. @param {Result} result */
const isStudy = ({ mutant, param }) => (mutant ?? param) !== undefined;

/** @param {Result[]} results */
const worstOf = (results) =>
    WORST_FIRST.find((outcome) => results.some((each) => each.outcome === outcome)) ?? "skipped";

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Whole from 100 up, and three digits below. @param {number} value */
const rounded = (value) =>
    String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @type {<T, Key>(items: T[], keyOf: (item: T) => Key) => Map<Key, T[]>} */
function grouped(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key).push(item);
    }
    return groups;
}

/** @type {(label: string, command: string) => HTMLElement} */
function commandLine(label, command) {
    const code = el("code", {}, command);
    const copy = pushButton("Copy", async () => {
        getSelection()?.selectAllChildren(code);
        try {
            await navigator.clipboard.writeText(command);
            copy.textContent = "Copied";
        } catch {
            copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
        }
        setTimeout(() => copy.textContent = "Copy", 1500);
    }, { "aria-live": "polite" });
    return el("div", { class: "command" }, el("span", {}, label), code, copy);
}

/**
 * The first cell of each row is its heading. A cell may be a `td` already.
 * @type {(label: string, headings: string[], rows: Child[][]) => HTMLElement}
 */
function dataTable(label, headings, rows) {
    /** @type {(cell: Child, column: number) => HTMLElement} */
    const toCell = (cell, column) => cell instanceof HTMLTableCellElement ? cell :
        column ? el("td", {}, cell) : el("th", { scope: "row" }, cell);
    const head = el("tr", {}, ...headings.map((each) => el("th", { scope: "col" }, each)));
    return el("div", { "class": "table", "tabindex": 0, "role": "region", "aria-label": label },
        el("table", {}, el("thead", {}, head),
            el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map(toCell))))));
}

/**
 * Something that opens, and is built only then.
 * @type {(head: Child[], build: () => Child[], attributes?: Attributes) => HTMLDetailsElement}
 */
function fold(head, build, attributes = {}) {
    const element = el("details", attributes, el("summary", {}, ...head));
    const fill = () =>
        element.open && element.children.length === 1 && fillElement(element, {}, build());
    element.addEventListener("toggle", fill);
    fill();
    return element;
}

/** @param {Child[]} children */
const remark = (...children) => el("p", { class: "remark" }, ...children);
