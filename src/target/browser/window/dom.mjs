// A document: a tree of elements with attributes and events, but no style sheets and no layout.
import { Event, EventTarget, fire } from "./events.mjs";
import { matches, parseHtml } from "./html.mjs";
import { native, window } from "./native.mjs";

export const VIEWPORT = { width: 1280, height: 720 };

/**
 * The classes of elements that do more than hold others.
 * @type {Record<string, any>}
 */
export const elementClasses = Object.create(null);

/** @template T @param {T[]} list */
const nodeList = (list) =>
    Object.defineProperty(list, "item", { value: (/** @type {number} */ i) => list[i] ?? null });

export class Node extends EventTarget {
    /**
     * Where its events bubble to.
     * @type {any}
     */
    _above = null;
    /** @type {any[]} */
    _children = [];
    /** Text and markup become nodes only if the game looks, since scores change on every frame. */
    _text = "";
    _isMarkup = false;

    get childNodes() {
        const text = this._text;
        this._text = "";
        if (text && this._isMarkup) parseHtml(text, this, document);
        else if (text) this.appendChild(new Text(text));
        return this._children;
    }
    /** @returns {any[]} */
    get children() {
        return nodeList(this.childNodes.filter((node) => node instanceof Element));
    }
    get parentNode() {
        return this._above === window ? null : this._above;
    }
    /** @returns {Element | null} */
    get parentElement() {
        return this._above instanceof Element ? this._above : null;
    }
    get ownerDocument() {
        return document;
    }
    get firstChild() {
        return this.childNodes[0] ?? null;
    }
    get lastChild() {
        return this.childNodes[this.childNodes.length - 1] ?? null;
    }
    get firstElementChild() {
        return this.children[0] ?? null;
    }
    get nextSibling() {
        return this.parentNode?.childNodes[this._above.childNodes.indexOf(this) + 1] ?? null;
    }
    /** @returns {string} */
    get textContent() {
        return this._text && !this._isMarkup
            ? this._text
            : this.childNodes.map((node) => node.textContent).join("");
    }
    set textContent(text) {
        this._fill(text, false);
    }
    /** @param {unknown} text @param {boolean} isMarkup */
    _fill(text, isMarkup) {
        while (this._children.length) this._children.pop()._above = null;
        this._text = String(text ?? "");
        this._isMarkup = isMarkup;
    }
    /** Called when it has been given a parent. */
    _attached() {}
    /** @param {any} node @param {any} next */
    insertBefore(node, next) {
        const list = this.childNodes;
        for (const added of node.nodeType === 11 ? [...node.childNodes] : [node]) {
            added.remove();
            list.splice(list.includes(next) ? list.indexOf(next) : list.length, 0, added);
            added._above = this;
            added._attached();
        }
        return node;
    }
    /** @param {any} node */
    appendChild(node) {
        return this.insertBefore(node, null);
    }
    /** @param {any[]} nodes */
    append(...nodes) {
        for (const node of nodes) this.appendChild(asNode(node));
    }
    /** @param {any[]} nodes */
    prepend(...nodes) {
        for (const node of nodes.reverse()) this.insertBefore(asNode(node), this.firstChild);
    }
    /** @param {any[]} nodes */
    replaceChildren(...nodes) {
        this._fill("", false);
        this.append(...nodes);
    }
    /** @param {any} node @param {any} old */
    replaceChild(node, old) {
        this.insertBefore(node, old);
        return this.removeChild(old);
    }
    /** @param {any} node */
    removeChild(node) {
        node.remove();
        return node;
    }
    remove() {
        this._above?._children.splice(this._above._children.indexOf(this), 1);
        this._above = null;
    }
    hasChildNodes() {
        return this.childNodes.length > 0;
    }
    /** @param {any} node @returns {boolean} */
    contains(node) {
        return node === this || (Boolean(node?.parentNode) && this.contains(node.parentNode));
    }
    /** @returns {any[]} */
    _descendants() {
        return this.children.flatMap((child) => [child, ...child._descendants()]);
    }
    /** @param {string} selector */
    querySelectorAll(selector) {
        return nodeList(this._descendants().filter((one) => matches(one, selector)));
    }
    /** @param {string} selector */
    querySelector(selector) {
        return this._descendants().find((one) => matches(one, selector)) ?? null;
    }
    /** @param {string} tag */
    getElementsByTagName(tag) {
        return this.querySelectorAll(tag);
    }
    /** @param {string} names */
    getElementsByClassName(names) {
        return this.querySelectorAll(`.${names.trim().split(/\s+/).join(".")}`);
    }
}

class Text extends Node {
    nodeType = 3;
    /** @param {unknown} text */
    constructor(text) {
        super();
        this.textContent = String(text);
    }
    get childNodes() {
        return this._children;
    }
    get nodeValue() {
        return this._text;
    }
    set nodeValue(text) {
        this.textContent = text;
    }
}

/** @param {unknown} item */
const asNode = (item) => (item instanceof Node ? item : new Text(item));

class Style {
    /** @param {string} name @param {string} value */
    setProperty(name, value) {
        Reflect.set(this, name, value);
    }
    /** @param {string} name */
    getPropertyValue(name) {
        return Reflect.get(this, name) ?? "";
    }
    /** @param {string} name */
    removeProperty(name) {
        Reflect.deleteProperty(this, name);
    }
}
for (const name of `cssText display visibility opacity position left top width height transform
    color`.split(/\s+/))
    Reflect.set(Style.prototype, name, "");

/** @param {Element} element */
function classListOf(element) {
    const names = () => element.className.split(/\s+/).filter(Boolean);
    const list = {
        contains: (/** @type {string} */ name) => names().includes(name),
        add(/** @type {string[]} */ ...added) {
            element.className = [...new Set([...names(), ...added])].join(" ");
        },
        remove(/** @type {string[]} */ ...gone) {
            element.className = names()
                .filter((name) => !gone.includes(name))
                .join(" ");
        },
        toggle(/** @type {string} */ name, on = !names().includes(name)) {
            (on ? list.add : list.remove)(name);
            return on;
        },
    };
    return list;
}

export class Element extends Node {
    nodeType = 1;
    id = "";
    className = "";
    value = "";
    checked = false;
    hidden = false;
    disabled = false;
    style = new Style();
    /** @type {Record<string, string>} */
    dataset = {};
    /** @type {Record<string, string>} */
    _attributes = Object.create(null);

    /** @param {string} tag */
    constructor(tag) {
        super();
        this.localName = tag;
        this.tagName = this.nodeName = tag.toUpperCase();
    }
    get classList() {
        return classListOf(this);
    }
    get valueAsNumber() {
        return parseFloat(this.value);
    }
    get innerText() {
        return this.textContent;
    }
    set innerText(text) {
        this._fill(text, false);
    }
    /** @returns {string} */
    get innerHTML() {
        return (
            this._text ||
            this.childNodes
                .map((node) => (node.nodeType === 1 ? node.outerHTML : node.textContent))
                .join("")
        );
    }
    set innerHTML(html) {
        this._fill(html, true);
    }
    get outerHTML() {
        const attributes = Object.entries(this._attributes).map(
            ([name, value]) => ` ${name}="${value}"`,
        );
        return `<${this.localName}${attributes.join("")}>${this.innerHTML}</${this.localName}>`;
    }
    /** @param {string} where @param {string} html */
    insertAdjacentHTML(where, html) {
        const nodes = document.createDocumentFragment();
        parseHtml(html, nodes, document);
        if (where === "beforeend" || where === "afterbegin")
            this.insertBefore(nodes, where === "beforeend" ? null : this.firstChild);
        else this._above.insertBefore(nodes, where === "beforebegin" ? this : this.nextSibling);
    }
    /** @param {string} typed @param {unknown} given */
    setAttribute(typed, given) {
        const name = typed.toLowerCase();
        const value = (this._attributes[name] = String(given));
        if (name === "class") this.className = value;
        else if (/^(id|value|src|href|type|name)$/.test(name)) Reflect.set(this, name, value);
        else if (/^(width|height)$/.test(name)) Reflect.set(this, name, parseInt(value, 10));
        else if (/^(checked|hidden|disabled)$/.test(name)) Reflect.set(this, name, true);
        else if (name.startsWith("data-"))
            this.dataset[name.slice(5).replace(/-(.)/g, (_, c) => c.toUpperCase())] = value;
        else if (name.startsWith("on"))
            Reflect.set(this, name, (/** @type {Event} */ event) =>
                new Function("event", value).call(this, event),
            );
    }
    /** @param {string} name */
    getAttribute(name) {
        return this._attributes[name.toLowerCase()] ?? null;
    }
    /** @param {string} name */
    hasAttribute(name) {
        return this.getAttribute(name) !== null;
    }
    /** @param {string} name */
    removeAttribute(name) {
        delete this._attributes[name.toLowerCase()];
    }
    /** @param {string} selector */
    matches(selector) {
        return matches(this, selector);
    }
    /** @param {string} selector @returns {Element | null} */
    closest(selector) {
        return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
    }
    cloneNode(deep = false) {
        const copy = document.createElement(this.localName);
        for (const [name, value] of Object.entries(this._attributes))
            copy.setAttribute(name, value);
        if (deep) copy.innerHTML = this.innerHTML;
        return copy;
    }
    /**
     * Its size in pixels if that was given, or else the window's.
     * @param {"width" | "height"} side
     */
    _size(side) {
        const styled = /^([\d.]+)px$/.exec(Reflect.get(this.style, side));
        if (styled) return Number(styled[1]);
        return side in this ? Number(Reflect.get(this, side)) : VIEWPORT[side];
    }
    get clientWidth() {
        return this._size("width");
    }
    get clientHeight() {
        return this._size("height");
    }
    get offsetWidth() {
        return this._size("width");
    }
    get offsetHeight() {
        return this._size("height");
    }
    getBoundingClientRect() {
        const [width, height] = [this.clientWidth, this.clientHeight];
        return { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
    }
    focus() {
        document.activeElement = this;
    }
    blur() {
        if (document.activeElement === this) document.activeElement = document.body;
    }
    click() {
        fire(this, "click", { bubbles: true });
    }
    scrollIntoView() {}
}
Object.assign(Element.prototype, {
    offsetLeft: 0,
    offsetTop: 0,
    scrollLeft: 0,
    scrollTop: 0,
    clientLeft: 0,
    clientTop: 0,
    offsetParent: null,
});

class Document extends Node {
    nodeType = 9;
    readyState = "loading";
    title = "";
    cookie = "";
    hidden = false;
    visibilityState = "visible";
    defaultView = window;
    /** @type {any} */
    currentScript = null;
    fonts = {
        ready: Promise.resolve(),
        load: async () => [],
        add: native.nothing,
        check: () => true,
    };
    documentElement = this.appendChild(new Element("html"));
    head = this.documentElement.appendChild(new Element("head"));
    body = this.documentElement.appendChild(new Element("body"));
    activeElement = this.body;
    /** With no page, whatever the scripts look for is taken to be there, and to be a canvas. */
    _invents = false;
    /** @type {Map<string, Element>} */
    _byId = new Map();

    /** @param {string} typed @returns {any} */
    createElement(typed) {
        const tag = typed.toLowerCase();
        return tag in elementClasses ? new elementClasses[tag]() : new Element(tag);
    }
    /** @param {string} _space @param {string} tag */
    createElementNS(_space, tag) {
        return this.createElement(tag);
    }
    /** @param {unknown} text */
    createTextNode(text) {
        return new Text(text);
    }
    createDocumentFragment() {
        return Object.assign(new Node(), { nodeType: 11 });
    }
    hasFocus() {
        return true;
    }
    /** @param {string} id */
    _invent(id) {
        return this._invents
            ? this.body.appendChild(Object.assign(this.createElement("canvas"), { id }))
            : null;
    }
    /** @param {string} id */
    getElementById(id) {
        const known = this._byId.get(id);
        if (known?.id === id && this.contains(known)) return known;
        const found = this._descendants().find((one) => one.id === id) ?? this._invent(id);
        if (found) this._byId.set(id, found);
        return found;
    }
    /** @param {string} selector */
    querySelector(selector) {
        if (/^#[\w-]+$/.test(selector)) return this.getElementById(selector.slice(1));
        return super.querySelector(selector) ?? (selector === "canvas" ? this._invent("") : null);
    }
}

export const document = new Document();
document._above = window;
Object.assign(window, {
    document,
    Node,
    Element,
    HTMLElement: Element,
    Document,
    Event,
    EventTarget,
});
for (const name of ["CustomEvent", "KeyboardEvent", "MouseEvent", "PointerEvent"])
    window[name] = Event;
