// Images, which have their real sizes but no pixels, and sound, which is silent.
import { later } from "./clock.mjs";
import { Element, elementClasses } from "./dom.mjs";
import { EventTarget, fire } from "./events.mjs";
import { address, download, isRemote, resolve } from "./files.mjs";
import { watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";

/** @param {DataView} bytes */
function jpegSize(bytes) {
    for (let at = 2; ; at += 2 + bytes.getUint16(at + 2)) {
        const mark = bytes.getUint8(at + 1);
        if (mark >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(mark))
            return [bytes.getUint16(at + 7), bytes.getUint16(at + 5)];
    }
}

/** @param {DataView} bytes @param {string} head */
function webpSize(bytes, head) {
    const bits = (/** @type {number} */ at) => bytes.getUint32(at, true);
    if (head[15] === "X") return [(bits(23) >>> 8) + 1, (bits(26) >>> 8) + 1];
    if (head[15] === "L") return [(bits(21) & 0x3fff) + 1, ((bits(21) >> 14) & 0x3fff) + 1];
    return [bits(26) & 0x3fff, (bits(26) >> 16) & 0x3fff];
}

/** @param {string} tag */
function svgSize(tag) {
    const box = /viewBox=["']([^"']*)/
        .exec(tag)?.[1]
        .trim()
        .split(/[\s,]+/)
        .slice(2) ?? [300, 150];
    return ["width", "height"].map((side, i) =>
        Number(new RegExp(`\\s${side}=["']([\\d.]+)(px)?["']`).exec(tag)?.[1] ?? box[i]),
    );
}

/**
 * Width and height, or null if it is not an image.
 * @param {ArrayBuffer} file
 */
function imageSize(file) {
    const bytes = new DataView(file);
    const head = String.fromCharCode(...new Uint8Array(file.slice(0, 1024)));
    try {
        if (head.startsWith("\x89PNG")) return [bytes.getUint32(16), bytes.getUint32(20)];
        if (head.startsWith("GIF8")) return [bytes.getUint16(6, true), bytes.getUint16(8, true)];
        if (head.startsWith("BM"))
            return [bytes.getInt32(18, true), Math.abs(bytes.getInt32(22, true))];
        if (head.startsWith("\xff\xd8")) return jpegSize(bytes);
        if (head.startsWith("WEBP", 8)) return webpSize(bytes, head);
    } catch {
        return null; // it was cut short
    }
    const svg = /<svg[^>]*/.exec(head);
    return svg && svgSize(svg[0]);
}

class Image extends Element {
    naturalWidth = 0;
    naturalHeight = 0;
    complete = true;
    _url = "";

    /** @param {number} [width] @param {number} [height] */
    constructor(width, height) {
        super("img");
        this._width = width;
        this._height = height;
    }
    get width() {
        return this._width ?? this.naturalWidth;
    }
    set width(width) {
        this._width = width;
    }
    get height() {
        return this._height ?? this.naturalHeight;
    }
    set height(height) {
        this._height = height;
    }
    get src() {
        return !this._url || isRemote(this._url) ? this._url : address(resolve(this._url));
    }
    set src(typed) {
        const url = (this._url = String(typed));
        this.complete = false;
        later(() => url === this._url && this._arrive());
    }
    _arrive() {
        const file = this._url ? download(this._url, true) : null;
        const size = file && imageSize(file);
        if (file && !size)
            native.refuse(
                `the sandbox cannot read the size of the image ${this._url.slice(0, 200)}`,
            );
        [this.naturalWidth, this.naturalHeight] = size ?? [0, 0];
        this.complete = true;
        fire(this, size ? "load" : "error");
    }
    decode() {
        return new Promise((done, failed) =>
            later(() =>
                this.naturalWidth
                    ? done(undefined)
                    : failed(new Error(`cannot decode ${this._url}`)),
            ),
        );
    }
}

class Audio extends Element {
    paused = true;
    ended = false;
    loop = false;
    muted = false;
    volume = 1;
    playbackRate = 1;
    currentTime = 0;
    duration = 0;
    readyState = 4;
    _url = "";

    /** @param {string} [url] */
    constructor(url) {
        super("audio");
        if (url) this.src = url;
    }
    get src() {
        return this._url;
    }
    set src(url) {
        this._url = url;
        this.load();
    }
    load() {
        later(() =>
            ["loadedmetadata", "loadeddata", "canplay", "canplaythrough"].forEach((stage) =>
                fire(this, stage),
            ),
        );
    }
    play() {
        this.paused = false;
        return Promise.resolve();
    }
    pause() {
        this.paused = true;
    }
    canPlayType() {
        return "probably";
    }
}

class AudioParam {
    value = 0;
}
for (const name of `setValueAtTime linearRampToValueAtTime exponentialRampToValueAtTime
    setTargetAtTime setValueCurveAtTime cancelScheduledValues cancelAndHoldAtTime`.split(/\s+/))
    Reflect.set(
        AudioParam.prototype,
        name,
        /** @this {AudioParam} */ function () {
            return this;
        },
    );

class AudioNode extends EventTarget {
    /** @param {unknown} next */
    connect(next) {
        return next;
    }
}
for (const name of ["disconnect", "start", "stop", "setPeriodicWave", "setPosition"])
    Reflect.set(AudioNode.prototype, name, native.nothing);
for (const name of `gain frequency detune Q pan playbackRate delayTime threshold knee ratio attack
    release`.split(/\s+/))
    Reflect.set(AudioNode.prototype, name, new AudioParam());

class AudioContext extends EventTarget {
    state = "running";
    sampleRate = 44100;
    destination = new AudioNode();
    get currentTime() {
        return window.performance.now() / 1000;
    }
    async resume() {}
    async suspend() {}
    async close() {}
    /** @param {number} numberOfChannels @param {number} length @param {number} sampleRate */
    createBuffer(numberOfChannels, length, sampleRate) {
        return watched(
            {
                numberOfChannels,
                length,
                sampleRate,
                duration: length / sampleRate,
                getChannelData: () => new Float32Array(length),
                copyToChannel: native.nothing,
            },
            "AudioBuffer",
        );
    }
    /** @param {unknown} _bytes @param {(buffer: object) => void} [done] */
    async decodeAudioData(_bytes, done) {
        const buffer = this.createBuffer(1, 1, this.sampleRate);
        if (done) later(() => done(buffer));
        return buffer;
    }
}
for (const kind of `Gain Oscillator BufferSource BiquadFilter StereoPanner Panner Delay
    Convolver WaveShaper DynamicsCompressor MediaElementSource PeriodicWave ChannelMerger
    ChannelSplitter`.split(/\s+/))
    Reflect.set(AudioContext.prototype, `create${kind}`, () => new AudioNode());

Object.assign(elementClasses, { img: Image, audio: Audio });
Object.assign(window, {
    Image,
    HTMLImageElement: Image,
    Audio,
    HTMLAudioElement: Audio,
    AudioContext,
});
