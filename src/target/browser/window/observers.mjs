// ResizeObserver and IntersectionObserver. Each reports once, as a browser's does when it begins
// to observe; the window is never resized or scrolled.
import { later } from "./clock.mjs";
import { window } from "./native.mjs";

/** @param {(target: any) => object} entryFor */
const observerOf = (entryFor) =>
    class {
        #callback;
        /** @type {Set<any>} */
        #waiting = new Set();

        /** @param {(entries: object[], observer: object) => void} callback */
        constructor(callback) {
            this.#callback = callback;
        }
        /** @param {any} target */
        observe(target) {
            this.#waiting.add(target);
            later(() => {
                const entries = [...this.#waiting].map(entryFor);
                this.#waiting.clear();
                if (entries.length) this.#callback(entries, this);
            });
        }
        /** @param {any} target */
        unobserve(target) {
            this.#waiting.delete(target);
        }
        disconnect() {
            this.#waiting.clear();
        }
    };

window.ResizeObserver = observerOf((target) => {
    const [width, height] = [target.clientWidth, target.clientHeight];
    const sizes = [{ inlineSize: width, blockSize: height }];
    return {
        target,
        contentRect: { x: 0, y: 0, width, height, top: 0, right: width, bottom: height, left: 0 },
        ...{ contentBoxSize: sizes, borderBoxSize: sizes, devicePixelContentBoxSize: sizes },
    };
});

window.IntersectionObserver = observerOf((target) => {
    const boundingClientRect = target.getBoundingClientRect();
    const isIntersecting = boundingClientRect.width > 0;
    return { target, boundingClientRect, isIntersecting, intersectionRatio: +isIntersecting };
});
