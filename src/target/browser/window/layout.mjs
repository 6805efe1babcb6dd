// The boxes of elements, as far as styles state them.
//
// A size in pixels or as a share of a known one is true, and so is the place of an element with
// `position: absolute` or `fixed`. Text is not measured and nothing flows, so any other box is a
// guess, and the result says so.
import { approximate } from "./lacks.mjs";
import { window } from "./native.mjs";
import { changes } from "./nodes.mjs";
import { CSSStyleDeclaration, VIEWPORT, cascade, currentSheets } from "./style.mjs";

/** @typedef {{size: "width" | "height", start: string, end: string}} Axis */
/** @type {Axis[]} */
const AXES = [
    { size: "width", start: "left", end: "right" },
    { size: "height", start: "top", end: "bottom" },
];
const { width: WIDE, height: HIGH } = VIEWPORT;
/** @type {Record<string, number>} */
const UNITS = { px: 1, em: 16, rem: 16, pt: 4 / 3, vw: WIDE / 100, vh: HIGH / 100 };
Object.assign(UNITS, { vmin: UNITS.vh, vmax: UNITS.vw, dvw: UNITS.vw, dvh: UNITS.vh });

/** In pixels; NaN for "auto" or "none". @param {string} value @param {number} whole */
function pixels(value, whole) {
    if (value.endsWith("px") || value === "0") return parseFloat(value);
    if (value === "auto" || value === "none") return NaN;
    const sum = value
        .replace(/(\d)(%|[a-z]+)/g, (_, digit, unit) => `${digit}*(${UNITS[unit] ?? whole / 100})`)
        .replace(/calc/g, "");
    if (!/^([\d\s.+*/(),-]|min|max)+$/.test(sum)) return NaN;
    return Number(new Function("min", "max", `return ${sum}`)(Math.min, Math.max));
}

/**
 * One side of a box: where its border begins, its length with borders, and what they and the
 * padding take at each end.
 * @typedef {{at: number, length: number, borders: number[], paddings: number[], shift: number,
 *     guessedPlace: boolean, guessedLength: boolean}} Span
 */

/** @param {number} length @returns {Span} */
const plainSpan = (length) => ({
    ...{ at: 0, length, borders: [0, 0], paddings: [0, 0], shift: 0 },
    ...{ guessedPlace: false, guessedLength: false },
});

/** @param {any} element @param {import("./style.mjs").Cascade} style */
function positionedAncestor(element, style) {
    let above = element.parentElement;
    while (above && style(above, "position") === "static" && style(above, "transform") === "none")
        above = above.parentElement;
    return above;
}

/**
 * How far a transform moves a box; NaN if it does more.
 * @param {string} transform @param {Axis} axis @param {number} length
 */
function translation(transform, axis, length) {
    let shift = 0;
    if (transform === "none") return shift;
    for (const [, name, inner] of transform.matchAll(/(\w+)\(((?:[^()]|\([^()]*\))*)\)/g)) {
        const parts = inner.split(",").map((part) => part.trim());
        const [x, y] = name === "translateY" ? ["0", parts[0]] : parts;
        if (name.startsWith("translate"))
            shift += pixels((axis.size === "width" ? x : y) ?? "0", length) || 0;
        else if (!/^scale[XY]?\(-?1\)$/.test(`${name}(${inner})`)) shift = NaN;
    }
    return shift;
}

/**
 * The length of a canvas or an image whose style gives none for this side; NaN for other elements.
 * @param {any} element @param {Axis} axis @param {import("./style.mjs").Cascade} style
 */
function naturalLength(element, axis, style) {
    if (element.localName !== "canvas" && element.localName !== "img") return NaN;
    const other = AXES[1 - AXES.indexOf(axis)];
    if (style(element, other.size) === "auto" || style(element, axis.size) !== "auto")
        return element[axis.size];
    const { length, borders, paddings } = spanOf(element, other, style);
    const inner = length - borders[0] - borders[1] - paddings[0] - paddings[1];
    return (inner * element[axis.size]) / element[other.size] || 0;
}

/**
 * @param {any} element @param {Axis} axis @param {import("./style.mjs").Cascade} style
 * @returns {Span}
 */
function spanOf(element, axis, style) {
    const { size, start, end } = axis;
    if (!element?.parentElement) return plainSpan(VIEWPORT[size]);
    const position = style(element, "position");
    const isPlaced = position === "absolute" || position === "fixed";
    const holder = isPlaced ? positionedAncestor(element, style) : element.parentElement;
    const outer = spanOf(position === "fixed" ? null : holder, axis, style);
    const [before, after] = outer.borders.map(
        (side, i) => side + (isPlaced ? 0 : outer.paddings[i]),
    );
    const room = outer.length - before - after;
    const read = (/** @type {string} */ name) => pixels(style(element, name), room);
    const borders = [read(`border-${start}-width`) || 0, read(`border-${end}-width`) || 0];
    const paddings = [read(`padding-${start}`) || 0, read(`padding-${end}`) || 0];
    const [lead, trail] = [read(`margin-${start}`), read(`margin-${end}`)];
    const margins = (lead || 0) + (trail || 0);
    const [from, to] = position === "static" ? [NaN, NaN] : [read(start), read(end)];
    const edges = borders[0] + borders[1] + paddings[0] + paddings[1];
    const extra = edges && style(element, "box-sizing") === "border-box" ? 0 : edges;

    let length = read(size) + extra;
    let guessedLength = outer.guessedLength && style(element, size).includes("%");
    if (isNaN(length)) length = naturalLength(element, axis, style) + edges;
    if (isNaN(length) && isPlaced) length = room - from - to - margins;
    if (isNaN(length)) {
        length = room - margins;
        const fills = size === "width" && !isPlaced && style(element, "display") === "block";
        guessedLength = outer.guessedLength || !fills;
    }
    if (length > read(`max-${size}`) + extra) length = read(`max-${size}`) + extra;
    if (length < read(`min-${size}`) + extra) length = read(`min-${size}`) + extra;

    const isCentred = isNaN(lead) && isNaN(trail) && (isPlaced || size === "width");
    let offset = (isCentred ? (room - length) / 2 : lead || 0) + (from || 0);
    if (isNaN(from) && !isNaN(to))
        offset = isPlaced ? room - to - length - (trail || 0) : offset - to;
    const shift = outer.shift + translation(style(element, "transform"), axis, length);
    const guessedPlace = !isPlaced || (isNaN(from) && (isNaN(to) || outer.guessedLength));
    const at = outer.at + before + offset;
    return { at, length, borders, paddings, shift, guessedPlace, guessedLength };
}

/** @param {any} element @param {import("./style.mjs").Cascade} style */
function isShown(element, style) {
    for (let one = element; one; one = one.parentElement)
        if (style(one, "display") === "none") return false;
    return element.isConnected;
}

/**
 * Engines measure their canvas and what holds it only to fit the window and to follow the mouse.
 * @param {any} element @param {string} what
 */
function admitGuess(element, what) {
    if (element.localName !== "canvas" && !element.querySelector("canvas"))
        approximate(`the ${what} of a <${element.localName}>, which takes a browser's layout`);
}

/** @param {any} element @param {number} axis 0 across, 1 down. */
function measure(element, axis, style = cascade()) {
    if (!isShown(element, style)) return plainSpan(0);
    const span = spanOf(element, AXES[axis], style);
    if (span.guessedLength) admitGuess(element, "size");
    return span;
}

/** @param {any} element @param {number} axis */
export const outerLength = (element, axis) => Math.round(measure(element, axis).length);

/** @param {any} element @param {number} axis */
export function innerLength(element, axis) {
    const { length, borders } = measure(element, axis);
    return Math.round(length - borders[0] - borders[1]);
}

/** @param {any} element */
export function offsetParent(element, style = cascade()) {
    const body = element.ownerDocument.body;
    if (!isShown(element, style) || element.contains(body)) return null;
    if (style(element, "position") === "fixed") return null;
    return positionedAncestor(element, style) ?? body;
}

/** @param {any} element @param {number} axis */
export function offset(element, axis, style = cascade()) {
    if (!isShown(element, style) || element.localName === "body") return 0;
    const span = spanOf(element, AXES[axis], style);
    if (span.guessedPlace) admitGuess(element, "place");
    const isFixed = style(element, "position") === "fixed";
    const outer = spanOf(isFixed ? null : positionedAncestor(element, style), AXES[axis], style);
    return Math.round(span.at - outer.at - outer.borders[0]);
}

/** @param {any} element */
export function boundingRect(element, style = cascade()) {
    const spans = [measure(element, 0, style), measure(element, 1, style)];
    if (spans.some((span) => span.guessedPlace || isNaN(span.shift))) admitGuess(element, "place");
    const [x, y] = spans.map((span) => span.at + (span.shift || 0));
    const [width, height] = spans.map((span) => span.length);
    return { x, y, width, height, top: y, right: x + width, bottom: y + height, left: x };
}

let lastStamp = 0;

/**
 * What `compute` gave last time, unless something that it depends on has changed. An element and
 * its style each have a stamp, which a change wipes.
 * @template T @param {any} element @param {string} name @param {() => T} compute @returns {T}
 */
export function remembered(element, name, compute) {
    const sheets = currentSheets();
    if (element.localName === "img") return compute(); // its size comes when it has loaded
    let key = `${sheets.looksAround && changes.count}`;
    for (let one = element; one; one = one.parentElement) {
        const style = one._style;
        key += ` ${(one._stamp ||= ++lastStamp)}:${style && (style._stamp ||= ++lastStamp)}`;
    }
    if (element._measured?.key !== key || element._measured.sheets !== sheets)
        element._measured = { key, sheets };
    return (element._measured[name] ??= compute());
}

/** Where a click lands. It need not be true, so no guess is admitted. @param {any} element */
export function centreOf(element, style = cascade()) {
    const spans = AXES.map((axis) => spanOf(element, axis, style));
    const [offsetX, offsetY] = spans.map((span) => span.length / 2);
    const [x, y] = spans.map((span) => span.at + (span.shift || 0) + span.length / 2);
    return { x, y, offsetX, offsetY };
}

class ComputedStyle extends CSSStyleDeclaration {
    /** @param {any} element */
    constructor(element) {
        super();
        this._element = element;
    }
    /** @param {string} name */
    getPropertyValue(name) {
        const [element, style] = [this._element, cascade()];
        if (!element.isConnected) return "";
        const value = style(element, name);
        if (name.startsWith("animation") || name.startsWith("transition")) return value;
        if (style(element, "animation") || style(element, "transition"))
            approximate("a style that CSS animates");
        const axis = ["width", "height", "left", "top"].indexOf(name);
        if (axis < 0 || !isShown(element, style))
            return value === "0" && /^(margin|padding|border)/.test(name) ? "0px" : value;
        if (axis >= 2)
            return /^(absolute|fixed)$/.test(style(element, "position")) && !value.endsWith("px")
                ? `${offset(element, axis - 2, style)}px`
                : value;
        const { length, borders, paddings } = measure(element, axis, style);
        const edges = borders[0] + borders[1] + paddings[0] + paddings[1];
        return `${length - (style(element, "box-sizing") === "border-box" ? 0 : edges)}px`;
    }
}

window.getComputedStyle = (/** @type {any} */ element) => {
    if (element?.nodeType !== 1) throw new TypeError("getComputedStyle needs an Element");
    return new ComputedStyle(element);
};
