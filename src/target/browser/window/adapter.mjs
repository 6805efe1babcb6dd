// What an adapter describes, and its buttons as keys. A real browser runs this too (../real).
import { setTickRate } from "./clock.mjs";
import { document } from "./document.mjs";
import { checkCode, sendKey } from "./keys.mjs";
import { clickOn } from "./mouse.mjs";
import { native } from "./native.mjs";

export const LONGEST_START_MS = 60000;
/** An adapter that steps by itself may be playing through earlier levels, so it gets longer. */
export const LONGEST_STEPPING_MS = 300000;
/** @type {Record<string, string>} */
const FIELDS = {
    name: "string",
    tickHz: "number",
    yUp: "boolean",
    buttons: "object",
    levels: "object",
    start: "function",
    tick: "function",
    observe: "function",
    key: "function",
    camera: "function",
    targets: "function",
    skipDrawing: "boolean",
};

export let adapterFile = "";
/**
 * What the adapter described.
 * @type {any}
 */
export let game = null;
/** @type {string[]} Each button's name. */
export let names = [];
/** @type {string[]} Each button's key. */
export let codes = [];
/** The buttons whose keys are down, as bits. */
export let down = 0;

/** @param {string} message */
export const refuse = (message) => native.refuse(`${adapterFile}: ${message}`);

/** @param {any} given */
export function describe(given) {
    if (game) refuse("foothold.game is called twice");
    for (const [field, value] of Object.entries(given ?? {})) {
        if (!(field in FIELDS))
            refuse(
                `foothold.game has no field "${field}"; it has ${Object.keys(FIELDS).join(", ")}`,
            );
        if (value !== undefined && typeof value !== FIELDS[field])
            refuse(`${field} must be of type ${FIELDS[field]}, not ${typeof value}`);
    }
    if (!given?.observe) refuse("foothold.game needs observe()");
    if (!given.buttons || Array.isArray(given.buttons))
        refuse('foothold.game needs buttons such as {left: "ArrowLeft", jump: "Space"}');
    if (given.levels && !Array.isArray(given.levels)) refuse("levels must be an array of names");
    const { tickHz = 60 } = given;
    if (!(tickHz >= 1 && tickHz <= 10000))
        refuse(`tickHz is ${tickHz}; it must be from 1 to 10000`);
    [names, codes] = [Object.keys(given.buttons), Object.values(given.buttons)];
    codes.forEach(
        (code, i) => checkCode(code) && refuse(`buttons.${names[i]}: ${checkCode(code)}`),
    );
    setTickRate(tickHz);
    game = given;
}

/** @param {number} held */
export function hold(held) {
    const changed = held ^ down;
    down = held;
    // Releases go first, or a game that stops on any release would miss a change of direction.
    for (let i = 0; changed && i < codes.length; i++)
        if (((changed & ~held) >> i) & 1) sendKey(codes[i], false);
    for (let i = 0; changed && i < codes.length; i++)
        if (((changed & held) >> i) & 1) sendKey(codes[i], true);
}

/** @param {Record<string, boolean>} held */
export function bitsOf(held) {
    let bits = 0;
    for (let i = 0; i < names.length; i++) if (held[names[i]]) bits |= 1 << i;
    return bits;
}

/** @param {number} bits */
export function heldOf(bits) {
    /** @type {Record<string, boolean>} */
    const held = {};
    for (let i = 0; i < names.length; i++) held[names[i]] = ((bits >> i) & 1) === 1;
    return held;
}

/** @param {string} selector */
export function clickAt(selector) {
    const target =
        document.querySelector(selector) ??
        refuse(`foothold.click: nothing matches "${selector}"`);
    clickOn(target);
}

/** @param {string} file */
export function nameAdapter(file) {
    adapterFile = file;
}

/** @param {string} text @param {object} variables The game's, which it sees by name. */
export function runAdapter(text, variables) {
    return native.evaluate(
        adapterFile,
        `(function () { with (arguments[0]) return (function () {${text}\n})(); })`,
        false,
    )(variables);
}
