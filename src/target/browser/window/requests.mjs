// fetch and XMLHttpRequest, answered from the project's files.
import { Blob, isInMemory } from "./blobs.mjs";
import { fromCodes, fromUtf8 } from "./bytes.mjs";
import { later } from "./clock.mjs";
import { EventTarget, fire } from "./events.mjs";
import { DOMException } from "./exception.mjs";
import { absolute, downloadBlob } from "./files.mjs";
import { watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";

class Headers {
    /** @type {Map<string, string>} */
    _values = new Map();

    /** @param {any} given */
    constructor(given = []) {
        for (const [name, value] of Symbol.iterator in given ? given : Object.entries(given))
            this.append(name, value);
    }
    /** @param {string} name */
    get(name) {
        return this._values.get(name.toLowerCase()) ?? null;
    }
    /** @param {string} name */
    has(name) {
        return this.get(name) !== null;
    }
    /** @param {string} name @param {unknown} value */
    set(name, value) {
        this._values.set(name.toLowerCase(), String(value).trim());
    }
    /** @param {string} name @param {unknown} value */
    append(name, value) {
        this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
    }
    /** @param {string} name */
    delete(name) {
        this._values.delete(name.toLowerCase());
    }
    _sorted() {
        return new Map([...this._values].sort(([a], [b]) => (a < b ? -1 : 1)));
    }
    entries() {
        return this._sorted().entries();
    }
    keys() {
        return this._sorted().keys();
    }
    values() {
        return this._sorted().values();
    }
    /** @param {(value: string, name: string, all: Headers) => void} visit */
    forEach(visit) {
        for (const [name, value] of this) visit(value, name, this);
    }
    [Symbol.iterator]() {
        return this.entries();
    }
}

class Request {
    /** @param {any} wanted @param {any} [options] */
    constructor(wanted, options) {
        const from = wanted instanceof Request ? wanted : null;
        /** @type {string} */
        this.url = from?.url ?? absolute(String(wanted));
        /** @type {string} */
        this.method = (options?.method ?? from?.method ?? "GET").toUpperCase();
        /** @type {Headers} */
        this.headers = new Headers(options?.headers ?? from?.headers);
        /** @type {any} */
        this.signal = options?.signal ?? from?.signal;
    }
}

class Response {
    url = "";
    type = "default";
    redirected = false;
    bodyUsed = false;

    /** @param {unknown} [body] @param {any} [options] */
    constructor(body, options) {
        this.status = options?.status ?? 200;
        this.statusText = options?.statusText ?? "";
        this.ok = this.status >= 200 && this.status < 300;
        this.headers = new Headers(options?.headers);
        this._body = body instanceof Blob ? body : new Blob([body ?? ""]);
        const type = typeof body === "string" ? "text/plain;charset=UTF-8" : this._body.type;
        if (type && !this.headers.has("content-type")) this.headers.set("content-type", type);
    }
    _take() {
        if (this.bodyUsed) throw new TypeError("the response's body has already been read");
        this.bodyUsed = true;
        return this._body;
    }
    async blob() {
        return this._take().slice(0, undefined, this.headers.get("content-type") ?? "");
    }
    async text() {
        return fromUtf8(this._take()._bytes);
    }
    async json() {
        return JSON.parse(fromUtf8(this._take()._bytes));
    }
    async bytes() {
        return this._take()._bytes.slice();
    }
    async arrayBuffer() {
        return this._take()._bytes.slice().buffer;
    }
    clone() {
        if (this.bodyUsed) throw new TypeError("the response's body has already been read");
        return Object.assign(new Response(this._body, this), { url: this.url, type: this.type });
    }
}
watched(Response.prototype, "response");

/**
 * What a server would answer. Null stands for a network error.
 * @param {string} method @param {string} url
 */
function respond(method, url) {
    if (!/^(get|head)$/i.test(method))
        native.refuse(`the game sends ${method} ${url}, and the sandbox only reads files`);
    const file = downloadBlob(url);
    if (!file && isInMemory(url)) return null;
    const response = new Response(/^get$/i.test(method) ? file : null, {
        status: file ? 200 : 404,
        statusText: file ? "OK" : "Not Found",
        headers: { "content-length": file?.size ?? 0 },
    });
    return Object.assign(response, { url: absolute(url).split("#")[0], type: "basic" });
}

/** @param {unknown} wanted @param {object} [options] */
function fetch(wanted, options) {
    const { method, url, signal } = new Request(wanted, options);
    const response = respond(method, url);
    return new Promise((arrive, failed) =>
        later(() => {
            if (signal?.aborted) failed(signal.reason ?? new DOMException("aborted", "AbortError"));
            else if (response) arrive(response);
            else failed(new TypeError("Failed to fetch"));
        }),
    );
}

class XMLHttpRequest extends EventTarget {
    readyState = 0;
    status = 0;
    statusText = "";
    responseType = "";
    responseURL = "";
    timeout = 0;
    withCredentials = false;
    upload = new EventTarget();
    /** @type {unknown} */
    response = "";
    _request = { method: "", url: "", async: true };
    _headers = new Headers();
    _type = "";

    /** @param {string} method @param {unknown} url */
    open(method, url, async = true) {
        this._request = { method, url: String(url), async };
        [this.status, this.statusText, this.response] = [0, "", ""];
        this._enter(1);
    }
    send() {
        if (this.readyState !== 1)
            throw new DOMException("the request has not been opened", "InvalidStateError");
        const request = this._request;
        if (this.responseType && this.responseType !== "text") this.response = null;
        const response = respond(request.method, request.url);
        if (!request.async) return this._arrive(response);
        fire(this, "loadstart");
        later(() => request === this._request && this._arrive(response));
    }
    abort() {
        this._request = { ...this._request };
        this.readyState = 0;
    }
    /** @param {number} stage */
    _enter(stage) {
        this.readyState = stage;
        fire(this, "readystatechange");
    }
    /** @param {Response | null} response */
    _arrive(response) {
        const size = response?._body.size ?? 0;
        const progress = { lengthComputable: size > 0, loaded: size, total: size };
        if (response) {
            [this.status, this.statusText] = [response.status, response.statusText];
            [this.responseURL, this._headers] = [response.url, response.headers];
            if (this._request.async) this._enter(2);
            this.response = this._convert(response._body);
            if (this._request.async) {
                this._enter(3);
                fire(this, "progress", progress);
            }
        }
        this._enter(4);
        fire(this, response ? "load" : "error", progress);
        fire(this, "loadend", progress);
    }
    /** @param {Blob} body */
    _convert(body) {
        if (this.responseType === "blob") return body;
        if (this.responseType === "arraybuffer") return body._bytes.slice().buffer;
        // The old way to read bytes as text, which puts the upper half in a private range.
        if (/x-user-defined/.test(this._type))
            return fromCodes(Uint16Array.from(body._bytes, (b) => (b < 128 ? b : 0xf700 + b)));
        const text = fromUtf8(body._bytes);
        if (this.responseType === "document") return this._parse(text);
        if (this.responseType !== "json") return text;
        try {
            return JSON.parse(text);
        } catch {
            return null;
        }
    }
    /** @param {string} text */
    _parse(text) {
        const type = this._type || (this.getResponseHeader("content-type") ?? "");
        return /ml\b/.test(type) ? new window.DOMParser().parseFromString(text, type) : null;
    }
    get responseText() {
        if (this.responseType && this.responseType !== "text")
            throw new DOMException(`responseType is "${this.responseType}"`, "InvalidStateError");
        return String(this.response);
    }
    get responseXML() {
        return this.responseType === "document" ? this.response : this._parse(this.responseText);
    }
    /** @param {string} name */
    getResponseHeader(name) {
        return this._headers.get(name);
    }
    getAllResponseHeaders() {
        return [...this._headers].map(([name, value]) => `${name}: ${value}\r\n`).join("");
    }
    setRequestHeader() {}
    /** @param {string} type */
    overrideMimeType(type) {
        this._type = type;
    }
}
for (const owner of [XMLHttpRequest, XMLHttpRequest.prototype])
    Object.assign(owner, { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 });

Object.assign(window, { fetch, Headers, Request, Response, XMLHttpRequest });
