// The game and its adapter, as ../../window/main.mjs runs them, but waiting wherever that settles.
import {
    LONGEST_START_MS,
    LONGEST_STEPPING_MS,
    bitsOf,
    clickAt,
    describe,
    game,
    heldOf,
    hold,
    nameAdapter,
    refuse,
    runAdapter,
} from "../../window/adapter.mjs";
import { seededCrypto } from "../../window/chance.mjs";
import {
    FIRST_DATE,
    beginTick,
    fireFrame,
    fireTimer,
    newestFrame,
    readClock,
    time,
} from "../../window/clock.mjs";
import { sendKey } from "../../window/keys.mjs";
import { expose, instances, scopeOf, variables } from "../../window/links.mjs";
import { holdBackInput } from "./controls.mjs";
import { follow, settle } from "./loads.mjs";
import { writePage } from "./markup.mjs";
import { document, fail, native, seedChance, window } from "./platform.mjs";

const STATUSES = ["playing", "won", "dead"];

/** @type {WeakSet<object>} */
const hearsKeys = new WeakSet();
/** @type {Promise<void> | null} A step that the adapter has asked for. */
let stepping = null;
let hasStarted = false;

async function runTick() {
    for (const end = beginTick(); fireTimer(end, true); ) await settle();
    for (const newest = newestFrame(); fireFrame(newest); ) await settle();
}

/** @param {number} bits */
async function holdAndTick(bits) {
    hold(bits);
    await settle();
    await runTick();
}

/**
 * The hand-over has put `await` before these calls, wherever it could.
 * @param {(given: any) => Promise<void>} action
 */
const awaited = (action) => (/** @type {any} */ given) => {
    if (!hasStarted && time() > LONGEST_STEPPING_MS)
        refuse(`the level had not started after ${LONGEST_STEPPING_MS / 1000} s of frames`);
    if (stepping)
        refuse(
            "a real browser cannot wait for foothold.step, press or click in a callback; " +
                "call them from start(), or from a function that it calls by name",
        );
    return (stepping = action(given).finally(() => (stepping = null)));
};

window.foothold = Object.freeze({
    game: describe,
    scope: scopeOf,
    instance: (/** @type {string} */ name) => instances.get(name),
    drawing: true,
    step: awaited((held) => holdAndTick(bitsOf(held ?? {}))),
    press: awaited(async (code) => {
        sendKey(code, true);
        await settle();
        await runTick();
        sendKey(code, false);
        await settle();
    }),
    click: awaited(async (selector) => {
        clickAt(selector);
        await settle();
    }),
});

/** A real location cannot be changed, so the adapter gets a copy, whose `reload` it may replace. */
const locationCopy = { ...location, reload: () => native.refuse("the game reloads its page") };

/** @param {any} event */
function stayOnPage(event) {
    if (event.destination.sameDocument || event.userInitiated || !event.cancelable) return;
    event.preventDefault();
    if (event.navigationType === "reload") locationCopy.reload();
}

export function allowLeaving() {
    window.navigation?.removeEventListener("navigate", stayOnPage);
}

/** @param {string[]} painting The calls after which random numbers are for painting. */
function replaceTheRest(painting) {
    Object.assign(crypto, seededCrypto);
    performance.now = readClock;
    Object.defineProperty(performance, "timeOrigin", { value: FIRST_DATE });
    Object.defineProperty(Event.prototype, "timeStamp", { get: time });
    for (const Context of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D])
        for (const name of painting) follow(Context.prototype, name, native.paint);
    follow(HTMLCanvasElement.prototype, "addEventListener", (canvas, _result, [type]) => {
        if (type === "keydown") hearsKeys.add(canvas);
    });
    // These would stop the page until somebody answered.
    window.alert = console.log;
    for (const name of ["confirm", "prompt"])
        window[name] = () => native.refuse(`the game calls ${name}(); replace it in the adapter`);
    delete window.RTCPeerConnection; // the one way to a network that the server's policy leaves
    delete window.webkitRTCPeerConnection;
    window.navigation?.addEventListener("navigate", stayOnPage);
    localStorage.clear();
    sessionStorage.clear();
}

function listenForFailures() {
    window.addEventListener("error", (/** @type {ErrorEvent} */ event) => {
        if (!event.message?.startsWith("ResizeObserver")) fail(event.error ?? event.message);
    });
    window.addEventListener("unhandledrejection", (/** @type {any} */ { reason }) => {
        // A browser refuses to play a sound before the first key, or one that is stopped at once.
        const isOfSound = reason instanceof DOMException && /^(NotAllowed|Abort)/.test(reason.name);
        if (!isOfSound) fail(reason);
    });
}

function focusCanvas() {
    if (document.activeElement !== document.body) return;
    const canvas = [...document.querySelectorAll("canvas")].find(
        (one) => hearsKeys.has(one) || one.onkeydown,
    );
    canvas?.focus();
}

/**
 * Loads the page and the adapter, and starts the level.
 * @param {import("../../window/handover.mjs").Handover} given
 * @param {() => void} listen Adds the caller's listeners to the window.
 */
export async function start(given, listen) {
    history.replaceState(null, "", given.path);
    seedChance(BigInt(given.chance));
    nameAdapter(given.adapterFile);
    given.exposures.forEach(expose);
    if (!("location" in variables)) variables.location = locationCopy;
    replaceTheRest(given.painting);
    await writePage(given, () => [listen, listenForFailures, holdBackInput].map((add) => add()));
    await settle();
    focusCanvas();
    await runAdapter(given.adapter, variables);
    await settle();
    if (!game) refuse("it never calls foothold.game({...})");
    Promise.resolve(game.start?.(given.level, given.seed)).then(() => (hasStarted = true), fail);
    for (const limit = time() + LONGEST_START_MS; ; await runTick()) {
        do {
            while (stepping) await stepping;
            await settle();
        } while (stepping);
        if (hasStarted) break;
        if (time() > limit)
            refuse(`start() had not finished after ${LONGEST_START_MS / 1000} s of frames`);
    }
    focusCanvas();
}

/** @param {number} bits */
export async function tick(bits) {
    if (!game.tick) return holdAndTick(bits);
    await game.tick(heldOf(bits));
    await settle();
}

/** The numbers of a view, as ../real.h has them. */
export function observe() {
    const { status, player, room, grounded } = game.observe();
    const { x, y, w, h } = player;
    return [STATUSES.indexOf(status), x, y, w, h, room ?? 0, !!grounded].map(Number).join(" ");
}
