// How long a sound file plays, from its headers. Its samples are never decoded.
import { fromCodes } from "./bytes.mjs";
import { approximate } from "./lacks.mjs";

const HEAD_BYTES = 512;
/** MPEG 1 and MPEG 2, layer III, in kilobits a second. */
const MP3_RATES = [
    [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
    [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
const USUAL_BYTES_A_SECOND = 16000;

/** @typedef {{seconds: number, channels: number}} Sound */

/** @param {Uint8Array} file @param {number} at @param {number} count */
const textAt = (file, at, count) => fromCodes(file.subarray(at, at + count));

/**
 * The first or the last place of a tag, or -1.
 * @param {Uint8Array} file @param {string} tag @param {1 | -1} step
 */
function find(file, tag, step) {
    for (let at = step > 0 ? 0 : file.length - 1; at >= 0; at += step) {
        at = file[step > 0 ? "indexOf" : "lastIndexOf"](tag.charCodeAt(0), at);
        if (at < 0 || textAt(file, at, tag.length) === tag) return at;
    }
    return -1;
}

/** @param {Uint8Array} file @param {DataView} bytes @returns {Sound} */
function wave(file, bytes) {
    for (let at = 12, format = -Infinity; ; ) {
        const size = bytes.getUint32(at + 4, true);
        if (textAt(file, at, 4) === "fmt ") format = at + 8;
        if (textAt(file, at, 4) === "data")
            return {
                seconds: Math.min(size, file.length - at - 8) / bytes.getUint32(format + 8, true),
                channels: bytes.getUint16(format + 2, true),
            };
        at += 8 + size + (size % 2);
    }
}

/** @param {Uint8Array} file @param {DataView} bytes @param {string} head @returns {Sound} */
function ogg(file, bytes, head) {
    const samples = bytes.getUint32(find(file, "OggS\0", -1) + 6, true);
    const [opus, vorbis] = [head.indexOf("OpusHead"), head.indexOf("\x01vorbis")];
    if (opus < 0 && vorbis < 0) return guessSound(file.length);
    const seconds =
        vorbis < 0
            ? (samples - bytes.getUint16(opus + 10, true)) / 48000
            : samples / bytes.getUint32(vorbis + 12, true);
    return { seconds, channels: file[vorbis < 0 ? opus + 9 : vorbis + 11] };
}

/** @param {Uint8Array} file @param {DataView} bytes @param {string} head @returns {Sound} */
function mp3(file, bytes, head) {
    const tagSize = 10 + file.subarray(6, 10).reduce((n, b) => n * 128 + b, 0);
    let at = head.startsWith("ID3") ? tagSize : 0;
    while (file[at] === 0) at++;
    const [first, version] = [at, (file[at + 1] >> 3) & 3];
    const rate = [44100, 48000, 32000][(file[at + 2] >> 2) & 3] / [4, NaN, 2, 1][version];
    const [frame, rates] = version === 3 ? [1152, MP3_RATES[0]] : [576, MP3_RATES[1]];
    let samples = 0;
    for (; file[at] === 0xff && (file[at + 1] & 0xe6) === 0xe2; samples += frame) {
        const size = Math.floor((125 * frame * rates[file[at + 2] >> 4]) / rate);
        if (!size) break;
        at += size + ((file[at + 2] >> 1) & 1);
    }
    if (at < file.length / 2) return guessSound(file.length);
    // An encoder's first frame holds no sound, and says how much silence it added.
    const info = textAt(file, first, 200).search(/Xing|Info/);
    if (info >= 0) {
        const added = bytes.getUint32(first + info + 140);
        samples -= frame + ((added >> 12) & 0xfff) + (added & 0xfff);
    }
    return { seconds: samples / rate, channels: file[first + 3] >> 6 === 3 ? 1 : 2 };
}

/** @param {Uint8Array} file @param {DataView} bytes @returns {Sound} */
function mp4(file, bytes) {
    const [at, track] = [find(file, "mvhd", 1), find(file, "mp4a", 1)];
    if (at < 0 || file[at + 4]) return guessSound(file.length);
    const seconds = bytes.getUint32(at + 20) / bytes.getUint32(at + 16);
    return { seconds, channels: track < 0 ? 2 : bytes.getUint16(track + 20) };
}

/** @param {number} size In bytes. @returns {Sound} */
export function guessSound(size) {
    approximate("the length of a sound or a video is a guess");
    return { seconds: size / USUAL_BYTES_A_SECOND, channels: 2 };
}

/**
 * Null if a browser could not play it.
 * @param {Uint8Array} file @returns {Sound | null}
 */
export function soundOf(file) {
    const bytes = new DataView(file.buffer);
    const head = textAt(file, 0, HEAD_BYTES);
    try {
        if (head.startsWith("WAVE", 8)) return wave(file, bytes);
        if (head.startsWith("OggS")) return ogg(file, bytes, head);
        if (head.startsWith("ftyp", 4)) return mp4(file, bytes);
        if (head.startsWith("ID3") || file[0] === 0xff) return mp3(file, bytes, head);
    } catch {
        return null; // it was cut short
    }
    const isOther = head.startsWith("fLaC") || head.startsWith("\x1aE\xdf\xa3");
    return isOther ? guessSound(file.length) : null;
}
