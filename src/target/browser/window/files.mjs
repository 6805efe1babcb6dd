// Addresses, and the project's files as a web server would give them: fetch and XMLHttpRequest.
import { later } from "./clock.mjs";
import { EventTarget, fire } from "./events.mjs";
import { note, watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";

export const ORIGIN = "http://localhost";
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** The page's path in the project. The server's root is the project's folder. */
export const site = { page: "index.html" };

/** @param {string} path */
export const address = (path) => `${ORIGIN}/${encodeURI(path)}`;

/** @param {string} url */
export const isRemote = (url) =>
    /^([a-z][\w+.-]*:|\/\/)/i.test(url) && !url.startsWith(`${ORIGIN}/`);

/**
 * The path in the project that `url` means in the file `from`.
 * @param {string} url
 */
export function resolve(url, from = site.page) {
    if (isRemote(url))
        native.refuse(
            `the game loads ${url.slice(0, 200)}, and the sandbox has no network; ` +
                "put a copy in the project",
        );
    const typed = url
        .replace(ORIGIN, "")
        .replace(/[?#].*/s, "")
        .replace(/\\/g, "/");
    const parts = typed.startsWith("/") ? [] : from.split("/").slice(0, -1);
    for (const part of typed.replace(/(%[\da-f]{2})+/gi, decodeURIComponent).split("/")) {
        if (part === "..") parts.pop();
        else if (part && part !== ".") parts.push(part);
    }
    return parts.join("/");
}

/** @param {string} encoded */
function atob(encoded) {
    let [bits, count, plain] = [0, 0, ""];
    for (const digit of String(encoded).replace(/[\s=]/g, "")) {
        bits = (bits << 6) | BASE64.indexOf(digit);
        if ((count += 6) >= 8) plain += String.fromCharCode((bits >> (count -= 8)) & 255);
    }
    return plain;
}

/** @param {string} plain */
function btoa(plain) {
    return String(plain).replace(/[^]{1,3}/g, (group) => {
        const bits = (group.charCodeAt(0) << 16) | (group.charCodeAt(1) << 8) | group.charCodeAt(2);
        return [18, 12, 6, 0]
            .map((shift, i) => (i > group.length ? "=" : BASE64[(bits >> shift) & 63]))
            .join("");
    });
}

/**
 * A string or an ArrayBuffer; null if there is no such file.
 * @param {string} url @param {boolean} binary
 */
export function download(url, binary) {
    const [, kind, data] = /^data:([^,]*),(.*)/s.exec(url) ?? [];
    if (data !== undefined) {
        const bytes = kind.endsWith("base64") ? atob(data) : unescape(data);
        return binary
            ? Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)).buffer
            : decodeURIComponent(escape(bytes));
    }
    const content = native.read(resolve(url), binary);
    if (content === null) note(`the game asked for ${resolve(url)}, and there is no such file`);
    return typeof content === "string" ? content.replace(/^\ufeff/, "") : content;
}

/** @param {string} method @param {string} url */
function checkMethod(method, url) {
    if (!/^(get|head)$/i.test(method))
        native.refuse(`the game sends ${method} ${url}, and the sandbox only reads files`);
}

/** @param {unknown} wanted @param {{method?: string}} [options] */
function fetch(wanted, options) {
    const url = String(wanted);
    checkMethod(options?.method ?? "GET", url);
    const bytes = download(url, true);
    const ok = bytes !== null;
    const text = async () => download(url, false) ?? "";
    const response = {
        ok,
        url,
        status: ok ? 200 : 404,
        statusText: ok ? "OK" : "Not Found",
        text,
        json: async () => JSON.parse(await text()),
        arrayBuffer: async () => bytes ?? new ArrayBuffer(0),
    };
    return new Promise((arrive) => later(() => arrive(watched(response, "response"))));
}

class XMLHttpRequest extends EventTarget {
    readyState = 0;
    status = 0;
    statusText = "";
    responseType = "";
    responseText = "";
    /** @type {unknown} */
    response = null;
    _url = "";
    _waits = false;

    /** @param {string} method @param {unknown} url */
    open(method, url, async = true) {
        this._url = String(url);
        checkMethod(method, this._url);
        this._waits = !async;
        this.readyState = 1;
    }
    send() {
        if (this._waits) this._arrive();
        else later(() => this._arrive());
    }
    _arrive() {
        const type = this.responseType;
        if (type === "blob" || type === "document")
            native.refuse(
                `the game uses XMLHttpRequest.responseType "${type}", which the sandbox lacks`,
            );
        const content = download(this._url, type === "arraybuffer");
        [this.status, this.statusText] = content === null ? [404, "Not Found"] : [200, "OK"];
        if (typeof content === "string") this.responseText = content;
        this.response = type === "json" ? JSON.parse(content) : content;
        this.readyState = 4;
        for (const stage of ["readystatechange", "load", "loadend"]) fire(this, stage);
    }
    setRequestHeader() {}
    overrideMimeType() {}
}
const STAGES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
Object.assign(XMLHttpRequest, STAGES);
Object.assign(XMLHttpRequest.prototype, STAGES);

class URLSearchParams extends Map {
    constructor(query = "") {
        const pairs = String(query).replace(/^\?/, "").split("&").filter(Boolean);
        super(
            pairs.map(
                (pair) => /** @type {[string, string]} */ (pair.split("=").map(decodeURIComponent)),
            ),
        );
    }
    /** @param {string} name */
    get(name) {
        return super.get(name) ?? null;
    }
}

export class URL {
    origin = "";
    protocol = "";
    host = "";
    pathname = "";

    /** @param {unknown} url @param {unknown} [base] */
    constructor(url, base) {
        const typed = String(url);
        const from = base === undefined ? site.page : resolve(String(base).replace(/\/$/, "/_"));
        const folder = typed.endsWith("/") ? "/" : "";
        this.search = /\?[^#]*/.exec(typed)?.[0] ?? "";
        this.hash = /#.*/.exec(typed)?.[0] ?? "";
        this.href = isRemote(typed)
            ? typed
            : address(resolve(typed, from) + folder) + this.search + this.hash;
        [, this.origin, this.protocol, this.host, this.pathname] =
            /^((\w*:?)\/*([^/]*))([^?#]*)/.exec(this.href) ?? [];
        this.hostname = this.host;
        this.port = "";
        this.searchParams = new URLSearchParams(this.search);
    }
    toString() {
        return this.href;
    }
}
watched(URL.prototype, "location");
Object.assign(window, { atob, btoa, fetch, XMLHttpRequest, URL, URLSearchParams });
