// Tells what the sandbox lacks from what the game got wrong.
//
// What is lacking is undefined, as in an old browser, so that a game can test for it. Each such
// read is noted, and an exception from a line that names one is a refusal and not a finding.
import { native } from "./native.mjs";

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

/** @param {any} thrown */
const framesOf = (thrown) =>
    String(thrown?.stack ?? "")
        .split("\n")
        .filter((frame) => frame && !/foothold:|\(native\)/.test(frame));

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
        if (isLacking(name) && /^(window|self|globalThis)$/.test(owner)) return name;
    }
    return undefined;
}

/**
 * Ends the run for an exception that nothing caught.
 * @param {any} thrown @returns {never}
 */
export function fail(thrown) {
    const [frames, stack] = [framesOf(thrown), stackOf(thrown)];
    const lack = lackBehind(thrown, codeAt(frames[0] ?? ""));
    if (lack) native.refuse(`the game uses ${lack}, which the sandbox lacks${stack}`);
    const lacks = missed.size
        ? `\nThe sandbox lacked: ${[...missed.values()].slice(-8).join(", ")}`
        : "";
    return native.crash(`threw ${String(thrown).replace(/\n/g, " ")}${stack}${lacks}`);
}
