// What the checks found, over the level. A game's art may be any colour, so every mark is light
// with a dark edge, and has a shape of its own.
"use strict";

const INK = { edge: "#14182b", route: "#fff", ground: "#2ef2c9", bad: "#ff4f7b", note: "#ffd54a" };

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

/**
 * Words that begin at x, or end there if `side` is -1. They are kept on the canvas.
 * @type {(easel: Easel, words: string, x: number, y: number, side?: number) => void}
 */
function paintLabel({ pen, width, height, detail }, words, x, y, side = 1) {
    if (detail < 2 || x < 0 || x > width || y < -30 || y > height + 30) return;
    pen.font = "600 12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const w = pen.measureText(words).width + 12;
    const left = clamp(side < 0 ? x - w : x, 2, width - w - 2);
    const middle = clamp(y, 12, height - 12);
    pen.fillStyle = `${INK.edge}e6`;
    pen.beginPath();
    pen.roundRect(left, middle - 10, w, 20, 5);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(words, left + 6, middle + 0.5);
}

/** It breaks at a door or a teleport. @type {(e: Easel, s: Scene, track: Sample[]) => Path2D} */
function pathOfTrack(easel, { room, picture }, track) {
    const path = new Path2D();
    track.forEach((now, i) => {
        const before = track[i - 1];
        if (now.room !== room || !isSomewhere(now)) return;
        const { x, y } = middleOf(now);
        const joined = before?.room === room && Math.hypot(now.x - before.x, now.y - before.y) <
            picture.unit * 4 * (now.tick - before.tick);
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
function attemptBegins({ results, journey, picture }) {
    const { at } = results.find((each) => each.run === journey.name &&
        (each.gap || each.param || each.caught_by === "reach")) ?? {};
    if (!at) return journey.track.length;
    const nearest = sampleNear(journey, at);
    const onLedge = journey.track.slice(0, nearest + 1).map((now) =>
        now.room === (at.room ?? 0) && Math.abs(feetOf(now) - at.y) < picture.unit / 100);
    return onLedge.includes(true) ? onLedge.lastIndexOf(true) : nearest;
}

/** @type {(easel: Easel, scene: Scene) => void} */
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

/** @type {(easel: Easel, scene: Scene) => void} */
function paintRoute(easel, scene) {
    const track = scene.journey.track.slice(0, attemptBegins(scene) + 1);
    strokeEdged(easel, pathOfTrack(easel, scene, track), INK.route, 2);
}

/** @type {(easel: Easel, scene: Scene) => void} */
function paintAttempt(easel, scene) {
    const track = scene.journey.track.slice(attemptBegins(scene));
    strokeEdged(easel, pathOfTrack(easel, scene, track), INK.bad, 3, [5, 7]);
}

/** @type {(easel: Easel, scene: Scene) => void} */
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
        paintLabel(easel, "no way back", x + 10, y - 20);
    }
}

/** @type {(easel: Easel, scene: Scene) => void} */
function paintEndings(easel, { results, room }) {
    for (const { endings = [], runs = 1 } of results) {
        inRoom(endings, room).forEach(({ x, y, count, how }, rank) => {
            const [left, top, size] = [easel.x(x), easel.y(y), 3 + 5 * Math.sqrt(count / runs)];
            const path = how === "died" ? crossAt(left, top, size) : new Path2D();
            if (how !== "died") path.rect(left - size, top - size, 2 * size, 2 * size);
            strokeEdged(easel, path, INK.note, 3);
            if (rank < 3) paintLabel(easel, `${count} ${how}`, left - 26, top + 28, -1);
        });
    }
}

/** @type {(easel: Easel, scene: Scene) => void} */
function paintGoal(easel, { picture, room }) {
    for (const goal of inRoom(picture.goal, room)) {
        strokeEdged(easel, pathOfPatches(easel, [goal]), INK.note, 2, [1, 5]);
        const [x, y, w] = easel.rect(goal);
        paintLabel(easel, "goal", x + w / 2 - 18, y - 16);
    }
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
        paintLabel(easel, `elsewhere ${rounded(gap.rise_elsewhere ?? 0)} ${unit}`,
            x + 12 * back, y - Math.max(usual, here + 22), back);
    }
    strokeEdged(easel, new Path2D(`M${x} ${y}v${-here}m-6 0h12`), INK.note, 2);
    paintLabel(easel, `a jump rises ${rounded(gap.rise)} ${unit}`, x + 12 * back, y - here, back);
}

/** The results that have a pin, which is numbered from 1 in this order. @param {Result[]} all */
const pinned = (all) =>
    all.filter((each) => each.at && (isFinding(each) || isStudy(each)));

/** @type {(easel: Easel, scene: Scene) => void} */
function paintPins(easel, { results, room }) {
    const { pen, detail, width, height } = easel;
    /** @type {number[][]} */
    const taken = [];
    pinned(results).forEach((result, index) => {
        const at = /** @type {Place} */ (result.at);
        if ((at.room ?? 0) !== room || (index && !detail)) return;
        paintRise(easel, result);
        const [x, y, radius] = [easel.x(at.x), easel.y(at.y), [6, 9, 11][detail]];
        if (x < -radius || y < -radius || x > width + radius || y > height + radius) return;
        // Away from the player, whose feet are at a gap, and whose least corner is at the rest.
        const atHead = !DATA.run.game.y_up && !result.gap && !result.bot && !isStudy(result);
        const below = atHead ? y < 4 * radius : y + 4 * radius < height;
        const top = y + radius * (below ? 2.4 : -2.4);
        let left = clamp(x, radius + 2, width - radius - 2);
        while (taken.some(([a, b]) => Math.hypot(a - left, b - top) < 2 * radius)) left += radius;
        taken.push([left, top]);
        const pin = new Path2D(`M${x} ${y}L${left} ${top}m${radius} 0`);
        pin.arc(left, top, radius, 0, 2 * Math.PI);
        strokeEdged(easel, pin, "#fff", 3);
        pen.fillStyle = "#c4183f";
        pen.fill(pin);
        pen.fillStyle = "#fff";
        pen.font = `700 ${radius * 1.25}px system-ui, sans-serif`;
        pen.textBaseline = "middle";
        const number = String(index + 1);
        pen.fillText(number, left - pen.measureText(number).width / 2, top + 1);
    });
}

/** @type {(easel: Easel, scene: Scene) => void} */
function paintPlayer(easel, scene) {
    const now = scene.journey.track[scene.sample];
    if (now.room !== scene.room || !isSomewhere(now)) return;
    const [x, y, w] = easel.rect(now);
    if (scene.journey.end === "dead" && now === scene.journey.track.at(-1)) {
        paintLabel(easel, "dies here", x + w + 14, y - 6);
    }
    if (!paintSprite(easel, scene, now)) {
        const box = pathOfPatches(easel, [now]);
        easel.pen.fillStyle = "#ff9f4a";
        easel.pen.fill(box);
        strokeEdged(easel, box, "#fff", 1);
    }
    if (easel.detail !== 1 || w > 10) return;
    strokeEdged(easel, new Path2D(`M${x + w / 2 - 4} ${y - 11}l4 5 4-5z`), "#fff", 3);
}

/**
 * In the order that they are painted. `key` is the legend's sign, as an SVG path.
 * @type {{name: string, paint: (easel: Easel, scene: Scene) => void,
 *     key: [path: string, color: string, width: number, dash?: string],
 *     has: (scene: Scene) => boolean}[]}
 */
const LAYERS = [
    { name: "Ground reached", paint: paintGround, key: ["M4 7h22", INK.ground, 4.5],
        has: ({ picture }) => picture.ground.length > 0 },
    { name: "Goal", paint: paintGoal, key: ["M10 2h10v10H10z", INK.note, 1.5, "1 4"],
        has: ({ picture }) => picture.goal.length > 0 },
    { name: "Route", paint: paintRoute, key: ["M3 11Q15-4 27 11", INK.route, 2],
        has: ({ journey }) => journey.track.length > 1 },
    { name: "No way out", paint: paintTraps, key: ["M3 12l8-10m0 10l8-10m0 10l8-10", INK.bad, 1.5],
        has: ({ picture }) => picture.journeys.some(({ trap }) => trap.length) },
    { name: "Best attempt", paint: paintAttempt, key: ["M4 7h22", INK.bad, 3, "5 7"],
        has: (scene) => attemptBegins(scene) < scene.journey.track.length - 1 },
    { name: "Bot lost", paint: paintEndings, key: ["M11 3l8 8m0-8l-8 8", INK.note, 2.5],
        has: ({ results }) => results.some(({ endings }) => endings?.length) },
];

/** @type {(easel: Easel, scene: Scene) => void} */
function paintMarks(easel, scene) {
    for (const { name, paint } of LAYERS) if (!scene.hidden.has(name)) paint(easel, scene);
    paintPlayer(easel, scene);
    paintPins(easel, scene);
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
