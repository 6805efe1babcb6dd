// A level that can be looked at and played: a map of the room, a close view, and the replay's
// controls.
"use strict";

/** How wide the close view is at first, in player sizes. */
const CLOSE_VIEW = 24;
/** Its width over its height, as page.css has it. */
const VIEW_SHAPE = 1.8;

/** The scene at the moment that best shows `result`. @type {(e: Entry, r?: Result) => Scene} */
function sceneOf(entry, result = pinned(entry.results)[0] ?? entry.results.find(isFinding)) {
    const picture = /** @type {Picture} */ (pictureOf(entry));
    const own = picture.journeys.find(({ name }) => name === result?.run);
    const journey = own ?? picture.journeys[0];
    const { results } = entry;
    const scene = { picture, results, journey, sample: 0, room: 0, hidden: new Set() };
    if (own && result?.at) {
        scene.sample = result.bot ? sampleNear(own, result.at) : own.track.length - 1;
        // An endless fall ends out of sight.
        const last = own.track[scene.sample];
        if (last.room !== (result.at.room ?? 0) ||
            !overlaps(grown(areaAt(result.at), picture.unit * 8), last)) {
            scene.sample = sampleNear(own, result.at);
        }
    }
    scene.room = result?.at ? result.at.room ?? 0 : journey.track[scene.sample].room;
    return scene;
}

/** @type {(canvas: HTMLCanvasElement, paint: () => void) => void} */
function keepPainted(canvas, paint) {
    const ifShown = () => canvas.clientWidth && paint();
    new ResizeObserver(ifShown).observe(canvas);
    addEventListener("themechange", ifShown);
}

/** @param {Entry} entry */
function thumbnailOf(entry) {
    const canvas = el("canvas", { "aria-hidden": true });
    keepPainted(canvas, () => {
        const scene = sceneOf(entry);
        const all = extentOf(scene);
        const w = Math.min(all.w, all.h * canvas.clientWidth / canvas.clientHeight);
        const { x } = pinned(entry.results)[0]?.at ?? scene.journey.track[scene.sample];
        const area = { ...all, w, x: clamp(x - w / 2, all.x, all.x + all.w - w) };
        paintScene(easelFor(canvas, area, 0), scene);
    });
    return canvas;
}

class Stage {
    /** @param {Entry} entry */
    constructor(entry) {
        this.entry = entry;
        this.scene = sceneOf(entry);
        this.extent = extentOf(this.scene);
        const { unit } = this.scene.picture;
        const { w, h } = this.extent;
        const fits = Math.max(w, h * VIEW_SHAPE) < unit * CLOSE_VIEW * 1.7;
        /** The close view's width in the game's unit, and its middle. */
        this.span = fits ? Infinity : unit * CLOSE_VIEW * (pinned(entry.results).length ? 0.7 : 1);
        this.middle = middleOf(this.extent);

        this.map = el("canvas", {
            "class": "map", "role": "img", "aria-label": `A map of ${entry.title}`, "hidden": fits,
        });
        this.map.style.aspectRatio = String(clamp(w / h, 3.2, 12));
        this.view = el("canvas", {
            "class": "view", "tabindex": 0, "role": "img",
            "aria-label": `A close view of ${entry.title}. Arrows move it; plus and minus zoom.`,
        });
        this.legend = el("div", { class: "legend" });
        const rooms = roomsOf(this.scene.picture, entry.results);
        this.rooms = el("select", { "aria-label": "Room", "hidden": rooms.length < 2 },
            ...rooms.map((room) => el("option", { value: room }, `Room ${room}`)));
        this.transport = new Transport(this.scene.picture.buttons, (sample) => this.seek(sample));
        this.element = el("div", { class: "stage" },
            el("div", { class: "window" }, this.view, el("div", { class: "tools" }, this.rooms,
                pushButton("−", () => this.zoom(1.5), { "aria-label": "Zoom out" }),
                pushButton("+", () => this.zoom(1 / 1.5), { "aria-label": "Zoom in" }))),
            this.transport.element, this.legend);
        this.listen();
        this.show();
        keepPainted(this.view, () => this.paint());
    }

    listen() {
        this.rooms.addEventListener("change", () => {
            this.transport.pause();
            this.enter(Number(this.rooms.value));
            this.middle = middleOf(this.extent);
            this.paint();
        });
        this.view.addEventListener("keydown", (event) => {
            if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key)) {
                event.preventDefault();
            }
        });
        this.view.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
            const { clientWidth } = this.view;
            if (buttons) this.pan(-movementX / clientWidth, -movementY / clientWidth);
        });
        const point = (/** @type {PointerEvent} */ { buttons, offsetX, offsetY }) => {
            if (!buttons) return;
            const { clientWidth, clientHeight } = this.map;
            const scale = Math.min(clientWidth / this.extent.w, clientHeight / this.extent.h);
            this.middle = middleOf(this.extent);
            this.move((offsetX - clientWidth / 2) / scale, (offsetY - clientHeight / 2) / scale);
        };
        this.map.addEventListener("pointerdown", point);
        this.map.addEventListener("pointermove", point);
    }

    /** Says whether the key means anything. @param {string} key */
    press(key) {
        /** @type {Record<string, (() => void) | undefined>} */
        const acts = {
            "ArrowLeft": () => this.pan(-0.1, 0),
            "ArrowRight": () => this.pan(0.1, 0),
            "ArrowUp": () => this.pan(0, -0.1),
            "ArrowDown": () => this.pan(0, 0.1),
            "+": () => this.zoom(1 / 1.5),
            "=": () => this.zoom(1 / 1.5),
            "-": () => this.zoom(1.5),
            " ": () => this.transport.toggle(),
        };
        acts[key]?.();
        return key in acts;
    }

    /** Turns to a result's run and place. @param {Result} [result] */
    show(result) {
        const { journey, sample, room } = sceneOf(this.entry, result);
        Object.assign(this.scene, { journey, sample });
        this.enter(room);
        const at = (result ?? pinned(this.entry.results)[0])?.at;
        this.middle = at ?? middleOf(journey.track[sample]);
        const attempt = inRoom(journey.track.slice(attemptBegins(this.scene)), room);
        if (at && attempt.length) this.frame(areaAround([areaAt(at), ...attempt]));
        this.legend.replaceChildren(...legendFor(this.scene, () => this.paint()));
        this.transport.load(journey, sample);
        this.paint();
    }

    /** Brings all of `area` into the close view, unless that is too much. @param {Area} area */
    frame(area) {
        const { unit } = this.scene.picture;
        const needed = Math.max(area.w + unit * 8, (area.h + unit * 3) * VIEW_SHAPE);
        if (needed > unit * CLOSE_VIEW * 2) return;
        this.middle = middleOf(area);
        this.span = Math.max(this.span, needed);
    }

    /** @param {number} room */
    enter(room) {
        this.scene.room = room;
        this.rooms.value = String(room);
        this.extent = extentOf(this.scene);
    }

    /** @param {number} sample */
    seek(sample) {
        const now = this.scene.journey.track[sample];
        this.scene.sample = sample;
        if (now.room !== this.scene.room) this.enter(now.room);
        const { w, h } = this.shown();
        const { x, y } = middleOf(now);
        // The view follows loosely, so that it does not bob with each jump.
        if (isSomewhere(now)) {
            this.middle = {
                x: clamp(this.middle.x, x - w / 10, x + w / 10),
                y: clamp(this.middle.y, y - h / 4, y + h / 4),
            };
        }
        this.paint();
    }

    /** By the game's unit, to the right and down. @param {number} dx @param {number} dy */
    move(dx, dy) {
        const { x, y } = this.middle;
        this.middle = { x: x + dx, y: y + (DATA.run.game.y_up ? -dy : dy) };
        this.paint();
    }

    /** By the view's width. @param {number} dx @param {number} dy */
    pan(dx, dy) {
        const area = this.shown();
        this.middle = middleOf(area);
        this.move(dx * area.w, dy * area.w);
    }

    /** @param {number} factor */
    zoom(factor) {
        this.span = Math.max(this.shown().w * factor, this.scene.picture.unit * 3);
        this.paint();
    }

    /** What the close view shows, which keeps within the room where it can. @returns {Area} */
    shown() {
        const { extent, middle } = this;
        const shape = this.view.clientWidth / this.view.clientHeight || VIEW_SHAPE;
        const w = Math.min(this.span, Math.max(extent.w, extent.h * shape));
        /** @type {(at: number, size: number, least: number, room: number) => number} */
        const place = (at, size, least, room) => size >= room || Number.isNaN(at) ?
            least + (room - size) / 2 : clamp(at - size / 2, least, least + room - size);
        const h = w / shape;
        const x = place(middle.x, w, extent.x, extent.w);
        return { x, y: place(middle.y, h, extent.y, extent.h), w, h };
    }

    paint() {
        if (!this.view.clientWidth) return;
        const area = this.shown();
        paintScene(easelFor(this.view, area, 2), this.scene);
        if (this.map.hidden) return;
        const easel = easelFor(this.map, this.extent, this.map.clientWidth < 500 ? 0 : 1);
        paintScene(easel, this.scene);
        const [x, y, w, h] = easel.rect(area);
        const [top, bottom] = [Math.max(y, 2), Math.min(y + h, easel.height - 2)];
        const corners = [x + 2, x + w - 2].flatMap((side, i) => [top, bottom].map((end, j) =>
            `M${side + (i ? -10 : 10)} ${end}H${side}v${j ? -10 : 10}`));
        strokeEdged(easel, new Path2D(corners.join("")), "#fff", 2);
    }
}
