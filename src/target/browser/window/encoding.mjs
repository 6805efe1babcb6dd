// TextEncoder and TextDecoder, for UTF-8, UTF-16LE and Windows-1252.
import { bytesOf, fromCodes, toUtf8 } from "./bytes.mjs";
import { native, window } from "./native.mjs";

const SEQUENCE =
    "[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])" +
    "[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}";
/** The start of a sequence, which stands for one bad character if the rest is missing. */
const STUMP =
    "(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]?|\xe0[\xa0-\xbf]|" +
    "\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|[\xc2-\xf4]";
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** @param {string} bytes A character for each. @param {boolean} fatal */
function fromUtf8(bytes, fatal) {
    return bytes.replace(new RegExp(`(${SEQUENCE})|${STUMP}|[\x80-\xff]`, "g"), (_, whole) => {
        if (whole) return decodeURIComponent(escape(whole));
        if (fatal) throw new TypeError("The encoded data was not valid.");
        return "\ufffd";
    });
}

export class TextDecoder {
    /** The bytes of a character that the next part of a stream completes. */
    #rest = "";
    #begun = false;

    /** @param {string} label @param {{fatal?: boolean, ignoreBOM?: boolean}} options */
    constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
        if (/^utf-?8$/i.test(label)) this.encoding = "utf-8";
        else if (/^utf-16(le)?$/i.test(label)) this.encoding = "utf-16le";
        else if (/^((us-)?ascii|latin1|iso-8859-1|windows-1252)$/i.test(label))
            this.encoding = "windows-1252";
        else native.refuse(`the game uses TextDecoder("${label}"), which the sandbox lacks`);
        this.fatal = fatal;
        this.ignoreBOM = ignoreBOM;
    }
    /** @param {ArrayBuffer | ArrayBufferView} data @param {{stream?: boolean}} options */
    decode(data = new ArrayBuffer(0), { stream = false } = {}) {
        let bytes = this.#rest + fromCodes(bytesOf(data));
        if (this.encoding === "windows-1252")
            return bytes.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252[byte.charCodeAt(0) - 128]);
        const isWide = this.encoding === "utf-16le";
        this.#rest = "";
        if (stream && isWide) this.#rest = bytes.slice(bytes.length & ~1);
        else if (stream) this.#rest = new RegExp(`(?:${STUMP})$`).exec(bytes.slice(-3))?.[0] ?? "";
        bytes = bytes.slice(0, bytes.length - this.#rest.length);
        const text = isWide
            ? bytes.replace(/[^]{1,2}/g, (pair) =>
                  String.fromCharCode(
                      pair[1] ? pair.charCodeAt(0) | (pair.charCodeAt(1) << 8) : 0xfffd,
                  ),
              )
            : fromUtf8(bytes, this.fatal);
        const hasMark = !this.#begun && !this.ignoreBOM && text[0] === "\ufeff";
        this.#begun = stream && (this.#begun || text !== "");
        return hasMark ? text.slice(1) : text;
    }
}

export class TextEncoder {
    get encoding() {
        return "utf-8";
    }
    encode(text = "") {
        return toUtf8(String(text).replace(/\p{Cs}/gu, "\ufffd"));
    }
    /** @param {string} text @param {Uint8Array} into */
    encodeInto(text, into) {
        let [read, written] = [0, 0];
        for (const character of text) {
            const bytes = this.encode(character);
            if (written + bytes.length > into.length) break;
            into.set(bytes, written);
            read += character.length;
            written += bytes.length;
        }
        return { read, written };
    }
}

Object.assign(window, { TextDecoder, TextEncoder });
