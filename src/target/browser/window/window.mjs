// The rest of the window: its size, storage, the console, and what it says of itself.
import { FIRST_DATE, readClock } from "./clock.mjs";
import { VIEWPORT } from "./dom.mjs";
import { EventTarget, fire } from "./events.mjs";
import { watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";

/** Empty at first. Its items are its own properties, as in a browser. */
class Storage {
    get length() {
        return Object.keys(this).length;
    }
    /** @param {number} index */
    key(index) {
        return Object.keys(this)[index] ?? null;
    }
    /** @param {unknown} name */
    getItem(name) {
        return Object.getOwnPropertyDescriptor(this, String(name))?.value.toString() ?? null;
    }
    /** @param {string} name @param {unknown} value */
    setItem(name, value) {
        Reflect.set(this, name, String(value));
    }
    /** @param {string} name */
    removeItem(name) {
        Reflect.deleteProperty(this, name);
    }
    clear() {
        for (const name of Object.keys(this)) this.removeItem(name);
    }
}

class AbortController {
    signal = Object.assign(new EventTarget(), { aborted: false });
    abort() {
        this.signal.aborted = true;
        fire(this.signal, "abort");
    }
}

/** Nothing is ever resized. */
class ResizeObserver {
    observe() {}
    unobserve() {}
    disconnect() {}
}

/** @param {any} value @param {Map<object, any>} copies @returns {any} */
function clone(value, copies) {
    if (typeof value !== "object" || !value) return value;
    if (copies.has(value)) return copies.get(value);
    if (value instanceof Date) return new Date(Number(value));
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
        return /** @type {any} */ (value).slice(0);
    if (value instanceof Set) return new Set(clone([...value], copies));
    if (value instanceof Map) return new Map(clone([...value], copies));
    /** @type {any} */
    const copy = Array.isArray(value) ? [] : {};
    copies.set(value, copy);
    for (const name of Object.keys(value)) copy[name] = clone(value[name], copies);
    return copy;
}

/** @param {unknown[]} parts */
function print(...parts) {
    native.print(
        parts
            .map((part) =>
                typeof part === "object" && part && !("toString" in part)
                    ? "[object]"
                    : String(part),
            )
            .join(" "),
    );
}

/** @type {Record<string, Function>} */
const console = {
    assert: (/** @type {unknown} */ holds, /** @type {unknown[]} */ ...parts) =>
        holds || print("Assertion failed:", ...parts),
};
for (const name of ["log", "info", "warn", "error", "debug", "trace", "dir", "table"])
    console[name] = print;
for (const name of ["clear", "count", "group", "groupCollapsed", "groupEnd", "time", "timeEnd"])
    console[name] = native.nothing;

const { width, height } = VIEWPORT;
Math.random = native.random;
// Strict code may assign only to globals that exist.
for (const type of `beforeunload blur click contextmenu dblclick error focus hashchange keydown
    keypress keyup load message mousedown mousemove mouseout mouseover mouseup pointerdown
    pointermove pointerup resize scroll unload wheel`.split(/\s+/))
    window[`on${type}`] = null;
Object.assign(window, {
    window,
    self: window,
    top: window,
    parent: window,
    innerWidth: width,
    innerHeight: height,
    outerWidth: width,
    outerHeight: height,
    devicePixelRatio: 1,
    scrollX: 0,
    scrollY: 0,
    pageXOffset: 0,
    pageYOffset: 0,
    scrollTo: native.nothing,
    focus: native.nothing,
    alert: print,
    console: watched(console, "console"),
    screen: watched({ width, height, availWidth: width, availHeight: height }, "screen"),
    performance: watched(
        { now: readClock, timeOrigin: FIRST_DATE, mark: native.nothing, measure: native.nothing },
        "performance",
    ),
    navigator: watched(
        {
            userAgent: "Mozilla/5.0 (X11; Linux x86_64) Foothold",
            appVersion: "5.0 (X11)",
            appName: "Netscape",
            platform: "Linux x86_64",
            vendor: "",
            language: "en-US",
            languages: ["en-US"],
            maxTouchPoints: 0,
            onLine: false,
            getGamepads: () => [],
        },
        "navigator",
    ),
    crypto: watched(
        {
            getRandomValues(/** @type {Uint32Array} */ array) {
                array.set(array.map(() => native.random() * 2 ** 32));
                return array;
            },
            randomUUID: () =>
                "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
                    Math.floor(native.random() * 16).toString(16),
                ),
        },
        "crypto",
    ),
    localStorage: new Storage(),
    sessionStorage: new Storage(),
    Storage,
    AbortController,
    ResizeObserver,
    matchMedia: (/** @type {string} */ media) =>
        Object.assign(new EventTarget(), { media, matches: false, addListener: native.nothing }),
    getComputedStyle: (/** @type {{style: object}} */ element) => element.style,
    structuredClone: (/** @type {unknown} */ value) => clone(value, new Map()),
});
