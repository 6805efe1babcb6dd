// Loading takes no virtual time, so the clock waits while the page loads or decodes anything.
import { settle as endCallback } from "../../window/clock.mjs";
import { document, giveUp, native, real, window } from "./platform.mjs";

const LONGEST_LOAD_MS = 25000;
/** A sound that the browser has stopped fetching may still become playable. */
const SUSPENDED_MS = 250;

/** The calls that give a promise of a load, by the class or object that has them. */
const PROMISED = {
    window: "fetch createImageBitmap",
    Response: "arrayBuffer blob bytes json text",
    Blob: "arrayBuffer bytes text",
    HTMLImageElement: "decode",
    FontFace: "load",
    FontFaceSet: "load",
    BaseAudioContext: "decodeAudioData",
    OfflineAudioContext: "startRendering",
    WebAssembly: "compile compileStreaming instantiate instantiateStreaming",
};

/** @type {Map<Promise<unknown>, string>} Each with words for it. */
const pending = new Map();
/** @type {WeakSet<object>} */
const scriptsWithSource = new WeakSet();

/** @param {Promise<unknown>} load @param {string} what */
function track(load, what) {
    const forget = () => pending.delete(load);
    pending.set(load, what);
    load.then(forget, forget);
}

/** @param {EventTarget} target @param {string[]} types @param {string} what */
function trackEvent(target, types, what) {
    const ends = (/** @type {(event: Event) => void} */ end) =>
        types.forEach((type) => target.addEventListener(type, end, { once: true, capture: true }));
    track(new real.Promise(ends), what);
}

/** @param {HTMLMediaElement} media */
function trackMedia(media) {
    if (!media.getAttribute("src") && !media.querySelector("source")) return;
    const quiet = () => media.dispatchEvent(new Event("foothold-quiet"));
    media.addEventListener("suspend", () => real.setTimeout(quiet, SUSPENDED_MS), { once: true });
    trackEvent(media, ["canplaythrough", "error", "foothold-quiet"], media.src);
}

/** @param {any} element One that has just been given a `src`. */
function trackSource(element) {
    if (element instanceof HTMLMediaElement) trackMedia(element);
    if (element instanceof HTMLScriptElement) scriptsWithSource.add(element);
    if (element instanceof HTMLImageElement && element.loading !== "lazy")
        trackEvent(element, ["load", "error"], element.src.slice(0, 200));
}

/**
 * Has `then` called after each call of a method. What that returns, if anything, is the result.
 * @param {any} owner @param {string} name
 * @param {(self: any, result: any, given: any[]) => any} then
 */
export function follow(owner, name, then) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
        apply(method, self, given) {
            const result = Reflect.apply(method, self, given);
            return then(self, result, given) ?? result;
        },
    });
}

for (const [owner, names] of Object.entries(PROMISED))
    for (const name of names.split(" "))
        follow(window[owner]?.prototype ?? window[owner], name, (_self, load, given) => {
            track(load, `${name}()`);
            // Tracking has handled a rejection. In a new promise, it is the game's to handle again.
            return name === "decodeAudioData" && given.length > 1 ? load : load.then();
        });

for (const Kind of [HTMLImageElement, HTMLMediaElement, HTMLScriptElement]) {
    const { set } = /** @type {any} */ (Object.getOwnPropertyDescriptor(Kind.prototype, "src"));
    Object.defineProperty(Kind.prototype, "src", {
        set(value) {
            set.call(this, value);
            trackSource(this);
        },
    });
}
follow(Element.prototype, "setAttribute", (self, _result, [name]) => {
    if (name === "src") trackSource(self);
});
follow(HTMLMediaElement.prototype, "load", trackMedia);
window.Audio = new Proxy(Audio, {
    construct(Real, given, Target) {
        const audio = Reflect.construct(Real, given, Target);
        trackMedia(audio);
        return audio;
    },
});
follow(XMLHttpRequest.prototype, "send", (request) => {
    if (request.readyState !== request.DONE) trackEvent(request, ["loadend"], "an XMLHttpRequest");
});
for (const name of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"])
    follow(FileReader.prototype, name, (reader) => trackEvent(reader, ["loadend"], `${name}()`));

new MutationObserver((changes) => {
    for (const change of changes)
        for (const node of /** @type {any} */ (change.addedNodes))
            if (scriptsWithSource.delete(node) && /^(module|.*script|)$/i.test(node.type))
                trackEvent(node, ["load", "error"], node.src);
}).observe(document, { childList: true, subtree: true });

const channel = new MessageChannel();
/** @type {(() => void)[]} */
const waiting = [];
channel.port1.onmessage = () => waiting.shift()?.();

/** Lets promise callbacks run, and the tasks that are already queued. */
function nextTask() {
    channel.port2.postMessage(null);
    return new real.Promise((resume) => waiting.push(() => resume(null)));
}

/** As the sandbox's settle(): returns once nothing is left to happen but by the clock. */
export async function settle() {
    for (;;) {
        native.runJobs();
        await nextTask();
        endCallback();
        if (document.fonts.status === "loading") track(document.fonts.ready, "a font");
        const [first] = pending;
        if (!first) return;
        const late = () => giveUp(`${first[1]} had not loaded after ${LONGEST_LOAD_MS / 1000} s`);
        const timer = real.setTimeout(late, LONGEST_LOAD_MS);
        await first[0].catch(() => {});
        real.clearTimeout(timer);
    }
}
