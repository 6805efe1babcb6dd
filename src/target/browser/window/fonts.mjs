// Fonts load, or fail to, as in a browser. Their glyphs are never read.
import { later } from "./clock.mjs";
import { document } from "./document.mjs";
import { DOMException } from "./exception.mjs";
import { downloadBlob, isRemote } from "./files.mjs";
import { isInMemory } from "./blobs.mjs";
import { native, window } from "./native.mjs";

/**
 * One from another site is taken to arrive, since only the look of text depends on it.
 * @param {string} url
 */
const arrives = (url) => (isRemote(url) && !isInMemory(url)) || downloadBlob(url) !== null;

class FontFace {
    status = "unloaded";
    style = "normal";
    weight = "normal";
    /** @type {() => void} */
    _settle = native.nothing;

    /** @param {string} family @param {unknown} source @param {object} [descriptors] */
    constructor(family, source, descriptors) {
        Object.assign(this, descriptors);
        this.family = family;
        /** @type {Promise<FontFace>} */
        this.loaded = new Promise((done, failed) => {
            this._settle = () => {
                const urls = [...String(source).matchAll(/url\(\s*(["']?)(.*?)\1\s*\)/g)];
                const found = !urls.length || urls.some((match) => arrives(match[2]));
                this.status = found ? "loaded" : "error";
                if (found) done(this);
                else failed(new DOMException(`the font ${family} did not load`, "NetworkError"));
            };
        });
        if (typeof source !== "string") this.load();
    }
    load() {
        if (this.status === "unloaded") {
            this.status = "loading";
            later(this._settle);
        }
        return this.loaded;
    }
}

/** @extends {Set<FontFace>} */
class FontFaceSet extends Set {
    status = "loaded";
    get ready() {
        return new Promise((done) => later(() => done(this)));
    }
    /** @param {string} font */
    _named(font) {
        return [...this].filter((face) => font.includes(face.family.replace(/["']/g, "")));
    }
    /** @param {string} font */
    load(font) {
        return Promise.all(this._named(font).map((face) => face.load()));
    }
    /** @param {string} font */
    check(font) {
        return this._named(font).every((face) => face.status === "loaded");
    }
    addEventListener() {}
    removeEventListener() {}
}

Object.defineProperty(document, "fonts", { value: new FontFaceSet(), writable: true });
window.FontFace = FontFace;
