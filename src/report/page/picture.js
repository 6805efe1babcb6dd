// Unpacks what report/picture/ took, and works out which shapes are the player and which belong to
// the screen rather than the level.
"use strict";

const [CAMERA, RECT, ELLIPSE, TRIANGLE, WORDS] = [0, 1, 2, 3, 4];
const TICK_PARTS = 1024;

class Stream {
    constructor(base64 = "") {
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        this.view = new DataView(bytes.buffer);
        this.at = 0;
    }

    word() {
        return this.view.getUint32((this.at += 4) - 4, true);
    }

    number() {
        return this.view.getFloat32((this.at += 4) - 4, true);
    }

    /** @param {number} words */
    text(words) {
        const bytes = this.view.buffer.slice(this.at, this.at += 4 * words);
        return new TextDecoder().decode(bytes).replaceAll("\0", "");
    }

    /** @returns {Patch} */
    patch() {
        const room = this.word();
        return { room, x: this.number(), y: this.number(), w: this.number(), h: this.number() };
    }

    /** @template T @param {(stream: Stream) => T} read */
    all(read) {
        const items = [];
        while (this.at < this.view.byteLength) items.push(read(this));
        return items;
    }
}

/** @param {Area} area */
const isSomewhere = ({ x, y, w, h }) => Number.isFinite(x + y + w + h);

/** @param {Area[]} areas @returns {Area} */
function areaAround(areas) {
    let [left, low, right, high] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { x, y, w, h } of areas.filter(isSomewhere)) {
        [left, right] = [Math.min(left, x, x + w), Math.max(right, x, x + w)];
        [low, high] = [Math.min(low, y, y + h), Math.max(high, y, y + h)];
    }
    return left > right ? { x: 0, y: 0, w: 1, h: 1 } :
        { x: left, y: low, w: right - left, h: high - low };
}

/** @type {(area: Area, by: number) => Area} */
const grown = ({ x, y, w, h }, by) => ({ x: x - by, y: y - by, w: w + 2 * by, h: h + 2 * by });

/** @type {(outer: Area, inner: Area) => boolean} */
const encloses = (outer, { x, y, w, h }) =>
    x >= outer.x && y >= outer.y && x + w <= outer.x + outer.w && y + h <= outer.y + outer.h;

/** @type {(a: Area, b: Area) => boolean} */
const overlaps = (a, b) =>
    a.x <= b.x + b.w && b.x <= a.x + a.w && a.y <= b.y + b.h && b.y <= a.y + a.h;

/** @param {{x: number, y: number}} point @returns {Area} */
const areaAt = ({ x, y }) => ({ x, y, w: 0, h: 0 });

/** @param {Area} area */
const middleOf = ({ x, y, w, h }) => ({ x: x + w / 2, y: y + h / 2 });

/** @param {Stream} stream @returns {Figure} */
function readFigure(stream) {
    const head = stream.word();
    const kind = head & 255;
    const color = `#${stream.word().toString(16).padStart(8, "0")}`;
    const length = kind === TRIANGLE ? 6 : kind === WORDS ? 3 : 4;
    const numbers = Array.from({ length }, () => stream.number());
    const spare = (head >>> 8) - 2 - length;
    const text = spare > 0 ? stream.text(spare) : "";
    const [x, y, w, h] = numbers;
    const box = areaAround(
        kind === TRIANGLE ? [0, 2, 4].map((i) => areaAt({ x: numbers[i], y: numbers[i + 1] })) :
        kind === WORDS ? [{ x, y, w: w * text.length * 0.6, h: w }] : [{ x, y, w, h }]);
    return { kind, color, numbers, text, box };
}

/** @type {(stream: Stream, all: Figure[]) => Still} */
function readStill(stream, all) {
    const tick = stream.word();
    const player = stream.patch();
    const listed = Array.from({ length: stream.word() }, () => {
        const first = stream.word();
        return all.slice(first, first + stream.word());
    }).flat();
    const figures = listed.filter(({ kind }) => kind !== CAMERA);
    const said = listed.find(({ kind, box }) => kind === CAMERA && box.w > 0 && box.h > 0);
    const camera = said?.box ?? areaAround(figures.map(({ box }) => box));
    return { tick, player, camera, backdrop: said?.color ?? "#fff", figures, sprite: new Set() };
}

/**
 * The player is whatever is drawn close around the player's box, and never anywhere else.
 * @type {(stills: Still[], unit: number) => void}
 */
function findSprites(stills, unit) {
    const scenery = new Set();
    for (const { player, figures } of stills) {
        const near = grown(player, unit * 0.8);
        for (const figure of figures) if (!encloses(near, figure.box)) scenery.add(figure);
    }
    for (const still of stills) {
        still.sprite = new Set(still.figures.filter((figure) => !scenery.has(figure)));
    }
}

/**
 * Stitched, a game that scrolls would have a moon and a score on every screen. Those are what is
 * drawn first or last, and keeps its place on the screen while the camera moves. Bands of sky stay.
 * @param {Still[]} stills
 */
function dropScreenFigures(stills) {
    const views = [...grouped(stills, ({ camera }) => `${camera.x},${camera.y}`).values()];
    // The grid is an odd size, so that round numbers do not fall on its lines.
    /** @type {(figure: Figure, camera: Area) => string} */
    const onScreen = ({ kind, box }, { x, y, w }) =>
        [kind, ...[box.x - x, box.y - y].map((each) => Math.round(each / w * 499.37))].join();
    /** @type {Map<Figure | string, number>} How many views have a figure, or one at a place. */
    const seen = new Map();
    for (const [{ figures, camera }] of views) {
        const ends = [...figures.slice(0, 200), ...figures.slice(-200)];
        for (const key of new Set([...ends, ...ends.map((each) => onScreen(each, camera))])) {
            seen.set(key, (seen.get(key) ?? 0) + 1);
        }
    }
    // Screens that are flipped through may well have their walls in the same places.
    const scrolls = views.some(([{ camera }], i) =>
        i && overlaps(grown(camera, -camera.h / 8), views[i - 1][0].camera));
    for (const still of scrolls ? stills : []) {
        const { figures, camera, sprite } = still;
        const inLevel = figures.map((figure) => (seen.get(figure) ?? 0) > 1 ||
            (seen.get(onScreen(figure, camera)) ?? 0) < views.length * 0.8);
        const first = inLevel.indexOf(true);
        // The player too may keep one place on the screen.
        const last = figures.map((each, i) => inLevel[i] || sprite.has(each)).lastIndexOf(true);
        if (first < 0) continue;
        still.figures = figures.filter(({ kind, box }, i) =>
            i < first ? kind === RECT && box.w >= camera.w * 0.99 : i <= last);
        for (const figure of figures.slice(0, first)) sprite.delete(figure);
    }
}

/**
 * Joins the patches of ground that are level with each other and less than a player apart.
 * @type {(patches: Patch[], unit: number) => Patch[]}
 */
function ledgesOf(patches, unit) {
    /** @type {Patch[]} */
    const ledges = [];
    for (const patch of patches.sort((a, b) => a.x - b.x)) {
        const ledge = ledges.find(({ room, x, y, w, h }) => room === patch.room &&
            patch.x - x - w < unit && Math.abs(y - patch.y) + h + patch.h < unit / 20);
        if (ledge) ledge.w = Math.max(ledge.w, patch.x + patch.w - ledge.x);
        else ledges.push(patch);
    }
    // A lift leaves short ledges one above another. Some height marks them as uneven.
    const stacked = (/** @type {Patch} */ ledge) => ledge.w < unit * 2 && ledges.some((other) =>
        other.room === ledge.room && Math.abs(other.y - ledge.y) > unit / 20 &&
        overlaps(grown(ledge, unit / 2), other));
    return ledges.map((ledge) => stacked(ledge) ? { ...ledge, ...grown(ledge, unit / 16) } : ledge);
}

/** @type {(packed: PackedPicture, stills: Still[]) => string} */
function whyUndrawn({ trouble }, stills) {
    if (!stills.some(({ figures }) => figures.length)) {
        return trouble ? `There is no drawing, because ${trouble}.` : "The game draws nothing.";
    }
    const seen = stills.filter(({ camera, player }) => overlaps(camera, player)).length;
    return seen >= stills.length * 0.6 ? "" :
        "The game's drawing is left out, because the player is mostly outside its camera. " +
        "If it scrolls, say where the camera is.";
}

/**
 * Many games put a dead player far away, or back at the start. The death is where the player was
 * last seen before that, as in a result's notes.
 * @param {Sample[]} track
 */
function placeDeath(track) {
    const [last, before, earlier = before] = track.slice(-3).reverse();
    if (!before || last.room !== before.room) return;
    /** @type {(dx: number, dy: number) => boolean} */
    const isFar = (dx, dy) =>
        !(Math.hypot(dx / before.w, dy / before.h) <= 2 * (last.tick - before.tick));
    const [dx, dy] = [last.x - before.x, last.y - before.y];
    const moved = isFar(dx, dy) && isFar(dx - before.x + earlier.x, dy - before.y + earlier.y);
    if (moved || !(last.w > 0 || last.h > 0)) {
        track[track.length - 1] = { ...before, tick: last.tick, held: last.held };
    }
}

/** @param {PackedPicture} packed @returns {Picture} */
function unpackPicture(packed) {
    const patches = (base64 = "") => new Stream(base64).all((r) => r.patch()).filter(isSomewhere);
    const figures = new Stream(packed.shapes).all(readFigure);
    const samples = (base64 = "", parts = 1) =>
        new Stream(base64).all((r) => ({ tick: r.word() / parts, held: r.word(), ...r.patch() }));
    const journeys = packed.runs.map(({ name, end, display, track, twin, trap, frames }) => ({
        name,
        end,
        display,
        track: samples(track, display ? TICK_PARTS : 1),
        twin: samples(twin),
        trap: patches(trap),
        stills: new Stream(frames).all((stream) => readStill(stream, figures)),
    }));
    for (const { track, end } of journeys) if (end === "dead") placeDeath(track);
    const stills = journeys.flatMap((journey) => journey.stills);
    const { track } = journeys[0];
    const whole = areaAround(track);
    const unit = Math.max(track[0].w, track[0].h) || Math.max(whole.w, whole.h) / 40 || 1;
    findSprites(stills, unit);
    dropScreenFigures(stills);
    const why = whyUndrawn(packed, stills);
    return {
        goal: patches(packed.goal),
        ground: ledgesOf(patches(packed.ground), unit),
        air: patches(packed.air),
        deaths: patches(packed.deaths),
        targets: new Stream(packed.targets).all((r) => ({ ...r.patch(), name: r.text(r.word()) })),
        journeys,
        layouts: new Map(),
        buttons: packed.buttons,
        explored: packed.explored,
        partial: packed.partial,
        unit,
        drawn: !why,
        whyUndrawn: why,
    };
}

/** A picture that a game or a shard has damaged must not cost the page. @param {Entry} entry */
function pictureOf(entry) {
    try {
        return entry.picture ??= entry.packed && unpackPicture(entry.packed);
    } catch (error) {
        console.error(error);
        return entry.packed = undefined;
    }
}
