// What the shared modules (../../window) import, as a real browser has it. The server gives this
// module in place of each of the sandbox's others, so it runs before the clock is replaced.

/** @type {any} */
export const window = globalThis;
/** @type {any} */
export const document = window.document;

/** The browser's own, for our use. */
export const real = {
    fetch: window.fetch.bind(window),
    setTimeout: window.setTimeout.bind(window),
    clearTimeout: window.clearTimeout.bind(window),
    Promise,
};

/** @type {(answer: string) => void} */
let stop;
/** @type {Promise<string>} The answer that ends the run. */
export const stopped = new Promise((resolve) => (stop = resolve));

/** @param {any} thrown */
export function fail(thrown) {
    const frames = String(thrown?.stack ?? "")
        .split("\n")
        .filter((frame) => /^\s+at |@/.test(frame) && !frame.includes("/.foothold/"))
        .slice(0, 12)
        .map((frame) => `\n${frame.replace(`${location.origin}/`, "")}`);
    stop(`threw ${String(thrown).replace(/\n/g, " ")}${frames.join("")}`);
}

/** @param {string} message */
export function giveUp(message) {
    stop(`refused ${message}`);
}

/** As rng_unit in base/random.h. */
class Generator {
    state = 0n;

    next() {
        const wrap = (/** @type {bigint} */ n) => BigInt.asUintN(64, n);
        const fold = (/** @type {bigint} */ n) => n ^ (n >> 32n);
        this.state = wrap(this.state + 0x9e3779b97f4a7c15n);
        let mixed = wrap(this.state + 0x632be59bd9b4e019n);
        for (let round = 0; round < 2; round++) mixed = wrap(fold(mixed) * 0xd6e8feb86659fd93n);
        return Number(fold(mixed) >> 11n) * 2 ** -53;
    }
}

// There are two, as in engine/natives.c.
const [simulation, painting] = [new Generator(), new Generator()];
let isPainting = false;

/** @param {bigint} seed */
export function seedChance(seed) {
    [simulation.state, painting.state] = [seed, ~seed];
}

export const native = {
    /** @param {string} name @param {string} source */
    evaluate: (name, source) => (0, eval)(`${source}\n//# sourceURL=${encodeURI(name)}`),
    /** Promise callbacks run only once our caller has returned. */
    runJobs() {
        isPainting = false;
    },
    /** @param {string} message @returns {never} */
    refuse(message) {
        giveUp(message);
        throw new Error(message);
    },
    random: () => (isPainting ? painting : simulation).next(),
    paint() {
        isPainting = true;
    },
};

/** @param {EventTarget} target @param {string} type @param {any} details */
export function fire(target, type, details) {
    const Kind = type.startsWith("key")
        ? KeyboardEvent
        : type.startsWith("mouse")
          ? MouseEvent
          : PointerEvent;
    const common = { bubbles: true, cancelable: true, composed: true, view: window };
    return target.dispatchEvent(new Kind(type, { ...common, ...details }));
}

/** In the middle of an element. @param {HTMLElement} target */
export function clickOn(target) {
    if (target.matches(":disabled")) return;
    const { left, top, width, height } = target.getBoundingClientRect();
    const at = { clientX: left + width / 2, clientY: top + height / 2 };
    const pointer = { ...at, pointerId: 1, pointerType: "mouse", isPrimary: true };
    const hasMouseEvents = fire(target, "pointerdown", { ...pointer, buttons: 1 });
    if (!hasMouseEvents || fire(target, "mousedown", { ...at, buttons: 1, detail: 1 })) {
        document.activeElement?.blur();
        /** @type {any} */ (target.closest("a[href], button, input, [tabindex]"))?.focus();
    }
    fire(target, "pointerup", pointer);
    if (hasMouseEvents) fire(target, "mouseup", { ...at, detail: 1 });
    fire(target, "click", { ...pointer, detail: 1 });
}
