// All that Foothold needs to know of this game. The page does not load it.
"use strict";

/** @type {Level} */
let scene;

foothold.game({
    buttons: { left: "ArrowLeft", right: "ArrowRight", jump: "Space" },
    levels: LEVELS,

    start(name) {
        while (!game.scene.isActive(LEVELS[0])) foothold.step();
        game.scene.getScene(LEVELS[0]).scene.start(name);
        do foothold.step();
        while (!game.scene.isActive(name));
        scene = /** @type {Level} */ (game.scene.getScene(name));
    },

    observe() {
        const { x, y, width, height, velocity, blocked } = need(scene.hero, "hero");
        return {
            status: scene.phase ?? "playing",
            player: { x, y, w: width, h: height },
            grounded: blocked.down,
            vx: velocity.x,
            vy: velocity.y,
            mode: scene.hasKey,
        };
    },

    camera() {
        const { x, y, width, height } = scene.cameras.main.worldView;
        return { x, y, w: width, h: height };
    },
});
