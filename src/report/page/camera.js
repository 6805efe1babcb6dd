// Which part of a room the close view shows.
"use strict";

/** In player sizes: how wide the close view is at first, and at its closest. */
const [CLOSE_VIEW, CLOSEST_VIEW] = [24, 6];
/** Its width over its height on a wide screen, as page.css has it. */
const VIEW_SHAPE = 1.8;

class Camera {
    /** @param {HTMLCanvasElement} canvas @param {Scene} scene */
    constructor(canvas, scene) {
        this.canvas = canvas;
        this.scene = scene;
        const { unit } = scene.picture;
        const extent = extentOf(scene);
        /** Whether the whole room is close enough. */
        this.fits = Math.max(extent.w, extent.h * VIEW_SHAPE) < unit * CLOSE_VIEW * 1.7;
        /** The view's width in the game's unit, and its middle. */
        this.span = this.fits ? Infinity :
            unit * CLOSE_VIEW * (pinned(scene.results).length ? 0.7 : 1);
        this.middle = middleOf(extent);
        /** @type {Area[]} A place that it was turned to, which may be outside the room. */
        this.sought = [];
    }

    /** It keeps within the room, unless the player has left that. @returns {Area} */
    shown() {
        const { middle, canvas, scene } = this;
        const extent = extentOf(scene);
        const outside = [playerOf(scene) ?? [], this.sought].flat()
            .filter((area) => !encloses(extent, area));
        const bounds =
            areaAround([extent, ...outside.map((area) => grown(area, scene.picture.unit))]);
        const shape = canvas.clientWidth / canvas.clientHeight || VIEW_SHAPE;
        const w = Math.min(this.span, Math.max(extent.w, extent.h * shape));
        /** @type {(at: number, size: number, least: number, room: number) => number} */
        const place = (at, size, least, room) => size >= room || Number.isNaN(at) ?
            least + (room - size) / 2 : clamp(at - size / 2, least, least + room - size);
        const h = w / shape;
        const x = place(middle.x, w, bounds.x, bounds.w);
        return { x, y: place(middle.y, h, bounds.y, bounds.h), w, h };
    }

    /** Turns to a place, with all of `beside` unless that is too much.
     * @param {Place} place @param {Area[]} beside */
    lookAt(place, beside = []) {
        const { unit } = this.scene.picture;
        this.sought = [areaAt(place)];
        this.middle = place;
        const area = areaAround([areaAt(place), ...beside]);
        const needed = Math.max(area.w + unit * 8, (area.h + unit * 3) * VIEW_SHAPE);
        if (needed > unit * CLOSE_VIEW * 2) return;
        this.middle = middleOf(area);
        this.span = Math.max(this.span, needed);
    }

    /** Loosely, so that the view does not bob with each jump. */
    follow() {
        const player = playerOf(this.scene);
        if (!player) return;
        this.sought = [];
        const { w, h } = this.shown();
        const { x, y } = middleOf(player);
        this.middle = {
            x: clamp(this.middle.x, x - w / 10, x + w / 10),
            y: clamp(this.middle.y, y - h / 4, y + h / 4),
        };
    }

    /** From `from`, by the game's unit, to the right and down.
     * @param {Area} from @param {number} dx @param {number} dy */
    move(from, dx, dy) {
        const { x, y } = middleOf(from);
        this.middle = { x: x + dx, y: y + (DATA.run.game.y_up ? -dy : dy) };
    }

    /** By the view's width. @param {number} dx @param {number} dy */
    pan(dx, dy) {
        const area = this.shown();
        this.move(area, dx * area.w, dy * area.w);
    }

    /** A player who is in view stays there. @param {number} factor */
    zoom(factor) {
        const [before, player] = [this.shown(), playerOf(this.scene)];
        this.span = Math.max(before.w * factor, this.scene.picture.unit * CLOSEST_VIEW);
        this.middle = middleOf(before);
        if (player && overlaps(before, player)) this.follow();
    }
}
