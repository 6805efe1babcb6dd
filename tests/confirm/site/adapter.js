const digest = (text) => [...text].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 1000003, 0);
const waitUntil = (isSo) => {
    while (!isSo()) foothold.step();
};
let startedWith = 0;

foothold.game({
    buttons: { right: "ArrowRight", trip: "KeyX" },
    levels: ["open", "walled"],
    start(level) {
        foothold.press("Enter");
        waitUntil(() => walker.began);
        startedWith = digest(`${walker.steps} ${innerWidth} ${innerHeight}`);
        // The planted fault: a wall that only a real browser has.
        if (level === "walled" && !navigator.userAgent.includes("Foothold")) walker.wall = 20;
    },
    observe: () => ({
        status: walker.x >= walker.end ? "won" : "playing",
        player: { x: walker.x, y: startedWith, w: 1, h: 1 },
    }),
});
