// Events, and how they travel from the window to their target and back.
import { time } from "./clock.mjs";
import { watched } from "./lacks.mjs";
import { window } from "./native.mjs";

export class Event {
    /** @param {string} type @param {object} [details] */
    constructor(type, details) {
        this.type = type;
        this.bubbles = false;
        this.defaultPrevented = false;
        this.cancelBubble = false;
        this._halted = false;
        this.timeStamp = time();
        /** @type {any} */
        this.target = null;
        /** @type {any} */
        this.currentTarget = null;
        Object.assign(this, details);
    }
    get srcElement() {
        return this.target;
    }
    preventDefault() {
        this.defaultPrevented = true;
    }
    stopPropagation() {
        this.cancelBubble = true;
    }
    stopImmediatePropagation() {
        this.cancelBubble = this._halted = true;
    }
}
Object.assign(Event.prototype, { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false });
Object.assign(Event.prototype, {
    repeat: false,
    isTrusted: true,
    isComposing: false,
    cancelable: true,
});
// Assigning a member that no prototype has would go through the watcher, which is slow.
for (const name of `type bubbles defaultPrevented cancelBubble _halted timeStamp target
    currentTarget code key keyCode which charCode detail`.split(/\s+/))
    Reflect.set(Event.prototype, name, undefined);
watched(Event.prototype, "event");

/** @typedef {{callback: any, capture: boolean, once: boolean}} Listener */

/** @param {any} options */
const captures = (options) => Boolean(typeof options === "object" ? options?.capture : options);

/** @param {any} target @param {Event} event @param {boolean} capture */
function deliver(target, event, capture) {
    event.currentTarget = target;
    const listeners = target._listeners[event.type];
    for (let i = 0; listeners && i < listeners.length && !event._halted; i++) {
        const { callback, once } = listeners[i];
        if (listeners[i].capture !== capture) continue;
        if (once) target.removeEventListener(event.type, callback, capture);
        if (typeof callback === "function") callback.call(target, event);
        else callback.handleEvent(event);
    }
    const handler = `on${event.type}`;
    if (!capture && handler in target && typeof target[handler] === "function")
        target[handler](event);
}

export class EventTarget {
    constructor() {
        /**
         * Lists are replaced and never changed, since one may be in use.
         * @type {Record<string, Listener[]>}
         */
        this._listeners = Object.create(null);
    }
    /** @param {string} type @param {any} callback @param {any} [options] */
    addEventListener(type, callback, options) {
        const target = this ?? window;
        const list = target._listeners[type] ?? [];
        const capture = captures(options);
        if (!callback || list.some((old) => old.callback === callback && old.capture === capture))
            return;
        target._listeners[type] = [...list, { callback, capture, once: Boolean(options?.once) }];
        options?.signal?.addEventListener("abort", () =>
            target.removeEventListener(type, callback, capture),
        );
    }
    /** @param {string} type @param {any} callback @param {any} [options] */
    removeEventListener(type, callback, options) {
        const all = (this ?? window)._listeners;
        const capture = captures(options);
        all[type] = (all[type] ?? []).filter(
            (old) => old.callback !== callback || old.capture !== capture,
        );
    }
    /** @param {Event} event */
    dispatchEvent(event) {
        const path = [];
        /** @type {any} */
        let node = (event.target = this ?? window);
        for (; node; node = "_above" in node ? node._above : null) path.push(node);
        const outer = window.event;
        window.event = event;
        for (let i = path.length - 1; i >= 0 && !event.cancelBubble; i--)
            if (path[i]._listeners[event.type]) deliver(path[i], event, true);
        for (let i = 0; i < (event.bubbles ? path.length : 1) && !event.cancelBubble; i++)
            deliver(path[i], event, false);
        window.event = outer;
        return !event.defaultPrevented;
    }
}

/** @param {any} target @param {string} type @param {object} [details] */
export function fire(target, type, details) {
    EventTarget.prototype.dispatchEvent.call(target, new Event(type, details));
}

const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
watched(EventTarget.prototype, "element");
Object.assign(window, { addEventListener, removeEventListener, dispatchEvent, event: undefined });
Object.defineProperty(window, "_listeners", { value: Object.create(null) });
