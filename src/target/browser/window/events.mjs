// Events, and how they travel from the window to their target and back.
import { time } from "./clock.mjs";
import { approximate, watched } from "./lacks.mjs";
import { window } from "./native.mjs";

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

export class Event {
    /** @param {string} type @param {any} [given] */
    constructor(type, given) {
        /** @type {any} */
        const event = this;
        this.type = String(type);
        this.timeStamp = time();
        for (const name in given) if (name in event._members) event[name] = given[name];
    }
    get srcElement() {
        return Reflect.get(this, "target");
    }
    get returnValue() {
        return !this.defaultPrevented;
    }
    set returnValue(goesOn) {
        if (!goesOn) this.preventDefault();
    }
    preventDefault() {
        if (this.cancelable) this.defaultPrevented = true;
    }
    stopPropagation() {
        this.cancelBubble = true;
    }
    stopImmediatePropagation() {
        this.cancelBubble = this._halted = true;
    }
    composedPath() {
        return Reflect.get(this, "currentTarget") ? pathOf(this.srcElement) : [];
    }
    /** @param {string} type */
    initEvent(type, bubbles = false, cancelable = false) {
        this.type = type;
        this.bubbles = bubbles;
        this.cancelable = cancelable;
    }
}
const BASICS = { bubbles: false, cancelable: false, composed: false };
// Assigning a member that no prototype has would go through the watcher, which is slow.
Object.assign(Event.prototype, BASICS, PHASES, {
    _members: BASICS,
    _halted: false,
    type: "",
    timeStamp: 0,
    target: null,
    currentTarget: null,
    eventPhase: 0,
    isTrusted: false,
    defaultPrevented: false,
    cancelBubble: false,
});
window.Event = Object.assign(Event, PHASES);

/**
 * The prototype of each type of event that the sandbox itself fires.
 * @type {Record<string, object>}
 */
const prototypes = Object.create(null);

/**
 * @param {string} name @param {any} Base
 * @param {object} members Those that its constructor takes, with their defaults.
 */
function defineEvent(name, Base, members, types = "") {
    const Kind = Object.defineProperty(class extends Base {}, "name", { value: name });
    const _members = { ...Base.prototype._members, ...members };
    Object.assign(Kind.prototype, members, { _members });
    for (const type of types.split(" ")) prototypes[type] = Kind.prototype;
    return (window[name] = Kind);
}

/** @param {string} names */
const zeros = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, 0]));
const MODIFIERS = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
const UIEvent = defineEvent("UIEvent", Event, { detail: 0, which: 0, view: null });
const KEY = { code: "", key: "", repeat: false, isComposing: false, ...MODIFIERS };
const KeyboardEvent = defineEvent(
    "KeyboardEvent",
    UIEvent,
    { ...KEY, ...zeros("keyCode charCode location") },
    "keydown keypress keyup",
);
const POINTING = zeros(`button buttons clientX clientY screenX screenY pageX pageY offsetX offsetY
    x y movementX movementY`);
const MouseEvent = defineEvent(
    "MouseEvent",
    UIEvent,
    { ...POINTING, ...MODIFIERS, relatedTarget: null },
    "mousemove mousedown mouseup",
);
const POINTER = { pointerId: 0, pointerType: "", isPrimary: false, pressure: 0 };
defineEvent("PointerEvent", MouseEvent, POINTER, "pointermove pointerdown pointerup click");
defineEvent("WheelEvent", MouseEvent, zeros("deltaX deltaY deltaZ deltaMode"));
defineEvent("FocusEvent", UIEvent, { relatedTarget: null }, "focus blur focusin focusout");
defineEvent("InputEvent", UIEvent, { data: null, inputType: "" });
defineEvent("ErrorEvent", Event, { message: "", filename: "", lineno: 0, colno: 0, error: null });
defineEvent("MessageEvent", Event, { data: null, origin: "", source: null, ports: [] }, "message");
defineEvent("PopStateEvent", Event, { state: null }, "popstate");
Object.assign(defineEvent("CustomEvent", Event, { detail: null }).prototype, {
    /**
     * @this {any} @param {string} type @param {boolean} bubbles @param {boolean} cancelable
     * @param {unknown} detail
     */
    initCustomEvent(type, bubbles, cancelable, detail) {
        Object.assign(this, { type, bubbles, cancelable, detail });
    },
});
for (const Kind of [KeyboardEvent, MouseEvent])
    Kind.prototype.getModifierState = function (/** @type {string} */ name) {
        const member = `${name === "Control" ? "ctrl" : name.toLowerCase()}Key`;
        return member in MODIFIERS && this[member];
    };
watched(Event.prototype, "event");

/**
 * One that stands for a property such as `onclick` has that property's value as its `handler`.
 * @typedef {{callback: any, capture: boolean, once: boolean, removed: boolean, handler?: any}}
 *     Listener
 */

/**
 * A target's lists of listeners, by type. A list is replaced and never changed, since it may be in
 * use. The key is a symbol because games extend EventTarget, with members of any name.
 */
const LISTENERS = Symbol("listeners");

/** @param {any} target @param {string} type @returns {Listener[]} */
export const listenersOf = (target, type) => target[LISTENERS]?.[type] ?? [];

/** @param {any} target @param {string} type @param {Listener} listener */
function listen(target, type, listener) {
    if (type === "transitionend" || type === "animationend")
        approximate("CSS transitions and animations never end");
    (target[LISTENERS] ??= Object.create(null))[type] = [...listenersOf(target, type), listener];
}

/** @param {any} target @param {string} type @param {Listener | undefined} listener */
function forget(target, type, listener) {
    if (!listener) return;
    listener.removed = true;
    target[LISTENERS][type] = listenersOf(target, type).filter((other) => other !== listener);
}

/** @param {any} target @param {string} type @param {any} callback @param {boolean} capture */
const findListener = (target, type, callback, capture) =>
    listenersOf(target, type).find((old) => old.callback === callback && old.capture === capture);

/** @param {any} options */
const captures = (options) => Boolean(typeof options === "object" ? options?.capture : options);

/** @param {any} target @param {any} event @param {Listener[]} listeners @param {boolean} capture */
function deliver(target, event, listeners, capture) {
    for (let i = 0; i < listeners.length && !event._halted; i++) {
        const listener = listeners[i];
        if (listener.capture !== capture || listener.removed) continue;
        event.currentTarget = target;
        event.eventPhase = target === event.target ? 2 : capture ? 1 : 3;
        if (listener.once) forget(target, event.type, listener);
        const callback = listener.callback;
        if (typeof callback === "function") callback.call(target, event);
        else if (callback) callback.handleEvent(event);
        else if (listener.handler.call(target, event) === false) event.preventDefault();
    }
}

/** @param {any} target */
function pathOf(target) {
    const path = [];
    for (let node = target; node; node = node._above) path.push(node);
    return path;
}

/** @param {any} target @param {any} event */
function dispatch(target, event) {
    const type = event.type;
    const path = pathOf((event.target = target));
    const outer = window.event;
    window.event = event;
    for (let i = path.length - 1; i >= 0; i--) {
        const listeners = path[i][LISTENERS]?.[type];
        if (listeners && !event.cancelBubble) deliver(path[i], event, listeners, true);
    }
    for (let i = 0, count = event.bubbles ? path.length : 1; i < count; i++) {
        const listeners = path[i][LISTENERS]?.[type];
        if (listeners && !event.cancelBubble) deliver(path[i], event, listeners, false);
    }
    window.event = outer;
    event.currentTarget = null;
    event.eventPhase = 0;
    if (event.cancelBubble) event.cancelBubble = event._halted = false;
    return !event.defaultPrevented;
}

export class EventTarget {
    /** @param {string} type @param {any} callback @param {any} [options] */
    addEventListener(type, callback, options) {
        const target = this ?? window;
        const capture = captures(options);
        const { once, signal } = options ?? {};
        if (!callback || signal?.aborted || findListener(target, type, callback, capture)) return;
        const listener = { callback, capture, once: Boolean(once), removed: false };
        listen(target, type, listener);
        signal?.addEventListener("abort", () => forget(target, type, listener));
    }
    /** @param {string} type @param {any} callback @param {any} [options] */
    removeEventListener(type, callback, options) {
        const target = this ?? window;
        if (callback) forget(target, type, findListener(target, type, callback, captures(options)));
    }
    /** @param {Event} event */
    dispatchEvent(event) {
        if (!(event instanceof Event)) throw new TypeError("dispatchEvent needs an Event");
        return dispatch(this ?? window, event);
    }
}

/**
 * Gives `holder` properties such as `onclick`, which take their turn among the listeners.
 * @param {object} holder @param {string} types
 * @param {object} [owner] Whose listeners they are, if not those of the object that has them.
 */
export function defineHandlers(holder, types, owner) {
    for (const type of types.split(/\s+/)) {
        const find = (/** @type {any} */ target) => findListener(target, type, null, false);
        Object.defineProperty(holder, `on${type}`, {
            configurable: true,
            get() {
                return find(owner ?? this)?.handler ?? null;
            },
            set(handler) {
                const target = owner ?? this;
                const old = find(target);
                const fresh = { callback: null, capture: false, once: false, removed: false };
                if (typeof handler !== "function") forget(target, type, old);
                else if (old) old.handler = handler;
                else listen(target, type, { ...fresh, handler });
            },
        });
    }
}

/**
 * Sends an event of the browser's own, and says whether nothing cancelled it. For a target
 * without defineHandlers, a plain property such as `onload` is called after the listeners.
 * @param {any} target @param {string} type @param {object} [details]
 */
export function fire(target, type, details) {
    const event = Object.create(prototypes[type] ?? Event.prototype);
    event.type = type;
    event.timeStamp = time();
    event.isTrusted = true;
    const goesOn = dispatch(target, Object.assign(event, details));
    if (event.bubbles) return goesOn;
    const handler = Object.getOwnPropertyDescriptor(target, `on${type}`)?.value;
    if (typeof handler === "function" && target !== window)
        handler.call((event.currentTarget = target), event);
    return goesOn;
}

/** The window's alone, though <body> has them too. */
export const WINDOW_EVENTS = `beforeunload blur error focus hashchange load message offline online
    pagehide pageshow popstate resize scroll storage unhandledrejection unload`;
export const ELEMENT_EVENTS = `abort animationend blur canplay canplaythrough change click
    contextmenu dblclick dragover dragstart drop ended error focus fullscreenchange input keydown
    keypress keyup load loadeddata loadedmetadata mousedown mouseenter mouseleave mousemove
    mouseout mouseover mouseup pause play playing pointercancel pointerdown pointerenter
    pointerleave pointermove pointerout pointerover pointerup resize scroll selectstart submit
    timeupdate transitionend wheel`;

const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
for (const holder of [EventTarget.prototype, window])
    for (const key of [LISTENERS, "_above"])
        Object.defineProperty(holder, key, { value: null, writable: true });
watched(EventTarget.prototype, "element");
defineHandlers(window, `${WINDOW_EVENTS} ${ELEMENT_EVENTS}`, window);
Object.assign(window, { EventTarget, addEventListener, removeEventListener, dispatchEvent });
window.event = undefined;
