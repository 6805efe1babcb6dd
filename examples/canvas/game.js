// The rules. `step` advances the game by one tick, and nothing else changes it.
"use strict";

const TICK_HZ = 60;

// Lengths are in pixels, and times in ticks.
const RUN = 4;
const JUMP = 12;
const GRAVITY = 0.75;
const COYOTE = 4; // how long after running off a ledge a jump still works
const ROOF = -64; // the player's head goes no higher
const PAUSE = 45; // after a win or a death

/** @typedef {{left?: boolean, right?: boolean, jump?: boolean}} Input */

/** @param {Level} level */
function newGame(level) {
    return {
        level,
        /** @type {"playing" | "won" | "dead"} */
        phase: "playing",
        pause: PAUSE,
        player: { ...level.start, vx: 0, vy: 0, grounded: true, coyote: COYOTE, facing: 1 },
        /** Where the player was a tick ago, for drawing between ticks. */
        before: { x: level.start.x, y: level.start.y },
    };
}

let game = newGame(LEVELS[0]);
let ticks = 0;

/** @param {Box} box */
function touches(box) {
    const { x, y, w, h } = game.player;
    return x < box.x + box.w && box.x < x + w && y < box.y + box.h && box.y < y + h;
}

/** @param {Input} input */
function run(input) {
    const { player, level } = game;
    const direction = (input.right ? 1 : 0) - (input.left ? 1 : 0);
    player.vx = direction * RUN;
    if (direction === 0) return;
    player.facing = direction;
    player.x = Math.min(Math.max(player.x + player.vx, 0), WIDTH - player.w);
    const wall = level.rocks.find(touches);
    if (wall) player.x = direction > 0 ? wall.x - player.w : wall.x + wall.w;
}

/** @param {Input} input */
function jump(input) {
    const { player } = game;
    if (input.jump && (player.grounded || player.coyote > 0)) {
        player.vy = -JUMP;
        player.coyote = 0;
    } else if (!player.grounded && player.coyote > 0) {
        player.coyote--;
    }
}

function fall() {
    const { player, level } = game;
    player.vy = Math.min(player.vy + GRAVITY, TILE / 2); // any faster could pass through a rock
    player.y += player.vy;
    if (player.y < ROOF) {
        player.y = ROOF;
        player.vy = 0;
    }
    const hit = level.rocks.find(touches);
    player.grounded = hit !== undefined && player.vy > 0;
    if (!hit) return;
    player.y = player.grounded ? hit.y - player.h : hit.y + hit.h;
    player.vy = 0;
    if (player.grounded) player.coyote = COYOTE;
}

function restartOrGoOn() {
    const next = LEVELS[(LEVELS.indexOf(game.level) + 1) % LEVELS.length];
    game = newGame(game.phase === "won" ? next : game.level);
}

/** @param {Input} input */
function step(input) {
    const { player, level, before } = game;
    ticks++;
    before.x = player.x;
    before.y = player.y;
    if (game.phase !== "playing") {
        if (--game.pause <= 0) restartOrGoOn();
        return;
    }
    run(input);
    jump(input);
    fall();
    if (player.y > HEIGHT || level.thorns.some(touches)) game.phase = "dead";
    else if (touches(level.lantern)) game.phase = "won";
}
