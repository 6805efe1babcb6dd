// The pixels of a canvas or an image. A surface lists what is painted on it, and engine/raster.c
// paints that only when the game reads it. Each pixel carries the reasons to doubt it.
import { approximate } from "./lacks.mjs";
import { native } from "./native.mjs";
import { IDENTITY, boxAround, invert } from "./shapes.mjs";

export const DOUBT = {
    EDGE: 1,
    SCALED: 2,
    ROUNDED: 4,
    TEXT: 8,
    EFFECT: 16,
    FORMAT: 32,
    DROPPED: 64,
    WEBGL: 128,
};
/** In the order of those bits. */
const DOUBTED = [
    "of curves, strokes or smoothed edges, which are guesses",
    "of a smoothed or shrunken image, which are guesses",
    "of a blend, a JPEG or an image with a color profile, which may be slightly off",
    "of text, which is not painted",
    "of a gradient, pattern, shadow, filter, blend mode or color that is not painted truly",
    "of an image that cannot be decoded here (SVG, WebP, video, or damaged), which are blank",
    "of a canvas whose drawing had not been kept, which are blank",
    "of a WebGL canvas, which are blank",
];

const PIXEL_BYTES = 5;
const MOST_PIXELS = 1 << 26;
/** Past these, a surface is painted, so that neither its list nor its sources grow for ever. */
const [MOST_MARKS, MOST_DEPTH] = [20000, 32];

const [ZERO, ONE, OTHER_ALPHA, OTHER_REST] = [0, 1, 2, 3];
/**
 * The factors of what is added and of what was there, and the weight of their product.
 * @type {Record<string, number[]>}
 */
export const MODES = {
    "source-over": [ONE, OTHER_REST, 0],
    "source-in": [OTHER_ALPHA, ZERO, 0],
    "source-out": [OTHER_REST, ZERO, 0],
    "source-atop": [OTHER_ALPHA, OTHER_REST, 0],
    "destination-over": [OTHER_REST, ONE, 0],
    "destination-in": [ZERO, OTHER_ALPHA, 0],
    "destination-out": [ZERO, OTHER_REST, 0],
    "destination-atop": [OTHER_REST, OTHER_ALPHA, 0],
    copy: [ONE, ZERO, 0],
    xor: [OTHER_REST, OTHER_REST, 0],
    lighter: [ONE, ONE, 0],
    multiply: [OTHER_REST, OTHER_REST, 1],
    screen: [ONE, ONE, -1],
};

/**
 * One thing painted: a part of a source, or else a box or polygons in one color.
 * @typedef {object} Mark
 * @property {number[]} box Before `matrix`. With a source, it is in the source's pixels.
 * @property {number[]} [matrix]
 * @property {Surface} [source]
 * @property {boolean} [smooth]
 * @property {number[][][]} [polygons] In the surface's pixels.
 * @property {boolean} [evenOdd]
 * @property {number} [color]
 * @property {number} [alpha]
 * @property {string} [mode]
 * @property {number[] | null} [clip]
 * @property {number} [doubt]
 */

/**
 * A quarter turn leaves errors in the last digits.
 * @param {number} n
 */
const snap = (n) => (Math.abs(n - Math.round(n)) < 1e-6 ? Math.round(n) : n);

/** @param {number[]} box */
const sides = ([x, y, w, h]) => [x, y, x + w, y + h].map(snap);

/** @param {number[]} a @param {number[]} b Both as sides. */
const overlap = (a, b) => a.map((side, i) => (i < 2 ? Math.max : Math.min)(side, b[i]));

/** @param {Mark} mark @param {number[]} m */
function doubtOfPlacing({ source, smooth }, m) {
    if ((m[1] || m[2]) && (m[0] || m[3])) return DOUBT.EDGE;
    const isOneToOne = m.every((n, i) => (i < 4 ? [-1, 0, 1].includes(n) : Number.isInteger(n)));
    return source && smooth && !isOneToOne ? DOUBT.SCALED : 0;
}

/** @param {number[][][]} polygons */
const edgesOf = (polygons) =>
    new Float64Array(
        polygons.flatMap((all) => all.flatMap((at, i) => [...at, ...all[(i + 1) % all.length]])),
    ).buffer;

/**
 * Call it when the game sees pixels.
 * @param {number} doubt
 */
export function reportDoubt(doubt) {
    for (let bit = 0; doubt >> bit; bit++)
        if ((doubt >> bit) & 1) approximate(`the game read pixels ${DOUBTED[bit]}`);
}

export class Surface {
    /** @type {Mark[]} */
    marks = [];
    /** @type {ArrayBuffer | null} */
    pixels = null;
    /**
     * Gives the first pixels, if they are not blank.
     * @type {(() => ArrayBuffer | null) | null}
     */
    decode = null;
    /** It is another's source, so it may no longer change. */
    shared = false;
    depth = 0;

    /** @param {number} width @param {number} height @param {number} doubt Of all its pixels. */
    constructor(width, height, doubt = 0) {
        this.width = width;
        this.height = height;
        this.box = [0, 0, width, height];
        if (doubt) this.marks.push({ box: this.box, doubt });
    }
    /**
     * Returns the surface that has the mark, which is a new one if this is shared.
     * @param {Mark} mark @returns {Surface}
     */
    with(mark) {
        if (mark.source) mark.source.shared = true;
        const changed = this.shared
            ? new Surface(this.width, this.height).with({ box: this.box, source: this })
            : this;
        changed.marks.push(mark);
        if (mark.source) changed.depth = Math.max(changed.depth, mark.source.depth + 1);
        if (changed.marks.length > MOST_MARKS || changed.depth > MOST_DEPTH) changed._render();
        return changed;
    }
    /** @returns {ArrayBuffer} */
    _render() {
        const area = this.width * this.height;
        if (area > MOST_PIXELS)
            native.refuse(
                `the game needs the pixels of a canvas or image of ${this.width} by ` +
                    `${this.height}, and the sandbox paints at most ${MOST_PIXELS}`,
            );
        if (this.decode) {
            this.pixels = this.decode();
            if (!this.pixels) this.marks.push({ box: this.box, doubt: DOUBT.FORMAT });
        }
        const pixels = (this.pixels ??= new ArrayBuffer(PIXEL_BYTES * area));
        for (const mark of this.marks) this._paint(mark, pixels);
        [this.marks, this.depth, this.decode] = [[], 0, null];
        return pixels;
    }
    /** @param {Mark} mark @param {ArrayBuffer} pixels */
    _paint(mark, pixels) {
        const { source, polygons, color = 0, alpha = 1, mode = "source-over" } = mark;
        const matrix = (mark.matrix ?? IDENTITY).map(snap);
        const toSource = invert(matrix);
        const from = source ? overlap(sides(mark.box), sides(source.box)) : sides(mark.box);
        const [left, top, right, bottom] = from;
        if (!toSource || (source && (left >= right || top >= bottom))) return;
        const box = sides(boxAround(matrix, [left, top, right - left, bottom - top]));
        const factors = MODES[mode] ?? MODES["source-over"];
        // Some modes also change all that lies outside the mark.
        const reach = factors[1] === ZERO || factors[1] === OTHER_ALPHA ? sides(this.box) : box;
        const touched = overlap(overlap(reach, sides(mark.clip ?? this.box)), sides(this.box)).map(
            (side, i) => (i < 2 ? Math.floor(side) : Math.ceil(side)),
        );
        if (!(touched[0] < touched[2] && touched[1] < touched[3])) return;
        const opacity = ((color & 255) / 255) * alpha;
        const job = [
            [this.width, source?.width ?? 0],
            [touched, box, from, toSource],
            [color >>> 24, (color >>> 16) & 255, (color >>> 8) & 255, 255].map((n) => n * opacity),
            [alpha, factors],
            (mark.doubt ?? 0) | doubtOfPlacing(mark, matrix) | (mode in MODES ? 0 : DOUBT.EFFECT),
            Number(Boolean(mark.evenOdd)),
        ].flat(2);
        const edges = polygons && edgesOf(polygons);
        native.paintPixels(pixels, new Float64Array(job).buffer, source?._render(), edges);
    }
    /**
     * The pixels of a box, as ImageData has them, and the reasons to doubt any.
     * @param {number[]} box
     */
    read(box) {
        const [x, y, w, h] = box;
        const data = new Uint8ClampedArray(4 * w * h);
        const pixels = this.pixels && !this.marks.length ? this.pixels : this._render();
        const doubt = native.unpackPixels(pixels, this.width, data.buffer, x, y, w);
        return { data, doubt };
    }
}
