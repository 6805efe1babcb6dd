// The canvas element, and the picture of a page.
import { Blob, dataUrl } from "./blobs.mjs";
import { later } from "./clock.mjs";
import { Context } from "./context.mjs";
import { document } from "./document.mjs";
import { Element, elementClasses } from "./element.mjs";
import { DOMException } from "./exception.mjs";
import { ImageBitmap } from "./images.mjs";
import { approximate, noteContext } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { recordShapes, recording } from "./painting.mjs";
import { unknownOutline } from "./paths.mjs";
import { CAMERA, transformed } from "./shapes.mjs";
import { DOUBT, Surface, reportDoubt } from "./surface.mjs";

export { recording };

/** @typedef {import("./shapes.mjs").Shape} Shape */

/**
 * How many calls a canvas keeps during play, if it has never been read. Keeping them all would slow
 * every tick. One in the page is most likely the screen, so each of its calls counts for more.
 */
const [ALLOWANCE, COST_IN_PAGE] = [8192, 16];

/** @param {boolean} on */
export function record(on) {
    recordShapes(on);
    native.record(on);
}

/**
 * The class of each kind of context. A canvas keeps the first kind that it is asked for.
 * @type {Record<string, any>}
 */
export const contextKinds = { __proto__: null, "2d": Context };

export class Canvas extends Element {
    /** @type {Shape[]} */
    _shapes = [];
    /** @type {any} */
    _context = null;
    /**
     * Null while it is blank.
     * @type {Surface | null}
     */
    _surface = null;
    _allowance = ALLOWANCE;
    _drawable = true;
    _width = 0;
    _height = 0;

    constructor(width = 300, height = 150) {
        super("canvas");
        this._resize(width | 0, height | 0);
    }
    get width() {
        return this._width;
    }
    set width(width) {
        this._resize((width | 0) < 0 ? 300 : width | 0, this._height);
        this._put("width", String(this._width));
    }
    get height() {
        return this._height;
    }
    set height(height) {
        this._resize(this._width, (height | 0) < 0 ? 150 : height | 0);
        this._put("height", String(this._height));
    }
    /** @param {number} width @param {number} height */
    _resize(width, height) {
        const context = this._context instanceof Context ? this._context : null;
        // Engines keep pools of canvases, so one with a new size may have a new use.
        if (width !== this._width || height !== this._height) {
            [this._width, this._height, this._allowance] = [width, height, ALLOWANCE];
            this._surface = null;
            if (context) context._idle = false;
        }
        this._drawable = width > 0 && height > 0;
        context?.reset();
    }
    _box() {
        return [0, 0, this._width, this._height];
    }
    _clear() {
        if (recording) this._shapes = [];
        this._surface = null;
    }
    _current() {
        if (this._context && !(this._context instanceof Context))
            return new Surface(this._width, this._height, DOUBT.WEBGL);
        if (this._surface) return this._surface;
        this._surface = new Surface(this._width, this._height);
        if (this._context?._opaque) this._surface.with({ box: this._box(), color: 0x000000ff });
        return this._surface;
    }
    /** @param {import("./surface.mjs").Mark} mark */
    _mark(mark) {
        this._surface = this._current().with(mark);
        // It had to be painted, as one that scrolls by copying itself does every few frames.
        if (!this._surface.marks.length) this._spend(ALLOWANCE / 2);
    }
    /**
     * Whether drawing is still kept, after so many more calls.
     * @param {number} calls
     */
    _spend(calls) {
        if (recording) return true;
        if (this._context._idle) return false;
        this._allowance -= this.parentNode ? COST_IN_PAGE * calls : calls;
        if (this._allowance >= 0) return true;
        Object.assign(this._context, { _idle: true, _path: unknownOutline() });
        this._surface = new Surface(this._width, this._height, DOUBT.DROPPED);
        return false;
    }
    _keepDrawing() {
        this._allowance = Infinity;
        if (this._context instanceof Context) this._context._idle = false;
    }
    /** @param {number[]} box */
    _read(box) {
        this._keepDrawing();
        return this._current().read(box);
    }
    _image() {
        if (this._drawable) return this._current();
        throw new DOMException("the canvas has a width or height of 0", "InvalidStateError");
    }
    /** @param {string} kind @param {object} [options] */
    getContext(kind, options) {
        const Kind = contextKinds[kind];
        noteContext(kind, Boolean(Kind));
        if (!Kind) return null;
        this._context ??= new Kind(this, options);
        return this._context instanceof Kind ? this._context : null;
    }
    /** @param {unknown} type */
    _file(type) {
        if (/^image\/(jpeg|webp)$/i.test(String(type)))
            approximate("the game asked a canvas for a JPEG or a WebP, and got a PNG");
        const { data, doubt } = this._read(this._box());
        reportDoubt(doubt);
        return new Blob([native.encodePng(data.buffer, this._width)], { type: "image/png" });
    }
    /** @param {string} [type] */
    toDataURL(type) {
        return this._drawable ? dataUrl(this._file(type)) : "data:,";
    }
    /** @param {(file: Blob | null) => void} done @param {string} [type] */
    toBlob(done, type) {
        if (typeof done !== "function") throw new TypeError("toBlob needs a function");
        const file = this._drawable ? this._file(type) : null;
        later(() => done(file));
    }
    /** @param {{type?: string}} [options] */
    async convertToBlob(options) {
        if (!this._drawable) throw new DOMException("the canvas is empty", "IndexSizeError");
        return this._file(options?.type);
    }
    transferToImageBitmap() {
        const bitmap = new ImageBitmap(this._image());
        if (!this._context?._idle) this._clear();
        return bitmap;
    }
}

/**
 * Every canvas that is in the page and as large as the largest, laid on the world.
 * @param {any} game @returns {Shape[]}
 */
export function picture(game) {
    /** @type {Canvas[]} */
    const all = document.querySelectorAll("canvas").filter((canvas) => canvas._shapes.length);
    if (!all.length) return [];
    const { width, height } = all.reduce((a, b) =>
        b.width * b.height > a.width * a.height ? b : a,
    );
    const { x, y, w, h } = game.camera?.() ?? { x: 0, y: 0, w: width, h: height };
    const matrix = game.yUp
        ? [w / width, 0, 0, -h / height, x, y + h]
        : [w / width, 0, 0, h / height, x, y];
    const shapes = all
        .filter((canvas) => canvas.width === width && canvas.height === height)
        .flatMap((canvas) => canvas._shapes.flatMap((shape) => transformed(shape, matrix)));
    return [
        [CAMERA, 0xffffffff, "", x, y, w, h],
        ...shapes.filter((shape) => shape.slice(3).every(Number.isFinite)),
    ];
}

elementClasses.canvas = Canvas;
Object.assign(window, {
    HTMLCanvasElement: Canvas,
    OffscreenCanvas: Canvas,
});
