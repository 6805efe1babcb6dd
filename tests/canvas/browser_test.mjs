// A route that the checker found in QuickJS must also win in a real browser. The page gets real key
// events and runs its own frame callback; only the clock and the display's refresh are ours.
/* global window, game, display */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { launch, open } from "../support/browser.mjs";

const EXAMPLE = fileURLToPath(new URL("../../examples/canvas/", import.meta.url));
const KEYS = { left: "ArrowLeft", right: "ArrowRight", jump: "Space" };

const browser = await launch();
after(() => browser.close());

/** The lines of inputs in a level's saved route. */
function readRoute(level) {
    const text = readFileSync(`${EXAMPLE}routes/${level}.replay`, "utf8");
    return [...text.matchAll(/^ *(\d+) (.*?) +@ (\S+) (\S+)$/gm)].map(([, ticks, held, x, y]) =>
        ({ ticks: Number(ticks), held: held.split(" "), x: Number(x), y: Number(y) }));
}

/** Runs in the page: a 60 Hz display that refreshes only when it is told to. */
function installDisplay() {
    let now = 0;
    const callbacks = [];
    performance.now = () => now;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
    window.requestAnimationFrame = (callback) => callbacks.push(callback);
    window.display = {
        refresh() {
            now += 1000 / 60;
            for (const callback of callbacks.splice(0)) callback(now);
        },
    };
}

async function openGame() {
    const { page, errors } = await open(browser, `${EXAMPLE}index.html`, {
        prepare: installDisplay,
    });
    return { page, errors, held: [] };
}

async function hold(session, held) {
    for (const [button, key] of Object.entries(KEYS)) {
        if (held.includes(button) === session.held.includes(button)) continue;
        await session.page.keyboard[held.includes(button) ? "down" : "up"](key);
    }
    session.held = held;
}

/** Plays until the route or the level ends. Gives the ending, and the place after each line. */
async function play(session, route) {
    const places = [];
    for (const { ticks, held } of route) {
        await hold(session, held);
        const { phase, player } = await session.page.evaluate((frames) => {
            while (frames-- > 0 && game.phase === "playing") display.refresh();
            return game;
        }, ticks);
        places.push([player.x, player.y]);
        if (phase !== "playing") return { ending: phase, places };
    }
    return { ending: "playing", places };
}

/** Waits out the pause after a win or a death, and gives the level that then begins. */
function nextLevel({ page }) {
    return page.evaluate(() => {
        for (let frame = 0; frame < 600 && game.phase !== "playing"; frame++) display.refresh();
        return game.level.name;
    });
}

test("the saved routes win the whole game, through the places that they record", async () => {
    const session = await openGame();
    for (const level of ["meadow", "pillars", "summit"]) {
        assert.equal(await nextLevel(session), level);
        const route = readRoute(level);
        const places = route.map(({ x, y }) => [x, y]);
        assert.deepEqual(await play(session, route), { ending: "won", places });
    }
    assert.deepEqual(session.errors, []);
});

test("a route without its last jump does not win", async () => {
    const session = await openGame();
    const route = readRoute("meadow");
    const last = route.findLast(({ held }) => held.includes("jump"));
    last.held = last.held.filter((button) => button !== "jump");
    assert.notEqual((await play(session, route)).ending, "won");
    assert.deepEqual(session.errors, []);
});

test("the game plays on the browser's own clock", async () => {
    const { page, errors } = await open(browser, `${EXAMPLE}index.html`);
    await page.keyboard.down(KEYS.right);
    await page.waitForFunction(() => game.player.x > game.level.start.x + 40);
    assert.deepEqual(errors, []);
});
