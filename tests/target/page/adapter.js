/* global foothold, world */
foothold.game({
    name: "counter",
    buttons: { right: "KeyR", crash: "KeyC", hang: "KeyH", speak: "KeyS" },
    levels: ["open", "closed"],
    start(level, seed) {
        if (level === "closed") throw new Error("not today");
        Object.assign(world, { x: seed, ticks: 0 });
    },
    observe: () => ({
        status: world.x >= 40 ? "won" : "playing",
        player: { x: world.x, y: 0, w: 4, h: 4 },
        broken: world.x === 8 && "eight",
        ticks: world.ticks,
    }),
    key: () => world.x,
});
