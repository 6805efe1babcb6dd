// The 2D canvas. While nothing is recording, each call that paints is an empty C function.
import { GREY, faded, parseColor } from "./colors.mjs";
import { Element, document, elementClasses } from "./dom.mjs";
import { noteContext, watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import {
    CAMERA,
    ELLIPSE,
    RECT,
    TEXT,
    apply,
    beginsIn,
    boxAround,
    corners,
    line,
    multiply,
    polygon,
    transformed,
} from "./shapes.mjs";

/** @typedef {import("./shapes.mjs").Shape} Shape */

const MOST_SHAPES = 50000;
const MOST_SAVES = 256;
const ARC_STEPS = 16;
const IDENTITY = [1, 0, 0, 1, 0, 0];
const IMAGE_COLOR = 0x8090a080;

export let recording = false;

class Gradient {
    _color = "";
    /** @param {number} _offset @param {string} color */
    addColorStop(_offset, color) {
        this._color ||= color;
    }
    setTransform() {}
}

/**
 * An outline that is ready to paint, in the canvas's pixels.
 * @typedef {{points: number[][], whole?: Shape}} Subpath
 */

class Context {
    /** @type {string | Gradient} */
    fillStyle = "#000000";
    /** @type {string | Gradient} */
    strokeStyle = "#000000";
    globalAlpha = 1;
    lineWidth = 1;
    font = "10px sans-serif";
    textAlign = "start";
    textBaseline = "alphabetic";
    _matrix = IDENTITY;
    /** @type {any[][]} */
    _saved = [];
    /** @type {Subpath[]} */
    _path = [];

    /** @param {Canvas} canvas */
    constructor(canvas) {
        this.canvas = canvas;
    }
    save() {
        native.paint();
        if (this._saved.length < MOST_SAVES)
            this._saved.push([
                this._matrix,
                this.fillStyle,
                this.strokeStyle,
                this.globalAlpha,
                this.font,
            ]);
    }
    restore() {
        const saved = this._saved.pop();
        if (!saved) return;
        this._matrix = saved[0];
        this.fillStyle = saved[1];
        this.strokeStyle = saved[2];
        this.globalAlpha = saved[3];
        this.font = saved[4];
    }
    /** @param {number[]} matrix */
    transform(...matrix) {
        this._matrix = multiply(this._matrix, matrix);
    }
    /** @param {number} x @param {number} y */
    translate(x, y) {
        this.transform(1, 0, 0, 1, x, y);
    }
    /** @param {number} x @param {number} y */
    scale(x, y) {
        this.transform(x, 0, 0, y, 0, 0);
    }
    /** @param {number} angle */
    rotate(angle) {
        this.transform(Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 0, 0);
    }
    /** @param {any[]} given */
    setTransform(...given) {
        this._matrix =
            given.length > 1
                ? given
                : [..."abcdef"].map((name, i) => given[0]?.[name] ?? IDENTITY[i]);
    }
    resetTransform() {
        this._matrix = IDENTITY;
    }
    reset() {
        this._saved = [];
        this._path = [];
        this.canvas._reset();
    }
    getTransform() {
        const [a, b, c, d, e, f] = this._matrix;
        return watched({ a, b, c, d, e, f }, "DOMMatrix");
    }
    createLinearGradient() {
        return new Gradient();
    }
    createRadialGradient() {
        return new Gradient();
    }
    createConicGradient() {
        return new Gradient();
    }
    /** @param {number} width @param {number} height */
    createImageData(width, height) {
        return { width, height, data: new Uint8ClampedArray(4 * width * height) };
    }
    createPattern() {
        return new Gradient();
    }
    _fontSize() {
        return Number(/([\d.]+)p[xt]/.exec(this.font)?.[1] ?? 10);
    }
    /**
     * There are no fonts, so this is an estimate.
     * @param {unknown} text
     */
    measureText(text) {
        const size = this._fontSize();
        return watched(
            {
                width: 0.55 * size * String(text).length,
                actualBoundingBoxAscent: 0.8 * size,
                actualBoundingBoxDescent: 0.2 * size,
            },
            "TextMetrics",
        );
    }
    /** @param {string | Gradient} style */
    _color(style) {
        const css = style instanceof Gradient ? style._color : style;
        return faded(css ? parseColor(String(css)) : GREY, this.globalAlpha);
    }
    /** @param {Shape[]} shapes */
    _add(shapes) {
        const all = this.canvas._shapes;
        for (const shape of shapes) if (all.length < MOST_SHAPES) all.push(shape);
    }
    /** @param {number[]} box */
    _covers(box) {
        const [x, y, w, h] = boxAround(this._matrix, box);
        return x <= 0 && y <= 0 && x + w >= this.canvas.width && y + h >= this.canvas.height;
    }
    /** @param {number[][]} points */
    _extend(points) {
        if (!this._path.length) this._path.push({ points: [] });
        const last = this._path[this._path.length - 1];
        last.points.push(...points.map(([x, y]) => apply(this._matrix, x, y)));
        last.whole = undefined;
        return last;
    }
}
Object.assign(Context.prototype, {
    imageSmoothingEnabled: true,
    globalCompositeOperation: "source-over",
    lineCap: "butt",
    lineJoin: "miter",
    shadowBlur: 0,
    shadowColor: "transparent",
    filter: "none",
    lineDashOffset: 0,
    clip: native.nothing,
    putImageData: native.nothing,
    setLineDash: native.nothing,
});

/**
 * The calls that only paint.
 * @type {Record<string, (this: Context, ...given: any[]) => void>}
 */
const painting = {
    clearRect(...box) {
        const cleared = boxAround(this._matrix, box);
        this.canvas._shapes = this._covers(box)
            ? []
            : this.canvas._shapes.filter((shape) => !beginsIn(shape, cleared));
    },
    fillRect(...box) {
        const color = this._color(this.fillStyle);
        if (color % 256 === 255 && this._covers(box)) this.canvas._shapes = [];
        this._add(transformed([RECT, color, "", ...box], this._matrix));
    },
    strokeRect(...box) {
        const points = corners(box).map(([x, y]) => apply(this._matrix, x, y));
        this._add(line([...points, points[0]], this.lineWidth, this._color(this.strokeStyle)));
    },
    fillText(text, x, y) {
        const size = this._fontSize();
        const across = this.textAlign === "center" ? 0.5 : Number(/right|end/.test(this.textAlign));
        const down =
            this.textBaseline === "middle"
                ? 0.5
                : 0.8 * Number(!/top|hanging/.test(this.textBaseline));
        const corner = [x - across * this.measureText(text).width, y - down * size];
        this._add(
            transformed(
                [TEXT, this._color(this.fillStyle), String(text), ...corner, size],
                this._matrix,
            ),
        );
    },
    strokeText(...given) {
        painting.fillText.apply(this, given);
    },
    drawImage(image, ...n) {
        if (!image) return;
        const from = n.length === 8 ? n.splice(0, 4) : [0, 0, image.width, image.height];
        const [x, y, w = from[2], h = from[3]] = n;
        if (!(image instanceof Canvas)) {
            this._add(
                transformed(
                    [RECT, faded(IMAGE_COLOR, this.globalAlpha), "", x, y, w, h],
                    this._matrix,
                ),
            );
            return;
        }
        const [wide, tall] = [w / from[2], h / from[3]];
        const matrix = multiply(this._matrix, [
            wide,
            0,
            0,
            tall,
            x - from[0] * wide,
            y - from[1] * tall,
        ]);
        this._add(
            image._shapes
                .filter((shape) => beginsIn(shape, from))
                .flatMap((shape) => transformed(shape, matrix)),
        );
    },
    beginPath() {
        this._path = [];
    },
    closePath() {
        const points = this._path[this._path.length - 1]?.points;
        if (points?.length) points.push(points[0]);
    },
    moveTo(x, y) {
        this._path.push({ points: [apply(this._matrix, x, y)] });
    },
    lineTo(x, y) {
        this._extend([[x, y]]);
    },
    arcTo(x, y) {
        this._extend([[x, y]]);
    },
    quadraticCurveTo(...n) {
        this._extend([n.slice(2)]);
    },
    bezierCurveTo(...n) {
        this._extend([n.slice(4)]);
    },
    rect(...box) {
        this._path.push({ points: [] });
        const [whole, more] = transformed([RECT, 0, "", ...box], this._matrix);
        this._extend([...corners(box), box]).whole = more ? undefined : whole;
    },
    roundRect(...given) {
        painting.rect.apply(this, given.slice(0, 4));
    },
    arc(x, y, radius, ...angles) {
        painting.ellipse.call(this, x, y, radius, radius, 0, ...angles);
    },
    ellipse(x, y, wide, tall, _rotation, from, to, backward) {
        const turn = 2 * Math.PI;
        const full = Math.abs(to - from) >= turn - 0.01;
        const sweep = full ? turn : ((to - from + 2 * turn) % turn) - (backward ? turn : 0);
        const angles = Array.from(
            { length: ARC_STEPS + 1 },
            (_, i) => from + (sweep * i) / ARC_STEPS,
        );
        const added = this._extend(
            angles.map((angle) => [x + wide * Math.cos(angle), y + tall * Math.sin(angle)]),
        );
        if (full && added.points.length <= ARC_STEPS + 2)
            [added.whole] = transformed(
                [ELLIPSE, 0, "", x - wide, y - tall, 2 * wide, 2 * tall],
                this._matrix,
            );
    },
    fill(path) {
        const color = this._color(this.fillStyle);
        for (const { points, whole } of outlines(this, path))
            this._add(
                whole
                    ? [[whole[0], color, "", .../** @type {number[]} */ (whole.slice(3))]]
                    : polygon(points, color),
            );
    },
    stroke(path) {
        for (const { points } of outlines(this, path))
            this._add(line(points, this.lineWidth, this._color(this.strokeStyle)));
    },
};

/** It keeps the calls that made it. One that is made from SVG's text paints nothing. */
class Path2D {
    /** @type {[string, unknown[]][]} */
    _calls = [];
}
for (const name of `moveTo lineTo closePath rect roundRect arc arcTo ellipse quadraticCurveTo
    bezierCurveTo`.split(/\s+/))
    Reflect.set(
        Path2D.prototype,
        name,
        /** @this {Path2D} @param {unknown[]} given */ function (...given) {
            this._calls.push([name, given]);
        },
    );

/** @param {Context} context @param {unknown} path @returns {Subpath[]} */
function outlines(context, path) {
    if (!(path instanceof Path2D)) return context._path;
    const scratch = Object.assign(new Context(context.canvas), { _matrix: context._matrix });
    for (const [name, given] of path._calls) painting[name].apply(scratch, given);
    return scratch._path;
}

/** @param {(this: Context, ...given: any[]) => void} paint */
function noted(paint) {
    return /** @this {Context} @param {any[]} given */ function (...given) {
        native.paint();
        paint.apply(this, given);
    };
}

/** @param {boolean} on */
export function record(on) {
    recording = on;
    for (const [name, paint] of Object.entries(painting))
        Reflect.set(Context.prototype, name, on ? noted(paint) : native.paint);
}
record(false);
watched(Context.prototype, "CanvasRenderingContext2D");

class Canvas extends Element {
    /** @type {Shape[]} */
    _shapes = [];
    /** @type {Context | null} */
    _context = null;

    constructor(width = 300, height = 150) {
        super("canvas");
        this._width = width;
        this._height = height;
    }
    get width() {
        return this._width;
    }
    set width(width) {
        this._width = Math.trunc(width) || 0;
        this._reset();
    }
    get height() {
        return this._height;
    }
    set height(height) {
        this._height = Math.trunc(height) || 0;
        this._reset();
    }
    _reset() {
        if (recording) this._shapes = [];
        this._context?.resetTransform();
    }
    /** @param {string} kind */
    getContext(kind) {
        noteContext(kind);
        return kind === "2d" ? (this._context ??= new Context(this)) : null;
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
    Path2D,
    CanvasRenderingContext2D: Context,
});
