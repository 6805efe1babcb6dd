// The calls that paint. Each adds a mark to the canvas's surface, for a game that reads pixels, and
// while a picture is being recorded, shapes for that.
import { GREY, UNKNOWN_COLOR, faded, parseColor } from "./colors.mjs";
import { surfaceOf } from "./images.mjs";
import { Outline, PATH_CALLS, Path2D, checkPathCall } from "./paths.mjs";
import {
    RECT,
    TEXT,
    beginsIn,
    boxAround,
    line,
    multiply,
    polygon,
    positive,
    transformed,
} from "./shapes.mjs";
import { resolveStyle } from "./state.mjs";
import { CanvasGradient } from "./styles.mjs";
import { DOUBT } from "./surface.mjs";

/** @typedef {import("./context.mjs").Context} Context */
/** @typedef {import("./shapes.mjs").Shape} Shape */
/** @typedef {import("./surface.mjs").Mark} Mark */

const MOST_SHAPES = 50000;
const IMAGE_COLOR = 0x8090a080;
const OPAQUE_BLACK = 0x000000ff;
/** A letter's usual width, and how far it reaches above the baseline, as shares of its size. */
export const LETTER_WIDTH = 0.55;
export const ASCENT = 0.8;

export let recording = false;

/** @param {boolean} on */
export function recordShapes(on) {
    recording = on;
}

/** @param {Context} context @param {() => Shape[]} make */
function sketch({ canvas }, make) {
    if (!recording) return;
    for (const shape of make()) if (canvas._shapes.length < MOST_SHAPES) canvas._shapes.push(shape);
}

/** @param {unknown} given @param {unknown} before */
function paintOf(given, before) {
    const style = resolveStyle(given, before);
    if (typeof style === "number" && style !== UNKNOWN_COLOR) return { color: style, doubt: 0 };
    const color = style instanceof CanvasGradient ? parseColor(style._color) : null;
    return { color: color === null || color === UNKNOWN_COLOR ? GREY : color, doubt: DOUBT.EFFECT };
}

/**
 * Adds a mark under the context's alpha, mode, clip and effects.
 * @param {Context} context @param {Mark} mark
 */
function add(context, mark) {
    const { canvas, _clip, _seldom } = context;
    mark.alpha ??= context._alpha;
    mark.mode ??= _seldom.globalCompositeOperation;
    mark.clip = _clip?.box;
    mark.doubt = (mark.doubt ?? 0) | (_clip?.doubt ?? 0);
    canvas._mark(mark);
    const hasShadow = _seldom.shadowBlur || _seldom.shadowOffsetX || _seldom.shadowOffsetY;
    if (_seldom.filter !== "none" || (hasShadow && Number(parseColor(_seldom.shadowColor)) % 256))
        canvas._mark({ box: canvas._box(), clip: mark.clip, doubt: DOUBT.EFFECT });
}

/** @param {Context} context @param {number[]} box */
function covers({ canvas, _matrix, _clip }, box) {
    const [x, y, w, h] = boxAround(_matrix, box);
    if (_matrix[1] || _matrix[2] || _clip) return false;
    return x <= 0 && y <= 0 && x + w >= canvas.width && y + h >= canvas.height;
}

/**
 * Null if the call is to be ignored.
 * @param {unknown[]} given
 */
function finite(given) {
    const numbers = given.map(Number);
    return numbers.every(Number.isFinite) ? numbers : null;
}

/**
 * Reads the arguments of fill, clip and isPointInPath: perhaps a path, numbers, and perhaps a rule.
 * @param {Context} context @param {any[]} given @param {number} numbers How many.
 */
export function pathAndRule(context, given, numbers) {
    const path = given[0] instanceof Path2D ? given.shift() : null;
    const rule = given[numbers] === undefined ? "nonzero" : given[numbers];
    if (rule !== "nonzero" && rule !== "evenodd")
        throw new TypeError(`${rule} is neither a Path2D nor a fill rule`);
    return {
        /** @returns {Outline} */
        outline: () => path?._outline(context._matrix) ?? context._path,
        evenOdd: rule === "evenodd",
    };
}

/** @param {Context} context @param {Outline} outline */
function strokeOutline(context, outline) {
    const { color } = paintOf(context._stroke, context._strokeBefore);
    const { lineWidth, miterLimit } = context._seldom;
    const reach = (lineWidth * miterLimit * Math.hypot(...context._matrix.slice(0, 4))) / 2;
    add(context, { box: outline.bounds(reach + 1), doubt: DOUBT.EDGE });
    sketch(context, () =>
        outline.polygons.flatMap((points) => line(points, lineWidth, faded(color, context._alpha))),
    );
}

/** @param {Context} context @param {any[]} given */
function paintText(context, [typed, ...place]) {
    const [text, size] = [String(typed), context._fontSize()];
    const [x, y] = finite(place.slice(0, 2)) ?? [];
    if (x === undefined || !text) return;
    const { textAlign, textBaseline } = context._seldom;
    const across = textAlign === "center" ? 0.5 : Number(/right|end/.test(textAlign));
    const down = textBaseline === "middle" ? 0.5 : ASCENT * Number(!/top|hang/.test(textBaseline));
    const widest = 1.5 * size * text.length;
    const box = [x - across * widest - size, y - 2 * size, widest + 2 * size, 4 * size];
    add(context, { box, matrix: context._matrix, doubt: DOUBT.TEXT });
    sketch(context, () => {
        const color = faded(paintOf(context._fill, context._fillBefore).color, context._alpha);
        const corner = [x - across * LETTER_WIDTH * size * text.length, y - down * size];
        return transformed([TEXT, color, text, ...corner, size], context._matrix);
    });
}

/** @param {any[]} given */
function checkImage([image, ...numbers]) {
    if (numbers.length < 8 && numbers.length !== 2 && numbers.length !== 4)
        throw new TypeError(`drawImage takes 3, 5 or 9 arguments, and got ${numbers.length + 1}`);
    surfaceOf(image);
}

/** @param {Context} context @param {any[]} given */
function drawImage(context, [image, ...rest]) {
    const [source, n] = [surfaceOf(image), finite(rest.slice(0, 8))];
    if (!source || !n) return;
    const box = n.length === 8 ? positive(n.splice(0, 4)) : source.box;
    const [x, y, w, h] = positive(n.length === 2 ? [...n, box[2], box[3]] : n);
    if (!box[2] || !box[3]) return;
    const [wide, tall] = [w / box[2], h / box[3]];
    const placing = [wide, 0, 0, tall, x - box[0] * wide, y - box[1] * tall];
    const matrix = multiply(context._matrix, placing);
    const isCanvas = "_shapes" in image;
    if (isCanvas && context.canvas._allowance === Infinity) image._keepDrawing();
    add(context, { source, box, matrix, smooth: context._smooth });
    sketch(context, () =>
        isCanvas
            ? /** @type {Shape[]} */ (image._shapes)
                  .filter((shape) => beginsIn(shape, box))
                  .flatMap((shape) => transformed(shape, matrix))
            : transformed([RECT, faded(IMAGE_COLOR, context._alpha), "", ...box], matrix),
    );
}

/**
 * @typedef {object} Call
 * @property {number} least The arguments that it needs.
 * @property {number[]} [radii] Those that may not be negative.
 * @property {(given: any[], context: Context) => void} [check] Throws where a browser does.
 * @property {(context: Context, given: any[]) => void} paint
 */

/** @type {Record<string, Call>} */
export const CALLS = {
    drawImage: { least: 3, check: checkImage, paint: drawImage },
    fillText: { least: 3, paint: paintText },
    strokeText: { least: 3, paint: paintText },
    beginPath: { least: 0, paint: (context) => void (context._path = new Outline()) },
    clearRect: {
        least: 4,
        paint(context, given) {
            const [{ canvas, _matrix: matrix }, box] = [context, finite(given.slice(0, 4))];
            if (!box || !box[2] || !box[3]) return;
            if (covers(context, box)) return canvas._clear();
            const mode = context._opaque ? "source-over" : "destination-out";
            add(context, { box, matrix, color: OPAQUE_BLACK, alpha: 1, mode });
            const cleared = boxAround(matrix, box);
            if (recording) canvas._shapes = canvas._shapes.filter((one) => !beginsIn(one, cleared));
        },
    },
    fillRect: {
        least: 4,
        paint(context, given) {
            const [{ _matrix: matrix, _seldom }, box] = [context, finite(given.slice(0, 4))];
            if (!box || !box[2] || !box[3]) return;
            const { color, doubt } = paintOf(context._fill, context._fillBefore);
            const shown = faded(color, context._alpha);
            const hides = shown % 256 === 255 && _seldom.globalCompositeOperation === "source-over";
            if (hides && covers(context, box)) context.canvas._clear();
            add(context, { box, matrix, color, doubt });
            sketch(context, () => transformed([RECT, shown, "", ...box], matrix));
        },
    },
    strokeRect: {
        least: 4,
        paint(context, given) {
            const [outline, box] = [new Outline(), finite(given.slice(0, 4))];
            if (box) outline.rect(context._matrix, box);
            strokeOutline(context, outline);
        },
    },
    fill: {
        least: 0,
        check: (given, context) => void pathAndRule(context, [...given], 0),
        paint(context, given) {
            const read = pathAndRule(context, given, 0);
            const outline = read.outline();
            const { color, doubt } = paintOf(context._fill, context._fillBefore);
            add(context, {
                box: outline.bounds(0),
                polygons: outline.polygons.map((points) => [...points]),
                evenOdd: read.evenOdd,
                color,
                doubt: doubt | (outline.crisp ? 0 : DOUBT.EDGE),
            });
            const shown = faded(color, context._alpha);
            sketch(context, () =>
                outline.subpaths.flatMap(({ points, whole }) =>
                    whole
                        ? [/** @type {Shape} */ ([whole[0], shown, ...whole.slice(2)])]
                        : polygon(points, shown),
                ),
            );
        },
    },
    stroke: {
        least: 0,
        check(given) {
            if (given.length && !(given[0] instanceof Path2D))
                throw new TypeError(`${given[0]} is not a Path2D`);
        },
        paint: (context, [path]) =>
            strokeOutline(context, path?._outline(context._matrix) ?? context._path),
    },
};
for (const [name, [least, ...radii]] of Object.entries(PATH_CALLS))
    CALLS[name] = {
        least,
        radii,
        check: radii.length ? (given) => void checkPathCall(name, given) : undefined,
        paint(context, given) {
            const numbers = checkPathCall(name, given);
            if (numbers) /** @type {any} */ (context._path)[name](context._matrix, numbers);
        },
    };
