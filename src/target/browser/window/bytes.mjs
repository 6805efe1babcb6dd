// Between text and bytes: UTF-8, Latin-1 and Base64.
import { DOMException } from "./exception.mjs";
import { native, window } from "./native.mjs";

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = new Uint8Array(128);
for (let i = 0; i < BASE64.length; i++) DIGITS[BASE64.charCodeAt(i)] = i;
const ARGUMENTS_AT_ONCE = 8192;

/**
 * A view of the same memory.
 * @param {ArrayBufferLike | ArrayBufferView} data
 */
export const bytesOf = (data) =>
    ArrayBuffer.isView(data)
        ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
        : new Uint8Array(data);

/** @param {string} text */
export const toUtf8 = (text) => new Uint8Array(native.toUtf8(text));

/** @param {Uint8Array} bytes */
export const fromUtf8 = (bytes) => native.fromUtf8(bytes.slice().buffer).replace(/^\ufeff/, "");

/**
 * A character for each number.
 * @param {Uint8Array | Uint16Array} codes
 */
export function fromCodes(codes) {
    const parts = [];
    for (let at = 0; at < codes.length; at += ARGUMENTS_AT_ONCE)
        parts.push(
            Reflect.apply(String.fromCharCode, null, codes.subarray(at, at + ARGUMENTS_AT_ONCE)),
        );
    return parts.join("");
}

/** @param {string} text One byte a character. */
export const toCodes = (text) => new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));

/**
 * Null if it is not Base64.
 * @param {string} typed
 */
export function fromBase64(typed) {
    let text = typed.replace(/[ \t\n\f\r]/g, "");
    if (text.length % 4 === 0 && text.endsWith("="))
        text = text.slice(0, text.endsWith("==") ? -2 : -1);
    if (text.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(text)) return null;
    const digits = toUtf8(text);
    const bytes = new Uint8Array((digits.length * 3) >> 2);
    for (let i = 0, at = 0; i < digits.length; i += 4) {
        const second = DIGITS[digits[i + 1]];
        const third = DIGITS[digits[i + 2]];
        bytes[at++] = (DIGITS[digits[i]] << 2) | (second >> 4);
        bytes[at++] = (second << 4) | (third >> 2);
        bytes[at++] = (third << 6) | DIGITS[digits[i + 3]];
    }
    return bytes;
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
    const digits = new Uint8Array(4 * Math.ceil(bytes.length / 3)).fill("=".charCodeAt(0));
    for (let i = 0, at = 0; i < bytes.length; i += 3) {
        const bits = (bytes[i] << 16) | (bytes[i + 1] << 8) | bytes[i + 2];
        for (let n = 0; n < 4 && i + n <= bytes.length; n++)
            digits[at++] = BASE64.charCodeAt((bits >> (18 - 6 * n)) & 63);
    }
    return fromCodes(digits);
}

/** @param {unknown} encoded */
function atob(encoded) {
    const bytes = fromBase64(String(encoded));
    if (!bytes) throw new DOMException("atob: the text is not Base64", "InvalidCharacterError");
    return fromCodes(bytes);
}

/** @param {unknown} plain */
function btoa(plain) {
    if (/[\u0100-\uffff]/.test(String(plain)))
        throw new DOMException("btoa: the text is not Latin-1", "InvalidCharacterError");
    return toBase64(toCodes(String(plain)));
}

Object.assign(window, { atob, btoa });
