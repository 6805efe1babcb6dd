// Image, ImageBitmap and ImageData.
//
// Whatever can be drawn has `_image()`, which returns its surface, or null while there is nothing
// to draw, or throws as a browser does. `_drawable` says that it would not throw.
import { Blob, isInMemory } from "./blobs.mjs";
import { later } from "./clock.mjs";
import { Element, elementClasses } from "./element.mjs";
import { fire } from "./events.mjs";
import { DOMException } from "./exception.mjs";
import { absolute, download, downloadBlob } from "./files.mjs";
import { imageHeader } from "./imagefiles.mjs";
import { native, window } from "./native.mjs";
import { positive } from "./shapes.mjs";
import { DOUBT, Surface, reportDoubt } from "./surface.mjs";

/**
 * Null if it is no image.
 * @param {Blob | null} file @param {string} [url] If given, the file is not kept, but read again.
 */
function surfaceOfFile(file, url) {
    const header = file && imageHeader(file._bytes);
    if (!header) return null;
    const surface = new Surface(...header);
    const kept = url ? null : file._bytes.buffer;
    if (header[2] !== DOUBT.FORMAT)
        surface.decode = () => native.decodeImage(kept ?? download(String(url), true));
    return surface;
}

/** @param {any} image @returns {Surface | null} */
export function surfaceOf(image) {
    if (!image?._image) throw new TypeError(`${image} is not an image, a canvas or a video`);
    return image._image();
}

/**
 * Files that have loaded, which a browser then has at once.
 * @type {Map<string, Surface>}
 */
const cache = new Map();

class Image extends Element {
    complete = true;
    _drawable = true;
    _url = "";
    /** @type {Surface | null} */
    _surface = null;

    /** @param {number} [width] @param {number} [height] */
    constructor(width, height) {
        super("img");
        this._width = width;
        this._height = height;
    }
    get naturalWidth() {
        return this._surface?.width ?? 0;
    }
    get naturalHeight() {
        return this._surface?.height ?? 0;
    }
    get width() {
        return this._width ?? this.naturalWidth;
    }
    set width(width) {
        this._width = width >>> 0;
    }
    get height() {
        return this._height ?? this.naturalHeight;
    }
    set height(height) {
        this._height = height >>> 0;
    }
    get src() {
        return this._url && absolute(this._url);
    }
    set src(typed) {
        const url = (this._url = String(typed));
        const file = isInMemory(url) ? undefined : url;
        const surface = cache.get(url) ?? surfaceOfFile(url ? downloadBlob(url) : null, file);
        [this.complete, this._drawable] = [cache.has(url) || !url, true];
        if (this.complete) this._surface = surface;
        later(() => {
            if (url !== this._url) return;
            if (surface && file) cache.set(file, surface);
            [this._surface, this._drawable, this.complete] = [surface, Boolean(surface), true];
            fire(this, surface ? "load" : "error");
        });
    }
    decode() {
        return new Promise((done, failed) =>
            later(() =>
                this._surface
                    ? done(undefined)
                    : failed(new DOMException(`cannot decode ${this._url}`, "EncodingError")),
            ),
        );
    }
    _image() {
        if (this._drawable || !this._url) return this._surface;
        const url = this._url.slice(0, 200);
        throw new DOMException(`the image ${url} is broken`, "InvalidStateError");
    }
}
Object.assign(Image.prototype, { crossOrigin: null, alt: "" });

export class ImageData {
    colorSpace = "srgb";
    _doubt = 0;

    /** @param {any[]} given A width and a height, perhaps after the data. */
    constructor(...given) {
        if (given.length < 2) throw new TypeError("ImageData needs a size");
        const data = given[0] instanceof Uint8ClampedArray ? given.shift() : null;
        if (data && (!data.length || data.length % 4))
            throw new DOMException("the data are not whole pixels", "InvalidStateError");
        this.width = given[0] >>> 0;
        this.height = (given[1] ?? (data?.length ?? 0) / 4 / this.width) >>> 0;
        const size = 4 * this.width * this.height;
        if (!size || size >= 2 ** 31 || (data && data.length !== size))
            throw new DOMException(`there can be no ImageData of that size`, "IndexSizeError");
        /** @type {Uint8ClampedArray} */
        this._data = data ?? new Uint8ClampedArray(size);
    }
    /** Doubt is reported only here, since engines pass ImageData to textures unseen. */
    get data() {
        if (this._doubt) reportDoubt(this._doubt);
        this._doubt = 0;
        return this._data;
    }
    _copy() {
        const surface = new Surface(this.width, this.height, this._doubt);
        surface.pixels = native.packPixels(this._data.slice().buffer);
        return surface;
    }
}

export class ImageBitmap {
    _drawable = true;

    /** @param {Surface} surface */
    constructor(surface) {
        this._surface = surface;
        this.width = surface.width;
        this.height = surface.height;
    }
    close() {
        [this._drawable, this.width, this.height] = [false, 0, 0];
    }
    _image() {
        if (this._drawable) return this._surface;
        throw new DOMException("the ImageBitmap has been closed", "InvalidStateError");
    }
}

/** @param {unknown} image @param {any[]} rest A box, options, or both. */
async function createImageBitmap(image, ...rest) {
    const source =
        image instanceof Blob
            ? surfaceOfFile(image)
            : image instanceof ImageData
              ? image._copy()
              : surfaceOf(image);
    if (!source) throw new DOMException("the image cannot be decoded", "InvalidStateError");
    const box = rest.length < 4 ? source.box : positive(rest.splice(0, 4).map((n) => n | 0));
    const [x, y, w, h] = box;
    if (!w || !h) throw new RangeError("the part to take is empty");
    const { resizeWidth, resizeHeight, resizeQuality, imageOrientation } = rest[0] ?? {};
    const width = resizeWidth ?? Math.ceil((w * (resizeHeight ?? h)) / h);
    const height = resizeHeight ?? Math.ceil((h * width) / w);
    const [wide, tall] = [width / w, height / h];
    const matrix =
        imageOrientation === "flipY"
            ? [wide, 0, 0, -tall, -x * wide, height + y * tall]
            : [wide, 0, 0, tall, -x * wide, -y * tall];
    const smooth = resizeQuality !== "pixelated";
    const surface = new Surface(width, height).with({ source, box, matrix, smooth });
    await new Promise((done) => later(() => done(undefined)));
    return new ImageBitmap(surface);
}

elementClasses.img = Image;
Object.assign(window, {
    Image,
    HTMLImageElement: Image,
    ImageData,
    ImageBitmap,
    createImageBitmap,
});
