// Plays and scrubs a run, and shows the buttons held: a lane for each, under the slider.
"use strict";

/** @type {Record<string, string | undefined>} */
const ENDINGS = {
    won: "wins", dead: "dies", crash: "crashes next", hang: "hangs next", cut: "goes on unseen",
};

class Transport {
    /** @param {string[]} buttons @param {(sample: number) => void} moved */
    constructor(buttons, moved) {
        this.buttons = buttons;
        this.moved = moved;
        /** @type {Sample[]} */
        this.track = [];
        this.ending = "";
        this.ticked = true;
        this.request = 0;
        /** @type {{bit: number, key: HTMLElement}[]} */
        this.keys = [];
        this.switch = pushButton("Play", () => this.toggle(), { class: "play" });
        this.slider = el("input", { "type": "range", "aria-label": "Moment of the replay" });
        this.speed = el("select", { "aria-label": "Speed" }, ...[0.25, 0.5, 1, 2, 4].map((value) =>
            el("option", { value, selected: value === 1 }, `${value}×`)));
        this.clock = el("span", { class: "clock" });
        this.lanes = el("div", { class: "lanes" });
        this.element = el("div", { class: "transport" }, this.switch, this.slider, this.lanes,
            this.speed, this.clock);
        this.slider.addEventListener("input", () => {
            this.pause();
            this.go(this.slider.valueAsNumber);
        });
    }

    /** @param {Journey} journey @param {number} sample */
    load({ track, end, display }, sample) {
        this.pause();
        this.track = track;
        this.ending = ENDINGS[end] ?? "";
        this.ticked = !display;
        this.element.hidden = track.length < 2;
        if (!track.length) return;
        this.slider.max = String(track.length - 1);
        this.keys = this.buttons.map((name, bit) => ({ bit, key: el("kbd", {}, name) }))
            .filter(({ bit }) => track.some(({ held }) => held >>> bit & 1));
        this.lanes.replaceChildren(...this.keys.flatMap(({ bit, key }) => [key, this.lane(bit)]));
        this.mark(sample);
    }

    /** @param {number} bit */
    lane(bit) {
        const holds = this.track.map(({ held }) => held >>> bit & 1).join("").matchAll(/1+/g);
        const d = [...holds].map(({ index = 0, 0: { length } }) =>
            `M${index - 1} 0h${length}v1h${-length}z`).join("");
        return el("div", { class: "lane" }, svg("svg", {
            "viewBox": `0 0 ${this.track.length - 1} 1`,
            "preserveAspectRatio": "none",
            "aria-hidden": true,
        }, svg("path", { d })));
    }

    /** @param {number} sample */
    mark(sample) {
        const { tick, held, x, y } = this.track[sample];
        const last = this.track.length - 1;
        const time = `${(tick / DATA.run.game.tick_hz).toFixed(2)} s`;
        this.slider.value = String(sample);
        this.lanes.style.setProperty("--at", `${100 * sample / last}%`);
        const parts = [time, this.ticked && `tick ${tick}`, `(${rounded(x)}, ${rounded(y)})`,
            sample === last && this.ending];
        this.clock.textContent = parts.filter(Boolean).join(" · ");
        for (const { bit, key } of this.keys) key.classList.toggle("held", !!(held >>> bit & 1));
        const names = this.buttons.filter((_, bit) => held >>> bit & 1).join(" and ");
        this.slider.setAttribute("aria-valuetext", `${time}, holding ${names || "nothing"}`);
    }

    /** @param {number} sample */
    go(sample) {
        this.mark(sample);
        this.moved(sample);
    }

    /** Pauses, so many samples on. @param {number} samples */
    step(samples) {
        this.pause();
        this.go(clamp(this.slider.valueAsNumber + samples, 0, this.track.length - 1));
    }

    /** Pauses, so many seconds on. @param {number} seconds */
    skip(seconds) {
        const now = this.slider.valueAsNumber;
        const wanted = this.track[now].tick + seconds * DATA.run.game.tick_hz;
        const sample = this.track.findIndex(({ tick }) => tick >= wanted);
        this.step(sample < 0 ? Infinity : sample - now || Math.sign(seconds));
    }

    pause() {
        cancelAnimationFrame(this.request);
        this.request = 0;
        this.switch.textContent = "Play";
    }

    toggle() {
        if (this.request) return this.pause();
        const { track } = this;
        let sample = this.slider.valueAsNumber % (track.length - 1) || 0;
        let { tick } = track[sample];
        let before = performance.now();
        const advance = () => {
            const now = performance.now();
            const seconds = Math.min(now - before, 250) / 1000 * Number(this.speed.value);
            tick += seconds * DATA.run.game.tick_hz;
            before = now;
            while (track[sample + 1]?.tick <= tick) sample++;
            this.go(sample);
            if (sample === track.length - 1 || !this.element.clientWidth) return this.pause();
            this.request = requestAnimationFrame(advance);
        };
        this.switch.textContent = "Pause";
        this.request = requestAnimationFrame(advance);
    }
}
