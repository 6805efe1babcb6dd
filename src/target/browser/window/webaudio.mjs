// Web Audio. Nothing is mixed, but parameters follow their schedules and sources end on time.
import { later, time } from "./clock.mjs";
import { EventTarget, fire } from "./events.mjs";
import { DOMException, finite } from "./exception.mjs";
import { approximate, watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { soundOf } from "./soundfiles.mjs";

const { setTimeout, clearTimeout } = window;

/** @param {unknown} given */
function moment(given) {
    if (finite(given) < 0) throw new RangeError(`the time ${given} is negative`);
    return Number(given);
}

/** @typedef {{kind: string, value: number, at: number, lag?: number}} Change */

class AudioParam {
    /** @param {AudioContext} context @param {number} value */
    constructor(context, value) {
        this._context = context;
        this.defaultValue = value;
        /** The value at the latest change that has come. */
        this._start = value;
        /**
         * That change, and those to come.
         * @type {Change[]}
         */
        this._changes = [{ kind: "set", value, at: 0 }];
    }
    /** @param {number} when */
    _settled(when) {
        const { value, at, lag } = this._changes[0];
        return lag ? value + (this._start - value) * Math.exp((at - when) / lag) : value;
    }
    get value() {
        const [now, all] = [this._context.currentTime, this._changes];
        for (; all.length > 1 && all[1].at <= now; all.shift())
            this._start = all[1].lag ? this._settled(all[1].at) : all[1].value;
        const [from, next] = [this._settled(now), all[1]];
        if (!next || next.kind === "set") return Math.fround(from);
        const share = (now - all[0].at) / (next.at - all[0].at);
        if (next.kind === "linear") return Math.fround(from + (next.value - from) * share);
        return Math.fround(from * next.value > 0 ? from * (next.value / from) ** share : from);
    }
    set value(value) {
        this.setValueAtTime(value, 0);
    }
    /** @param {string} kind @param {number} value @param {number} when @param {number} [lag] */
    _schedule(kind, value, when, lag) {
        const [now, current, all] = [this._context.currentTime, this.value, this._changes];
        const change = { kind, value: finite(value), at: Math.max(moment(when), now), lag };
        if (all.length === 1 && !all[0].lag) all[0] = { kind: "set", value: current, at: now };
        const next = all.findIndex(({ at }) => at > change.at);
        all.splice(next < 0 ? all.length : next, 0, change);
        return this;
    }
    /** @param {number} value @param {number} when */
    setValueAtTime(value, when) {
        return this._schedule("set", value, when);
    }
    /** @param {number} value @param {number} when */
    linearRampToValueAtTime(value, when) {
        return this._schedule("linear", value, when);
    }
    /** @param {number} value @param {number} when */
    exponentialRampToValueAtTime(value, when) {
        if (finite(value) === 0) throw new RangeError("an exponential ramp cannot reach 0");
        return this._schedule("exponential", value, when);
    }
    /** @param {number} value @param {number} when @param {number} lag */
    setTargetAtTime(value, when, lag) {
        return this._schedule("set", value, when, moment(lag));
    }
    /** @param {ArrayLike<number>} values @param {number} when @param {number} length */
    setValueCurveAtTime(values, when, length) {
        Array.from(values).forEach((value, i) =>
            this._schedule(i ? "linear" : "set", value, when + (length * i) / (values.length - 1)),
        );
        return this;
    }
    /** @param {number} when */
    cancelScheduledValues(when) {
        this._start = this._changes[0].lag ? this._start : this.value;
        this._changes = this._changes.filter(({ at }, i) => !i || at < moment(when));
        return this;
    }
    /** @param {number} when */
    cancelAndHoldAtTime(when) {
        const { value } = this;
        return this.cancelScheduledValues(when).setValueAtTime(value, when);
    }
}

class AudioBuffer {
    /** @type {Float32Array[]} */
    _channels = [];
    _isDecoded = false;

    /** @param {{numberOfChannels?: number, length: number, sampleRate: number}} options */
    constructor({ numberOfChannels = 1, length, sampleRate }) {
        this.numberOfChannels = numberOfChannels >>> 0;
        this.length = length >>> 0;
        this.sampleRate = finite(sampleRate);
        this.duration = this.length / this.sampleRate;
        if (!this.numberOfChannels || !this.length || sampleRate < 3000 || sampleRate > 768000)
            throw new DOMException("there can be no such AudioBuffer", "NotSupportedError");
    }
    /** @param {number} channel */
    getChannelData(channel) {
        if (channel >>> 0 >= this.numberOfChannels)
            throw new DOMException(`there is no channel ${channel}`, "IndexSizeError");
        if (this._isDecoded) approximate("the game read the samples of a sound, which are silent");
        return (this._channels[channel >>> 0] ??= new Float32Array(this.length));
    }
    /** @param {Float32Array} from @param {number} channel */
    copyToChannel(from, channel, at = 0) {
        this.getChannelData(channel).set(from.subarray(0, this.length - at), at);
    }
    /** @param {Float32Array} to @param {number} channel */
    copyFromChannel(to, channel, at = 0) {
        to.set(this.getChannelData(channel).subarray(at, at + to.length));
    }
}

class AudioNode extends EventTarget {
    /** @type {Record<string, AudioParam>} */
    _params = {};

    /** @param {AudioContext} context @param {object} [options] */
    constructor(context, options) {
        super();
        this.context = context;
        for (const [name, value] of options ? Object.entries(options) : []) {
            const old = name in this ? Reflect.get(this, name) : null;
            if (old instanceof AudioParam) old.value = value;
            else Reflect.set(this, name, value);
        }
    }
    /** @param {unknown} next */
    connect(next) {
        if (next instanceof AudioNode) return next;
        if (next instanceof AudioParam) return undefined;
        throw new TypeError(`${next} is neither an AudioNode nor an AudioParam`);
    }
    disconnect() {}
}
Object.assign(AudioNode.prototype, { channelCount: 2, numberOfInputs: 1, numberOfOutputs: 1 });

class AudioScheduledSourceNode extends AudioNode {
    _start = NaN;
    _stop = Infinity;
    _natural = Infinity;
    _timer = 0;

    /**
     * How long it plays if it is not stopped.
     * @param {number} offset @param {number} length
     */
    _length(offset, length) {
        const { buffer, loop, playbackRate, detune } = /** @type {any} */ (this);
        if (!(this instanceof window.AudioBufferSourceNode)) return Infinity;
        const whole = loop ? Infinity : Math.max((buffer?.duration ?? 0) - offset, 0);
        return Math.min(whole, length) / (playbackRate.value * 2 ** (detune.value / 1200));
    }
    /** @param {number} when */
    _endAt(when) {
        if (this._timer) clearTimeout(this._timer);
        const delay = Math.ceil(1000 * (when - this.context.currentTime));
        this._timer = delay < 2 ** 31 ? setTimeout(() => this._end(), delay) : 0;
    }
    _end() {
        // Games often set `loop` after they have started a source.
        if ("loop" in this && this.loop && this._stop === Infinity) return;
        this._start = -Infinity;
        fire(this, "ended");
    }
    start(when = 0, offset = 0, length = Infinity) {
        if (!Number.isNaN(this._start))
            throw new DOMException("a source can be started only once", "InvalidStateError");
        this._start = Math.max(moment(when), this.context.currentTime);
        this._natural = this._start + this._length(moment(offset), length);
        this._endAt(this._natural);
    }
    stop(when = 0) {
        if (Number.isNaN(this._start))
            throw new DOMException("the source has not been started", "InvalidStateError");
        this._stop = moment(when);
        if (this._start >= 0) this._endAt(Math.min(this._stop, this._natural));
    }
}

/** @param {Float32Array | Uint8Array} _into */
const analyse = (_into) => approximate("the game analysed its sound, which is silent");
const PLACE = { positionX: 0, positionY: 0, positionZ: 0 };
const PLACING = { setPosition: native.nothing, setOrientation: native.nothing };

/**
 * For each `create` call: its node's class, parameters, and other members.
 * @type {Record<string, [string, Record<string, number>?, object?]>}
 */
const NODES = {
    Gain: ["Gain", { gain: 1 }],
    BufferSource: [
        "AudioBufferSource",
        { playbackRate: 1, detune: 0 },
        { buffer: null, loop: false, loopStart: 0, loopEnd: 0 },
    ],
    Oscillator: [
        "Oscillator",
        { frequency: 440, detune: 0 },
        { type: "sine", setPeriodicWave: native.nothing },
    ],
    ConstantSource: ["ConstantSource", { offset: 1 }],
    BiquadFilter: [
        "BiquadFilter",
        { frequency: 350, detune: 0, Q: 1, gain: 0 },
        { type: "lowpass" },
    ],
    StereoPanner: ["StereoPanner", { pan: 0 }],
    Panner: ["Panner", { ...PLACE, orientationX: 1, orientationY: 0, orientationZ: 0 }, PLACING],
    Delay: ["Delay", { delayTime: 0 }],
    DynamicsCompressor: [
        "DynamicsCompressor",
        { threshold: -24, knee: 30, ratio: 12, attack: 0.003, release: 0.25 },
    ],
    Analyser: [
        "Analyser",
        {},
        {
            fftSize: 2048,
            get frequencyBinCount() {
                return Number(Reflect.get(this, "fftSize")) / 2;
            },
            getByteFrequencyData: analyse,
            getFloatFrequencyData: analyse,
            getByteTimeDomainData: analyse,
            getFloatTimeDomainData: analyse,
        },
    ],
    Convolver: ["Convolver", {}, { buffer: null }],
    WaveShaper: ["WaveShaper", {}, { curve: null }],
    ChannelMerger: ["ChannelMerger"],
    ChannelSplitter: ["ChannelSplitter"],
    MediaElementSource: ["MediaElementAudioSource"],
};

/** @param {typeof AudioNode} Base @param {Record<string, number>} params @param {object} members */
function nodeClass(Base, params = {}, members = {}) {
    const Node = class extends Base {};
    Object.defineProperties(Node.prototype, Object.getOwnPropertyDescriptors(members));
    for (const [name, value] of Object.entries(params))
        Object.defineProperty(Node.prototype, name, {
            get() {
                return (this._params[name] ??= new AudioParam(this.context, value));
            },
        });
    return Node;
}

const Listener = nodeClass(
    AudioNode,
    { ...PLACE, forwardX: 0, forwardY: 0, forwardZ: -1, upX: 0, upY: 1, upZ: 0 },
    PLACING,
);

/** It runs from the start, as it does once a player has pressed a key. */
class AudioContext extends EventTarget {
    state = "running";
    baseLatency = 0;
    outputLatency = 0;
    destination = new AudioNode(this);
    listener = new Listener(this);
    /** How long it had run, in seconds, at the page's time `_since`. */
    _seconds = 0;
    _since = time();

    /** @param {{sampleRate?: number}} [options] */
    constructor(options) {
        super();
        this.sampleRate = options?.sampleRate ?? 44100;
    }
    get currentTime() {
        return this._seconds + (this.state === "running" ? (time() - this._since) / 1000 : 0);
    }
    /** @param {string} state */
    async _become(state) {
        if (state === this.state) return;
        [this._seconds, this._since, this.state] = [this.currentTime, time(), state];
        later(() => fire(this, "statechange"));
    }
    resume() {
        return this._become("running");
    }
    suspend() {
        return this._become("suspended");
    }
    close() {
        return this._become("closed");
    }
    createPeriodicWave() {
        return {};
    }
    /** @param {number} numberOfChannels @param {number} length @param {number} sampleRate */
    createBuffer(numberOfChannels, length, sampleRate) {
        return new AudioBuffer({ numberOfChannels, length, sampleRate });
    }
    /**
     * @param {ArrayBuffer} file @param {(buffer: AudioBuffer) => void} [done]
     * @param {(error: Error) => void} [failed]
     */
    decodeAudioData(file, done, failed) {
        if (!(file instanceof ArrayBuffer))
            return Promise.reject(new TypeError("decodeAudioData needs an ArrayBuffer"));
        const sound = soundOf(new Uint8Array(file));
        const length = Math.floor((sound?.seconds ?? 0) * this.sampleRate + 1e-6);
        const decoded = new Promise((resolve, reject) =>
            later(() => {
                if (!sound || !(length > 0))
                    return reject(new DOMException("Unable to decode audio data", "EncodingError"));
                const buffer = this.createBuffer(sound.channels, length, this.sampleRate);
                resolve(Object.assign(buffer, { _isDecoded: true }));
            }),
        );
        if (done || failed) decoded.then(done, failed);
        return decoded;
    }
}
for (const [call, [name, params, members]] of Object.entries(NODES)) {
    const isSource = /^(BufferSource|Oscillator|ConstantSource)$/.test(call);
    const Node = nodeClass(isSource ? AudioScheduledSourceNode : AudioNode, params, members);
    window[`${name}Node`] = Node;
    Reflect.set(
        AudioContext.prototype,
        `create${call}`,
        /** @this {AudioContext} */ function () {
            return new Node(this);
        },
    );
}
watched(AudioBuffer.prototype, "AudioBuffer");

Object.assign(window, {
    AudioBuffer,
    AudioContext,
    AudioNode,
    AudioParam,
    AudioScheduledSourceNode,
});
