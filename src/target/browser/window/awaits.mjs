// Rewrites an adapter for a real browser. There a frame is not over until its promise callbacks
// have run and its loads have arrived, so foothold.step and its kin have to be awaited.
import { parse } from "./parser.mjs";

const STEPS = ["step", "press", "click"];

/**
 * A function, and its name if it has one. `async` would go at `at`.
 * @typedef {{name: string | null, at: number, isAsync: boolean}} Body
 * @typedef {{node: any, isStatement: boolean, within: Body}} Call
 */

/** @param {any} node @param {any} parent @returns {Body} */
function bodyOf(node, parent) {
    const isMember = parent.value === node && (parent.kind ?? "init") === "init";
    const named = node.id ?? (parent.init === node ? parent.id : isMember ? parent.key : null);
    const at = isMember && parent.method ? parent.start : node.start;
    return { name: node.generator ? null : (named?.name ?? null), at, isAsync: node.async };
}

/** @param {any} node @param {any} parent @param {Body} within @param {Call[]} calls */
function findCalls(node, parent, within, calls) {
    if (/Function/.test(node.type)) within = bodyOf(node, parent);
    if (node.type === "CallExpression")
        calls.push({ node, isStatement: parent.type === "ExpressionStatement", within });
    for (const child of Object.values(node).flat())
        if (typeof child?.type === "string") findCalls(child, node, within, calls);
}

/**
 * Awaits each such call, and each call by name of a function that makes one. The result is the
 * body of a function, and returns a promise. Lines keep their numbers.
 * @param {string} text
 */
export function withAwaits(text) {
    /** @type {Set<Call>} */
    const awaited = new Set();
    /** @type {Call[]} */
    const calls = [];
    const tree = parse(text, false, () => undefined);
    findCalls(tree, {}, { name: null, at: 0, isAsync: true }, calls);
    /** @type {Set<string | null>} */
    const waiting = new Set();
    /** @param {any} callee */
    const waits = ({ name, object, property }) =>
        object?.name === "foothold"
            ? STEPS.includes(property.name)
            : waiting.has(object?.type === "ThisExpression" ? property.name : name);
    for (let known = -1; known < awaited.size; ) {
        known = awaited.size;
        for (const call of calls) {
            if (!waits(call.node.callee) || !(call.within.name || call.within.isAsync)) continue;
            awaited.add(call);
            if (!call.within.isAsync) waiting.add(call.within.name);
        }
    }
    /** @type {[number, string][]} */
    const inserts = [];
    for (const body of new Set([...awaited].map((call) => call.within)))
        if (!body.isAsync) inserts.push([body.at, "async "]);
    for (const { node, isStatement } of awaited)
        if (isStatement) inserts.push([node.start, " await "]);
        else inserts.push([node.start, "(await "], [node.end, ")"]);
    inserts.sort((a, b) => b[0] - a[0]);
    const edited = inserts.reduce((all, [at, add]) => all.slice(0, at) + add + all.slice(at), text);
    return `return (async () => {${edited}\n})();`;
}
