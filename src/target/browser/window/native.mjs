// What the engine does in C (engine/natives.c). The game never sees these.

/**
 * @typedef {object} Native
 * @property {(entries: object) => void} register Says what engine/game.c is to call.
 * @property {(path: string, binary: boolean) => any} read A project's file, or null.
 * @property {(name: string, source: string, isModule: boolean) => any} evaluate
 * @property {() => any} loadAcorn Returns a fresh copy of acorn's exports. Garbage is not collected
 *     from then until collectGarbage.
 * @property {() => void} collectGarbage
 * @property {(script: string) => boolean} isClassicScript Whether it compiles as one.
 * @property {(encoded: string) => string} decodeBase64 As UTF-8. What is no digit is passed over.
 * @property {(script: string) => ArrayBuffer | null} braces The offsets of each pair of braces, as
 *     Int32s, in the order in which they open. Null if they do not balance.
 * @property {(mappings: string, script: string, brief: string) => ArrayBuffer | null} mappings A
 *     source map's segments, as five Int32s each: offset, source, line, column, and name or -1.
 *     `brief` has a digit for each source; of a run of those with 1, only the first segment is
 *     given. Null if the mappings are malformed.
 * @property {(roots: object[]) => void} freeTrees Empties the list, and frees each tree of nodes
 *     that nothing else refers to.
 * @property {() => void} runJobs Runs promise callbacks until there are none.
 * @property {(line: string) => void} print
 * @property {(message: string) => never} refuse Ends the run: the game cannot be checked.
 * @property {(what: string) => never} crash Ends the run: the game is at fault.
 * @property {(what: string) => void} approximate
 * @property {(text: string) => ArrayBuffer} toUtf8
 * @property {(bytes: ArrayBufferLike) => string} fromUtf8
 * @property {(on: boolean) => void} record While it is on, no context is idle.
 * @property {(whole: Function, least: number, radii: number, image: boolean) => Function}
 *     unlessIdle
 *     A method that calls `whole`, unless `this._idle` and its arguments are plainly sound: `least`
 *     of them, numbers that are not negative at the bits of `radii`, and a `_drawable` image.
 *     Bit 0 stands for no radius: with it, any argument is left to `whole`.
 * @property {(target: ArrayBuffer, job: ArrayBuffer, source?: ArrayBuffer, edges?: ArrayBuffer)
 *     => void} paintPixels This and the next four are in engine/raster.c.
 * @property {(plain: ArrayBufferLike) => ArrayBuffer} packPixels
 * @property {(pixels: ArrayBuffer, width: number, plain: ArrayBuffer, x: number, y: number,
 *     across: number) => number} unpackPixels Returns the doubt.
 * @property {(file: ArrayBuffer) => ArrayBuffer | null} decodeImage
 * @property {(plain: ArrayBufferLike, width: number) => ArrayBuffer} encodePng
 * @property {() => number} random
 * @property {(...ignored: any[]) => void} paint Notes that this callback has begun to paint.
 * @property {(...ignored: any[]) => void} nothing The cheapest function that there is.
 */

/** @type {Native} */
export const native = /** @type {any} */ (import.meta).native;

/** @type {any} */
export const window = globalThis;
