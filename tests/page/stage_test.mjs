// The stage: which run it plays, its keys, and what its picture shows.
/* global document */
import assert from "node:assert/strict";
import { test } from "node:test";

import {
    BUILD, GROUND, HERO, HIKE, hike, MANOR, ONE_BROWSER, PHONE, pixels, results, shell, texts,
    UNDRAWN, withProject, withReport,
} from "./report.mjs";

const BOX = "ff9f4a"; // the player, where the game draws none

const clock = (page) => page.locator(".clock").textContent();
const watch = (page, index = 0) => page.getByRole("button", { name: "Watch" }).nth(index).click();
const placeIn = (words) => words.match(/\([-\d.]+, [-\d.]+\)/g).at(-1);

/** The controls that are less than a finger wide or high. */
const smallControls = (page) => page.evaluate(() =>
    [...document.querySelectorAll("a, button, select, summary, label, [type=range]")]
        .map((control) => [control, control.getBoundingClientRect()])
        .filter(([, { width, height }]) => width && Math.min(width, height) < 43.5)
        .map(([control]) => control.outerHTML.slice(0, 80)));

test("a displays failure plays its own run, and each verdict fits a phone", () =>
    withReport(["check", `${BUILD}/billboard.so`, "--only", "reach,displays", "--set", "LOOP=1"],
        async (page) => {
            const { displays, display_hz, message, moment } = results()[1];
            const failing = [`displays: the failing run, at ${display_hz} Hz`];
            assert.deepEqual(await texts(page, ".run"), failing);
            assert.equal(await clock(page), `${moment.toFixed(2)} s · ${placeIn(message)}`);
            await watch(page, 1);
            assert.deepEqual(await texts(page, ".run"), ["reach: the winning route"]);
            await watch(page, 0);
            assert.deepEqual(await texts(page, ".run"), failing);
            await page.keyboard.press("End");
            assert.ok(Math.abs(parseFloat(await clock(page)) - moment - 0.25) < 0.05);
            assert.ok((await texts(page, ".legend label")).includes("Same inputs, tick by tick"));

            assert.deepEqual(await texts(page, "tbody th, tbody .said"),
                displays.flatMap(({ display, found }) => [display, found ?? "none seen"]));
            assert.equal(await page.locator("tbody .pass").count(), 0);
            assert.ok(await page.locator("tbody .said").evaluateAll((all) => all.every((said) =>
                said.getBoundingClientRect().right <= said.closest(".table").clientWidth + 20)));
            assert.deepEqual(await smallControls(page), []);
        }, { viewport: PHONE }));

test("a crash on a display plays up to its frame, and a leak shows no other run", () =>
    withProject(`${BUILD}/tests/displays/toy.so`, "levels = dot crashes, dot leaks\n", () =>
        withReport(["check", "--only", "displays"], async (page) => {
            const [crash, leak] = [0, 1].map((i) => page.locator(".entry").nth(i));
            assert.match(await crash.locator(".run").textContent(), /failing run, at .* stall/);
            assert.match(await clock(crash), /crashes next$/);
            await leak.getByRole("button", { name: "Show" }).click();
            assert.match(await leak.locator(".run").textContent(), /^displays: only the place/);
            assert.equal(await leak.getByRole("slider").count(), 0);
            assert.equal((await pixels(leak.locator(".view"), BOX)).count, 0);
        }, ONE_BROWSER)));

test("after Watch the keys control the replay, and nothing hides or loses the player", () =>
    withReport(hike("gap", "--set", "DRAW=1", "--set", "LIMBO=-9999"), async (page) => {
        const [view, keys] = [page.locator(".view"), page.keyboard];
        const tick = async () => Number((await clock(page)).match(/tick (\d+)/)[1]);
        assert.deepEqual(await texts(page, ".run"), ["reach: the best attempt"]);
        assert.match(await page.locator(".keys").innerText(), /Space\s+play or pause\s+← →\s+step/);
        const ledge = await tick();
        await page.getByLabel("Speed").selectOption("0.25");
        await watch(page);
        await keys.press("Space");
        assert.deepEqual(await texts(page, ".play"), ["Play"]);
        const paused = await tick();
        for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await keys.press(key);
        assert.equal(await tick(), paused + 1);
        await keys.press("Home");
        await keys.press("ArrowUp");
        assert.equal(await tick(), 60);

        const whole = (await pixels(view, HERO)).count;
        for (const moment of [ledge - 9, ledge, ledge + 4]) {
            await page.getByRole("slider").fill(String(moment));
            assert.ok((await pixels(view, HERO)).count > whole * 0.95, `on tick ${moment}`);
        }

        // The game puts the dead far away, which is neither the death nor a part of the level.
        await keys.press("End");
        assert.equal(placeIn(await clock(page)), placeIn(results()[0].notes[0]));
        for (let i = 0; i < 3; i++) await keys.press("Shift+ArrowLeft");
        for (let i = 0; i < 5; i++) await keys.press("+");
        const hero = await pixels(view, HERO);
        assert.ok(hero.count > whole * 4 && hero.left > 0 && hero.right < 0.99);
        const ground = await pixels(page.locator(".map"), GROUND);
        assert.ok(ground.right - ground.left > 0.4);
    }));

test("a death is at one place in the note, the clock and the replay", () =>
    withReport(hike("gap"), async (page) => {
        const [{ notes, replay }] = results();
        await page.getByRole("slider").press("End");
        assert.match(await clock(page), /dies$/);
        assert.equal(placeIn(await clock(page)), placeIn(notes[0]));
        assert.equal(placeIn(shell(`foothold replay foothold-out/${replay}`).stdout),
            placeIn(notes[0]));
    }, ONE_BROWSER));

test("a long fall leaves the level its size, and the caption names only what is drawn", () =>
    withReport(["check", UNDRAWN, "--only", "reach", "--level", "gap", "--set", "DEPTH=3000"],
        async (page) => {
            const ground = await pixels(page.locator(".map"), GROUND);
            assert.ok(ground.right - ground.left > 0.5);
            const caption = page.locator(".stage .remark");
            assert.match(await caption.textContent(), /went\. The ground was found/);
            await page.getByLabel("Ground reached").uncheck();
            assert.doesNotMatch(await caption.textContent(), /ground|crosses/);
            await page.getByRole("slider").press("End");
            assert.ok((await pixels(page.locator(".view"), BOX)).count > 100);
        }, ONE_BROWSER));

test("one far-off point leaves the level its size", () =>
    withReport(["check", UNDRAWN, "--only", "reach", "--level", "flat", "--set", "LIMBO=90000"],
        async (page) => {
            const ground = await pixels(page.locator(".map"), GROUND);
            assert.ok(ground.right - ground.left > 0.9);
        }, ONE_BROWSER));

test("a bot's take-off is not called its death", () =>
    withReport(["check", HIKE, "--only", "bot", "--level", "gap", "--set", "GAP=70", "--runs", "8"],
        async (page) => {
            const [{ notes, endings: [{ how, y }] }] = results();
            assert.deepEqual([how, y], ["died", 0]);
            assert.match(notes[0], /^\d+ died after leaving \(/);
            await page.getByLabel("Bot's take-off before a death").waitFor();
            assert.deepEqual(await texts(page, ".run"), ["bot default: a typical run that dies"]);
            assert.equal(await page.getByText("No bot ran").count(), 0);
        }, ONE_BROWSER));

test("rooms are mapped as they lie, and targets are listed and marked", () =>
    withReport(["check", MANOR, "--only", "reach,targets"], async (page) => {
        const [manor, hall] = [0, 1].map((i) => page.locator(".entry").nth(i));
        const rooms = await manor.locator(".rooms button").evaluateAll((all) => all
            .map((room) => [room.getBoundingClientRect(), room.textContent])
            .sort(([a], [b]) => a.top - b.top || a.left - b.left).map(([, name]) => name));
        assert.equal(rooms.join(""), "678345012");
        assert.deepEqual(await texts(manor, ".rooms .fail, .door-down"), ["0", "", "5", "6"]);
        await manor.getByRole("button", { name: "Room 4" }).click();
        assert.deepEqual(await texts(manor, "[aria-current=true]"), ["4"]);
        assert.ok((await pixels(manor.locator(".view"), "a0c0e0")).count > 1000);
        assert.deepEqual(await texts(manor, ".legend label"), ["Ground reached"]);

        assert.deepEqual(await texts(page, "[aria-label='Targets by level'] td"),
            ["2 of 3", "high jade", "2 of 3", "high jade"]);
        assert.deepEqual(await texts(hall, "tbody th, tbody .said"),
            ["high jade", "out of reach by 32 px", "ruby", "can be had", "opal", "can be had"]);
        assert.deepEqual(await texts(hall, ".run"),
            ['targets: the nearest approach to "high jade"']);
        const rings = await pixels(hall.locator(".view"), "b6ff5c");
        assert.ok(Math.abs(rings.left - 50 / 160) < 0.03 && Math.abs(rings.right - 0.8) < 0.03);
    }));
