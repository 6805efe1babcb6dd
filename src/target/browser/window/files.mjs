// Addresses, and the project's files as a web server would give them.
import { Blob, blobAt, createObjectURL, isInMemory, revokeObjectURL } from "./blobs.mjs";
import { fromUtf8 } from "./bytes.mjs";
import { note, watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { URLSearchParams } from "./query.mjs";
import { localCopy, pageLocation, refuseRemote, servedAs, servedFrom, site } from "./site.mjs";

export const ORIGIN = "http://localhost";
const URL_PARTS = /^((?:[a-z][\w+.-]*:)?\/\/[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?/is;
/** @type {Record<string, string>} */
const TYPES = {
    bmp: "image/bmp",
    css: "text/css",
    gif: "image/gif",
    html: "text/html",
    jpeg: "image/jpeg",
    jpg: "image/jpeg",
    js: "text/javascript",
    json: "application/json",
    mp3: "audio/mpeg",
    ogg: "audio/ogg",
    png: "image/png",
    svg: "image/svg+xml",
    txt: "text/plain",
    wav: "audio/wav",
    webp: "image/webp",
    xml: "application/xml",
};

export { site };

/** @param {string} path */
export const address = (path) => `${ORIGIN}/${encodeURI(servedAs(path))}`;

/** @param {string} url */
export const isRemote = (url) =>
    /^([a-z][\w+.-]*:|\/\/)/i.test(url) && !url.startsWith(`${ORIGIN}/`);

/**
 * The path in the project that `url` means in the file `from`.
 * @param {string} url
 */
export function resolve(url, from = site.page) {
    if (isRemote(url)) return localCopy(url) ?? refuseRemote(url);
    const typed = url
        .replace(ORIGIN, "")
        .replace(/[?#].*/s, "")
        .replace(/\\/g, "/");
    const parts = typed.startsWith("/") ? [] : servedAs(from).split("/").slice(0, -1);
    for (const part of typed.replace(/(%[\da-f]{2})+/gi, decodeURIComponent).split("/")) {
        if (part === "..") parts.pop();
        else if (part && part !== ".") parts.push(part);
    }
    return servedFrom(parts.join("/"));
}

/** @param {string} url */
export const absolute = (url) => (isRemote(url) ? url : new URL(url).href);

/**
 * Null if there is no such file.
 * @param {string} url @returns {Blob | null}
 */
export function downloadBlob(url) {
    if (isInMemory(url)) return blobAt(url);
    const path = resolve(url);
    const content = native.read(path, true);
    if (content === null) note(`the game asked for ${path}, and there is no such file`);
    const type = TYPES[path.replace(/.*\./s, "").toLowerCase()] ?? "application/octet-stream";
    return content && Object.assign(new Blob([], { type }), { _bytes: new Uint8Array(content) });
}

/**
 * A string or an ArrayBuffer; null if there is no such file.
 * @param {string} url @param {boolean} binary @returns {any}
 */
export function download(url, binary) {
    const file = downloadBlob(url);
    return file && (binary ? file._bytes.buffer : fromUtf8(file._bytes));
}

/**
 * The address that `url` means at `base`, as in RFC 3986.
 * @param {string} url @param {string} base
 */
function joined(url, base) {
    const [, origin, path, query = "", hash = ""] = URL_PARTS.exec(url) ?? [];
    if (!origin && isRemote(url)) return url; // such as data: or blob:
    const [, baseOrigin = "", basePath, baseQuery = ""] = URL_PARTS.exec(base) ?? [];
    if (!origin && !path) return baseOrigin + basePath + (query || baseQuery) + hash;
    const typed = path.replace(/\\/g, "/").replace(/(^|\/)\.\.?$/, "$&/");
    const isAbsolute = origin || typed.startsWith("/");
    const parts = isAbsolute ? [] : basePath.split("/").slice(1, -1);
    for (const part of typed.replace(/^\//, "").split("/")) {
        if (part === "..") parts.pop();
        else if (part !== ".") parts.push(part.replace(/[^!-~]+/g, encodeURIComponent));
    }
    const root = origin?.replace(/^\/\//, "http://") ?? baseOrigin;
    return `${root}/${parts.join("/")}${query}${hash}`;
}

export class URL {
    static createObjectURL = createObjectURL;
    static revokeObjectURL = revokeObjectURL;
    origin = "";
    protocol = "";
    host = "";
    pathname = "";

    /** @param {unknown} url @param {unknown} [base] */
    constructor(url, base) {
        const page = address(pageLocation());
        this.href = joined(String(url), base === undefined ? page : joined(String(base), page));
        this.search = /^[^?#]*(\?[^#]+)/.exec(this.href)?.[1] ?? "";
        this.hash = /#.+/.exec(this.href)?.[0] ?? "";
        [, this.origin, this.protocol, this.host, this.pathname] =
            /^((\w*:?)\/*([^/]*))([^?#]*)/.exec(this.href) ?? [];
        this.port = /:(\d+)$/.exec(this.host)?.[1] ?? "";
        this.hostname = this.host.replace(/:\d+$/, "");
        this.searchParams = new URLSearchParams(this.search);
    }
    toString() {
        return this.href;
    }
}
watched(URL.prototype, "location");
Object.assign(window, { URL, webkitURL: URL, URLSearchParams });
