// The geometry of SVG's shapes: lengths, points along them and bounds. Engines use a detached
// <path> as a curve to move things along. Curves are measured as many short lines.
import { Element, elementClasses } from "./element.mjs";
import { window } from "./native.mjs";

const CURVE_STEPS = 256;
/** @type {Record<string, string>} Each command's arguments: x, y, another number, or a flag. */
const COMMANDS = {
    m: "xy",
    l: "xy",
    h: "x",
    v: "y",
    c: "xyxyxy",
    s: "xyxy",
    q: "xyxy",
    t: "xy",
    a: "nnnffxy",
    z: "",
};

/** @typedef {number[]} Point */

/**
 * Each command of a path's data, up to the first error, as in a browser.
 * @param {string} data @returns {Generator<[string, number[]]>}
 */
function* commandsOf(data) {
    let at = 0;
    /** @param {RegExp} sticky */
    const take = (sticky) => {
        sticky.lastIndex = at;
        const found = sticky.exec(data);
        if (found) at = sticky.lastIndex;
        return found?.[1];
    };
    for (let letter = take(/\s*(m)/iy); letter;) {
        const numbers = [...COMMANDS[letter.toLowerCase()]].map((kind) =>
            Number(
                take(kind === "f" ? /[\s,]*([01])/y : /[\s,]*([-+]?(\d*\.\d+|\d+)(e[-+]?\d+)?)/iy),
            ),
        );
        if (numbers.some(Number.isNaN)) return;
        yield [letter, numbers];
        letter =
            take(/\s*([mlhvcsqtaz])/iy) ??
            letter.replace("m", "l").replace("M", "L").replace(/z/i, "");
    }
}

/** @param {(t: number) => Point} curve */
const sample = (curve) =>
    Array.from({ length: CURVE_STEPS }, (_, i) => curve((i + 1) / CURVE_STEPS));

/**
 * De Casteljau's algorithm.
 * @param {Point[]} points @param {number} t @returns {Point}
 */
function bezier(points, t) {
    if (points.length === 1) return points[0];
    const nearer = points
        .slice(1)
        .map((to, i) => to.map((n, axis) => points[i][axis] * (1 - t) + n * t));
    return bezier(nearer, t);
}

/**
 * An elliptical arc, by the specification's conversion from its ends to its center.
 * @param {Point} from @param {number[]} given @returns {Point[]}
 */
function arc([x1, y1], [wide, tall, degrees, large, sweep, x2, y2]) {
    if (!wide || !tall || (x1 === x2 && y1 === y2)) return [[x2, y2]];
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
    // Half the chord, in the space where the ellipse is a unit circle.
    let u = (cos * (x1 - x2) + sin * (y1 - y2)) / 2 / Math.abs(wide);
    let v = (cos * (y1 - y2) - sin * (x1 - x2)) / 2 / Math.abs(tall);
    const growth = Math.max(Math.hypot(u, v), 1);
    [u, v] = [u / growth, v / growth];
    const side = (large === sweep ? -1 : 1) * Math.sqrt(Math.max(1 / (u * u + v * v) - 1, 0));
    const [centerU, centerV] = [side * v, -side * u];
    const first = Math.atan2(v - centerV, u - centerU);
    let turn = Math.atan2(-v - centerV, -u - centerU) - first;
    if (turn > 0 !== Boolean(sweep)) turn += (sweep ? 2 : -2) * Math.PI;
    return sample((t) => {
        const x = (centerU + Math.cos(first + t * turn)) * Math.abs(wide) * growth;
        const y = (centerV + Math.sin(first + t * turn)) * Math.abs(tall) * growth;
        return t < 1
            ? [cos * x - sin * y + (x1 + x2) / 2, sin * x + cos * y + (y1 + y2) / 2]
            : [x2, y2];
    });
}

/**
 * The corners of the lines that make a path, each as x, y and the length up to it.
 * @param {string} data
 */
function flatten(data) {
    /** @type {number[][]} */
    const corners = [];
    let [at, start, control, last, length] = [[0, 0], [0, 0], [0, 0], "", 0];
    for (const [letter, given] of commandsOf(data)) {
        const name = letter.toLowerCase();
        const n = given.map(
            (one, i) => one + (letter === name ? (at["xy".indexOf(COMMANDS[name][i])] ?? 0) : 0),
        );
        let points = [n];
        if (name === "m") at = start = n;
        else if (name === "z") points = [start];
        else if (name === "h") points = [[n[0], at[1]]];
        else if (name === "v") points = [[at[0], n[0]]];
        else if (name === "a") points = arc(at, n);
        else if (name !== "l") {
            const hull = [at, ...n.flatMap((x, i) => (i % 2 ? [] : [[x, n[i + 1]]]))];
            const smooth = /^([cs]s|[qt]t)$/.test(last + name);
            if ("st".includes(name))
                hull.splice(1, 0, smooth ? [2 * at[0] - control[0], 2 * at[1] - control[1]] : at);
            control = hull[hull.length - 2];
            points = sample((t) => bezier(hull, t));
        }
        for (const point of points) {
            length += Math.hypot(point[0] - at[0], point[1] - at[1]);
            corners.push([...(at = point), length]);
        }
        last = name;
    }
    return corners.length ? corners : [[0, 0, 0]];
}

/** @param {number} x @param {number} y @param {number} wide @param {number} tall */
const ellipse = (x, y, wide, tall) =>
    `M${x + wide} ${y}A${wide} ${tall} 0 0 1 ${x - wide} ${y}
    ${wide} ${tall} 0 0 1 ${x + wide} ${y}`;

/** @template T @typedef {(name: string) => T} Attributes */

/** @type {Record<string, (n: Attributes<number>, text: Attributes<string>) => string>} */
const PATH_DATA = {
    path: (_, text) => text("d"),
    polyline: (_, text) => `M${text("points")}`,
    polygon: (_, text) => `M${text("points")}z`,
    line: (n) => `M${n("x1")} ${n("y1")} ${n("x2")} ${n("y2")}`,
    circle: (n) => ellipse(n("cx"), n("cy"), n("r"), n("r")),
    ellipse: (n) => ellipse(n("cx"), n("cy"), n("rx"), n("ry")),
    rect(n) {
        const a = Math.min(n("rx") || n("ry"), n("width") / 2);
        const b = Math.min(n("ry") || n("rx"), n("height") / 2);
        const [w, h, corner] = [n("width") - 2 * a, n("height") - 2 * b, `a${a} ${b} 0 0 1`];
        return `M${n("x") + a} ${n("y")}h${w}${corner} ${a} ${b}v${h}${corner} ${-a} ${b}
            h${-w}${corner} ${-a} ${-b}v${-h}${corner} ${a} ${-b}`;
    },
};

class SVGElement extends Element {}

class SVGGeometryElement extends SVGElement {
    _data = "";
    _corners = flatten("");

    _flattened() {
        const text = (/** @type {string} */ name) => this.getAttribute(name) ?? "";
        const data = PATH_DATA[this.localName]((name) => parseFloat(text(name)) || 0, text);
        if (data !== this._data) [this._data, this._corners] = [data, flatten(data)];
        return this._corners;
    }
    getTotalLength() {
        const corners = this._flattened();
        return Math.fround(corners[corners.length - 1][2]);
    }
    /** @param {number} length */
    getPointAtLength(length) {
        if (!Number.isFinite(Number(length))) throw new TypeError("the length is not finite");
        const corners = this._flattened();
        const next = corners.findIndex((corner) => corner[2] >= length);
        const to = corners[next] ?? corners[corners.length - 1];
        const from = corners[next - 1];
        const [x, y] = from ? bezier([from, to], (length - from[2]) / (to[2] - from[2])) : to;
        return { x: Math.fround(x), y: Math.fround(y) };
    }
    getBBox() {
        const [[x, right], [y, bottom]] = [0, 1].map((axis) =>
            [Math.min, Math.max].map((pick) =>
                this._flattened()
                    .map((corner) => corner[axis])
                    .reduce((a, b) => pick(a, b)),
            ),
        );
        return { x, y, width: right - x, height: bottom - y };
    }
}

for (const tag of Object.keys(PATH_DATA)) {
    elementClasses[tag] = class extends SVGGeometryElement {
        constructor() {
            super(tag);
        }
    };
    window[`SVG${tag[0].toUpperCase()}${tag.slice(1)}Element`] = elementClasses[tag];
}
Object.assign(window, { SVGElement, SVGGeometryElement });
