// What every element has: attributes, markup, measures and the focus. tags.mjs has the kinds.
import { document } from "./document.mjs";
import { ELEMENT_EVENTS, defineHandlers, fire } from "./events.mjs";
import { XHTML, innerMarkup, markupOf, parseHtml } from "./html.mjs";
import {
    boundingRect,
    innerLength,
    offset,
    offsetParent,
    outerLength,
    remembered,
} from "./layout.mjs";
import { mutated, observed } from "./mutations.mjs";
import { native, window } from "./native.mjs";
import { DocumentFragment, ELEMENT, Node, changes, defaults } from "./nodes.mjs";
import { compileSelector } from "./selectors.mjs";
import { CSSStyleDeclaration } from "./style.mjs";
import { DOMTokenList, datasetOf } from "./tokens.mjs";

export const MOST_IDS = 2000; // a game may give each of its objects a new one

/**
 * The classes of elements that do more than hold others, by their tags in lower case.
 * @type {Record<string, any>}
 */
export const elementClasses = Object.create(null);

/** An element's id is a global of last resort, which any declaration hides. */
const named = Object.create(Object.getPrototypeOf(window));
let namedCount = 0;
Object.setPrototypeOf(window, named);

/** @param {string} id */
function nameGlobal(id) {
    if (id in named || namedCount === MOST_IDS) return;
    namedCount++;
    Object.defineProperty(named, id, {
        get: () => document._find(id) ?? undefined,
        set(value) {
            const own = { value, writable: true, enumerable: true, configurable: true };
            Object.defineProperty(window, id, own);
        },
    });
}

/** @param {Element} element @param {string} code */
function inlineHandler(element, code) {
    /** @type {Function | undefined} */
    let run;
    return (/** @type {import("./events.mjs").Event} */ event) =>
        (run ??= new Function("event", `with (document) with (this) {${code}\n}`)).call(
            element,
            event,
        );
}

export class Element extends Node {
    /** @param {string} tag */
    constructor(tag) {
        super();
        this.localName = tag;
        this.tagName = tag.toUpperCase();
    }
    get nodeName() {
        return this.tagName;
    }
    /** An attribute, by its exact name. @param {string} name @returns {string | null} */
    _get(name) {
        return this._attributes?.[name] ?? null;
    }
    /**
     * Sets or removes an attribute, and tells only observers.
     * @this {any} @param {string} name @param {string | null} value
     */
    _put(name, value) {
        if (observed.length)
            mutated(this, "attributes", { attributeName: name, oldValue: this._get(name) });
        if (value === (this._attributes?.[name] ?? null)) return;
        changes.count++;
        if (this._stamp) this._stamp = 0;
        if (value !== null) (this._attributes ??= Object.create(null))[name] = value;
        else if (this._attributes) delete this._attributes[name];
    }
    /**
     * Acts on an attribute that was set or removed.
     * @this {any} @param {string} name @param {string | null} value
     */
    _changed(name, value) {
        if (name === "style") this.style.cssText = value ?? "";
        else if (name === "id" && value) nameGlobal(value);
        else if (name.startsWith("on")) this[name] = value && inlineHandler(this, value);
        else if (!this._isMedia || !(name in this)) return;
        else if (name === "src") Reflect.set(this, name, value ?? "");
        else if (name === "width" || name === "height") {
            const size = parseInt(value ?? "", 10);
            if (size >= 0) this[name] = size;
            else if (this.localName === "canvas") this[name] = name === "width" ? 300 : 150;
            this._put(name, value);
        }
    }
    get _isMedia() {
        return /^(canvas|img|audio|video)$/.test(this.localName);
    }
    /** @param {string} name */
    _key(name) {
        return this.namespaceURI === XHTML ? String(name).toLowerCase() : name;
    }
    /** @param {string} name @param {unknown} value */
    setAttribute(name, value) {
        this._put(this._key(name), String(value));
        this._changed(this._key(name), String(value));
    }
    /** @param {unknown} _space @param {string} name @param {unknown} value */
    setAttributeNS(_space, name, value) {
        this.setAttribute(name, value);
    }
    /** @param {string} name @returns {string | null} */
    getAttribute(name) {
        return (name === "style" && this._style?.cssText) || this._get(this._key(name));
    }
    /** @param {unknown} _space @param {string} name */
    getAttributeNS(_space, name) {
        return this.getAttribute(name);
    }
    /** @param {string} name */
    hasAttribute(name) {
        return this.getAttribute(name) !== null;
    }
    /** @param {string} name */
    removeAttribute(name) {
        if (!this.hasAttribute(name)) return;
        this._put(this._key(name), null);
        this._changed(this._key(name), null);
    }
    /** @param {string} name */
    toggleAttribute(name, on = !this.hasAttribute(name)) {
        if (!on) this.removeAttribute(name);
        else if (!this.hasAttribute(name)) this.setAttribute(name, "");
        return Boolean(on);
    }
    getAttributeNames() {
        return Object.keys({ ...this._attributes, ...(this._style?.length && { style: "" }) });
    }
    hasAttributes() {
        return this.getAttributeNames().length > 0;
    }
    /** A copy, by index and by name. */
    get attributes() {
        /** @type {any} */
        const list = this.getAttributeNames().map((name) => this.getAttributeNode(name));
        for (const one of [...list]) list[one.name] ??= one;
        list.item = (/** @type {number} */ index) => list[index] ?? null;
        list.getNamedItem = (/** @type {string} */ name) => this.getAttributeNode(name);
        return list;
    }
    /** @param {string} name */
    getAttributeNode(name) {
        const value = this.getAttribute(name);
        if (value === null) return null;
        return { name, nodeName: name, localName: name, value, nodeValue: value };
    }
    get id() {
        return this._attributes?.id ?? "";
    }
    set id(id) {
        this.setAttribute("id", id);
    }
    get className() {
        return this._attributes?.class ?? "";
    }
    set className(names) {
        this._put("class", String(names));
    }
    /** @param {string} name */
    _hasClass(name) {
        const names = this._attributes?.class;
        return names === name || (names?.includes(name) && names.split(/\s+/).includes(name));
    }
    get classList() {
        return new DOMTokenList(this);
    }
    set classList(names) {
        this.className = String(names);
    }
    get dataset() {
        return datasetOf(this);
    }
    /** @returns {any} */
    get style() {
        const style = (this._style ??= /** @type {any} */ (new CSSStyleDeclaration()));
        if (observed.length) style._owner = this;
        return style;
    }
    set style(text) {
        this.style.cssText = text;
    }
    get hidden() {
        return this._get("hidden") !== null;
    }
    set hidden(on) {
        this.toggleAttribute("hidden", Boolean(on));
    }
    get tabIndex() {
        return parseInt(this._get("tabindex") ?? (this._isControl ? "0" : "-1"), 10);
    }
    set tabIndex(index) {
        this._put("tabindex", String(index));
    }
    get innerText() {
        return this.textContent;
    }
    set innerText(text) {
        this._fill(text, false);
    }
    /** @returns {string} */
    get innerHTML() {
        // Markup that nothing has looked into is given back as it came, so that += stays cheap.
        return (this._isMarkup && this._text) || innerMarkup(this);
    }
    set innerHTML(given) {
        const html = given === null ? "" : String(given);
        const isRaw = this.localName === "style" || this.localName === "script";
        this._fill(html, !isRaw && (html.includes("<") || html.includes("&")));
        if (html.includes("id="))
            for (const [, id] of html.matchAll(/\sid=["']?([\w$]+)/g)) nameGlobal(id);
    }
    get outerHTML() {
        return markupOf(this);
    }
    set outerHTML(html) {
        this.insertAdjacentHTML("beforebegin", html);
        this.remove();
    }
    /** @param {string} where @param {any} node */
    insertAdjacentElement(where, node) {
        const places = ["beforebegin", "afterbegin", "beforeend", "afterend"];
        this[["before", "prepend", "append", "after"][places.indexOf(where.toLowerCase())]](node);
        return node;
    }
    /** @param {string} where @param {unknown} text */
    insertAdjacentText(where, text) {
        this.insertAdjacentElement(where, String(text));
    }
    /** @param {string} where @param {string} html */
    insertAdjacentHTML(where, html) {
        const nodes = new DocumentFragment();
        parseHtml(String(html), nodes, document);
        this.insertAdjacentElement(where, nodes);
    }
    /** @param {string} selector */
    matches(selector) {
        return Boolean(compileSelector(selector)(this, this));
    }
    /** @param {string} selector @returns {Element | null} */
    closest(selector) {
        return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
    }
    _copy() {
        const tag = this.namespaceURI === XHTML ? this.localName : this.tagName;
        const copy = this.ownerDocument.createElementNS(this.namespaceURI, tag);
        for (const name of this.getAttributeNames())
            copy.setAttribute(name, this.getAttribute(name));
        if (this._isMedia && this._url && !copy.src) copy.src = this._url;
        return copy;
    }
    getBoundingClientRect() {
        return { ...remembered(this, "rect", () => boundingRect(this)) };
    }
    getClientRects() {
        const box = this.getBoundingClientRect();
        return box.width || box.height ? [box] : [];
    }
    get offsetParent() {
        return offsetParent(this);
    }
    get _isFocusable() {
        return (this._isControl || this._get("tabindex") !== null) && !this._isDisabled;
    }
    focus() {
        if (!this._isFocusable || !this.isConnected || document._focused === this) return;
        document._focused?.blur();
        document._focused = this;
        fire(this, "focus");
        fire(this, "focusin", { bubbles: true });
    }
    blur() {
        if (document._focused !== this) return;
        document._focused = null;
        fire(this, "blur");
        fire(this, "focusout", { bubbles: true });
    }
    /** Fires a click, and does what one does to this kind of element. @param {object} details */
    _click(details) {
        return (
            !this._isDisabled &&
            fire(this, "click", { bubbles: true, cancelable: true, ...details })
        );
    }
    click() {
        this._click({ isTrusted: false, which: 1 });
    }
}
for (const [axis, [size, side]] of [
    ["Width", "Left"],
    ["Height", "Top"],
].entries())
    for (const [name, measure] of Object.entries({
        [`client${size}`]: innerLength,
        [`scroll${size}`]: innerLength,
        [`offset${size}`]: outerLength,
        [`offset${side}`]: offset,
    }))
        Object.defineProperty(Element.prototype, name, {
            get() {
                return remembered(this, name, () => measure(this, axis));
            },
        });
defaults(Element, {
    ...{ nodeType: ELEMENT, namespaceURI: XHTML, localName: "", tagName: "", title: "" },
    ...{ _stamp: 0, _measured: null },
    ...{ _attributes: null, _style: null, _isControl: false, _isDisabled: false },
    ...{ scrollLeft: 0, scrollTop: 0, clientLeft: 0, clientTop: 0 },
    ...{ scrollIntoView: native.nothing, scrollTo: native.nothing },
    ...{ setPointerCapture: native.nothing, releasePointerCapture: native.nothing },
});
defineHandlers(Element.prototype, ELEMENT_EVENTS);

Object.assign(window, { Element, HTMLElement: Element });
