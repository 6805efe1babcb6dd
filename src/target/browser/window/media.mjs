// The audio and video elements. They are silent and blank, but load, play and end on time.
import { isInMemory } from "./blobs.mjs";
import { later, time } from "./clock.mjs";
import { Element, elementClasses } from "./element.mjs";
import { fire } from "./events.mjs";
import { DOMException, finite } from "./exception.mjs";
import { absolute, downloadBlob, isRemote } from "./files.mjs";
import { approximate } from "./lacks.mjs";
import { window } from "./native.mjs";
import { guessSound, soundOf } from "./soundfiles.mjs";
import { DOUBT, Surface } from "./surface.mjs";

const { setTimeout, clearTimeout } = window;
const PLAYABLE =
    /^(audio\/(mpeg|mp3|ogg|(x-)?wav|webm|mp4|x-m4a|aac|flac)|video\/(mp4|webm|ogg))\s*(;|$)/i;
const LOADED = ["durationchange", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const REMOTE_BYTES = 1 << 20;
const NOT_SUPPORTED = 4;

/**
 * Games make an element for every shot, so each file is read once.
 * @type {Map<string, number>}
 */
const lengths = new Map();

/**
 * In seconds; NaN if it cannot be played.
 * @param {string} url
 */
function lengthOf(url) {
    if (isRemote(url) && !isInMemory(url)) return guessSound(REMOTE_BYTES).seconds;
    if (lengths.has(url)) return Number(lengths.get(url));
    const file = url ? downloadBlob(url) : null;
    const seconds = (file && soundOf(file._bytes)?.seconds) ?? NaN;
    if (!url.startsWith("blob:")) lengths.set(url, seconds);
    return seconds;
}

class HTMLMediaElement extends Element {
    paused = true;
    muted = false;
    duration = NaN;
    readyState = 0;
    /** @type {{code: number} | null} */
    error = null;
    _url = "";
    _volume = 1;
    _rate = 1;
    /** @type {boolean | null} */
    _loop = null;
    /** Where it was, in seconds, at the page's time `_since`. */
    _position = 0;
    _since = 0;
    _timer = 0;
    _loads = 0;
    /** @type {(() => void)[]} */
    _waiting = [];

    get src() {
        return this._url && absolute(this._url);
    }
    set src(url) {
        this._url = String(url);
        this.load();
    }
    get currentSrc() {
        return this.src;
    }
    get volume() {
        return this._volume;
    }
    set volume(volume) {
        if (finite(volume) < 0 || volume > 1)
            throw new DOMException(`the volume ${volume} is not from 0 to 1`, "IndexSizeError");
        this._volume = Number(volume);
    }
    get loop() {
        return this._loop ?? this.hasAttribute("loop");
    }
    set loop(loop) {
        this._playFrom(this.currentTime);
        this._loop = Boolean(loop);
    }
    get playbackRate() {
        return this._rate;
    }
    set playbackRate(rate) {
        const position = this.currentTime;
        this._rate = finite(rate);
        this._playFrom(position);
    }
    get currentTime() {
        if (!this._timer) return this._position;
        const played = (this._rate * (time() - this._since)) / 1000;
        return Math.min(this._position + played, this.duration);
    }
    set currentTime(seconds) {
        this._playFrom(Math.min(Math.max(finite(seconds), 0), this.duration || Infinity));
    }
    get ended() {
        return this._position >= this.duration && !this.loop;
    }
    /** @param {number} position */
    _playFrom(position) {
        if (this._timer) clearTimeout(this._timer);
        [this._position, this._since, this._timer] = [position, time(), 0];
        if (this.paused || !this.readyState || this._rate <= 0) return;
        const left = Math.ceil((1000 * (this.duration - position)) / this._rate);
        this._timer = setTimeout(() => this._reachEnd(), left);
    }
    _reachEnd() {
        this.paused = !this.loop || !this.duration;
        this._playFrom(this.paused ? this.duration : 0);
        if (this.paused) for (const type of ["timeupdate", "pause", "ended"]) fire(this, type);
    }
    _attached() {
        later(() => this._loads || this.load());
    }
    load() {
        const load = ++this._loads;
        const length = this._url ? lengthOf(this._url) : null;
        [this.paused, this.readyState, this.duration, this.error] = [true, 0, NaN, null];
        this._playFrom(0);
        later(() => load === this._loads && this._arrive(length ?? this._lengthOfSources()));
    }
    /** Null if it has none. */
    _lengthOfSources() {
        const sources = [...this.querySelectorAll("source")];
        for (const source of sources) {
            const length = lengthOf(source.getAttribute("src") ?? source.src ?? "");
            if (length >= 0) return length;
            fire(source, "error");
        }
        return null;
    }
    /** @param {number | null} length */
    _arrive(length) {
        if (length === null) return void (this._loads = 0);
        fire(this, "loadstart");
        if (length >= 0) [this.duration, this.readyState] = [length, 4];
        else this.error = { code: NOT_SUPPORTED };
        this._playFrom(this._position);
        for (const type of this.error ? ["error"] : LOADED) fire(this, type);
        for (const answer of this._waiting.splice(0)) answer();
        if (this.readyState && this.hasAttribute("autoplay")) this.play();
    }
    play() {
        if (!this._loads) this.load();
        const begins = this.paused && !this.error;
        if (begins) {
            this.paused = false;
            this._playFrom(this._position >= this.duration ? 0 : this._position);
            later(() => fire(this, "play"));
        }
        return new Promise((done, failed) => {
            const answer = () => {
                if (begins && !this.error) fire(this, "playing");
                if (!this.error) done(undefined);
                else failed(new DOMException(`cannot play ${this._url}`, "NotSupportedError"));
            };
            if (this.readyState || this.error) later(answer);
            else this._waiting = [...this._waiting.slice(-15), answer];
        });
    }
    pause() {
        if (this.paused) return;
        const position = this.currentTime;
        this.paused = true;
        this._playFrom(position);
        later(() => fire(this, "pause"));
    }
    /** @param {string} type */
    canPlayType(type) {
        if (!PLAYABLE.test(type)) return "";
        return /codecs|mpeg|mp3|aac|flac/i.test(type) ? "probably" : "maybe";
    }
    cloneNode(deep = false) {
        const copy = super.cloneNode(deep);
        if (this._url) copy.src = this._url;
        return copy;
    }
}
["NOTHING", "METADATA", "CURRENT_DATA", "FUTURE_DATA", "ENOUGH_DATA"].forEach((name, state) => {
    for (const owner of [HTMLMediaElement, HTMLMediaElement.prototype])
        Reflect.set(owner, `HAVE_${name}`, state);
});

class Audio extends HTMLMediaElement {
    /** @param {string} [url] */
    constructor(url) {
        super("audio");
        if (url) this.src = url;
    }
}

class Video extends HTMLMediaElement {
    _drawable = true;

    constructor() {
        super("video");
    }
    /** @param {number} guess */
    _side(guess) {
        if (!this.readyState) return 0;
        approximate("the size of a video is a guess");
        return guess;
    }
    get videoWidth() {
        return this._side(640);
    }
    get videoHeight() {
        return this._side(360);
    }
    _image() {
        return this.readyState ? new Surface(640, 360, DOUBT.FORMAT) : null;
    }
}

Object.assign(elementClasses, { audio: Audio, video: Video });
Object.assign(window, {
    Audio,
    HTMLMediaElement,
    HTMLAudioElement: Audio,
    HTMLVideoElement: Video,
});
