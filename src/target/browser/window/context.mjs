// The 2D context. A canvas that is drawn on and on, and never read, becomes idle. Each call that
// paints then ends in C, having only looked for what a browser would throw at.
import { DOMException, needArguments } from "./exception.mjs";
import { ImageData, surfaceOf } from "./images.mjs";
import { approximate, watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { ASCENT, CALLS, LETTER_WIDTH, pathAndRule, recording } from "./painting.mjs";
import { Outline, Path2D } from "./paths.mjs";
import { positive } from "./shapes.mjs";
import { DrawingState } from "./state.mjs";
import { CanvasGradient, CanvasPattern } from "./styles.mjs";
import { DOUBT } from "./surface.mjs";

/** Copying this many pixels counts as one call. */
const PIXELS_A_CALL = 1024;
const UNKNOWN_CLIP = { box: null, doubt: DOUBT.DROPPED };

/** @param {string} call @param {unknown[]} given @param {number} count */
function wholeNumbers(call, given, count) {
    needArguments(call, given.length, count);
    return given.slice(0, count).map((each) => {
        if (Math.abs(Number(each)) < 2 ** 31) return Math.trunc(Number(each)) || 0;
        throw new TypeError(`${call} was given ${each}, which is not a whole number`);
    });
}

/** @param {number[]} a @param {number[]} b */
function boxWithin(a, b) {
    const [x, y] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
    const [right, bottom] = [0, 1].map((i) => Math.min(a[i] + a[i + 2], b[i] + b[i + 2]));
    return [x, y, Math.max(right - x, 0), Math.max(bottom - y, 0)];
}

class TextMetrics {
    actualBoundingBoxLeft = 0;

    /** @param {number} width @param {number} size */
    constructor(width, size) {
        this.width = this.actualBoundingBoxRight = width;
        this.actualBoundingBoxAscent = this.fontBoundingBoxAscent = ASCENT * size;
        this.actualBoundingBoxDescent = this.fontBoundingBoxDescent = size - ASCENT * size;
    }
}

export class Context extends DrawingState {
    _idle = false;
    _path = new Outline();

    /** @param {import("./canvas.mjs").Canvas} canvas @param {any} [options] */
    constructor(canvas, options) {
        super();
        this.canvas = canvas;
        this._opaque = options?.alpha === false;
    }
    getContextAttributes() {
        return watched({ alpha: !this._opaque, colorSpace: "srgb" }, "getContextAttributes()");
    }
    isContextLost() {
        return false;
    }
    reset() {
        this._resetState();
        if (this._idle && !recording) return;
        this._path = new Outline();
        this.canvas._clear();
    }
    /** @param {any[]} given */
    clip(...given) {
        const read = pathAndRule(this, given, 0);
        if (this._idle) return void (this._clip = UNKNOWN_CLIP);
        const outline = read.outline();
        const isBox = outline.crisp && outline.subpaths.length === 1 && outline.subpaths[0].whole;
        this._clip = {
            box: boxWithin(outline.bounds(0), this._clip?.box ?? this.canvas._box()),
            doubt: (this._clip?.doubt ?? 0) | (isBox ? 0 : DOUBT.EDGE),
        };
    }
    /** @param {any[]} given */
    isPointInPath(...given) {
        needArguments("isPointInPath", given.length, 2);
        if (!(given[0] instanceof Path2D)) this.canvas._keepDrawing();
        const read = pathAndRule(this, given, 2);
        const outline = read.outline();
        if (!outline.exact) approximate("isPointInPath guessed at a curve, or at a path not kept");
        return outline.contains(Number(given[0]), Number(given[1]), read.evenOdd);
    }
    /** @param {unknown[]} given */
    measureText(...given) {
        needArguments("measureText", given.length, 1);
        const [letters, size] = [String(given[0]).length, this._fontSize()];
        if (letters) approximate("the game measured text, whose size is an estimate");
        return new TextMetrics(LETTER_WIDTH * size * letters, size);
    }
    /** @param {unknown[]} given */
    createLinearGradient(...given) {
        return new CanvasGradient("createLinearGradient", given, 4);
    }
    /** @param {number[]} given */
    createRadialGradient(...given) {
        const gradient = new CanvasGradient("createRadialGradient", given, 6);
        if (given[2] < 0 || given[5] < 0)
            throw new DOMException("a gradient was given a negative radius", "IndexSizeError");
        return gradient;
    }
    /** @param {unknown[]} given */
    createConicGradient(...given) {
        return new CanvasGradient("createConicGradient", given, 3);
    }
    /** @param {any[]} given */
    createPattern(...given) {
        needArguments("createPattern", given.length, 2);
        const surface = surfaceOf(given[0]);
        if (given[1] !== null && !/^(repeat(-[xy])?|no-repeat|)$/.test(given[1]))
            throw new DOMException(`"${given[1]}" is not a way to repeat`, "SyntaxError");
        return surface && new CanvasPattern();
    }
    /** @param {any[]} given */
    createImageData(...given) {
        if (given[0] instanceof ImageData) return new ImageData(given[0].width, given[0].height);
        return new ImageData(...wholeNumbers("createImageData", given, 2).map(Math.abs));
    }
    /** @param {unknown[]} given */
    getImageData(...given) {
        const box = positive(wholeNumbers("getImageData", given, 4));
        if (!box[2] || !box[3])
            throw new DOMException("getImageData was asked for no pixels", "IndexSizeError");
        const { data, doubt } = this.canvas._read(box);
        return Object.assign(new ImageData(data, box[2], box[3]), { _doubt: doubt });
    }
    /** @param {ImageData} image @param {unknown[]} given */
    putImageData(image, ...given) {
        if (!(image instanceof ImageData)) throw new TypeError("putImageData needs an ImageData");
        const [x, y, ...dirty] = wholeNumbers("putImageData", given, given.length > 2 ? 6 : 2);
        if (!this.canvas._spend(1 + (image.width * image.height) / PIXELS_A_CALL)) return;
        const source = image._copy();
        const box = dirty.length ? boxWithin(positive(dirty), source.box) : source.box;
        const clip = [x + box[0], y + box[1], box[2], box[3]];
        if (String(clip) === String(this.canvas._box())) this.canvas._clear();
        this.canvas._mark({ source, box, matrix: [1, 0, 0, 1, x, y], mode: "copy", clip });
    }
}

for (const [name, { least, radii = [], check, paint }] of Object.entries(CALLS)) {
    /** @this {Context} @param {any[]} given */
    const whole = function (...given) {
        needArguments(name, given.length, least);
        check?.(given, this);
        if (this.canvas._spend(1)) paint(this, given);
    };
    const watchedArguments = check && !least ? [0] : radii;
    const bits = watchedArguments.reduce((all, at) => all | (1 << at), 0);
    const method = native.unlessIdle(whole, least, bits, name === "drawImage");
    Reflect.set(Context.prototype, name, method);
}

Object.assign(window, {
    CanvasRenderingContext2D: Context,
    OffscreenCanvasRenderingContext2D: Context,
    TextMetrics,
});
