// The tree of a document: nodes, text, and lists of nodes.
//
// Some games build their elements anew on every frame. So a node has few members of its own, the
// rest being defaults on its prototype, and a tree that was removed is freed at once.
import { removedTrees } from "./clock.mjs";
import { EventTarget } from "./events.mjs";
import { DOMException } from "./exception.mjs";
import { parseHtml } from "./html.mjs";
import { mutated, observed } from "./mutations.mjs";
import { window } from "./native.mjs";
import { compileSelector } from "./selectors.mjs";

export const ELEMENT = 1;
export const DOCUMENT = 9;
const [TEXT, CDATA, COMMENT, FRAGMENT] = [3, 4, 8, 11];
const [DISCONNECTED, PRECEDING, FOLLOWING, CONTAINS, CONTAINED_BY] = [1, 2, 4, 8, 16];
const ARBITRARY = 32;

/** Counts changes to trees and attributes, so that what is worked out from them can be kept. */
export const changes = { count: 0 };

/** @type {any[]} */
const NO_CHILDREN = [];

/** @extends {Array<any>} */
class NodeList extends Array {
    static get [Symbol.species]() {
        return Array;
    }
    /** @param {number} index */
    item(index) {
        return this[index] ?? null;
    }
}

/** @param {any} nodes @returns {any[]} */
const nodeList = (nodes) => Object.setPrototypeOf(nodes, NodeList.prototype);

class HTMLCollection {
    _seen = -1;
    _found = NO_CHILDREN;

    /** @param {() => any[]} find */
    constructor(find) {
        this._find = find;
    }
    _items() {
        if (this._seen !== changes.count) this._found = this._find();
        this._seen = changes.count;
        return this._found;
    }
    get length() {
        return this._items().length;
    }
    /** @param {number} index */
    item(index) {
        return this._items()[index] ?? null;
    }
    /** @param {string} name */
    namedItem(name) {
        return this._items().find((one) => one.id === name || one._get("name") === name) ?? null;
    }
    [Symbol.iterator]() {
        return Array.prototype.values.call(this);
    }
}

/** @type {ProxyHandler<any>} */
const INDEXED = {
    get(list, key) {
        if (key in list || typeof key !== "string") return list[key];
        return key < ":" ? list._items()[key] : (list.namedItem(key) ?? undefined);
    },
    has: (list, key) => key in list || Object.hasOwn(list._items(), key),
};

/** A collection that follows the document. @param {() => any[]} find @returns {any} */
export const live = (find) => new Proxy(new HTMLCollection(find), INDEXED);

/** @param {any} node */
const isElement = (node) => node.nodeType === ELEMENT;

/** @param {any} node @param {number} step @param {boolean} elementsOnly */
function sibling(node, step, elementsOnly) {
    const list = node.parentNode?._children ?? NO_CHILDREN;
    let at = list.indexOf(node) + step;
    while (elementsOnly && list[at] && !isElement(list[at])) at += step;
    return list[at] ?? null;
}

/** @param {any} node */
function detach(node) {
    const parent = node._above;
    const list = parent._children;
    if (list[list.length - 1] === node) list.pop();
    else list.splice(list.indexOf(node), 1);
    node._above = null;
    changes.count++;
    if (observed.length) mutated(parent, "childList", { removedNodes: [node] });
}

/** @param {unknown[]} items Nodes and strings. @returns {any} */
function asNode(items) {
    const nodes = items.map((item) => (item instanceof Node ? item : new Text(item)));
    if (nodes.length === 1) return nodes[0];
    const fragment = new DocumentFragment();
    for (const node of nodes) fragment.appendChild(node);
    return fragment;
}

/**
 * Members that a class has on its prototype, which tsc cannot see there.
 * @type {new () => EventTarget & {[member: string]: any}}
 */
const Base = EventTarget;

// engine/trees.c knows `_children`, and that each child's `_above` is its parent.
export class Node extends Base {
    /**
     * Text and markup become nodes only if the game looks, since scores change on every frame.
     * @returns {any[]}
     */
    _nodes() {
        /** @type {any} */
        const self = this;
        const text = self._text;
        if (text) {
            self._text = "";
            if (self._isMarkup) parseHtml(text, this, this.ownerDocument);
            else this.appendChild(new Text(text));
        }
        return self._children;
    }
    get childNodes() {
        if (this._nodes() === NO_CHILDREN) Object.assign(this, { _children: [] });
        return nodeList(this._children);
    }
    get children() {
        return live(() => this._nodes().filter(isElement));
    }
    get childElementCount() {
        return this._nodes().filter(isElement).length;
    }
    /** @returns {any} */
    get parentNode() {
        return this._above === window ? null : this._above;
    }
    /** @returns {any} */
    get parentElement() {
        return this.nodeType !== DOCUMENT && this._above?.nodeType === ELEMENT ? this._above : null;
    }
    get isConnected() {
        return this.getRootNode().nodeType === DOCUMENT;
    }
    getRootNode() {
        /** @type {any} */
        let node = this;
        while (node._above && node._above !== window) node = node._above;
        return node;
    }
    get firstChild() {
        return this._nodes()[0] ?? null;
    }
    get lastChild() {
        return this._nodes().at(-1) ?? null;
    }
    get firstElementChild() {
        return this._nodes().find(isElement) ?? null;
    }
    get lastElementChild() {
        return this._nodes().filter(isElement).at(-1) ?? null;
    }
    get nextSibling() {
        return sibling(this, 1, false);
    }
    get previousSibling() {
        return sibling(this, -1, false);
    }
    get nextElementSibling() {
        return sibling(this, 1, true);
    }
    get previousElementSibling() {
        return sibling(this, -1, true);
    }
    /** @returns {string} */
    get textContent() {
        if (this._text && !this._isMarkup) return this._text;
        const parts = this._nodes().filter((node) => node.nodeType !== COMMENT);
        return parts.map((node) => node.textContent).join("");
    }
    set textContent(text) {
        this._fill(text, false);
    }
    /** @this {any} @param {unknown} text @param {boolean} isMarkup */
    _fill(text, isMarkup) {
        const list = this._children;
        if (list.length || isMarkup || this._isMarkup) changes.count++;
        while (list.length) list[list.length - 1].remove();
        this._text = String(text ?? "");
        this._isMarkup = isMarkup;
        if (observed.length) this._nodes();
    }
    /** Called when it has been given a parent. */
    _attached() {}
    /** @this {any} @param {any} node @param {any} next */
    insertBefore(node, next) {
        if (next && next._above !== this)
            throw new DOMException("The node to insert before is not a child.", "NotFoundError");
        if (!node?.nodeType) throw new TypeError("The child is not a Node.");
        if (node.nodeType === FRAGMENT) {
            for (const child of [...node._nodes()]) this.insertBefore(child, next);
            return node;
        }
        if (node === this || (node._children.length && node.contains(this)))
            throw new DOMException("The new child contains the parent.", "HierarchyRequestError");
        if (node === next) return node;
        if (node._above) detach(node);
        if (this._nodes() === NO_CHILDREN) this._children = /** @type {any} */ ([]);
        if (next) this._children.splice(this._children.indexOf(next), 0, node);
        else this._children.push(node);
        node._above = this;
        changes.count++;
        if (observed.length) mutated(this, "childList", { addedNodes: [node] });
        node._attached();
        return node;
    }
    /** @this {any} @param {any} node @returns {any} */
    appendChild(node) {
        // The usual case, a new element after others, without the checks that it cannot fail.
        const list = this._children;
        const isPlain = node?._isPlain && !node._above && node._children === NO_CHILDREN;
        if (!isPlain || !list.length || observed.length) return this.insertBefore(node, null);
        list[list.length] = node;
        node._above = this;
        changes.count++;
        return node;
    }
    /** @param {unknown[]} items */
    append(...items) {
        this.appendChild(asNode(items));
    }
    /** @param {unknown[]} items */
    prepend(...items) {
        this.insertBefore(asNode(items), this.firstChild);
    }
    /** @param {unknown[]} items */
    before(...items) {
        this.parentNode?.insertBefore(asNode(items), this);
    }
    /** @param {unknown[]} items */
    after(...items) {
        this.parentNode?.insertBefore(asNode(items), this.nextSibling);
    }
    /** @param {unknown[]} items */
    replaceWith(...items) {
        this.parentNode?.replaceChild(asNode(items), this);
    }
    /** @param {unknown[]} items */
    replaceChildren(...items) {
        this._fill("", false);
        this.append(...items);
    }
    /** @param {any} node @param {any} old */
    replaceChild(node, old) {
        this.insertBefore(node, old);
        return node === old ? old : this.removeChild(old);
    }
    /** @param {any} node */
    removeChild(node) {
        if (node._above !== this)
            throw new DOMException(
                "The node to be removed is not a child of this node.",
                "NotFoundError",
            );
        detach(node);
        if (node._children.length) removedTrees.push(node);
        return node;
    }
    remove() {
        this._above?.removeChild(this);
    }
    hasChildNodes() {
        return this._nodes().length > 0;
    }
    /** @param {any} node */
    contains(node) {
        while (node && node !== this) node = node._above;
        return Boolean(node);
    }
    /** @param {any} other */
    compareDocumentPosition(other) {
        if (other === this) return 0;
        if (this.contains(other)) return CONTAINED_BY | FOLLOWING;
        if (other.contains(this)) return CONTAINS | PRECEDING;
        if (other.getRootNode() !== this.getRootNode()) return DISCONNECTED | ARBITRARY | PRECEDING;
        let shared = other._above;
        while (!shared.contains(this)) shared = shared._above;
        const holdsEither = (/** @type {Node} */ one) => one.contains(this) || one.contains(other);
        return shared._nodes().find(holdsEither).contains(this) ? FOLLOWING : PRECEDING;
    }
    /** A copy without children. @returns {any} */
    _copy() {
        return new DocumentFragment();
    }
    cloneNode(deep = false) {
        const copy = this._copy();
        if (deep) for (const child of this._nodes()) copy.appendChild(child.cloneNode(true));
        return copy;
    }
    /**
     * The elements below it that pass `test`, in the document's order.
     * @param {(element: any, scope: any) => unknown} test @param {any[]} found @param {any} scope
     */
    _search(test, most = Infinity, found = [], scope = this) {
        /** @type {any} */
        const list = this._isMarkup ? this._nodes() : this._children;
        for (let i = 0; i < list.length && found.length < most; i++) {
            const node = list[i];
            if (node.nodeType !== ELEMENT) continue;
            if (test(node, scope)) found.push(node);
            if (node._children.length || node._isMarkup) node._search(test, most, found, scope);
        }
        return found;
    }
    /** @param {string} selector */
    querySelectorAll(selector) {
        return nodeList(this._search(compileSelector(selector)));
    }
    /** @param {string} selector */
    querySelector(selector) {
        return this._search(compileSelector(selector), 1)[0] ?? null;
    }
    /** @param {string} tag */
    getElementsByTagName(tag) {
        const names = [tag, tag.toUpperCase()];
        return live(() => this._search((one) => tag === "*" || names.includes(one.tagName)));
    }
    /** @param {string} names */
    getElementsByClassName(names) {
        const wanted = String(names).trim().split(/\s+/);
        return live(() => this._search((one) => wanted.every((name) => one._hasClass(name))));
    }
}

const NODE_TYPES = {
    ELEMENT_NODE: ELEMENT,
    TEXT_NODE: TEXT,
    CDATA_SECTION_NODE: CDATA,
    COMMENT_NODE: COMMENT,
    DOCUMENT_NODE: DOCUMENT,
    DOCUMENT_FRAGMENT_NODE: FRAGMENT,
};

/**
 * Gives a class's instances members that cost them nothing until they are assigned.
 * @param {{prototype: object}} Kind @param {object} members
 */
export function defaults(Kind, members) {
    Object.defineProperties(Kind.prototype, Object.getOwnPropertyDescriptors(members));
}
Object.assign(Node, NODE_TYPES);
defaults(Node, NODE_TYPES);
defaults(Node, { _above: null, _children: NO_CHILDREN, _text: "", _isMarkup: false });
defaults(Node, { _isPlain: false, nodeValue: null, namespaceURI: null, ownerDocument: null });

export class Text extends Node {
    /** @param {unknown} data */
    constructor(data = "") {
        super();
        this._data = String(data);
    }
    get textContent() {
        return this._data;
    }
    set textContent(data) {
        if (observed.length) mutated(this, "characterData", { oldValue: this._data });
        this._data = String(data ?? "");
    }
    get length() {
        return this._data.length;
    }
    _copy() {
        return Reflect.construct(this.constructor, [this._data]);
    }
}
const DATA = Object.getOwnPropertyDescriptor(Text.prototype, "textContent") ?? {};
Object.defineProperties(Text.prototype, { data: DATA, nodeValue: DATA, wholeText: DATA });
defaults(Text, { nodeType: TEXT, nodeName: "#text", _data: "" });

export class CDATASection extends Text {}
defaults(CDATASection, { nodeType: CDATA, nodeName: "#cdata-section" });

export class Comment extends Text {}
defaults(Comment, { nodeType: COMMENT, nodeName: "#comment" });

export class DocumentFragment extends Node {
    /** @param {string} id */
    getElementById(id) {
        return this._search((one) => one.id === id, 1)[0] ?? null;
    }
}
defaults(DocumentFragment, { nodeType: FRAGMENT, nodeName: "#document-fragment" });

Object.assign(window, { Node, Text, Comment, DocumentFragment, NodeList, HTMLCollection });
