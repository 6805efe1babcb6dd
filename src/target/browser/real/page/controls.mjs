// No real input reaches the game. Keys are reported to `foothold play`, which makes ticks of them.
import { codes } from "../../window/adapter.mjs";
import { document, window } from "./platform.mjs";

const HIDDEN_EVENTS = `keydown keyup keypress mousedown mouseup mousemove mouseover mouseout click
    dblclick contextmenu wheel pointerdown pointerup pointermove pointerover pointerout touchstart
    touchend touchmove gamepadconnected gamepaddisconnected`.split(/\s+/);

/** @type {string[]} Lines, as ../real.h has them. */
const moves = [];
/** @type {Map<string, string>} The name that each key went down with, which Shift may change. */
const namesDown = new Map();

/** @param {KeyboardEvent} event */
function noteKey(event) {
    const down = event.type === "keydown";
    const buttons = codes.reduce((bits, code, i) => bits | (Number(code === event.code) << i), 0);
    const isBrowsers = event.ctrlKey || event.metaKey || event.altKey || /^F1[12]$/.test(event.key);
    if (down && isBrowsers && !buttons) return;
    event.preventDefault();
    const typed = /^[!-~]$/.test(event.key) && !event.code.startsWith("Numpad");
    const name = namesDown.get(event.code) ?? (typed ? event.key : event.code.replace("Arrow", ""));
    if (down) namesDown.set(event.code, name);
    else namesDown.delete(event.code);
    moves.push(`\n${Number(down)} ${Number(event.repeat)} ${buttons >>> 0} ${name}`);
}

/** Call it before the game's scripts run, so that these listeners come first. */
export function holdBackInput() {
    /** @param {string} type @param {(event: any) => boolean} isWithheld */
    const listen = (type, isWithheld) =>
        window.addEventListener(
            type,
            (/** @type {Event} */ event) =>
                event.isTrusted && isWithheld(event) && event.stopImmediatePropagation(),
            { capture: true, passive: false },
        );
    for (const type of HIDDEN_EVENTS)
        listen(type, (event) => {
            if (type === "keydown" || type === "keyup") noteKey(event);
            if (type === "mousedown" || type === "click") event.preventDefault();
            return true;
        });
    for (const type of ["blur", "focus", "visibilitychange"])
        listen(type, ({ target }) => {
            if (type === "blur" && target === window) moves.push("\n0 0 0 unfocused");
            return target === window || target === document;
        });
    Object.defineProperties(document, {
        hidden: { value: false },
        visibilityState: { value: "visible" },
        hasFocus: { value: () => true },
    });
    navigator.getGamepads = () => [];
}

/** What the player has done since the last call. */
export const takeControls = () => moves.splice(0).join("");
