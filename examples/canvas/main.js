// The keyboard and the loop. The game ticks at a fixed rate, and each key event goes to the tick in
// which it happened, so the same presses give the same game on every display.
"use strict";

const TICK_MS = 1000 / TICK_HZ;
const MAX_LAG_MS = 15.5 * TICK_MS; // a longer stall, as in a hidden tab, is skipped and not played

/** @type {Record<string, keyof Input | undefined>} */
const KEYS = { ArrowLeft: "left", ArrowRight: "right", Space: "jump" };

/** @type {{time: number, button: keyof Input, down: boolean}[]} */
const keyEvents = [];
/** @type {Input} */
let keysDown = {};
/**
 * The time up to which the game has been played.
 * @type {number | undefined}
 */
let playedUntil;

/** @param {KeyboardEvent} event */
function onKey(event) {
    const button = KEYS[event.code];
    if (!button) return;
    event.preventDefault();
    keyEvents.push({ time: event.timeStamp, button, down: event.type === "keydown" });
}

/**
 * The input for the tick that ends at `time`. A tap that is over by then still counts.
 * @param {number} time
 */
function inputUntil(time) {
    /** @type {Input} */
    const pressed = {};
    while (keyEvents.length > 0 && keyEvents[0].time <= time) {
        const [{ button, down }] = keyEvents.splice(0, 1);
        if (down && !keysDown[button]) pressed[button] = true;
        keysDown[button] = down;
    }
    return { ...keysDown, ...pressed };
}

/** @param {number} now */
function frame(now) {
    // Ticks start midway between 60 Hz frames, where jitter cannot push one into the next frame.
    playedUntil = Math.max(playedUntil ?? now - 1.5 * TICK_MS, now - MAX_LAG_MS);
    while (playedUntil + TICK_MS <= now) {
        playedUntil += TICK_MS;
        step(inputUntil(playedUntil));
    }
    draw(Math.max(now - playedUntil, 0) / TICK_MS);
    requestAnimationFrame(frame);
}

window.addEventListener("keydown", onKey);
window.addEventListener("keyup", onKey);
// A key that is released in another window sends no event here.
window.addEventListener("blur", () => {
    keyEvents.length = 0;
    keysDown = {};
});
requestAnimationFrame(frame);
