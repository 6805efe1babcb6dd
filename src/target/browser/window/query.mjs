// URLSearchParams.
import { fromUtf8, toCodes } from "./bytes.mjs";

/** @param {string} text */
const decode = (text) =>
    text.replace(/\+/g, " ").replace(/(%[\da-f]{2})+/gi, (run) => fromUtf8(toCodes(unescape(run))));

/** @param {string} text */
const encode = (text) =>
    encodeURIComponent(text)
        .replace(/[!'()~]/g, escape)
        .replace(/%20/g, "+");

export class URLSearchParams {
    /** @type {string[][]} */
    #pairs = [];

    /** @param {any} given A query, pairs, or an object. */
    constructor(given = "") {
        if (given && typeof given === "object")
            for (const [name, value] of given[Symbol.iterator] ? given : Object.entries(given))
                this.append(name, value);
        else
            for (const pair of String(given).replace(/^\?/, "").split("&").filter(Boolean)) {
                const [name, ...rest] = pair.split("=");
                this.append(decode(name), decode(rest.join("=")));
            }
    }
    get size() {
        return this.#pairs.length;
    }
    /** @param {unknown} name @param {unknown} value */
    append(name, value) {
        this.#pairs.push([String(name), String(value)]);
    }
    /** @param {string} name */
    getAll(name) {
        return this.#pairs.filter(([key]) => key === name).map(([, value]) => value);
    }
    /** @param {string} name */
    get(name) {
        return this.getAll(name)[0] ?? null;
    }
    /** @param {string} name */
    has(name) {
        return this.get(name) !== null;
    }
    /** @param {string} name @param {unknown} value */
    set(name, value) {
        const at = this.#pairs.findIndex(([key]) => key === name);
        this.delete(name);
        this.#pairs.splice(at < 0 ? this.size : at, 0, [String(name), String(value)]);
    }
    /** @param {string} name */
    delete(name) {
        this.#pairs = this.#pairs.filter(([key]) => key !== name);
    }
    /** @param {(value: string, name: string) => void} visit */
    forEach(visit) {
        for (const [name, value] of this.#pairs) visit(value, name);
    }
    keys() {
        return this.#pairs.map(([name]) => name).values();
    }
    values() {
        return this.#pairs.map(([, value]) => value).values();
    }
    entries() {
        return this.#pairs.map((pair) => [...pair]).values();
    }
    [Symbol.iterator]() {
        return this.entries();
    }
    toString() {
        return this.#pairs.map((pair) => pair.map(encode).join("=")).join("&");
    }
}
