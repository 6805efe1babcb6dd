// Files in memory: Blob, File, FileReader, and the addresses that stand for them.
import { bytesOf, fromBase64, fromCodes, fromUtf8, toBase64, toCodes, toUtf8 } from "./bytes.mjs";
import { later } from "./clock.mjs";
import { EventTarget, fire } from "./events.mjs";
import { window } from "./native.mjs";

/** @param {any} part @returns {Uint8Array} */
function bytesOfPart(part) {
    if (part instanceof Blob) return part._bytes;
    return part instanceof ArrayBuffer || ArrayBuffer.isView(part)
        ? bytesOf(part)
        : toUtf8(String(part));
}

export class Blob {
    /** @param {Iterable<unknown>} parts @param {{type?: string}} [options] */
    constructor(parts = [], options) {
        if (typeof parts !== "object") throw new TypeError("a Blob is made from a list of parts");
        const all = [...parts].map(bytesOfPart);
        this._bytes = new Uint8Array(all.reduce((size, part) => size + part.length, 0));
        all.reduce((at, part) => (this._bytes.set(part, at), at + part.length), 0);
        this.type = String(options?.type ?? "").toLowerCase();
    }
    get size() {
        return this._bytes.length;
    }
    get [Symbol.toStringTag]() {
        return "Blob";
    }
    /** @param {number} [from] @param {number} [to] @param {string} [type] */
    slice(from, to, type) {
        return new Blob([this._bytes.subarray(from, to)], { type });
    }
    async text() {
        return fromUtf8(this._bytes);
    }
    async bytes() {
        return this._bytes.slice();
    }
    async arrayBuffer() {
        return this._bytes.slice().buffer;
    }
}

class File extends Blob {
    /**
     * @param {Iterable<unknown>} parts @param {string} name
     * @param {{type?: string, lastModified?: number}} [options]
     */
    constructor(parts, name, options) {
        super(parts, options);
        this.name = String(name);
        this.lastModified = options?.lastModified ?? Date.now();
    }
    get [Symbol.toStringTag]() {
        return "File";
    }
}

/** @param {Blob} blob */
export const dataUrl = (blob) =>
    `data:${blob.type || "application/octet-stream"};base64,${toBase64(blob._bytes)}`;

class FileReader extends EventTarget {
    readyState = 0;
    /** @type {unknown} */
    result = null;
    error = null;

    /** @param {Blob} blob @param {(blob: Blob) => unknown} convert */
    _read(blob, convert) {
        if (!(blob instanceof Blob)) throw new TypeError("a FileReader reads only a Blob");
        [this.readyState, this.result] = [1, null];
        later(() => {
            if (this.readyState !== 1) return;
            const progress = { lengthComputable: true, loaded: blob.size, total: blob.size };
            fire(this, "loadstart", { ...progress, loaded: 0 });
            fire(this, "progress", progress);
            [this.readyState, this.result] = [2, convert(blob)];
            fire(this, "load", progress);
            fire(this, "loadend", progress);
        });
    }
    /** @param {Blob} blob */
    readAsText(blob) {
        this._read(blob, ({ _bytes }) => fromUtf8(_bytes));
    }
    /** @param {Blob} blob */
    readAsBinaryString(blob) {
        this._read(blob, ({ _bytes }) => fromCodes(_bytes));
    }
    /** @param {Blob} blob */
    readAsArrayBuffer(blob) {
        this._read(blob, ({ _bytes }) => _bytes.slice().buffer);
    }
    /** @param {Blob} blob */
    readAsDataURL(blob) {
        this._read(blob, dataUrl);
    }
    abort() {
        if (this.readyState !== 1) return;
        this.readyState = 2;
        fire(this, "abort");
        fire(this, "loadend");
    }
}
for (const owner of [FileReader, FileReader.prototype])
    Object.assign(owner, { EMPTY: 0, LOADING: 1, DONE: 2 });

/** @type {Map<string, Blob>} */
const objects = new Map();
let objectCount = 0;

/** @param {Blob} blob */
export function createObjectURL(blob) {
    if (!(blob instanceof Blob)) throw new TypeError("createObjectURL needs a Blob");
    const id = `00000000-0000-4000-8000-${String(++objectCount).padStart(12, "0")}`;
    const url = `blob:${window.location.origin}/${id}`;
    objects.set(url, blob);
    return url;
}

/** @param {string} url */
export function revokeObjectURL(url) {
    objects.delete(url);
}

/**
 * Whether an address holds its own content, or stands for a Blob.
 * @param {string} url
 */
export const isInMemory = (url) => /^(data|blob):/i.test(url.slice(0, 5));

/**
 * What such an address leads to. Null if it is revoked or malformed.
 * @param {string} url
 */
export function blobAt(url) {
    if (/^b/i.test(url[0])) return objects.get(url.split("#")[0]) ?? null;
    const comma = url.indexOf(",");
    if (comma < 0) return null;
    const [kind, data] = [url.slice(5, comma), url.slice(comma + 1).split("#")[0]];
    const type = kind.replace(/; *base64$/i, "");
    const plain = (/** @type {string} */ text) =>
        text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    const bytes = type === kind ? toCodes(plain(fromCodes(toUtf8(data)))) : fromBase64(plain(data));
    return bytes && new Blob([bytes], { type: type || "text/plain" });
}

Object.assign(window, { Blob, File, FileReader });
