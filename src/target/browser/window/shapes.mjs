// What a canvas holds: the flat shapes of foothold/canvas.h, in the canvas's pixels.

export const CAMERA = 0;
export const RECT = 1;
export const ELLIPSE = 2;
const TRIANGLE = 3;
export const TEXT = 4;

/** @typedef {[kind: number, color: number, text: string, ...numbers: number[]]} Shape */
/** @typedef {number[]} Matrix As for setTransform. */
/** @typedef {number[]} Point */

export const IDENTITY = [1, 0, 0, 1, 0, 0];

/**
 * Null if it has no inverse.
 * @param {Matrix} m @returns {Matrix | null}
 */
export function invert([a, b, c, d, e, f]) {
    const area = a * d - b * c;
    return area ? [d, -b, -c, a, c * f - d * e, b * e - a * f].map((n) => n / area) : null;
}

/** @param {Matrix} m @param {number} x @param {number} y @returns {Point} */
export const apply = (m, x, y) => [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];

/**
 * `n` and then `m`.
 * @param {Matrix} m @param {Matrix} n @returns {Matrix}
 */
export const multiply = (m, n) => [
    m[0] * n[0] + m[2] * n[1],
    m[1] * n[0] + m[3] * n[1],
    m[0] * n[2] + m[2] * n[3],
    m[1] * n[2] + m[3] * n[3],
    m[0] * n[4] + m[2] * n[5] + m[4],
    m[1] * n[4] + m[3] * n[5] + m[5],
];

/**
 * The same box, with no negative side.
 * @param {number[]} box
 */
export const positive = ([x, y, w, h]) => [
    Math.min(x, x + w),
    Math.min(y, y + h),
    Math.abs(w),
    Math.abs(h),
];

/** @param {number[]} box @returns {Point[]} */
export const corners = ([x, y, w, h]) => [
    [x, y],
    [x + w, y],
    [x + w, y + h],
    [x, y + h],
];

/**
 * The upright box around a box once it is transformed.
 * @param {Matrix} m @param {number[]} box
 */
export function boxAround(m, [x, y, w, h]) {
    const { abs, min } = Math;
    const [left, top] = apply(m, x, y);
    const [a, b, c, d] = [m[0] * w, m[1] * w, m[2] * h, m[3] * h];
    return [
        left + min(a, 0) + min(c, 0),
        top + min(b, 0) + min(d, 0),
        abs(a) + abs(c),
        abs(b) + abs(d),
    ];
}

/**
 * A fan of triangles, which is exact for a convex polygon.
 * @param {Point[]} points @param {number} color @returns {Shape[]}
 */
export const polygon = (points, color) =>
    points
        .slice(2)
        .map((point, i) => [TRIANGLE, color, "", ...points[0], ...points[i + 1], ...point]);

/** @param {Point[]} points @param {number} width @param {number} color */
export function line(points, width, color) {
    return points.slice(1).flatMap(([x, y], i) => {
        const [fromX, fromY] = points[i];
        const scale = width / 2 / Math.hypot(x - fromX, y - fromY);
        const [dx, dy] = [(y - fromY) * scale, (fromX - x) * scale];
        return polygon(
            [
                [fromX + dx, fromY + dy],
                [x + dx, y + dy],
                [x - dx, y - dy],
                [fromX - dx, fromY - dy],
            ],
            color,
        );
    });
}

/** @param {Shape} shape @param {Matrix} m @returns {Shape[]} */
export function transformed([kind, color, text, ...n], m) {
    if (kind === TRIANGLE)
        return [[kind, color, "", ...[0, 2, 4].flatMap((i) => apply(m, n[i], n[i + 1]))]];
    if (kind === TEXT) {
        const [x, y, , height] = boxAround(m, [n[0], n[1], 0, n[2]]);
        return [[kind, color, text, x, y, height]];
    }
    if (kind === RECT && Math.abs(m[0] * m[1]) > 1e-9)
        return polygon(
            corners(n).map(([x, y]) => apply(m, x, y)),
            color,
        );
    return [[kind, color, "", ...boxAround(m, n)]];
}

/**
 * Whether a shape begins within a box.
 * @param {Shape} shape @param {number[]} box
 */
export const beginsIn = (shape, [x, y, w, h]) =>
    shape[3] >= x && shape[3] < x + w && shape[4] >= y && shape[4] < y + h;
