// A map of a level's rooms. A game says only which room the player is in, so each is put on the
// side by which a run left the one before.
"use strict";

const MOST_ROOMS_MAPPED = 120;
/** A map that is longer than this either way is shown as a list. */
const LONGEST_ROOM_MAP = 12;

/** @typedef {{from: number, to: number, way: number[]}} Door `way` is right and down. */

/** @param {Scene} scene @returns {Door[]} */
function doorsOf(scene) {
    const { journeys, unit } = scene.picture;
    const middle = (/** @type {number} */ room) => middleOf(extentOf({ ...scene, room }));
    return journeys.flatMap(({ track }) => track.flatMap((now, i) => {
        const before = track[i - 1];
        if (!before || before.room === now.room) return [];
        // Rooms with coordinates of their own are entered at the far side.
        const [a, b] = isJoined(before, now, unit) ? [middle(before.room), middle(now.room)] :
            [now, before];
        const [dx, dy] = [b.x - a.x, (b.y - a.y) * (DATA.run.game.y_up ? -1 : 1)];
        const way = Math.abs(dy) > Math.abs(dx) ? [0, Math.sign(dy)] : [dx < 0 ? -1 : 1, 0];
        return [{ from: before.room, to: now.room, way }];
    }));
}

/**
 * The column and row of each room, from 1. Those that no door leads to go in rows below.
 * @type {(rooms: number[], doors: Door[]) => Map<number, number[]>}
 */
function roomGrid(rooms, doors) {
    const cells = new Map([[rooms[0], [0, 0]]]);
    const isTaken = (/** @type {number[]} */ cell) =>
        [...cells.values()].some((other) => other.join() === cell.join());
    for (const { from, to, way } of doors) {
        let cell = cells.get(from);
        if (!cell || cells.has(to) || !rooms.includes(to)) continue;
        while (isTaken(cell)) cell = [cell[0] + way[0], cell[1] + way[1]];
        cells.set(to, cell);
    }
    const [columns, rows] = [0, 1].map((axis) => [...cells.values()].map((cell) => cell[axis]));
    const [left, top] = [Math.min(...columns), Math.min(...rows)];
    const across = Math.max(...columns) - left + 1;
    rooms.filter((room) => !cells.has(room)).forEach((room, i) =>
        cells.set(room, [left + i % across, Math.max(...rows) + 1 + Math.floor(i / across)]));
    return new Map([...cells].map(([room, [x, y]]) => [room, [x - left + 1, y - top + 1]]));
}

class RoomMap {
    /** @param {Scene} scene @param {(room: number) => void} chosen */
    constructor(scene, chosen) {
        this.scene = scene;
        const all = roomsOf(scene.picture, scene.results);
        this.select = el("select", { "aria-label": "Room", "hidden": all.length < 2 },
            ...all.map((room) => el("option", { value: room }, `Room ${room}`)));
        this.select.addEventListener("change", () => chosen(Number(this.select.value)));
        const rooms = all.length < 3 ? [] : all.slice(0, MOST_ROOMS_MAPPED);
        this.tiles = rooms.map((room) => {
            const canvas = el("canvas", { "aria-hidden": true });
            const found = scene.results.filter((each) =>
                isFinding(each) && each.at && (each.at.room ?? 0) === room);
            const button = pushButton("", () => chosen(room), { "aria-label": `Room ${room}` });
            const outcome = found.length > 0 && worstOf(found);
            fillElement(button, { class: outcome },
                [canvas, el("span", { class: "said" }, outcome && badge(outcome), `${room}`)]);
            keepPainted(canvas, () => this.paintRoom(room, canvas));
            return { room, canvas, button };
        });
        this.element = el("nav",
            { "class": "rooms", "aria-label": "Rooms", "hidden": !rooms.length },
            el("div", {}, ...this.tiles.map(({ button }) => button)),
            rooms.length < all.length && remark(`These are the first ${rooms.length} rooms.`));
        if (rooms.length) this.arrange(rooms);
    }

    /** Rooms in one line, or in too many, keep their order. @param {number[]} rooms */
    arrange(rooms) {
        const doors = doorsOf(this.scene);
        const cells = roomGrid(rooms, doors);
        const sizes = [0, 1].map((axis) => Math.max(...[...cells.values()].map((c) => c[axis])));
        if (sizes.some((size) => size === 1 || size > LONGEST_ROOM_MAP)) return;
        this.element.classList.add("placed");
        this.element.style.setProperty("--columns", String(sizes[0]));
        for (const { room, button } of this.tiles) {
            const [column, row] = cells.get(room) ?? [];
            button.style.gridArea = `${row} / ${column}`;
            const beyond = doors
                .flatMap(({ from, to }) => from === room ? to : to === room ? from : [])
                .map((other) => String(cells.get(other)));
            button.classList.toggle("door-right", beyond.includes(`${column + 1},${row}`));
            button.classList.toggle("door-down", beyond.includes(`${column},${row + 1}`));
        }
    }

    /** @param {number} present */
    mark(present) {
        this.select.value = String(present);
        for (const { room, button } of this.tiles) {
            button.setAttribute("aria-current", String(room === present));
        }
    }

    /** With the run, but not the player. @param {number} room @param {HTMLCanvasElement} canvas */
    paintRoom(room, canvas) {
        const scene = { ...this.scene, room, sample: -1 };
        if (canvas.clientWidth) paintScene(easelFor(canvas, extentOf(scene), 0), scene);
    }

    paint() {
        for (const { room, canvas } of this.tiles) this.paintRoom(room, canvas);
    }
}
