// The picture. It reads the game and changes nothing.
"use strict";

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("screen"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const dusk = pen.createLinearGradient(0, 0, 0, HEIGHT);
dusk.addColorStop(0, "#231f4f");
dusk.addColorStop(0.55, "#75467f");
dusk.addColorStop(1, "#f59b6c");

const stars = Array.from({ length: 24 }, (_, i) =>
    ({ x: (i * i * 97 + i * 211) % WIDTH, y: (i * i * 53 + 19) % 170 }));

/** @type {(colour: string, x: number, y: number, w: number, h: number) => void} */
function fillBox(colour, x, y, w, h) {
    pen.fillStyle = colour;
    pen.fillRect(x, y, w, h);
}

/** @type {(colour: string, x: number, y: number, radius: number) => void} */
function fillDisc(colour, x, y, radius) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
}

/**
 * Fills down from `heights`, which are spread evenly over the width of `box`, to its bottom.
 * @type {(colour: string, box: Box, heights: number[]) => void}
 */
function fillRidge(colour, { x, y, w, h }, heights) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.moveTo(x, y + h);
    heights.forEach((height, i) => pen.lineTo(x + w * i / (heights.length - 1), y + h - height));
    pen.lineTo(x + w, y + h);
    pen.fill();
}

function drawSky() {
    const sky = { x: 0, y: 0, w: WIDTH, h: HEIGHT };
    pen.fillStyle = dusk;
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    for (const star of stars) fillBox("#ffffff90", star.x, star.y, 2, 2);
    fillDisc("#ffe9c418", 610, 84, 46);
    fillDisc("#ffe9c4", 610, 84, 28);
    fillRidge("#80507f", sky, [150, 215, 160, 245, 190, 130, 200, 165, 235, 175, 140]);
    fillRidge("#5a3c70", sky, [120, 80, 140, 95, 60, 125, 85, 135, 70]);
}

/** @param {Level} level */
function drawLand({ rocks, thorns }) {
    for (const { x, y, w, h } of rocks) {
        fillBox("#211c3d", x, y, w, h);
        fillBox("#2c6f6b", x, y, w, 10);
        fillBox("#62d2a2", x, y, w, 4);
    }
    for (const patch of thorns) {
        const points = Array.from({ length: patch.w / 4 + 1 }, (_, i) => i % 2 ? patch.h + 4 : 0);
        fillRidge("#ff6b81", patch, points);
    }
}

/** @type {(lantern: Box, time: number) => void} */
function drawLantern({ x, y, w, h }, time) {
    const flare = game.phase === "won" ? 2 * (PAUSE - game.pause) : 0;
    const glow = 30 + 3 * Math.sin(time / 12) + flare;
    fillDisc("#ffd97a22", x + w / 2, y + 12, glow);
    fillDisc("#ffd97a33", x + w / 2, y + 12, glow * 0.65);
    fillBox("#211c3d", x + w / 2 - 2, y, 4, h);
    fillBox("#211c3d", x, y, w, 24);
    fillBox("#ffe08a", x + 3, y + 4, w - 6, 17);
}

/** @type {(x: number, y: number) => void} */
function drawSparks(x, y) {
    const spread = 1.5 * (PAUSE - game.pause);
    for (let angle = 0; angle < 6; angle += Math.PI / 4) {
        const radius = 5 * game.pause / PAUSE;
        fillDisc("#ffb04f", x + spread * Math.cos(angle), y + spread * Math.sin(angle), radius);
    }
}

/** @param {number} blend */
function drawPlayer(blend) {
    const { player, before } = game;
    const middle = before.x + (player.x - before.x) * blend + player.w / 2;
    const feet = before.y + (player.y - before.y) * blend + player.h;
    if (game.phase === "dead") return drawSparks(middle, feet - player.h / 2);
    const stretch = 1 + Math.abs(player.vy) / 70;
    const w = player.w / stretch;
    const h = player.h * stretch;
    fillDisc("#ffb04f", middle, feet - h + w / 2, w / 2);
    fillBox("#ffb04f", middle - w / 2, feet - h + w / 2, w, h - w / 2);
    fillBox("#f2663c", middle - w / 2, feet - 7, w, 7);
    for (const eye of [-5, 2]) {
        fillBox("#211c3d", middle + eye + 2 * player.facing, feet - h + 8, 3, 6);
    }
}

function drawCaption() {
    const number = LEVELS.indexOf(game.level) + 1;
    const done = game.phase === "won" && number === LEVELS.length;
    pen.fillStyle = "#f4ecff";
    pen.font = "600 16px system-ui, sans-serif";
    pen.fillText(done ? "Home!" : `${number} / ${LEVELS.length}  ${game.level.name}`, 18, 30);
}

/** @param {number} blend How far to go from the tick before to the last one: 0 to 1. */
function draw(blend) {
    drawSky();
    drawLand(game.level);
    drawLantern(game.level.lantern, ticks + blend);
    drawPlayer(blend);
    drawCaption();
}
