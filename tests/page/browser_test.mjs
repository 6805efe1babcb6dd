// report.html as a reader meets it: made by the built program, and opened offline in Chromium and
// Firefox. The files that this imports have tests too, and share its browsers.
/* global document, window, getComputedStyle */
import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { test } from "node:test";

import {
    ATTEMPT, BUILD, CHART, EXAMPLES, GROUND, HERO, HIKE, hike, ODD, ONE_BROWSER, PAGE,
    PANEL, PHONE, pixels, PUFF, results, SAND, shell, SKY, SOIL, texts, UNDRAWN, withProject,
    withReport,
} from "./report.mjs";
import "./stage_test.mjs";
import "./summary_test.mjs";

/** The first level has the game's own drawing, whatever its colours, and ground marked on it. */
async function assertDrawn(page) {
    const view = page.locator(".view").first();
    assert.ok((await pixels(view, GROUND)).count > 20);
    assert.equal(await page.getByText("Shading is where").count(), 0);
    assert.equal((await pixels(view, CHART)).count, 0);
    assert.ok(await view.evaluate((canvas) =>
        canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 3, 1, 1).data[3]));
}

test("puff's levels are drawn, and fit a narrow dark screen", () =>
    withReport(["check", ...PUFF, "--only", "reach"], async (page, browser) => {
        assert.deepEqual(await texts(page, "h1"), ["All 7 levels passed"]);
        assert.ok(statSync(PAGE).size < 5e6);
        await assertDrawn(page);
        assert.equal(await page.locator(".tiles canvas").count(), 7);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
        const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        const light = await paper();
        // Firefox cannot be told to prefer it.
        if (browser === "chromium") await page.emulateMedia({ colorScheme: "dark" });
        else await page.getByRole("button", { name: "Dark" }).click();
        await page.getByRole("button", { name: "Light" }).waitFor();
        assert.notEqual(await paper(), light);
        await page.emulateMedia({ colorScheme: "light" });
    }, { viewport: PHONE }));

test("a JavaScript game is drawn", { skip: !existsSync(`${BUILD}/foothold-js.so`) }, () =>
    withReport(["check", `${EXAMPLES}canvas`, "--only", "reach", "--level", "meadow"],
        assertDrawn, ONE_BROWSER));

test("a gap shows the ground up to it and the attempt, with y upward", () =>
    withReport(hike("gap"), async (page) => {
        const map = page.locator(".map");
        assert.ok((await pixels(map, SOIL)).top > (await pixels(map, SKY)).top + 0.4);
        const ground = await pixels(map, GROUND);
        assert.ok(ground.left < 0.02 && Math.abs(ground.right - 405 / 910) < 0.02);
        assert.ok((await pixels(page.locator(".view"), ATTEMPT)).count > 20);
        await page.getByLabel("Ground reached").uncheck();
        assert.equal((await pixels(map, GROUND)).count, 0);
    }));

test("a replay scrubs and plays by keyboard, and shows the buttons held", () =>
    withReport(hike("flat"), async (page) => {
        const slider = page.getByRole("slider");
        assert.deepEqual(await texts(page, "kbd.held"), []);
        assert.ok((await pixels(page.locator(".map"), HERO)).right < 0.02);
        await slider.press("ArrowRight");
        assert.deepEqual(await texts(page, ".clock, kbd.held"),
            ["right", "0.02 s · tick 1 · (5, 0)"]);
        await slider.fill("170");
        await slider.press("Space");
        await page.getByText("tick 180 · (900, 0) · wins").waitFor();
        assert.ok((await pixels(page.locator(".map"), HERO)).left > 0.98);
    }));

test("a scrolling game is stitched, with one player and no panel", () =>
    withReport(hike("flat", "--set", "DRAW=1"), async (page) => {
        const map = page.locator(".map");
        const [soil, hero] = [await pixels(map, SOIL), await pixels(map, HERO)];
        assert.ok(soil.right - soil.left > 0.8);
        assert.ok(hero.count > 0 && hero.right - hero.left < 0.02);
        assert.equal((await pixels(map, PANEL)).count, 0);
    }, ONE_BROWSER));

test("the picture follows a replay from room to room", () =>
    withReport(hike("rooms"), async (page) => {
        const map = page.locator(".map");
        assert.equal((await pixels(map, SAND)).count, 0);
        await page.getByRole("slider").press("End");
        assert.equal(await page.getByLabel("Room", { exact: true }).inputValue(), "1");
        assert.equal((await pixels(map, SKY)).count, 0);
        await page.getByLabel("Room", { exact: true }).selectOption("0");
        assert.ok((await pixels(map, SKY)).count > 1000);
    }, ONE_BROWSER));

test("a game with no draw shows its ledges, and a trap its extent", () =>
    withReport(["check", UNDRAWN, "--only", "reach,softlock", "--level", "pit"], async (page) => {
        await page.getByText("The game draws nothing").waitFor();
        const map = page.locator(".map");
        const hatched = await pixels(map, GROUND);
        await page.getByLabel("No way out").uncheck();
        const ground = await pixels(map, GROUND);
        assert.ok(ground.right - ground.left > 0.8 && ground.bottom - ground.top > 0.2);
        assert.ok(hatched.bottom < ground.bottom - 0.2, "the hatching covers the pit's floor");
    }));

test("odd names stay text, and their commands copy and run", () =>
    withReport(["check", ODD, "--only", "reach"], async (page) => {
        const levels = results().map(({ level }) => level);
        assert.deepEqual(await texts(page, "h3"), levels);
        assert.match(await page.title(), /^<\/title><b>"hike" & co: /);
        assert.equal(await page.evaluate(() => window.hacked), undefined);
        assert.equal(await page.locator("img, b, script").count(), 2);

        await page.evaluate(() => navigator.clipboard.writeText = (text) => window.copied = text);
        for (const [i, level] of levels.slice(0, 4).entries()) {
            const entry = page.locator(".entry").nth(i);
            await entry.getByText("Details").press("Enter");
            for (const [which, status] of [[0, 0], [1, 1]]) {
                await entry.locator(".command button").nth(which).press("Enter");
                const run = shell(await page.evaluate(() => window.copied));
                assert.equal(run.status, status, run.stderr);
                assert.ok(run.stdout.includes(level), run.stdout);
            }
        }
    }));

test("a sweep is plotted, and each cell leads to its result", () =>
    withReport(["sweep", HIKE, "--level", "gap", "--vary", "GAP=20,40,200", "--vary", "SPEED=5,10"],
        async (page) => {
            assert.equal(await page.locator(".plot polyline").count(), 2);
            assert.deepEqual(await texts(page, "td .bar"),
                [1, 1, 1, 1, 0, 0].map((n) => `${n} of 1`));
            await page.locator(".score a").last().press("Enter");
            const entry = page.locator(".entry:target");
            assert.equal(await entry.locator("h3").textContent(), "gap, GAP=200, SPEED=10");
            await entry.locator(".view").waitFor();
        }));

test("margins have a bar each way", () =>
    withReport(["margins", HIKE, "--level", "gap", "--set", "GAP=60", "--param", "GAP"],
        async (page) => {
            const up = results().find(({ direction }) => direction === "up");
            assert.match(await page.locator(".margin.up").textContent(),
                new RegExp(`^${up.holds} .* then gap fails`));
            const width = await page.locator(".margin.up i").evaluate((bar) => bar.style.width);
            assert.equal(Math.round(parseFloat(width)), Math.round((up.holds - 60) / 60 * 100));
            assert.match(await page.locator(".margin.down").textContent(), /as far as was tried/);
        }, ONE_BROWSER));

test("mutants are tabled, survivors first", () =>
    withProject(HIKE, "levels = gap\n[mutant wide]\nset = GAP=300\n[mutant narrow]\nset = GAP=10\n",
        () => withReport(["mutate", "--named", "--only", "reach", "--set", "GAP=20"],
            async (page) => {
                assert.deepEqual(await texts(page, "h1"), ["1 of 2 mutants caught"]);
                assert.deepEqual(await texts(page, "tbody th, tbody .said"),
                    ["narrow", "survived", "wide", "caught"]);
            }, ONE_BROWSER)));
