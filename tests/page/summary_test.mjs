// The top of the page: causes, a sweep's answer, and seeds.
import assert from "node:assert/strict";
import { test } from "node:test";

import { HIKE, MANOR, PHONE, shell, texts, withProject, withReport } from "./report.mjs";

const badges = (place) => place.locator(".badge").evaluateAll((all) =>
    all.map((badge) => badge.getAttribute("aria-label")));

test("a phone's first screen has the cause and the count, and says that no bot ran", () =>
    withProject(HIKE, "levels = flat, gap, gulf\n", () => {
        assert.equal(shell("foothold check --only reach --set GAP=20 --save").status, 0);
        return withReport(["check", "--only", "reach"], async (page) => {
            assert.deepEqual(await texts(page, "h1, .tally strong"),
                ["GAP (200, was 20) broke 2 levels", "2 of 3 levels failed"]);
            assert.deepEqual(await texts(page, ".tiles .cause"),
                Array(2).fill("GAP (200, was 20)"));
            const { y, height } = await page.getByText("No bot ran").boundingBox();
            assert.ok(y + height < PHONE.height / 2);
        }, { viewport: PHONE });
    }));

test("a sweep leads with its answer, and gives no tick to a level that is never won", () =>
    withProject(HIKE, "levels = gap\n[bot walker]\nhold = right\nruns = 2\n", () =>
        withReport(["sweep", "--vary", "GAP=default,0", "--bot", "walker"], async (page) => {
            assert.match(await page.locator("h1").textContent(),
                /walker wins .*GAP=0.*GAP=default/);
            assert.deepEqual(await texts(page, "h3"), ["gap, GAP=default (200)", "gap, GAP=0"]);
            assert.equal((await texts(page, "tbody th"))[0], "GAP=default (200)");
            await page.locator(".score a").first().click();
            await page.locator(".entry:target .result").waitFor();
            assert.deepEqual(await badges(page), ["never won", "never won", "passed"]);
        })));

test("each seed has a square, and a bad one leads to its finding", () =>
    withReport(["check", MANOR, "--only", "reach", "--level", "manor", "--seeds", "3..8,11"],
        async (page) => {
            assert.deepEqual(await texts(page, "h1"), ["5 of 7 seeds can be finished"]);
            assert.deepEqual(await texts(page, ".seeds li"), ["3", "4", "5", "6", "7", "8", "11"]);
            assert.deepEqual(await texts(page, ".seeds li.fail"), ["4", "8"]);
            await page.locator(".seeds .fail a").last().click();
            assert.match(await page.locator(".entry:target").textContent(),
                /^manor, seed 4.*The same on seed 8\./);
        }));
