// A US keyboard.
import { settle } from "./clock.mjs";
import { document } from "./document.mjs";
import { fire } from "./events.mjs";

/**
 * The `key` and `keyCode` of each `code`.
 * @type {Map<string, [string, number]>}
 */
const KEYS = new Map();

const NAMED = {
    Backspace: 8,
    Tab: 9,
    Enter: 13,
    Pause: 19,
    CapsLock: 20,
    Escape: 27,
    PageUp: 33,
    PageDown: 34,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
    Insert: 45,
    Delete: 46,
};
for (const [code, number] of Object.entries(NAMED)) KEYS.set(code, [code, number]);
for (const [key, number] of Object.entries({ Shift: 16, Control: 17, Alt: 18, Meta: 91 }))
    for (const side of ["Left", "Right"]) KEYS.set(key + side, [key, number]);
for (const letter of "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    KEYS.set(`Key${letter}`, [letter.toLowerCase(), letter.charCodeAt(0)]);
for (let digit = 0; digit < 10; digit++)
    KEYS.set(`Digit${digit}`, [`${digit}`, 48 + digit]).set(`Numpad${digit}`, [
        `${digit}`,
        96 + digit,
    ]);
for (let number = 1; number <= 12; number++) KEYS.set(`F${number}`, [`F${number}`, 111 + number]);
["Semicolon", "Equal", "Comma", "Minus", "Period", "Slash", "Backquote"].forEach((code, i) =>
    KEYS.set(code, [";=,-./`"[i], 186 + i]),
);
["BracketLeft", "Backslash", "BracketRight", "Quote"].forEach((code, i) =>
    KEYS.set(code, ["[\\]'"[i], 219 + i]),
);
KEYS.set("Space", [" ", 32]).set("NumpadEnter", ["Enter", 13]);

/** @type {Record<string, boolean>} */
const modifiers = { Shift: false, Control: false, Alt: false, Meta: false };

/**
 * What is wrong with a code, or "".
 * @param {unknown} code
 */
export function checkCode(code) {
    if (typeof code === "string" && KEYS.has(code)) return "";
    const meant = [...KEYS].find(
        ([name, [key, number]]) =>
            number === code ||
            [name, key, name.replace("Arrow", "")].some(
                (one) => one.toLowerCase() === String(code).toLowerCase(),
            ),
    );
    const hint = meant
        ? `did you mean "${meant[0]}"?`
        : 'use one such as "ArrowLeft", "KeyZ" or "Space"';
    return `${JSON.stringify(code)} is not a KeyboardEvent.code; ${hint}`;
}

/** @param {string} code */
function locationOf(code) {
    if (code.startsWith("Numpad")) return 3;
    return code.startsWith("Arrow") || code.startsWith("Bracket")
        ? 0
        : Number(code.endsWith("Left")) + 2 * Number(code.endsWith("Right"));
}

/** @param {string} key What a key gives without Shift. */
const shifted = (key) =>
    '~!@#$%^&*()_+{}|:"<>?'["`1234567890-=[]\\;',./".indexOf(key)] ?? key.toUpperCase();

/**
 * The button that Space went down on, and clicks when it comes up.
 * @type {any}
 */
let pressed = null;

/** @param {string} code @param {boolean} down */
export function sendKey(code, down) {
    const [plain, keyCode] = KEYS.get(code) ?? ["", 0];
    if (plain in modifiers) modifiers[plain] = down;
    const key = modifiers.Shift && plain.length === 1 ? shifted(plain) : plain;
    const details = {
        bubbles: true,
        cancelable: true,
        code,
        key,
        keyCode,
        which: keyCode,
        charCode: 0,
        location: locationOf(code),
        shiftKey: modifiers.Shift,
        ctrlKey: modifiers.Control,
        altKey: modifiers.Alt,
        metaKey: modifiers.Meta,
    };
    const target = document.activeElement;
    const isButton = target.localName === "button";
    let goesOn = fire(target, down ? "keydown" : "keyup", details);
    if (key === " ") {
        if (!down && goesOn && pressed === document.activeElement) pressed.click();
        pressed = down && goesOn && isButton ? target : null;
    }
    if (down && goesOn && (key.length === 1 || key === "Enter")) {
        const charCode = key === "Enter" ? 13 : key.charCodeAt(0);
        details.keyCode = details.which = details.charCode = charCode;
        goesOn = fire(document.activeElement, "keypress", details);
        if (goesOn && isButton && key === "Enter") target.click();
    }
    settle();
}
