// A 2D context's drawing state: what save and restore keep.
//
// Games set it for every sprite and seldom read it. So colors are parsed only when they are needed,
// and the properties that change least share one object, which is replaced and never changed.
import { GREY, UNKNOWN_COLOR, colorText, parseColor } from "./colors.mjs";
import { needArguments } from "./exception.mjs";
import { approximate, watched } from "./lacks.mjs";
import { DOMMatrix, numbersOf } from "./matrix.mjs";
import { native } from "./native.mjs";
import { IDENTITY } from "./shapes.mjs";
import { CanvasGradient, CanvasPattern } from "./styles.mjs";
import { MODES } from "./surface.mjs";

/** A game that never restores would otherwise grow for ever. */
const MOST_SAVES = 1024;
const BLACK = "#000000";
const FONT = /^(.*?)([\d.]+)(px|pt|r?em|%|v[wh])(?:\s*\/\s*\S+)?\s+([^\d\s].*)$/;
/** @type {Record<string, number>} */
const FONT_UNITS = { px: 1, pt: 4 / 3, em: 10, rem: 16, "%": 0.1, vw: 12.8, vh: 7.2 };

/** @param {string} words */
function oneOf(words) {
    const all = words.split(/\s+/);
    return (/** @type {unknown} */ value) => (all.includes(String(value)) ? String(value) : null);
}

/** @param {number} least */
const from = (least) => (/** @type {any} */ value) =>
    value >= least && value < Infinity ? Number(value) : null;

/**
 * Each one's first value, and what it makes of another: null if that is to be ignored.
 * @type {Record<string, [unknown, (value: any) => unknown]>}
 */
const SELDOM_SET = {
    globalCompositeOperation: [
        "source-over",
        oneOf(`${Object.keys(MODES).join(" ")} overlay darken lighten color-dodge color-burn
            hard-light soft-light difference exclusion hue saturation color luminosity`),
    ],
    lineWidth: [1, from(Number.MIN_VALUE)],
    miterLimit: [10, from(Number.MIN_VALUE)],
    lineCap: ["butt", oneOf("butt round square")],
    lineJoin: ["miter", oneOf("miter round bevel")],
    lineDashOffset: [0, from(-Number.MAX_VALUE)],
    shadowBlur: [0, from(0)],
    shadowOffsetX: [0, from(-Number.MAX_VALUE)],
    shadowOffsetY: [0, from(-Number.MAX_VALUE)],
    shadowColor: ["transparent", (css) => (parseColor(String(css)) === null ? null : String(css))],
    filter: ["none", (css) => (/^none$|\)\s*$/.test(css) ? String(css) : null)],
    font: ["10px sans-serif", (css) => (FONT.test(css) ? String(css) : null)],
    textAlign: ["start", oneOf("start end left right center")],
    textBaseline: ["alphabetic", oneOf("top hanging middle alphabetic ideographic bottom")],
    direction: ["ltr", oneOf("ltr rtl")],
    letterSpacing: ["0px", String],
    wordSpacing: ["0px", String],
    imageSmoothingQuality: ["low", oneOf("low medium high")],
};
/** @type {Record<string, any>} */
const FIRST = { dash: [] };
for (const [name, [first]] of Object.entries(SELDOM_SET)) FIRST[name] = first;

/**
 * A style that is not valid leaves the one before it. Null if that is not valid either.
 * @param {unknown} style @param {unknown} before
 * @returns {number | CanvasGradient | CanvasPattern | null}
 */
export function resolveStyle(style, before) {
    if (style instanceof CanvasGradient || style instanceof CanvasPattern) return style;
    return parseColor(String(style)) ?? (before === null ? null : resolveStyle(before, null));
}

/** @param {unknown} given @param {unknown} before */
function readStyle(given, before) {
    const style = resolveStyle(given, before) ?? UNKNOWN_COLOR;
    if (style === UNKNOWN_COLOR) approximate("the game read back a color that is not known");
    return typeof style === "number" ? colorText(style === UNKNOWN_COLOR ? GREY : style) : style;
}

/** @type {Record<string, (value: string) => unknown>} */
const NORMAL_FORMS = {
    shadowColor: (css) => readStyle(css, null),
    font(css) {
        const [, words, size, unit, families] = FONT.exec(css) ?? [];
        const pixels = Number((Number(size) * FONT_UNITS[unit]).toPrecision(6));
        const names = families.split(",").map((typed) => {
            const name = typed.trim().replace(/["']/g, "");
            return name.includes(" ") ? `"${name}"` : name;
        });
        return `${words.replace(/\b(normal|400)\s+/g, "")}${pixels}px ${names.join(", ")}`;
    },
};

export class DrawingState {
    _matrix = IDENTITY;
    /** @type {unknown} */
    _fill = BLACK;
    /** @type {unknown} */
    _fillBefore = BLACK;
    /** @type {unknown} */
    _stroke = BLACK;
    /** @type {unknown} */
    _strokeBefore = BLACK;
    _alpha = 1;
    _smooth = true;
    /** @type {{box: number[] | null, doubt: number} | null} */
    _clip = null;
    _seldom = FIRST;
    /** @type {any[][]} */
    _saved = [];

    save() {
        native.paint();
        if (this._saved.length === MOST_SAVES) this._saved.splice(0, MOST_SAVES / 2);
        this._saved.push([
            this._matrix,
            this._fill,
            this._fillBefore,
            this._stroke,
            this._strokeBefore,
            this._alpha,
            this._smooth,
            this._clip,
            this._seldom,
        ]);
    }
    restore() {
        const saved = this._saved.pop();
        if (!saved) return;
        this._matrix = saved[0];
        this._fill = saved[1];
        this._fillBefore = saved[2];
        this._stroke = saved[3];
        this._strokeBefore = saved[4];
        this._alpha = saved[5];
        this._smooth = saved[6];
        this._clip = saved[7];
        this._seldom = saved[8];
    }
    _resetState() {
        this._saved = [[IDENTITY, BLACK, BLACK, BLACK, BLACK, 1, true, null, FIRST]];
        this.restore();
    }
    get fillStyle() {
        return readStyle(this._fill, this._fillBefore);
    }
    set fillStyle(style) {
        if (style === this._fill) return;
        this._fillBefore = this._fill;
        this._fill = style;
    }
    get strokeStyle() {
        return readStyle(this._stroke, this._strokeBefore);
    }
    set strokeStyle(style) {
        if (style === this._stroke) return;
        this._strokeBefore = this._stroke;
        this._stroke = style;
    }
    get globalAlpha() {
        return this._alpha;
    }
    set globalAlpha(alpha) {
        if (alpha >= 0 && alpha <= 1) this._alpha = +alpha;
    }
    get imageSmoothingEnabled() {
        return this._smooth;
    }
    set imageSmoothingEnabled(smooth) {
        this._smooth = !!smooth;
    }
    getLineDash() {
        return [...this._seldom.dash];
    }
    /** @param {Iterable<number>} lengths */
    setLineDash(lengths) {
        if (typeof lengths !== "object") throw new TypeError("setLineDash needs a list");
        const dash = [...lengths].map(Number);
        if (dash.every((length) => length >= 0 && length < Infinity))
            this._seldom = { ...this._seldom, dash: dash.length % 2 ? [...dash, ...dash] : dash };
    }
    // A call with a number that is not finite is ignored. Only such a number times 0 is not 0.
    /**
     * @param {number} a @param {number} b @param {number} c
     * @param {number} d @param {number} e @param {number} f
     */
    transform(a, b, c, d, e, f) {
        if (a * b * c * d * e * f * 0 !== 0) return needArguments("transform", arguments.length, 6);
        const m = this._matrix;
        this._matrix = [
            m[0] * a + m[2] * b,
            m[1] * a + m[3] * b,
            m[0] * c + m[2] * d,
            m[1] * c + m[3] * d,
            m[0] * e + m[2] * f + m[4],
            m[1] * e + m[3] * f + m[5],
        ];
    }
    /** @param {number} x @param {number} y */
    translate(x, y) {
        if (x * y * 0 !== 0) return needArguments("translate", arguments.length, 2);
        const m = this._matrix;
        const left = m[0] * x + m[2] * y + m[4];
        this._matrix = [m[0], m[1], m[2], m[3], left, m[1] * x + m[3] * y + m[5]];
    }
    /** @param {number} x @param {number} y */
    scale(x, y) {
        if (x * y * 0 !== 0) return needArguments("scale", arguments.length, 2);
        const m = this._matrix;
        this._matrix = [m[0] * x, m[1] * x, m[2] * y, m[3] * y, m[4], m[5]];
    }
    /** @param {number} angle */
    rotate(angle) {
        if (angle * 0 !== 0) return needArguments("rotate", arguments.length, 1);
        const cos = Math.cos(angle);
        const sin = Math.sin(angle);
        if (angle) this.transform(cos, sin, -sin, cos, 0, 0);
    }
    /** @param {any[]} n */
    setTransform(...n) {
        if (n.length > 1 || typeof n[0] === "number") needArguments("setTransform", n.length, 6);
        else n = numbersOf(n[0]);
        if (n[0] * n[1] * n[2] * n[3] * n[4] * n[5] * 0 === 0)
            this._matrix = [+n[0], +n[1], +n[2], +n[3], +n[4], +n[5]];
    }
    resetTransform() {
        this._matrix = IDENTITY;
    }
    getTransform() {
        return new DOMMatrix(this._matrix);
    }
    _fontSize() {
        const [, , size, unit] = FONT.exec(this._seldom.font) ?? [];
        return Number(size) * FONT_UNITS[unit];
    }
}
for (const [name, [, accept]] of Object.entries(SELDOM_SET))
    Object.defineProperty(DrawingState.prototype, name, {
        configurable: true,
        get() {
            return NORMAL_FORMS[name]?.(this._seldom[name]) ?? this._seldom[name];
        },
        set(given) {
            if (given === this._seldom[name]) return;
            const value = accept(given);
            if (value !== null) this._seldom = { ...this._seldom, [name]: value };
        },
    });
watched(DrawingState.prototype, "CanvasRenderingContext2D");
