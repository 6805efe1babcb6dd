// Paints a level: the game's own shapes, or a chart of where the player went if there are none.
"use strict";

/** @param {string} name */
const themeColor = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * Readies a canvas to show all of `area`, in its middle.
 * @type {(canvas: HTMLCanvasElement, area: Area, detail: number) => Easel}
 */
function easelFor(canvas, area, detail) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    const scale = Math.min(width / area.w, height / area.h);
    const middle = middleOf(area);
    const up = DATA.run.game.y_up;
    const x = (/** @type {number} */ at) => width / 2 + (at - middle.x) * scale;
    const y = (/** @type {number} */ at) => height / 2 + (at - middle.y) * (up ? -scale : scale);
    return {
        pen, width, height, scale, detail, x, y, labels: [], taken: [],
        rect: (box) => [x(box.x), y(up ? box.y + box.h : box.y), box.w * scale, box.h * scale],
    };
}

/** @type {(easel: Easel, figure: Figure) => void} */
function paintFigure(easel, { kind, color, numbers, text, box }) {
    const { pen } = easel;
    const [x, y, w, h] = easel.rect(box);
    if (x > easel.width || y > easel.height || x + w < 0 || y + h < 0) return;
    pen.fillStyle = color;
    if (kind === RECT) {
        // On whole pixels, or tiles would show their seams.
        const [left, top] = [Math.round(x), Math.round(y)];
        pen.fillRect(left, top, Math.round(x + w) - left || w, Math.round(y + h) - top || h);
    } else if (kind === WORDS) {
        pen.font = `${h}px system-ui, sans-serif`;
        pen.textBaseline = "top";
        pen.fillText(text, x, y);
    } else {
        pen.beginPath();
        if (kind === ELLIPSE) pen.ellipse(x + w / 2, y + h / 2, w / 2, h / 2, 0, 0, 2 * Math.PI);
        for (const i of kind === TRIANGLE ? [0, 2, 4] : []) {
            pen.lineTo(easel.x(numbers[i]), easel.y(numbers[i + 1]));
        }
        pen.fill();
        if (kind === ELLIPSE || !color.endsWith("ff")) return;
        pen.strokeStyle = color;
        pen.lineWidth = 0.6;
        pen.stroke();
    }
}

/** All but the player. @type {(easel: Easel, still: Still) => void} */
function paintStill(easel, { camera, backdrop, figures, sprite }) {
    const { pen } = easel;
    const [x, y, w, h] = easel.rect(camera).map(Math.round);
    if (x > easel.width || y > easel.height || x + w < 0 || y + h < 0) return;
    pen.save();
    pen.beginPath();
    pen.rect(x, y, w, h);
    pen.clip();
    pen.fillStyle = backdrop;
    pen.fill();
    for (const figure of figures) if (!sprite.has(figure)) paintFigure(easel, figure);
    pen.restore();
}

/** @type {(easel: Easel, patches: Area[]) => Path2D} */
function pathOfPatches(easel, patches) {
    const path = new Path2D();
    for (const patch of patches) {
        const [x, y, w, h] = easel.rect(patch);
        path.rect(x - 1, y - 1, w + 2, h + 2);
    }
    return path;
}

/** @type {(easel: Easel, scene: Scene, withDeaths: boolean) => void} */
function paintChart(easel, { picture, room }, withDeaths) {
    const { pen } = easel;
    const { air, ground, deaths, unit } = picture;
    pen.fillStyle = themeColor("air");
    pen.fill(pathOfPatches(easel, inRoom(air, room)));
    const below = DATA.run.game.y_up ? -unit / 2 : 0;
    const slabs = inRoom(ground, room).map(({ x, y, w, h }) =>
        ({ x: x - unit / 8, y: y + below, w: w + unit / 4, h: h + unit / 2 }));
    pen.fillStyle = themeColor("slab");
    pen.fill(pathOfPatches(easel, slabs));
    const crosses = new Path2D();
    for (const { x, y } of inRoom(withDeaths ? deaths : [], room).map(middleOf)) {
        crosses.addPath(crossAt(easel.x(x), easel.y(y), easel.detail + 1));
    }
    pen.strokeStyle = themeColor("soft");
    pen.lineWidth = 1;
    pen.stroke(crosses);
}

/** The latest still of the scene's moment, if that is in its room. @param {Scene} scene */
function stillOf({ picture, journey, sample, room }) {
    const tick = journey.track[sample]?.tick;
    const still = journey.stills.filter((each) => each.tick <= tick).at(-1);
    return picture.drawn && still?.player.room === room ? still : undefined;
}

/**
 * The player as last drawn, moved to where the player is now.
 * @type {(easel: Easel, scene: Scene, now: Area) => boolean}
 */
function paintSprite(easel, scene, now) {
    const still = stillOf(scene);
    if (!still?.sprite.size) return false;
    const [dx, dy] = [now.x - still.player.x, now.y - still.player.y];
    /** @type {Easel} */
    const moved = {
        ...easel,
        x: (x) => easel.x(x + dx),
        y: (y) => easel.y(y + dy),
        rect: (box) => easel.rect({ ...box, x: box.x + dx, y: box.y + dy }),
    };
    for (const figure of still.sprite) paintFigure(moved, figure);
    return true;
}

/** @type {Painter} */
function paintScene(easel, scene) {
    const { mosaic } = layoutOf(scene);
    const now = stillOf(scene);
    if (mosaic.length !== 1) paintChart(easel, scene, !mosaic.length);
    for (const still of mosaic) {
        if (!now || !encloses(now.camera, still.camera)) paintStill(easel, still);
    }
    if (now) paintStill(easel, now);
    paintMarks(easel, scene);
}
