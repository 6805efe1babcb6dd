// The `foothold` object that an adapter sees, and the entries that engine/game.c calls.
import { picture, record, recording } from "./canvas.mjs";
import {
    advance,
    animate,
    hasLoop,
    rejections,
    runTick,
    setTickRate,
    settle,
    time,
} from "./clock.mjs";
import { document } from "./dom.mjs";
import { fire } from "./events.mjs";
import { address } from "./files.mjs";
import { checkCode, sendKey } from "./keys.mjs";
import { fail, texts } from "./lacks.mjs";
import "./media.mjs";
import { native, window } from "./native.mjs";
import { readPage, runPage } from "./page.mjs";
import { closeParser, openParser } from "./parser.mjs";
import {
    editedText,
    exposeVariables,
    findModule,
    moduleName,
    overrideConstants,
    readSource,
    scopeOf,
} from "./sources.mjs";
import "./window.mjs";

const LONGEST_START_MS = 60000;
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
};

let adapterFile = "";
/**
 * What the adapter described.
 * @type {any}
 */
let game = null;
/**
 * Each button's name and key.
 * @type {string[][]}
 */
let [names, codes] = [[], []];
/** The buttons whose keys are down, as bits. */
let down = 0;
/**
 * What to add to a display's time to get the page's.
 * @type {number | null}
 */
let displayOffset = null;

/** @param {string} message */
const refuse = (message) => native.refuse(`${adapterFile}: ${message}`);

/** @param {any} given */
function describe(given) {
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
function hold(held) {
    const changed = held ^ down;
    down = held;
    // Releases go first, or a game that stops on any release would miss a change of direction.
    for (let i = 0; changed && i < codes.length; i++)
        if (((changed & ~held) >> i) & 1) sendKey(codes[i], false);
    for (let i = 0; changed && i < codes.length; i++)
        if (((changed & held) >> i) & 1) sendKey(codes[i], true);
}

/** A player would click a canvas that listens for keys. */
function focusCanvas() {
    if (document.activeElement !== document.body) return;
    document
        .querySelectorAll("canvas")
        .find((canvas) => canvas._listeners.keydown || "onkeydown" in canvas)
        ?.focus();
}

window.foothold = Object.freeze({
    game: describe,
    scope: scopeOf,
    get drawing() {
        return recording;
    },
    /** @param {Record<string, boolean>} [held] */
    step(held = {}) {
        let bits = 0;
        for (let i = 0; i < names.length; i++) if (held[names[i]]) bits |= 1 << i;
        hold(bits);
        runTick();
    },
    /** @param {string} code */
    press(code) {
        if (checkCode(code)) refuse(`foothold.press: ${checkCode(code)}`);
        sendKey(code, true);
        runTick();
        sendKey(code, false);
    },
    /** @param {string} selector */
    click(selector) {
        const target =
            document.querySelector(selector) ??
            refuse(`foothold.click: nothing matches "${selector}"`);
        const [x, y] = [target.clientWidth / 2, target.clientHeight / 2];
        const details = {
            bubbles: true,
            button: 0,
            which: 1,
            clientX: x,
            clientY: y,
            pageX: x,
            pageY: y,
            offsetX: x,
            offsetY: y,
        };
        for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
            fire(target, type, details);
        settle();
    },
});

/**
 * @param {string | null} page
 * @param {string[]} listed
 * @param {string} file
 * @param {Record<string, number>} changes
 */
function load(page, listed, file, changes) {
    adapterFile = file;
    const adapter = readSource(file) ?? refuse("cannot be read");
    texts.set(file, adapter);
    openParser();
    const scripts = readPage(page, listed);
    const constants = overrideConstants(changes);
    const variables = exposeVariables(file, adapter);
    closeParser();
    record(true); // for backgrounds and sprites that are painted only once
    runPage(scripts);
    focusCanvas();
    native.evaluate(
        file,
        `(function () { with (arguments[0]) (function () {${adapter}\n})(); })`,
        false,
    )(variables);
    settle();
    if (!game) refuse("it never calls foothold.game({...})");
    return {
        name: game.name ?? document.title,
        tickHz: game.tickHz ?? 60,
        yUp: game.yUp,
        buttons: names,
        levels: game.levels ?? ["game"],
        constants: [...constants.keys()],
        values: [...constants.values()],
        hasKey: Boolean(game.key),
        hasFrame: !game.tick || hasLoop(),
    };
}

/** @param {string} level @param {number} seed */
function start(level, seed) {
    let started = false;
    Promise.resolve(game.start?.(level, seed)).then(() => (started = true), fail);
    const limit = time() + LONGEST_START_MS;
    for (settle(); !started; runTick())
        if (time() > limit)
            refuse(`start() had not finished after ${LONGEST_START_MS / 1000} s of frames`);
    focusCanvas();
    record(false);
}

/** @param {number} bits */
function tick(bits) {
    if (game.tick) {
        /** @type {Record<string, boolean>} */
        const held = {};
        for (let i = 0; i < names.length; i++) held[names[i]] = ((bits >> i) & 1) === 1;
        game.tick(held);
        settle();
    } else {
        hold(bits);
        runTick();
    }
}

/**
 * Runs timers up to a time on the display's clock.
 * @param {number} frame The frame's time. @param {number} until
 */
function catchUp(frame, until) {
    displayOffset ??= time() - frame * 1000;
    advance(until * 1000 + displayOffset, false);
}

native.register({
    load,
    start,
    tick,
    fail,
    address,
    moduleName,
    observe: () => game.observe(),
    // Games hear of keys by their changes, so what is down is state that an adapter cannot see.
    key: () => [game.key(), down],
    /** @param {number} frame @param {number} when @param {number} button @param {number} pressed */
    event(frame, when, button, pressed) {
        catchUp(frame, Math.min(when, frame));
        hold(pressed ? down | (1 << button) : down & ~(1 << button));
    },
    /** @param {number} now */
    frame(now) {
        catchUp(now, now);
        animate();
    },
    picture() {
        record(true);
        try {
            runTick();
        } catch {
            // The frame has not really happened. If it ever does, that is the time to report it.
        }
        return picture(game);
    },
    /** @param {string} file */
    moduleSource(file) {
        const source = findModule(file);
        if (!source) throw new TypeError(`there is no module ${file}`);
        return editedText(source);
    },
    /** @param {object} promise @param {unknown} reason @param {boolean} handled */
    rejected(promise, reason, handled) {
        if (handled) rejections.delete(promise);
        else rejections.set(promise, reason);
    },
});
