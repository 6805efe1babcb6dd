// Documents, and the window's own.
import { Element, MOST_IDS, elementClasses } from "./element.mjs";
import { ELEMENT_EVENTS, Event, defineHandlers } from "./events.mjs";
import { SVG, XHTML } from "./html.mjs";
import { window } from "./native.mjs";
import {
    CDATASection,
    Comment,
    DOCUMENT,
    DocumentFragment,
    Node,
    Text,
    defaults,
    live,
} from "./nodes.mjs";

const create = Object.create;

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

Object.assign(window, { document, Document, HTMLDocument, XMLDocument: Document });
