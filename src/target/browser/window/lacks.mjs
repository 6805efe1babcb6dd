// Tells what the game got wrong from what the sandbox lacks, and from a slip in the adapter.
//
// What is lacking is undefined, as in an old browser, so that a game can test for it. Each such
// read is noted, and an exception from a line that names one is a refusal and not a finding.
import { native, window } from "./native.mjs";

const LACKING_GLOBALS = `Animation BroadcastChannel CSS DeviceMotionEvent
    DeviceOrientationEvent EventSource FormData Gamepad GamepadEvent Notification
    OfflineAudioContext PerformanceObserver ReadableStream SharedWorker
    SpeechSynthesisUtterance Touch TouchEvent WebAssembly WebSocket caches confirm
    customElements getSelection indexedDB open prompt resizeTo speechSynthesis
    visualViewport`.split(/\s+/);
const LACKING_FAMILIES =
    /^((HTML|SVG|CSS|DOM|WebGL2?|GPU|RTC|IDB)[A-Z]\w*|Audio(Buffer|Worklet)\w*|MediaRecorder)$/;

/** @param {string} name */
const isLacking = (name) => LACKING_GLOBALS.includes(name) || LACKING_FAMILIES.test(name);

/**
 * The full name of each member that was read and found missing.
 * @type {Map<string, string>}
 */
const missed = new Map();

/**
 * Each file's text, for quoting.
 * @type {Map<string, string>}
 */
export const texts = new Map();

let adapterFile = "";

/** @param {string} file @param {string} text */
export function noteAdapter(file, text) {
    adapterFile = file;
    texts.set(file, text);
}

/** @type {Set<string>} */
const logged = new Set();

/**
 * Puts a line in the game's log, once.
 * @param {string} line
 */
export function note(line) {
    if (!logged.has(line)) native.print(`foothold: ${line}`);
    logged.add(line);
}

/**
 * Says that the game was given an answer which may not be a browser's. The level's results list it.
 * @param {string} what A clause, from a small set: "the size of text is an estimate".
 */
export function approximate(what) {
    native.approximate(what);
}

/** @param {string} name @param {string} fullName */
function noteLack(name, fullName) {
    missed.set(name, fullName);
    note(`the game read ${fullName}, which the sandbox lacks`);
}

const CONTEXT = "getContext()";
let gotContext = false;

/**
 * Notes the kind of context that a canvas was last asked for.
 * @param {string} kind @param {boolean} exists
 */
export function noteContext(kind, exists) {
    gotContext = exists;
    if (!gotContext) noteLack(CONTEXT, `canvas.getContext("${kind}")`);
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
 * The file, line and column of a frame of a stack, as far as it has them.
 * @param {string} frame
 */
const placeOf = (frame) =>
    /([^(]*?):(\d+)(?::(\d+))?\)?$/.exec(frame.replace(/^\s*at /, ""))?.slice(1) ?? [];

/**
 * The code around a frame of a stack.
 * @param {string} frame
 */
function codeAt(frame) {
    const [file, line, column] = placeOf(frame);
    const code = texts.get(file)?.split("\n")[Number(line) - 1] ?? "";
    const at = Number(column ?? 0);
    return code.length < 200 ? code : code.slice(Math.max(at - 40, 0), at + 40);
}

/** @type {(file: string, line: number, column: number) => string | null} */
let originalPlace = () => null;

/** @param {typeof originalPlace} mapper */
export function setStackMapper(mapper) {
    originalPlace = mapper;
}

/** @param {string} frame */
const originalFrame = (frame) =>
    frame.replace(
        /^(\s*at (?:.*? \()?)(.*?):(\d+)(?::(\d+))?(?=\)?$)/,
        (whole, before, file, line, column) => {
            const place = originalPlace(file, Number(line), Number(column ?? 1));
            return place ? before + place : whole;
        },
    );

/** @param {any} thrown @param {RegExp} hidden The frames to leave out. */
const framesOf = (thrown, hidden = /foothold:|\(native\)/) =>
    String(thrown?.stack ?? "")
        .split("\n")
        .filter((frame) => frame && !hidden.test(frame));

/**
 * The game's part of a stack, with a line end before each frame.
 * @param {any} thrown
 */
export const stackOf = (thrown) =>
    framesOf(thrown)
        .slice(0, 12)
        .map((frame) => `\n${originalFrame(frame)}`)
        .join("");

/** @param {Error} error @param {string} code */
function lackBehind(error, code) {
    if (error instanceof ReferenceError) return error.message.split(/\W+/).find(isLacking);
    if (error instanceof RangeError && error.message.startsWith("too many arguments"))
        return "a call with more than 65,534 arguments";
    if (!(error instanceof TypeError)) return undefined;
    // The only thing lacking that is null, and not undefined, is a kind of context.
    if (/of null/.test(error.message)) return gotContext ? undefined : missed.get(CONTEXT);
    for (const [, owner, name] of code.matchAll(/([\w$]*)\.(?=([\w$]+))/g)) {
        if (missed.has(name)) return missed.get(name);
        if (LACKING_FAMILIES.test(name) && !(name in window)) return name; // by any alias
        if (isLacking(name) && /^(window|self|globalThis)$/.test(owner)) return name;
    }
    return undefined;
}

/**
 * The line of the adapter that threw, by itself or in a call of the browser's. If the event loop
 * lies between, the callback was the game's, and the adapter only let time pass.
 * @param {any} thrown
 */
function adapterLineOf(thrown) {
    // No slip makes a plain Error. An adapter throws one to assert something of the game.
    if (thrown?.name === "Error") return undefined;
    // A frame "at <input>" is a place in JSON.
    const frames = framesOf(thrown, /foothold:(?!clock\.|events\.)|\(native\)|at <input>:/);
    // Which function of a cycle overflows the stack is chance, and the adapter may wrap the game's.
    const places = frames.slice(0, thrown?.message === "stack overflow" ? 12 : 1).map(placeOf);
    return places.every(([file]) => file === adapterFile) ? places[0]?.[1] : undefined;
}

/**
 * Ends the run for an exception that nothing caught.
 * @param {any} thrown @returns {never}
 */
export function fail(thrown) {
    const [frames, stack] = [framesOf(thrown), stackOf(thrown)];
    const lack = lackBehind(thrown, codeAt(frames[0] ?? ""));
    if (lack) native.refuse(`the game uses ${lack}, which the sandbox lacks${stack}`);
    const [what, line] = [String(thrown).replace(/\n/g, " "), adapterLineOf(thrown)];
    if (line) native.refuse(`${adapterFile}:${line}: ${what}${frames.length > 1 ? stack : ""}`);
    const lacks = missed.size
        ? `\nThe sandbox lacked: ${[...missed.values()].slice(-8).join(", ")}`
        : "";
    return native.crash(`threw ${what}${stack}${lacks}`);
}
