// The rest of the window: its size, the console, and what it says of itself.
import { seededCrypto } from "./chance.mjs";
import { FIRST_DATE, readClock } from "./clock.mjs";
import { EventTarget, fire } from "./events.mjs";
import { DOMException } from "./exception.mjs";
import { watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { VIEWPORT, matchesMedia } from "./style.mjs";

class AbortSignal extends EventTarget {
    aborted = false;
    /** @type {unknown} */
    reason = undefined;

    throwIfAborted() {
        if (this.aborted) throw this.reason;
    }
}

class AbortController {
    signal = new AbortSignal();
    /** @param {unknown} reason */
    abort(reason = new DOMException("signal is aborted without reason", "AbortError")) {
        if (!this.signal.aborted)
            fire(Object.assign(this.signal, { aborted: true, reason }), "abort");
    }
}

/** @param {string} media */
function matchMedia(media) {
    const old = { addListener: native.nothing, removeListener: native.nothing };
    return Object.assign(new EventTarget(), old, { media, matches: matchesMedia(media) });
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
// These are always strings, even after `var name = 1`.
for (const key of ["name", "status"]) {
    let text = "";
    const set = (/** @type {unknown} */ value) => void (text = String(value));
    Object.defineProperty(window, key, { get: () => text, set, configurable: true });
}
Object.assign(window, {
    window,
    Window: class Window {
        /** @param {unknown} object */
        static [Symbol.hasInstance](object) {
            return object === window;
        }
    },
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
    scroll: native.nothing,
    scrollBy: native.nothing,
    scrollTo: native.nothing,
    blur: native.nothing,
    opener: null,
    frameElement: null,
    isSecureContext: true,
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
    crypto: watched(seededCrypto, "crypto"),
    AbortController,
    AbortSignal,
    matchMedia,
});
