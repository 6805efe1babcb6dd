// What an image file's header says.
import { fromCodes } from "./bytes.mjs";
import { native } from "./native.mjs";
import { DOUBT } from "./surface.mjs";

const HEAD_BYTES = 8192;
/** @type {Record<string, number>} */
const UNITS = { "": 1, px: 1, pt: 96 / 72, pc: 16, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, em: 16 };
const DEFAULT_SIZE = [300, 150];

/** @typedef {[width: number, height: number, doubt?: number]} Header */

/**
 * From 1, which is upright, to 8.
 * @param {DataView} bytes @param {number} tiff Where Exif's data begin.
 */
function orientation(bytes, tiff) {
    const little = bytes.getUint8(tiff) === "I".charCodeAt(0);
    const table = tiff + bytes.getUint32(tiff + 4, little);
    for (let i = 0, at = table + 2; i < bytes.getUint16(table, little); i++, at += 12)
        if (bytes.getUint16(at, little) === 0x112) return bytes.getUint16(at + 8, little);
    return 1;
}

/** @param {DataView} bytes @param {string} head @returns {Header} */
function jpegHeader(bytes, head) {
    let turn = 1;
    for (let at = 2; ; at += 2 + bytes.getUint16(at + 2)) {
        const mark = bytes.getUint8(at + 1);
        if (mark === 0xe1 && head.startsWith("Exif", at + 4)) turn = orientation(bytes, at + 10);
        if (mark >> 4 !== 0xc || [0xc4, 0xc8, 0xcc].includes(mark)) continue;
        const [height, width] = [bytes.getUint16(at + 5), bytes.getUint16(at + 7)];
        const doubt = turn > 1 ? DOUBT.FORMAT : DOUBT.ROUNDED;
        return turn > 4 ? [height, width, doubt] : [width, height, doubt];
    }
}

/** @param {DataView} bytes @param {string} head @returns {Header} */
function pngHeader(bytes, head) {
    // A browser converts colors to sRGB, whose gamma is written as 45455.
    const [chunks] = head.split("IDAT", 1);
    const gamma = chunks.indexOf("gAMA");
    const converted =
        !chunks.includes("sRGB") &&
        (chunks.includes("iCCP") || (gamma >= 0 && bytes.getUint32(gamma + 4) !== 45455));
    return [bytes.getUint32(16), bytes.getUint32(20), converted ? DOUBT.ROUNDED : 0];
}

/** @param {DataView} bytes @param {string} head @returns {Header} */
function webpHeader(bytes, head) {
    const bits = (/** @type {number} */ at) => bytes.getUint32(at, true);
    if (head[15] === "X") return [(bits(23) >>> 8) + 1, (bits(26) >>> 8) + 1];
    if (head[15] === "L") return [(bits(21) & 0x3fff) + 1, ((bits(21) >> 14) & 0x3fff) + 1];
    return [bits(26) & 0x3fff, (bits(26) >> 16) & 0x3fff];
}

/** @param {string} tag @returns {Header} */
function svgHeader(tag) {
    let [width, height] = ["width", "height"].map((side) => {
        const [, number, unit] =
            new RegExp(`\\s${side}\\s*=\\s*["']\\s*([\\d.]+)(\\w*)\\s*["']`).exec(tag) ?? [];
        return Number(number) * UNITS[unit];
    });
    const box = /viewBox\s*=\s*["']\s*([^"']*)/.exec(tag)?.[1].split(/[\s,]+/) ?? [];
    const ratio = Number(box[2]) / Number(box[3]);
    height ||= width / ratio || Math.min(DEFAULT_SIZE[1], DEFAULT_SIZE[0] / ratio || Infinity);
    width ||= height * ratio || DEFAULT_SIZE[0];
    return [Math.round(width), Math.round(height)];
}

/**
 * The first spatial extent is the main image's, as encoders write it.
 * @param {DataView} bytes @param {string} head @returns {Header}
 */
function avifHeader(bytes, head) {
    const at = head.indexOf("ispe");
    return [bytes.getUint32(at + 8), bytes.getUint32(at + 12)];
}

/**
 * Null if a browser would not take it for an image.
 * @param {Uint8Array} file @returns {Header | null}
 */
export function imageHeader(file) {
    const bytes = new DataView(file.buffer);
    const head = fromCodes(file.subarray(0, HEAD_BYTES));
    try {
        if (head.startsWith("\x89PNG")) return pngHeader(bytes, head);
        if (head.startsWith("GIF8")) return [bytes.getUint16(6, true), bytes.getUint16(8, true)];
        if (head.startsWith("BM"))
            return [bytes.getInt32(18, true), Math.abs(bytes.getInt32(22, true))];
        if (head.startsWith("\xff\xd8")) return jpegHeader(bytes, head);
        if (head.startsWith("WEBP", 8)) return webpHeader(bytes, head);
        if (head.startsWith("ftypavi", 4) && head.includes("ispe")) return avifHeader(bytes, head);
    } catch {
        return null; // it was cut short
    }
    if (head.startsWith("ftypavi", 4) || head.startsWith("\0\0\x01\0"))
        native.refuse("the game loads an AVIF or ICO image, whose size the sandbox cannot read");
    const svg = /<svg[^>]*\sxmlns\s*=[^>]*/.exec(head);
    return svg && svgHeader(svg[0]);
}
