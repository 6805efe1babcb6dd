// Paths, as polygons. Curves are only roughly followed, and a path knows if it has one.
import { DOMException, needArguments } from "./exception.mjs";
import { numbersOf } from "./matrix.mjs";
import { window } from "./native.mjs";
import { ELLIPSE, RECT, apply, corners, multiply, transformed } from "./shapes.mjs";

const ARC_STEPS = 16;

/** @typedef {{points: number[][], whole?: import("./shapes.mjs").Shape}} Subpath */

/**
 * For each call that adds to a path: the numbers that it needs, and which of them are radii.
 * @type {Record<string, number[]>}
 */
export const PATH_CALLS = {
    closePath: [0],
    moveTo: [2],
    lineTo: [2],
    quadraticCurveTo: [4],
    bezierCurveTo: [6],
    rect: [4],
    roundRect: [4, 4],
    arc: [5, 2],
    arcTo: [5, 4],
    ellipse: [7, 2, 3],
};

/** @param {any} given */
function checkCorners(given) {
    const radii = typeof given === "object" && given?.[Symbol.iterator] ? [...given] : [given];
    if (radii.length < 1 || radii.length > 4)
        throw new RangeError(`roundRect takes 1 to 4 radii, and got ${radii.length}`);
    if (radii.some((radius) => radius < 0 || radius?.x < 0 || radius?.y < 0))
        throw new RangeError("roundRect was given a negative radius");
}

/**
 * Throws where a browser does. Null if the call is to be ignored.
 * @param {string} name @param {any[]} given @returns {any[] | null}
 */
export function checkPathCall(name, given) {
    const [count, ...radii] = PATH_CALLS[name];
    needArguments(name, given.length, count);
    const numbers = given.slice(0, count).map(Number);
    if (!numbers.every(Number.isFinite)) return null;
    if (name === "roundRect") checkCorners(given[count]);
    for (const at of radii)
        if (numbers[at] < 0)
            throw new DOMException(
                `${name} was given the radius ${numbers[at]}, which is negative`,
                "IndexSizeError",
            );
    return [...numbers, given[count]];
}

/** A path in the canvas's pixels. Its calls are a context's, after the transform. */
export class Outline {
    /** @type {Subpath[]} */
    subpaths = [];
    exact = true;

    /** @param {number[]} m @param {number[][]} points */
    _extend(m, points, exact = false) {
        if (!this.subpaths.length) this.subpaths.push({ points: [] });
        const last = this.subpaths[this.subpaths.length - 1];
        for (const [x, y] of points) last.points.push(apply(m, x, y));
        last.whole = undefined;
        this.exact &&= exact;
        return last;
    }
    closePath() {
        const points = this.subpaths[this.subpaths.length - 1]?.points;
        if (points?.length) points.push(points[0]);
    }
    /** @param {number[]} m @param {number[]} n */
    moveTo(m, n) {
        this.subpaths.push({ points: [apply(m, n[0], n[1])] });
    }
    /** @param {number[]} m @param {number[]} n */
    lineTo(m, n) {
        this._extend(m, [n], true);
    }
    /** @param {number[]} m @param {number[]} n */
    arcTo(m, n) {
        this._extend(m, [n]);
    }
    /** @param {number[]} m @param {number[]} n */
    quadraticCurveTo(m, n) {
        this._extend(m, [n, n.slice(2)]);
    }
    /** @param {number[]} m @param {number[]} n */
    bezierCurveTo(m, n) {
        this._extend(m, [n, n.slice(2), n.slice(4)]);
    }
    /** @param {number[]} m @param {number[]} n */
    rect(m, n) {
        this.subpaths.push({ points: [] });
        const [whole, more] = transformed([RECT, 0, "", ...n.slice(0, 4)], m);
        this._extend(m, [...corners(n), n], true).whole = more ? undefined : whole;
    }
    /** @param {number[]} m @param {number[]} n */
    roundRect(m, n) {
        this.rect(m, n);
        this.exact &&= !n[4];
    }
    /** @param {number[]} m @param {number[]} n */
    arc(m, [x, y, radius, ...angles]) {
        this.ellipse(m, [x, y, radius, radius, 0, ...angles]);
    }
    /** @param {number[]} m @param {number[]} n */
    ellipse(m, [x, y, wide, tall, tilt, from, to, backward]) {
        const turn = 2 * Math.PI;
        const full = Math.abs(to - from) >= turn - 0.01;
        const sweep = full ? turn : ((to - from + 2 * turn) % turn) - (backward ? turn : 0);
        const points = Array.from({ length: ARC_STEPS + 1 }, (_, i) => {
            const angle = from + (sweep * i) / ARC_STEPS;
            return [wide * Math.cos(angle), tall * Math.sin(angle)];
        });
        const [cos, sin] = [Math.cos(tilt), Math.sin(tilt)];
        const added = this._extend(multiply(m, [cos, sin, -sin, cos, x, y]), points);
        if (!full || added.points.length > ARC_STEPS + 2) return;
        [added.whole] = transformed([ELLIPSE, 0, "", x - wide, y - tall, 2 * wide, 2 * tall], m);
    }
    get polygons() {
        return this.subpaths.map(({ points }) => points);
    }
    /** Whether it covers only whole pixels. */
    get crisp() {
        /** @param {number[]} point @param {number} i @param {number[][]} all */
        const onGrid = (point, i, all) =>
            point.every(Number.isInteger) &&
            point.some((n, axis) => n === all[(i + 1) % all.length][axis]);
        return this.exact && this.polygons.every((points) => points.every(onGrid));
    }
    /**
     * A box that holds the true path, with a margin.
     * @param {number} margin
     */
    bounds(margin) {
        const points = this.polygons.flat();
        if (!points.length) return [0, 0, 0, 0];
        const [[x, w], [y, h]] = [0, 1].map((axis) => {
            const least = points.reduce((n, point) => Math.min(n, point[axis]), Infinity);
            return [least, points.reduce((n, point) => Math.max(n, point[axis] - least), 0)];
        });
        const more = margin + (this.exact ? 0 : 1 + Math.max(w, h) / ARC_STEPS);
        return [x - more, y - more, w + 2 * more, h + 2 * more];
    }
    /**
     * A point on an edge is inside.
     * @param {number} x @param {number} y @param {boolean} evenOdd
     */
    contains(x, y, evenOdd) {
        let winding = 0;
        for (const points of this.polygons.filter((all) => all.length > 2))
            for (let i = 0; i < points.length; i++) {
                const [[ax, ay], [bx, by]] = [points[i], points[(i + 1) % points.length]];
                const side = (bx - ax) * (y - ay) - (x - ax) * (by - ay);
                if (!side && (x - ax) * (x - bx) <= 0 && (y - ay) * (y - by) <= 0) return true;
                if (ay <= y && by > y && side > 0) winding++;
                if (ay > y && by <= y && side < 0) winding--;
            }
        return (evenOdd ? winding % 2 : winding) !== 0;
    }
}

/** It keeps the calls that made it. What is given as SVG's text is not followed. */
export class Path2D {
    /** @param {unknown} [from] */
    constructor(from) {
        /** @type {{name: string, numbers: any[], matrix?: number[]}[]} */
        this._calls = from instanceof Path2D ? [...from._calls] : [];
        /** @type {boolean} */
        this._isKnown = from instanceof Path2D ? from._isKnown : !from;
    }
    /** @param {Path2D} path @param {object} [transform] */
    addPath(path, transform) {
        if (!(path instanceof Path2D)) throw new TypeError("addPath needs a Path2D");
        const outer = numbersOf(transform);
        for (const { name, numbers, matrix } of [...path._calls])
            this._calls.push({ name, numbers, matrix: matrix ? multiply(outer, matrix) : outer });
        this._isKnown &&= path._isKnown;
    }
    /** @param {number[]} m */
    _outline(m) {
        /** @type {any} */
        const outline = new Outline();
        for (const { name, numbers, matrix } of this._calls)
            outline[name](matrix ? multiply(m, matrix) : m, numbers);
        return /** @type {Outline} */ (this._isKnown ? outline : unknownOutline());
    }
}
for (const name of Object.keys(PATH_CALLS))
    Reflect.set(
        Path2D.prototype,
        name,
        /** @this {Path2D} @param {unknown[]} given */ function (...given) {
            const numbers = checkPathCall(name, given);
            if (numbers) this._calls.push({ name, numbers });
        },
    );

/** One that may lie anywhere. */
export function unknownOutline() {
    const far = 2 ** 20;
    const subpaths = [{ points: [[-far, -far]] }, { points: [[far, far]] }];
    return Object.assign(new Outline(), { subpaths, exact: false });
}

window.Path2D = Path2D;
