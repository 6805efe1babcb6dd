// Elements and documents.
import { ELEMENT_EVENTS, Event, defineHandlers, fire } from "./events.mjs";
import { SVG, XHTML, innerMarkup, markupOf, parseHtml } from "./html.mjs";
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
import {
    CDATASection,
    Comment,
    DOCUMENT,
    DocumentFragment,
    ELEMENT,
    Node,
    Text,
    changes,
    defaults,
    live,
} from "./nodes.mjs";
import { compileSelector } from "./selectors.mjs";
import { CSSStyleDeclaration } from "./style.mjs";
import { DOMTokenList, datasetOf } from "./tokens.mjs";

export { Node } from "./nodes.mjs";
export { VIEWPORT } from "./style.mjs";

const create = Object.create;
const MOST_IDS = 2000; // a game may give each of its objects a new one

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
    return (/** @type {Event} */ event) =>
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

/**
 * For each tag that needs no constructor, a prototype that holds its name.
 * @type {Record<string, object>}
 */
const prototypes = Object.create(null);

export class Document extends Node {
    get documentElement() {
        return this.firstElementChild;
    }
    get head() {
        return this.documentElement?.querySelector("head") ?? null;
    }
    get body() {
        return this._body?._above ? this._body : null;
    }
    get title() {
        return this.head?.querySelector("title")?.textContent.trim().replace(/\s+/g, " ") ?? "";
    }
    set title(text) {
        const old = this.head.querySelector("title");
        (old ?? this.head.appendChild(this.createElement("title"))).textContent = text;
    }
    /** @param {string} typed @returns {any} */
    createElement(typed) {
        const known = prototypes[typed];
        return known && !this._isXml ? create(known) : this._create(typed);
    }
    /** @param {string} typed @returns {any} */
    _create(typed) {
        if (this._isXml) return this.createElementNS(null, typed);
        if (typed in prototypes) return create(prototypes[typed]);
        const tag = String(typed).toLowerCase();
        const Kind = elementClasses[tag] ?? Element;
        if (Kind !== Element && !Object.hasOwn(Kind, "_isSimple")) return new Kind();
        const prototype = create(Kind.prototype);
        const _isPlain = prototype._attached === Node.prototype._attached;
        // Copies of the members that are read most, which are then found in one step.
        const { nodeType, _above, _children, _attributes, _style } = prototype;
        const members = { localName: tag, tagName: tag.toUpperCase(), _isPlain };
        defaults({ prototype }, { ...members, nodeType, _above, _children, _attributes, _style });
        return create((prototypes[typed] = prototype));
    }
    /** @param {string | null | undefined} space @param {string} tag */
    createElementNS(space, tag) {
        if (space === XHTML) return document.createElement(tag);
        const isKnown = space === SVG && tag.toLowerCase() in elementClasses;
        return Object.assign(isKnown ? document.createElement(tag) : new Element(tag), {
            namespaceURI: space ?? null,
            localName: tag.replace(/.*:/, ""),
            tagName: tag,
            ownerDocument: this,
        });
    }
    /** @param {unknown} text */
    createTextNode(text) {
        return new Text(String(text));
    }
    /** @param {unknown} text */
    createComment(text) {
        return new Comment(text);
    }
    /** @param {unknown} text */
    createCDATASection(text) {
        return new CDATASection(text);
    }
    createDocumentFragment() {
        return new DocumentFragment();
    }
    /** @param {string} kind */
    createEvent(kind) {
        return new (window[kind.replace(/s$/, "")] ?? Event)("");
    }
    /** @param {Node} node */
    importNode(node, deep = false) {
        return node.cloneNode(deep);
    }
    /** @param {string} id @returns {any} */
    getElementById(id) {
        return this._search((one) => one.id === String(id), 1)[0] ?? null;
    }
    /** @param {string} name */
    getElementsByName(name) {
        return live(() => this._search((one) => one._get("name") === name));
    }
    /** Gives it <html> and <head>, and a <body> that is not yet in it. */
    _begin() {
        this.appendChild(this.createElement("html")).appendChild(this.createElement("head"));
        return (this._body = this.createElement("body"));
    }
}
defaults(Document, { nodeType: DOCUMENT, nodeName: "#document", _isXml: false, _body: null });
defineHandlers(Document.prototype, `${ELEMENT_EVENTS} readystatechange visibilitychange`);

/** The window's document. It is always visible, and has the focus. */
class HTMLDocument extends Document {
    readyState = "loading";
    hidden = false;
    visibilityState = "visible";
    defaultView = window;
    _isXml = false;
    characterSet = "UTF-8";
    referrer = "";
    fullscreenElement = null;
    pointerLockElement = null;
    /** @type {any} */
    currentScript = null;
    /** @type {any} */
    _focused = null;
    /** With no page, whatever the scripts look for is taken to be there, and to be a canvas. */
    _invents = false;
    /** @type {Map<string, Element>} */
    _byId = new Map();

    get activeElement() {
        if (this._focused && !this._focused.isConnected) this._focused = null;
        return this._focused ?? this.body;
    }
    get scripts() {
        return this.getElementsByTagName("script");
    }
    get images() {
        return this.getElementsByTagName("img");
    }
    get forms() {
        return this.getElementsByTagName("form");
    }
    hasFocus() {
        return true;
    }
    /** @param {string} id */
    _invent(id) {
        if (!this._invents) return null;
        const canvas = Object.assign(this.createElement("canvas"), { id, tabIndex: 0 });
        return this.body.appendChild(canvas);
    }
    /** @param {string} id */
    _find(id) {
        const known = this._byId.get(id);
        if (known?.id === id && this.contains(known)) return known;
        const found = id ? super.getElementById(id) : null;
        if (this._byId.size === MOST_IDS) this._byId.clear();
        if (found) this._byId.set(id, found);
        return found;
    }
    /** @param {string} id */
    getElementById(id) {
        return this._find(String(id)) ?? this._invent(id);
    }
    /** @param {string} selector */
    querySelector(selector) {
        if (/^#[a-z][\w-]*$/i.test(selector)) return this.getElementById(selector.slice(1));
        return super.querySelector(selector) ?? (selector === "canvas" ? this._invent("") : null);
    }
}

/** It is empty until page.mjs begins it, when every class of element is known. */
export const document = Object.assign(new HTMLDocument(), { _above: window });
defaults(Node, { ownerDocument: document });

Object.assign(window, { document, Element, HTMLElement: Element });
Object.assign(window, { Document, HTMLDocument, XMLDocument: Document });
