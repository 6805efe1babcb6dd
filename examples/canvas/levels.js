// The levels. Each is one screen of 28 by 14 tiles, and y grows downward.
"use strict";

/** @typedef {{x: number, y: number, w: number, h: number}} Box */
/** @typedef {{name: string, start: Box, lantern: Box, rocks: Box[], thorns: Box[]}} Level */

const TILE = 32;
const WIDTH = 28 * TILE;
const HEIGHT = 14 * TILE;

/** @type {(column: number, row: number, columns: number, rows?: number) => Box} */
const rock = (column, row, columns, rows = 14 - row) =>
    ({ x: column * TILE, y: row * TILE, w: columns * TILE, h: rows * TILE });

/**
 * Something that stands on top of `row`.
 * @type {(column: number, row: number, w: number, h: number) => Box}
 */
const standing = (column, row, w, h) => ({ x: column * TILE, y: row * TILE - h, w, h });

/** @type {Level[]} */
const LEVELS = [
    {
        name: "meadow",
        start: standing(1, 12, 20, 28),
        lantern: standing(26, 10, 20, 56),
        rocks: [rock(0, 12, 6), rock(6, 11, 3), rock(11, 11, 9), rock(22, 10, 6)],
        thorns: [standing(15, 11, TILE, 12)],
    },
    {
        name: "pillars",
        start: standing(1, 11, 20, 28),
        lantern: standing(26, 8, 20, 56),
        rocks: [
            rock(0, 11, 4), rock(6, 10, 2), rock(10, 8, 2), rock(12, 13, 3), rock(15, 11, 2),
            rock(19, 9, 3, 1), rock(24, 8, 4),
        ],
        thorns: [standing(12, 13, 3 * TILE, 12)],
    },
    {
        name: "summit",
        start: standing(1, 4, 20, 28),
        lantern: standing(26, 5, 20, 56),
        rocks: [
            rock(0, 4, 2), rock(2, 5, 3), rock(5, 4, 3), rock(11, 8, 3, 1), rock(16, 7, 2, 1),
            rock(20, 6, 2, 1), rock(24, 5, 4),
        ],
        thorns: [standing(2, 5, 3 * TILE, 12)],
    },
];
