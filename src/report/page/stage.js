// A level that can be looked at and played: maps of its rooms and of the present one, a close view,
// and the replay's controls.
"use strict";

/** Watch begins this many seconds before the moment in question. */
const LEAD_IN = 3;
const ZOOM_STEP = 1.5;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function keyHints() {
    const hints = [["Space", "play or pause"], ["← →", "step"], ["↓ ↑", "a second"],
        ["+ −", "zoom"], ["Shift + arrows", "look around"]];
    return el("p", { class: "keys" }, ...hints.map(([keys, act]) =>
        el("span", {}, el("kbd", {}, keys), ` ${act}`)));
}

class Stage {
    /** @param {Entry} entry */
    constructor(entry) {
        this.entry = entry;
        this.scene = sceneOf(entry);
        this.view = el("canvas", {
            "class": "view", "tabindex": 0, "role": "img",
            "aria-label": `A close view of ${entry.title}. Space plays, and arrows step.`,
        });
        this.camera = new Camera(this.view, this.scene);
        this.map = el("canvas", {
            "class": "map", "role": "img", "aria-label": `A map of ${entry.title}`,
            "hidden": this.camera.fits,
        });
        const { w, h } = extentOf(this.scene);
        this.map.style.aspectRatio = String(clamp(w / h, 3.2, 12));
        this.rooms = new RoomMap(this.scene, (room) => this.visit(room));
        this.name = el("strong", { "class": "run", "aria-live": "polite" });
        this.legend = el("div", { class: "legend" });
        this.caption = remark();
        this.transport = new Transport(this.scene.picture.buttons, (sample) => this.seek(sample));
        this.hints = keyHints();
        this.element = el("div", { class: "stage" },
            el("div", { class: "tools" },
                el("p", {}, el("span", {}, "Showing "), this.name), this.rooms.select,
                pushButton("−", () => this.zoom(ZOOM_STEP), { "aria-label": "Zoom out" }),
                pushButton("+", () => this.zoom(1 / ZOOM_STEP), { "aria-label": "Zoom in" })),
            this.view, this.transport.element, this.hints, this.legend, this.caption);
        this.listen();
        this.show();
        keepPainted(this.view, () => this.paint());
    }

    listen() {
        this.element.addEventListener("keydown", (event) => {
            const { target, key, ctrlKey, metaKey, altKey } = event;
            const control = target instanceof Element && target.closest("select, label, button");
            if (control && (key === " " || control instanceof HTMLSelectElement)) return;
            if (!ctrlKey && !metaKey && !altKey && this.press(event)) event.preventDefault();
        });
        let [lastX, lastY] = [0, 0];
        const drag = (/** @type {PointerEvent} */ { type, buttons, clientX, clientY }) => {
            const { clientWidth } = this.view;
            if (buttons && type === "pointermove") {
                this.camera.pan((lastX - clientX) / clientWidth, (lastY - clientY) / clientWidth);
                this.paint();
            }
            [lastX, lastY] = [clientX, clientY];
        };
        const point = (/** @type {PointerEvent} */ { buttons, offsetX, offsetY }) => {
            if (!buttons) return;
            const { clientWidth: w, clientHeight: h } = this.map;
            const extent = extentOf(this.scene);
            const scale = Math.min(w / extent.w, h / extent.h);
            this.camera.move(extent, (offsetX - w / 2) / scale, (offsetY - h / 2) / scale);
            this.paint();
        };
        for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
            this.view.addEventListener(type, drag);
            this.map.addEventListener(type, point);
        }
    }

    /** Says whether the key means anything. @param {KeyboardEvent} event */
    press({ key, shiftKey }) {
        const { transport } = this;
        const arrow = ARROWS[key];
        if (key === "+" || key === "=" || key === "-") {
            this.zoom(key === "-" ? ZOOM_STEP : 1 / ZOOM_STEP);
        } else if (arrow && (shiftKey || transport.element.hidden)) {
            this.camera.pan(arrow[0] / 10, arrow[1] / 10);
            this.paint();
        } else if (transport.element.hidden) {
            return false;
        } else if (arrow?.[0]) {
            transport.step(arrow[0]);
        } else if (arrow) {
            transport.skip(-arrow[1]);
        } else if (key === "Home" || key === "End") {
            transport.step(key === "End" ? Infinity : -Infinity);
        } else if (key === " ") {
            transport.toggle();
        } else {
            return false;
        }
        return true;
    }

    /** Turns to a result's run and place. @param {Result} [wanted] */
    show(wanted) {
        const { result, journey, sample, room } = sceneOf(this.entry, wanted);
        Object.assign(this.scene, { result, journey, sample });
        this.enter(room);
        const attempt = inRoom(journey.track.slice(attemptBegins(this.scene)), room)
            .filter((now) => overlaps(extentOf(this.scene), now));
        const player = playerOf(this.scene);
        if (result?.at) this.camera.lookAt(result.at, [...attempt, ...player ? [player] : []]);
        else this.camera.follow();
        this.name.textContent = runName(this.scene);
        this.transport.load(journey, sample);
        this.hints.hidden = this.transport.element.hidden;
        this.rooms.paint();
        this.paint();
    }

    /** Plays a result's run, if the picture has it, and takes the keys. @param {Result} result */
    watch(result) {
        this.show(result);
        this.reveal();
        if (this.transport.element.hidden) return;
        this.transport.skip(-LEAD_IN);
        this.transport.toggle();
    }

    reveal() {
        this.view.focus({ preventScroll: true });
        this.element.scrollIntoView({ block: "nearest" });
    }

    /** Looks at a room, or a place in it. @param {number} room @param {Place} [place] */
    visit(room, place) {
        this.transport.pause();
        this.enter(room);
        this.camera.lookAt(place ?? middleOf(extentOf(this.scene)));
        this.paint();
    }

    /** @param {number} room */
    enter(room) {
        this.scene.room = room;
        this.rooms.mark(room);
        this.caption.textContent = captionOf(this.scene);
        this.legend.replaceChildren(...legendFor(this.scene, () => {
            this.caption.textContent = captionOf(this.scene);
            this.paint();
        }));
    }

    /** @param {number} sample */
    seek(sample) {
        const { room } = this.scene.journey.track[sample];
        this.scene.sample = sample;
        if (room !== this.scene.room) this.enter(room);
        this.camera.follow();
        this.paint();
    }

    /** @param {number} factor */
    zoom(factor) {
        this.camera.zoom(factor);
        this.paint();
    }

    paint() {
        if (!this.view.clientWidth) return;
        const area = this.camera.shown();
        paintScene(easelFor(this.view, area, 2), this.scene);
        if (this.map.hidden) return;
        const easel = easelFor(this.map, extentOf(this.scene), this.map.clientWidth < 500 ? 0 : 1);
        paintScene(easel, this.scene);
        const [x, y, w, h] = easel.rect(area);
        const [top, bottom] = [Math.max(y, 2), Math.min(y + h, easel.height - 2)];
        const corners = [x + 2, x + w - 2].flatMap((side, i) => [top, bottom].map((end, j) =>
            `M${side + (i ? -10 : 10)} ${end}H${side}v${j ? -10 : 10}`));
        if (top < bottom) strokeEdged(easel, new Path2D(corners.join("")), "#fff", 2);
    }
}
