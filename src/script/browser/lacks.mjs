// Tells what the sandbox lacks from what the game got wrong.
//
// What is lacking is undefined, as in an old browser, so that a game can test for it. Each such
// read is noted, and an exception from a line that names one is a refusal and not a finding.
import { native } from "./native.mjs";

const LACKING_GLOBALS = `BroadcastChannel Blob CSS DOMMatrix DOMParser DOMPoint DOMRect EventSource
    File FileReader FormData Gamepad Headers ImageData IntersectionObserver Intl MessageChannel
    MutationObserver Notification RTCPeerConnection Request SharedWorker SpeechSynthesisUtterance
    TextEncoder WebAssembly WebGL2RenderingContext WebGLRenderingContext WebSocket Worker
    XMLSerializer caches confirm customElements history indexedDB postMessage prompt
    speechSynthesis visualViewport`.split(/\s+/);

/**
 * The full name of each member that was read in vain.
 * @type {Map<string, string>}
 */
const missed = new Map();

/**
 * Each file's text, for quoting.
 * @type {Map<string, string>}
 */
export const texts = new Map();

/** @type {Set<string>} */
const said = new Set();

/**
 * Puts a line in the game's log, once.
 * @param {string} words
 */
export function note(words) {
    if (!said.has(words)) native.print(`foothold: ${words}`);
    said.add(words);
}

/** @param {string} name @param {string} fullName */
export function noteLack(name, fullName) {
    missed.set(name, fullName);
    note(`the game read ${fullName}, which the sandbox lacks`);
}

/**
 * Notes reads of members that `object` does not have.
 * @template {object} T
 * @param {T} object One whose prototype is Object's.
 * @param {string} label
 */
export function watched(object, label) {
    /** @type {ProxyHandler<object>} */
    const handler = {
        get(base, name, receiver) {
            if (name in base || typeof name !== "string") return Reflect.get(base, name, receiver);
            if (!/^(on|_|then$|toJSON$)/.test(name)) noteLack(name, `${label}.${name}`);
            return undefined;
        },
    };
    Object.setPrototypeOf(object, new Proxy({}, handler));
    return object;
}

/**
 * The code around a frame of a stack.
 * @param {string} frame
 */
function codeAt(frame) {
    const [, file, line, column] =
        /([^(]*?):(\d+)(?::(\d+))?\)?$/.exec(frame.replace(/^\s*at /, "")) ?? [];
    const code = texts.get(file)?.split("\n")[Number(line) - 1] ?? "";
    const at = Number(column ?? 0);
    return code.length < 200 ? code : code.slice(Math.max(at - 40, 0), at + 40);
}

/** @param {Error} error @param {string} code */
function lackBehind(error, code) {
    if (error instanceof ReferenceError)
        return LACKING_GLOBALS.find((name) => error.message.split(/\W+/).includes(name));
    if (!(error instanceof TypeError) || /of null/.test(error.message)) return undefined;
    for (const name of code.match(/[\w$]+/g) ?? []) {
        if (missed.has(name) && code.includes(`.${name}`)) return missed.get(name);
        if (
            LACKING_GLOBALS.includes(name) &&
            new RegExp(`(window|self|globalThis)\\.${name}`).test(code)
        )
            return name;
    }
    return undefined;
}

/**
 * Ends the run for an exception that nothing caught.
 * @param {any} thrown @returns {never}
 */
export function fail(thrown) {
    const frames = String(thrown?.stack ?? "")
        .split("\n")
        .filter((frame) => frame && !/foothold:|\(native\)/.test(frame));
    const stack = frames
        .slice(0, 12)
        .map((frame) => `\n${frame}`)
        .join("");
    const lack = lackBehind(thrown, codeAt(frames[0] ?? ""));
    if (lack) native.refuse(`the game uses ${lack}, which the sandbox lacks${stack}`);
    const lacks = missed.size
        ? `\nThe sandbox lacked: ${[...missed.values()].slice(-8).join(", ")}`
        : "";
    return native.crash(`threw ${String(thrown).replace(/\n/g, " ")}${stack}${lacks}`);
}
