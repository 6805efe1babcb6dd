// The `foothold` object that an adapter sees, and the entries that engine/game.c calls.
import {
    LONGEST_START_MS,
    LONGEST_STEPPING_MS,
    bitsOf,
    clickAt,
    describe,
    down,
    game,
    heldOf,
    hold,
    nameAdapter,
    names,
    refuse,
    runAdapter,
} from "./adapter.mjs";
import { picture, record, recording } from "./canvas.mjs";
import {
    advance,
    animate,
    hasLoop,
    rejections,
    runTick,
    settle,
    time,
} from "./clock.mjs";
import { document } from "./document.mjs";
import "./encoding.mjs";
import { listenersOf } from "./events.mjs";
import { address } from "./files.mjs";
import "./fonts.mjs";
import { handOver, noteLoad } from "./handover.mjs";
import "./intl.mjs";
import { checkCode, sendKey } from "./keys.mjs";
import { fail, noteAdapter, stackOf } from "./lacks.mjs";
import { scopeOf } from "./links.mjs";
import "./matrix.mjs";
import "./media.mjs";
import "./messages.mjs";
import { native, window } from "./native.mjs";
import "./observers.mjs";
import { readPage, readPreload, runPage } from "./page.mjs";
import { closeParser, openParser } from "./parser.mjs";
import "./parsing.mjs";
import "./requests.mjs";
import {
    editedText,
    exposeVariables,
    findModule,
    instanceOf,
    moduleName,
    outlineAdapter,
    overrideConstants,
    readSource,
} from "./sources.mjs";
import "./storage.mjs";
import "./svg.mjs";
import { showsWebgl } from "./webgl.mjs";
import "./webaudio.mjs";
import "./window.mjs";
import "./workers.mjs";

let hasStarted = false;
/**
 * What to add to a display's time to get the page's.
 * @type {number | null}
 */
let displayOffset = null;

/** A player would click a canvas that listens for keys. */
function focusCanvas() {
    if (document.activeElement !== document.body) return;
    document
        .querySelectorAll("canvas")
        .find((canvas) => listenersOf(canvas, "keydown").length)
        ?.focus();
}

/** A tick that the adapter asks for. */
function stepOnce() {
    if (!hasStarted && time() > LONGEST_STEPPING_MS)
        refuse(
            `the level had not started after ${LONGEST_STEPPING_MS / 1000} s of frames; what ` +
                `this waits for may never come${stackOf(new Error())}`,
        );
    runTick();
}

window.foothold = Object.freeze({
    game: describe,
    scope: scopeOf,
    instance: instanceOf,
    get drawing() {
        return recording;
    },
    /** @param {Record<string, boolean>} [held] */
    step(held = {}) {
        hold(bitsOf(held));
        stepOnce();
    },
    /** @param {string} code */
    press(code) {
        if (checkCode(code)) refuse(`foothold.press: ${checkCode(code)}`);
        sendKey(code, true);
        stepOnce();
        sendKey(code, false);
    },
    /** @param {string} selector */
    click(selector) {
        clickAt(selector);
        settle();
    },
});

/**
 * @param {string | null} page
 * @param {string[]} listed
 * @param {string} file
 * @param {Record<string, number>} changes
 * @param {string[]} preload
 * @param {string[]} askedParameters
 */
function load(page, listed, file, changes, preload, askedParameters) {
    nameAdapter(file);
    noteLoad(page !== null, listed, preload);
    const adapter = readSource(file) ?? refuse("cannot be read");
    noteAdapter(file, adapter);
    openParser();
    const scripts = readPage(page, listed);
    scripts.unshift(...readPreload(preload));
    const asked = outlineAdapter(file, adapter);
    const constants = overrideConstants(changes, askedParameters);
    const variables = exposeVariables(asked);
    closeParser();
    record(true); // for backgrounds and sprites that are painted only once
    runPage(scripts);
    focusCanvas();
    runAdapter(adapter, variables);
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
        showsWebgl: showsWebgl(),
        skipDrawing: game.skipDrawing ?? true,
        hasKey: Boolean(game.key),
        hasTargets: Boolean(game.targets),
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
    hasStarted = true;
    focusCanvas();
    record(false);
}

/** @param {number} bits */
function tick(bits) {
    if (game.tick) {
        game.tick(heldOf(bits));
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
    handOver,
    address,
    moduleName,
    observe: () => game.observe(),
    targets: () => game.targets(),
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
