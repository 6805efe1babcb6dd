// Views of an element's attributes: classList and dataset. Neither is kept, as that would make a
// cycle with the element.
import { DOMException } from "./exception.mjs";
import { window } from "./native.mjs";
import { camelCase } from "./style.mjs";

/** @param {unknown} given */
function token(given) {
    const name = String(given);
    if (!name) throw new DOMException("The token must not be empty.", "SyntaxError");
    if (name.includes(" "))
        throw new DOMException("The token has a space.", "InvalidCharacterError");
    return name;
}

export class DOMTokenList {
    /** @param {any} element */
    constructor(element) {
        this._element = element;
    }
    /** @returns {string[]} */
    _names() {
        return [...new Set(this.value.split(/\s+/))].filter(Boolean);
    }
    /** @returns {string} */
    get value() {
        return this._element.className;
    }
    get length() {
        return this._names().length;
    }
    /** @param {number} index */
    item(index) {
        return this._names()[index] ?? null;
    }
    /** @param {string} name */
    contains(name) {
        return Boolean(this._element._hasClass(String(name)));
    }
    /** @param {unknown[]} names */
    add(...names) {
        for (const name of names.map(token))
            if (!this.contains(name)) this._element.className = `${this.value} ${name}`.trim();
    }
    /** @param {unknown[]} names */
    remove(...names) {
        for (const name of names.map(token))
            if (this.contains(name))
                this._element.className = this._names()
                    .filter((old) => old !== name)
                    .join(" ");
    }
    /** @param {string} name */
    toggle(name, on = !this.contains(name)) {
        if (on) this.add(name);
        else this.remove(name);
        return Boolean(on);
    }
    /** @param {string} old @param {string} name */
    replace(old, name) {
        if (!this.contains(old)) return false;
        const names = this._names().map((one) => (one === old ? token(name) : one));
        this._element.className = [...new Set(names)].join(" ");
        return true;
    }
    /** @param {(name: string, index: number) => void} visit */
    forEach(visit) {
        this._names().forEach(visit);
    }
    [Symbol.iterator]() {
        return this._names().values();
    }
    toString() {
        return this.value;
    }
}
for (let index = 0; index < 8; index++)
    Object.defineProperty(DOMTokenList.prototype, index, {
        get() {
            return this._names()[index];
        },
    });

/** @param {string | symbol} key */
const attributeOf = (key) => `data-${String(key).replace(/[A-Z]/g, "-$&").toLowerCase()}`;

/** @type {ProxyHandler<any>} */
const DATASET = {
    get: ({ element }, key) => element._get(attributeOf(key)) ?? Reflect.get({}, key),
    has: ({ element }, key) => element._get(attributeOf(key)) !== null,
    set({ element }, key, value) {
        element._put(attributeOf(key), String(value));
        return true;
    },
    deleteProperty({ element }, key) {
        element._put(attributeOf(key), null);
        return true;
    },
    ownKeys: ({ element }) =>
        Object.keys(element._attributes ?? {})
            .filter((name) => name.startsWith("data-"))
            .map((name) => camelCase(name.slice("data-".length))),
    getOwnPropertyDescriptor({ element }, key) {
        const value = element._get(attributeOf(key));
        const flags = { writable: true, enumerable: true, configurable: true };
        return value === null ? undefined : { value, ...flags };
    },
};

/** @param {any} element @returns {Record<string, string>} */
export const datasetOf = (element) => new Proxy({ element }, DATASET);

window.DOMTokenList = DOMTokenList;
