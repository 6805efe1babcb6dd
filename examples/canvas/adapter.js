// All that Foothold needs to know of this game. The page does not load it.
"use strict";

foothold.game({
    name: "ember",
    tickHz: TICK_HZ,
    buttons: { left: "ArrowLeft", right: "ArrowRight", jump: "Space" },
    levels: LEVELS.map((level) => level.name),

    start(name) {
        const level = LEVELS.find((each) => each.name === name);
        if (!level) throw new Error(`there is no level "${name}"`);
        game = newGame(level);
    },

    // Optional. Without it a tick is key events and a whole frame, which also draws.
    tick: step,

    observe() {
        const { phase, player, level } = game;
        const { grounded, vx, vy } = player;
        return { status: phase, player, grounded, vx, vy, goal: level.lantern, ticks };
    },

    // Optional. All that the future depends on, so that a level can be proved impossible.
    key() {
        const { x, y, vy, grounded, coyote } = game.player;
        return `${game.phase} ${x} ${y} ${vy} ${grounded} ${coyote}`;
    },
});
