// What the checks found, over the level. A game's art may be any colour, so every mark is light
// with a dark edge, and has a shape of its own.
"use strict";

const INK = {
    edge: "#14182b", route: "#fff", ground: "#2ef2c9", bad: "#ff4f7b", note: "#ffd54a",
    twin: "#8fd0ff", had: "#b6ff5c",
};
const GROUND_LAYER = "Ground reached";

/** @type {(x: number, y: number, size: number) => Path2D} */
const crossAt = (x, y, size) =>
    new Path2D(`M${x - size} ${y - size}l${2 * size} ${2 * size}m0 ${-2 * size}` +
        `l${-2 * size} ${2 * size}`);

/** @type {(easel: Easel, path: Path2D, color: string, width: number, dash?: number[]) => void} */
function strokeEdged({ pen, detail }, path, color, width, dash = []) {
    const weight = [0.55, 0.75, 1][detail];
    pen.setLineDash(dash.map((length) => length * weight));
    pen.strokeStyle = INK.edge;
    pen.lineWidth = (width + 2.5) * weight;
    pen.stroke(path);
    pen.strokeStyle = color;
    pen.lineWidth = width * weight;
    pen.stroke(path);
    pen.setLineDash([]);
}

/** Whether a run went from one sample to the next, and was not put there.
 * @type {(before: Sample, now: Sample, unit: number) => boolean} */
const isJoined = (before, now, unit) =>
    Math.hypot(now.x - before.x, now.y - before.y) < unit * 4 * Math.max(now.tick - before.tick, 1);

/** It breaks at a door or a teleport. @type {(e: Easel, s: Scene, track: Sample[]) => Path2D} */
function pathOfTrack(easel, { room, picture }, track) {
    const path = new Path2D();
    track.forEach((now, i) => {
        const before = track[i - 1];
        if (now.room !== room || !isSomewhere(now)) return;
        const { x, y } = middleOf(now);
        const joined = before?.room === room && isJoined(before, now, picture.unit);
        path[joined ? "lineTo" : "moveTo"](easel.x(x), easel.y(y));
    });
    return path;
}

/** @param {Area} player */
const feetOf = ({ y, h }) => DATA.run.game.y_up ? y : y + h;

/** The last sample with the feet nearest to `at`. @type {(j: Journey, at: Place) => number} */
function sampleNear({ track }, at) {
    const distances = track.map((now) => now.room === (at.room ?? 0) && isSomewhere(now) ?
        Math.hypot(now.x + now.w / 2 - at.x, feetOf(now) - at.y) : Infinity);
    return distances.lastIndexOf(distances.reduce((a, b) => Math.min(a, b)));
}

/** Where the run stops being a route and becomes the best attempt at a gap. @param {Scene} scene */
function attemptBegins({ result, journey, picture }) {
    const at = (result?.gap || result?.param || result?.caught_by === "reach") && result.at;
    if (!at || !journey.track.length) return journey.track.length;
    const nearest = sampleNear(journey, at);
    const onLedge = journey.track.slice(0, nearest + 1).map((now) =>
        now.room === (at.room ?? 0) && Math.abs(feetOf(now) - at.y) < picture.unit / 100);
    return onLedge.includes(true) ? onLedge.lastIndexOf(true) : nearest;
}

/** @type {Painter} */
function paintGround(easel, { picture, room }) {
    const [level, uneven] = [new Path2D(), new Path2D()];
    const slack = picture.unit / 8;
    for (const { x, y, w, h } of inRoom(picture.ground, room)) {
        // A slope or a lift leaves a heap of short lines, which read better as a wash.
        const path = h > picture.unit / 20 ? uneven : level;
        path.moveTo(easel.x(x - slack), easel.y(y + h / 2));
        path.lineTo(easel.x(x + w + slack), easel.y(y + h / 2));
    }
    easel.pen.strokeStyle = `${INK.ground}90`;
    easel.pen.lineWidth = Math.max(2, picture.unit / 3 * easel.scale);
    easel.pen.stroke(uneven);
    strokeEdged(easel, level, INK.ground, 4.5);
}

/** @type {Painter} */
function paintRoute(easel, scene) {
    const track = scene.journey.track.slice(0, attemptBegins(scene) + 1);
    strokeEdged(easel, pathOfTrack(easel, scene, track), INK.route, 2);
}

/** @type {Painter} */
function paintTwin(easel, scene) {
    strokeEdged(easel, pathOfTrack(easel, scene, scene.journey.twin), INK.twin, 2, [1, 6]);
}

/** @type {Painter} */
function paintAttempt(easel, scene) {
    const track = scene.journey.track.slice(attemptBegins(scene));
    strokeEdged(easel, pathOfTrack(easel, scene, track), INK.bad, 3, [5, 7]);
}

/** @type {Painter} */
function paintTraps(easel, { picture, room, results }) {
    const { pen, width, height } = easel;
    const patches = inRoom(picture.journeys.flatMap(({ trap }) => trap), room);
    pen.save();
    pen.clip(pathOfPatches(easel, patches));
    pen.fillStyle = `${INK.bad}40`;
    pen.fillRect(0, 0, width, height);
    const hatching = new Path2D();
    for (let x = 0; patches.length && x < width + height; x += 11) {
        hatching.moveTo(x, 0);
        hatching.lineTo(x - height, height);
    }
    strokeEdged({ ...easel, detail: 0 }, hatching, INK.bad, 3);
    pen.restore();
    for (const place of inRoom(results.flatMap(({ no_return }) => no_return ?? []), room)) {
        const [x, y] = [easel.x(place.x), easel.y(place.y)];
        strokeEdged(easel, new Path2D(`M${x} ${y - 6}l6 6-6 6-6-6z`), INK.note, 2.5);
        addLabel(easel, "no way back", x, y);
    }
}

/** A run that died is put down to its take-off. @type {(how: string) => Painter} */
const endingsPainter = (wanted) => (easel, { results, room }) => {
    for (const { endings = [], runs = 1 } of results) {
        inRoom(endings, room).forEach(({ x, y, count, how }, rank) => {
            if (how !== wanted) return;
            const [left, top, size] = [easel.x(x), easel.y(y), 3 + 5 * Math.sqrt(count / runs)];
            const path = new Path2D(how !== "died" ? "" :
                `M${left} ${top - size}l${size} ${2 * size}h${-2 * size}z`);
            if (how !== "died") path.rect(left - size, top - size, 2 * size, 2 * size);
            strokeEdged(easel, path, INK.note, 3);
            const words = how === "died" ? `take-off of ${count} that died` : `${count} stuck`;
            if (rank < 3) addLabel(easel, words, left - size, top + size, -1);
        });
    }
};

/** @type {(how: string) => (scene: Scene) => boolean} */
const hasEndings = (wanted) => ({ results, room }) =>
    results.some(({ endings = [] }) => inRoom(endings, room).some(({ how }) => how === wanted));

/** @type {Painter} */
function paintGoal(easel, { picture, room }) {
    for (const goal of inRoom(picture.goal, room)) {
        strokeEdged(easel, pathOfPatches(easel, [goal]), INK.note, 2, [1, 5]);
        const [x, y, w] = easel.rect(goal);
        addLabel(easel, "goal", x + w, y);
    }
}

/** @param {Scene} scene */
const missingTargets = ({ results, room }) => results.flatMap(({ box, at, target = "" }) =>
    box && (at?.room ?? 0) === room ? [{ ...box, name: target }] : []);

/** @param {Scene} scene */
const hadTargets = (scene) => layoutOf(scene).had ??=
    inRoom(targetsHad(scene.picture, scene.results), scene.room)
        .filter((target) => isPlaced(scene, target));

/** @type {Painter} */
function paintMissingTargets(easel, scene) {
    for (const target of missingTargets(scene)) {
        strokeEdged(easel, pathOfPatches(easel, [target]), INK.bad, 2);
        const [x, y, w, h] = easel.rect(target);
        addLabel(easel, target.name.slice(-30), x + w, y + h / 2);
    }
}

/** @type {Painter} */
function paintHadTargets(easel, scene) {
    const rings = new Path2D();
    for (const [x, y, w, h] of hadTargets(scene).map(easel.rect)) {
        rings.roundRect(x - 2, y - 2, w + 4, h + 4, Math.min(w, h) + 4);
    }
    strokeEdged(easel, rings, INK.had, 2);
}

/** Rulers for how high a jump rises. @type {(easel: Easel, result: Result) => void} */
function paintRise(easel, { at, gap }) {
    if (!at || !gap?.rise || easel.detail < 2) return;
    const { unit } = DATA.run.game;
    const back = gap.direction === "right" ? -1 : 1;
    const [x, y] = [easel.x(at.x), easel.y(at.y)];
    const [here, usual] = [gap.rise * easel.scale, (gap.rise_elsewhere ?? 0) * easel.scale];
    if (usual) {
        const ruler = new Path2D(`M${x} ${y - here}V${y - usual}m-6 0h12`);
        strokeEdged(easel, ruler, INK.note, 1.5, [2, 5]);
        addLabel(easel, `elsewhere ${rounded(gap.rise_elsewhere ?? 0)} ${unit}`,
            x, y - usual, back);
    }
    strokeEdged(easel, new Path2D(`M${x} ${y}v${-here}m-6 0h12`), INK.note, 2);
    addLabel(easel, `a jump rises ${rounded(gap.rise)} ${unit}`, x, y - here, back);
}

/** Keeps pins and labels off the player, as drawn. @type {Painter} */
function makeWayForPlayer(easel, scene) {
    const [now, still] = [playerOf(scene), stillOf(scene)];
    if (!now) return;
    const sprite = !still ? [] : [...still.sprite].map(({ box }) =>
        ({ ...box, x: box.x + now.x - still.player.x, y: box.y + now.y - still.player.y }));
    const [x, y, w, h] = easel.rect(areaAround([now, ...sprite]));
    easel.taken.push(grown({ x, y, w, h }, 2));
    if (scene.journey.end === "dead" && now === scene.journey.track.at(-1)) {
        addLabel(easel, "dies here", x + w, y + h / 2);
    }
}

/** @type {Painter} */
function paintPlayer(easel, scene) {
    const now = playerOf(scene);
    if (!now) return;
    const [x, y, w] = easel.rect(now);
    if (!paintSprite(easel, scene, now)) {
        const box = pathOfPatches(easel, [now]);
        easel.pen.fillStyle = "#ff9f4a";
        easel.pen.fill(box);
        strokeEdged(easel, box, "#fff", 1);
    }
    if (easel.detail !== 1 || w > 10) return;
    strokeEdged(easel, new Path2D(`M${x + w / 2 - 4} ${y - 11}l4 5 4-5z`), "#fff", 3);
}

/** @type {(scene: Scene, patches: {room?: number}[]) => boolean} */
const anyInRoom = ({ room }, patches) => inRoom(patches, room).length > 0;

/** Whether a line would show. @type {(scene: Scene, track: Sample[]) => boolean} */
const movesInRoom = ({ room }, track) =>
    inRoom(track, room).some(({ x, y }, _, [first]) => x !== first.x || y !== first.y);

/**
 * In the order that they are painted. `key` is the legend's sign, as an SVG path.
 * @type {{name: string, paint: Painter,
 *     key: [path: string, color: string, width: number, dash?: string],
 *     has: (scene: Scene) => boolean}[]}
 */
const LAYERS = [
    { name: GROUND_LAYER, paint: paintGround, key: ["M4 7h22", INK.ground, 4.5],
        has: (scene) => anyInRoom(scene, scene.picture.ground) },
    { name: "Goal", paint: paintGoal, key: ["M10 2h10v10H10z", INK.note, 1.5, "1 4"],
        has: (scene) => inRoom(scene.picture.goal, scene.room)
            .some((goal) => overlaps(extentOf(scene), goal)) },
    { name: "Target had", paint: paintHadTargets, key: ["M10 7a5 5 0 1 0 0-.1z", INK.had, 2],
        has: (scene) => hadTargets(scene).length > 0 },
    { name: "Target not had", paint: paintMissingTargets, key: ["M10 2h10v10H10z", INK.bad, 2],
        has: (scene) => missingTargets(scene).length > 0 },
    { name: "Route", paint: paintRoute, key: ["M3 11Q15-4 27 11", INK.route, 2],
        has: (scene) =>
            movesInRoom(scene, scene.journey.track.slice(0, attemptBegins(scene) + 1)) },
    { name: "Same inputs, tick by tick", paint: paintTwin, key: ["M4 7h22", INK.twin, 2, "1 6"],
        has: (scene) => movesInRoom(scene, scene.journey.twin) },
    { name: "No way out", paint: paintTraps, key: ["M3 12l8-10m0 10l8-10m0 10l8-10", INK.bad, 1.5],
        has: (scene) => anyInRoom(scene, scene.picture.journeys.flatMap(({ trap }) => trap)) },
    { name: "Best attempt", paint: paintAttempt, key: ["M4 7h22", INK.bad, 3, "5 7"],
        has: (scene) => movesInRoom(scene, scene.journey.track.slice(attemptBegins(scene))) },
    { name: "Bot's take-off before a death", paint: endingsPainter("died"),
        key: ["M15 2l5 10h-10z", INK.note, 2], has: hasEndings("died") },
    { name: "Bot stuck", paint: endingsPainter("stuck"),
        key: ["M10 2h10v10H10z", INK.note, 2], has: hasEndings("stuck") },
];

/** The player comes last, so that nothing hides it. @type {Painter} */
function paintMarks(easel, scene) {
    makeWayForPlayer(easel, scene);
    for (const { name, paint } of LAYERS) if (!scene.hidden.has(name)) paint(easel, scene);
    for (const result of pinned(scene.results)) {
        if ((result.at?.room ?? 0) === scene.room) paintRise(easel, result);
    }
    paintPins(easel, scene);
    paintLabels(easel, scene);
    paintPlayer(easel, scene);
}

/** Each sign is a switch. @type {(scene: Scene, changed: () => void) => HTMLElement[]} */
function legendFor(scene, changed) {
    return LAYERS.filter(({ has }) => has(scene)).map(({ name, key: [d, color, width, dash] }) => {
        const box = el("input", { type: "checkbox", checked: !scene.hidden.has(name) });
        box.addEventListener("change", () => {
            scene.hidden[box.checked ? "delete" : "add"](name);
            changed();
        });
        const line = (/** @type {string} */ stroke, /** @type {number} */ thick) =>
            svg("path", { d, stroke, "stroke-width": thick, "stroke-dasharray": dash });
        return el("label", {}, box,
            svg("svg", { "viewBox": "0 0 30 14", "aria-hidden": true },
                line(INK.edge, width + 2.5), line(color, width)), name);
    });
}
