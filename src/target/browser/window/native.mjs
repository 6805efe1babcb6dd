// What the engine does in C (engine/natives.c). The game never sees these.

/**
 * @typedef {object} Native
 * @property {(entries: object) => void} register Says what engine/game.c is to call.
 * @property {(path: string, binary: boolean) => any} read A project's file, or null.
 * @property {(name: string, source: string, isModule: boolean) => any} evaluate
 * @property {() => any} loadAcorn Returns a fresh copy of acorn's exports. Garbage is not collected
 *     from then until collectGarbage.
 * @property {() => void} collectGarbage
 * @property {() => void} runJobs Runs promise callbacks until there are none.
 * @property {(line: string) => void} print
 * @property {(message: string) => never} refuse Ends the run: the game cannot be checked.
 * @property {(what: string) => never} crash Ends the run: the game is at fault.
 * @property {() => number} random
 * @property {(...ignored: any[]) => void} paint Notes that this callback has begun to paint.
 * @property {(...ignored: any[]) => void} nothing The cheapest function that there is.
 */

/** @type {Native} */
export const native = /** @type {any} */ (import.meta).native;

/** @type {any} */
export const window = globalThis;
