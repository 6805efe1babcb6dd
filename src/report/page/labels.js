// Pins and labels, each put at the first of its places that leaves the player and the others clear.
"use strict";

const LABEL_HEIGHT = 20;

/** The results that have a pin, which is numbered from 1 in this order. @param {Result[]} all */
const pinned = (all) =>
    all.filter((each) => each.at && (isFinding(each) || isStudy(each)));

/**
 * Asks for words beside a point of the canvas: by choice to its right, or with `side` -1 left.
 * @type {(easel: Easel, words: string, x: number, y: number, side?: number) => void}
 */
function addLabel({ labels, width, height, detail }, words, x, y, side = 1) {
    if (detail < 2 || x < 0 || x > width || y < -30 || y > height + 30) return;
    labels.push({ words, x, y, side });
}

/** @type {(easel: Easel, area: Area) => Area} */
const keptOnCanvas = ({ width, height }, { x, y, w, h }) =>
    ({ x: clamp(x, 2, width - w - 2), y: clamp(y, 2, height - h - 2), w, h });

/** @type {(easel: Easel, area: Area) => boolean} */
const isClear = ({ taken }, area) => !taken.some((other) => overlaps(other, area));

/** A label with no clear place is left out. @type {Painter} */
function paintLabels(easel, { journey, room }) {
    if (!easel.labels.length) return;
    const { pen } = easel;
    const route = inRoom(journey.track, room).map(middleOf)
        .map(({ x, y }) => areaAt({ x: easel.x(x), y: easel.y(y) }));
    pen.font = "600 12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    for (const { words, x, y, side } of easel.labels) {
        const [w, h] = [pen.measureText(words).width + 12, LABEL_HEIGHT];
        const clear = [12, 40, 90].flatMap((apart) => [0, -1, 1, -2, 2].flatMap((row) =>
            [side, -side].map((way) => keptOnCanvas(easel,
                { x: way < 0 ? x - apart - w : x + apart, y: y + (row * 1.2 - 0.5) * h, w, h }))))
            .filter((area) => isClear(easel, area));
        const box = clear.slice(0, 8).find((area) =>
            !route.some((point) => overlaps(grown(area, 3), point))) ?? clear[0];
        if (!box) continue;
        easel.taken.push(grown(box, 1));
        const leader = new Path2D(
            `M${x} ${y}L${clamp(x, box.x, box.x + w)} ${clamp(y, box.y + 4, box.y + h - 4)}`);
        strokeEdged({ ...easel, detail: 0 }, leader, "#fff", 1);
        pen.fillStyle = `${INK.edge}e6`;
        pen.beginPath();
        pen.roundRect(box.x, box.y, w, h, 5);
        pen.fill();
        pen.fillStyle = "#fff";
        pen.fillText(words, box.x + 6, box.y + h / 2 + 0.5);
    }
}

/** A thumbnail has only its first. @type {Painter} */
function paintPins(easel, { results, room }) {
    const { pen, detail, width, height } = easel;
    const all = pinned(results);
    const here = all.filter(({ at }) => (at?.room ?? 0) === room);
    for (const result of detail ? here : here.slice(0, 1)) {
        const at = /** @type {Place} */ (result.at);
        const [x, y, radius] = [easel.x(at.x), easel.y(at.y), [6, 9, 11][detail]];
        if (x < -radius || y < -radius || x > width + radius || y > height + radius) continue;
        // The player's feet are at a gap, and the least corner of a box is at the rest.
        const atHead = !DATA.run.game.y_up && !result.gap && !result.bot && !isStudy(result);
        const down = atHead ? -1 : 1;
        const places = [1, 2, 3.5].flatMap((far) => [[0, down], [-1, down], [1, down], [0, -down],
            [-1, 0], [1, 0]].map(([dx, dy]) => keptOnCanvas(easel, grown(areaAt(
            { x: x + dx * far * radius * 2.4, y: y + dy * far * radius * 2.4 }), radius))));
        const box = places.find((area) => isClear(easel, area)) ?? places[0];
        easel.taken.push(box);
        const { x: left, y: top } = middleOf(box);
        const pin = new Path2D(`M${x} ${y}L${left} ${top}m${radius} 0`);
        pin.arc(left, top, radius, 0, 2 * Math.PI);
        strokeEdged(easel, pin, "#fff", 3);
        pen.fillStyle = "#c4183f";
        pen.fill(pin);
        pen.fillStyle = "#fff";
        pen.font = `700 ${radius * 1.25}px system-ui, sans-serif`;
        pen.textBaseline = "middle";
        const number = String(all.indexOf(result) + 1);
        pen.fillText(number, left - pen.measureText(number).width / 2, top + 1);
    }
}
