// Virtual time, and the event loop: tasks, timers and animation frames.
import { fail } from "./lacks.mjs";
import { native, window } from "./native.mjs";

export const FIRST_DATE = 1700000000000;
const PATIENT_READS = 100000;
/** Past this depth, a browser makes a timer wait at least so long. */
const [FREE_DEPTH, CLAMP_MS] = [6, 4];

/** In milliseconds since the page began to load. Loading itself takes none. */
let now = 0;
let reads = 0;
let period = 0;
let lastId = 0;
/** That of the timer which is running, or 0. */
let depth = 0;
let tasksAreHeld = false;

/**
 * Its depth counts the timers, itself included, of which each was set by the one before.
 * @typedef {{id: number, from: number, delay: number, repeats: boolean, depth: number,
 *     run: () => void}} Timer
 */
/** @type {Timer[]} */
const timers = [];
/** @type {{id: number, run: (time: number) => void}[]} */
const frames = [];
/** @type {(() => void)[]} */
const tasks = [];
/**
 * Promises that were rejected and have no handler yet.
 * @type {Map<object, unknown>}
 */
export const rejections = new Map();
/**
 * Nodes with children that have been taken from their parents, and may be garbage.
 * @type {object[]}
 */
export const removedTrees = [];

/**
 * A tick is just over 1000 / hz, and a sum of powers of two. Rounding then never leaves a
 * game's accumulator just short of a step, and every frame's length is exactly the same.
 * @param {number} hz
 */
export function setTickRate(hz) {
    period = Math.ceil((1000 / hz) * 2 ** 20 + 0.5) / 2 ** 20;
}
setTickRate(60);

export const time = () => now;
export const hasLoop = () => frames.length + timers.length > 0;

/**
 * Runs `task` soon, at no cost in time: a file has arrived, say.
 * @param {() => void} task
 */
export function later(task) {
    tasks.push(task);
}

/** No file arrives while the page is being parsed. @param {boolean} held */
export function holdTasks(held) {
    tasksAreHeld = held;
}

/** Runs promise callbacks and tasks until there are none. */
export function settle() {
    native.runJobs();
    depth = 0;
    if (removedTrees.length) native.freeTrees(removedTrees);
    while (tasks.length && !tasksAreHeld) {
        tasks.shift()?.();
        native.runJobs();
    }
    if (rejections.size) fail([...rejections.values()][0]);
}

/**
 * In a tick, a timer of about a tick's length is the game's loop, and must fire exactly once.
 * @param {Timer} timer @param {boolean} inTick
 */
function dueTime(timer, inTick) {
    if (inTick && Math.abs(timer.delay - period) < 1) return timer.from + period;
    return timer.from + Math.max(Math.trunc(timer.delay), timer.depth > FREE_DEPTH ? CLAMP_MS : 0);
}

// A real browser (../real) has to wait between callbacks, so it calls the next four itself.

/**
 * Fires the next timer that is due by `until`. If there is none, moves the clock there.
 * @param {number} until @param {boolean} inTick
 */
export function fireTimer(until, inTick) {
    let first = timers[0];
    for (let i = 1; i < timers.length; i++)
        if (dueTime(timers[i], inTick) < dueTime(first, inTick)) first = timers[i];
    const due = first ? dueTime(first, inTick) : Infinity;
    now = Math.max(now, Math.min(due, until));
    if (due > until) return false;
    if (first.repeats) first.from = now;
    else cancel(timers, first.id);
    depth = first.depth++;
    first.run();
    return true;
}

/** Returns the time at which the tick ends. */
export function beginTick() {
    reads = 0;
    return now + period;
}

/** Callbacks that are asked for after this belong to the next frame. */
export const newestFrame = () => lastId;

/**
 * Runs the next callback of the frame, if there is one.
 * @param {number} newest
 */
export function fireFrame(newest) {
    if (!frames.length || frames[0].id > newest) return false;
    const { run } = frames[0];
    frames.shift();
    run(now);
    return true;
}

/**
 * Moves the clock on, and fires timers on the way.
 * @param {number} until @param {boolean} inTick
 */
export function advance(until, inTick) {
    reads = 0;
    while (fireTimer(until, inTick)) settle();
}

export function animate() {
    for (const newest = newestFrame(); fireFrame(newest); ) settle();
}

export function runTick() {
    advance(beginTick(), true);
    animate();
}

/** @param {{id: number}[]} list @param {number} id */
function cancel(list, id) {
    const at = list.findIndex((item) => item.id === id);
    if (at >= 0) list.splice(at, 1);
}

/** @param {boolean} repeats */
function timerSetter(repeats) {
    return (/** @type {any} */ action, /** @type {any} */ delay, /** @type {any[]} */ ...rest) => {
        const run =
            typeof action === "function"
                ? () => action.apply(window, rest)
                : () => native.evaluate("timer", String(action), false);
        // A delay is a 32-bit integer, so that Infinity is none. An interval is at least 1 ms.
        const wait = Math.max(delay < 2 ** 31 ? Number(delay) : 0, repeats ? 1 : 0);
        timers.push({ id: ++lastId, from: now, delay: wait, repeats, depth: depth + 1, run });
        return lastId;
    };
}

/** A game that spins until the clock moves would never return, so enough reads move it. */
export function readClock() {
    if (++reads > PATIENT_READS) now += 0.125;
    return now;
}

/** Rounded up, so that whole milliseconds never fall behind the ticks. */
const readDate = () => FIRST_DATE + Math.ceil(readClock());

Date.now = readDate;
window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (real, parts, target) =>
        Reflect.construct(real, parts.length ? parts : [readDate()], target),
    apply: (Real) => String(new Real(readDate())),
});

Object.assign(window, {
    setTimeout: timerSetter(false),
    setInterval: timerSetter(true),
    clearTimeout: (/** @type {number} */ id) => cancel(timers, id),
    clearInterval: (/** @type {number} */ id) => cancel(timers, id),
    requestAnimationFrame(/** @type {(time: number) => void} */ run) {
        if (typeof run !== "function")
            throw new TypeError("requestAnimationFrame needs a function");
        frames.push({ id: ++lastId, run });
        return lastId;
    },
    cancelAnimationFrame: (/** @type {number} */ id) => cancel(frames, id),
    queueMicrotask: (/** @type {() => void} */ run) => void Promise.resolve().then(run),
});
