// Makes a report with the built program, whose folder is the first argument, and opens it.
/* global window */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { launch, launchFirefox, open } from "../support/browser.mjs";

export const BUILD = resolve(process.argv[2]);
export const EXAMPLES = fileURLToPath(new URL("../../examples/", import.meta.url));
export const [HIKE, UNDRAWN, ODD, MANOR] =
    ["hike", "undrawn", "odd", "manor"].map((name) => `${BUILD}/tests/page/${name}.so`);
export const [LAPTOP, PHONE] = [{ width: 1100, height: 800 }, { width: 360, height: 700 }];
export const PUFF = [`${EXAMPLES}puff`, "--module", `${BUILD}/puff.so`];
export const [SOIL, SKY, SAND, CHART] = ["806040", "a0d0ff", "ffe0a0", "4a5470"];
export const [HERO, PANEL, GROUND, ATTEMPT] = ["0000ff", "ff00ff", "2ef2c9", "ff4f7b"];

const browsers = Object.entries({ chromium: await launch(), firefox: await launchFirefox() })
    .filter(([, browser]) => browser);
// One tab each, since a new one costs more than most tests.
const tabs = await Promise.all(browsers.map(async ([name, browser]) =>
    ({ name, ...await open(browser) })));
let visits = 0;

test("each browser tells of an error in a page", async (context) => {
    for (const { page, errors } of tabs) {
        const told = page.waitForEvent("pageerror");
        await page.setContent("<script>missing()</script>");
        await told;
        assert.match(errors.splice(0).join(), /missing/);
    }
    if (tabs.length < 2) context.skip("Firefox is not installed");
});

export const folder = mkdtempSync(join(tmpdir(), "foothold-page-"));
export const PAGE = join(folder, "foothold-out/report.html");
const env = { PATH: `${BUILD}:${process.env.PATH}` };
after(async () => {
    for (const [, browser] of browsers) await browser.close();
    rmSync(folder, { recursive: true });
});

export const shell = (line) =>
    spawnSync("sh", ["-c", line], { cwd: folder, env, encoding: "utf8" });
export const results = () =>
    JSON.parse(readFileSync(join(folder, "foothold-out/results.json"))).results;

/** For a test of what the page works out, rather than of how a browser shows it. */
export const ONE_BROWSER = { once: true };

/** Runs foothold, and `look` on its page in each browser. It must raise and load nothing. */
export async function withReport(words, look, { viewport = LAPTOP, once = false } = {}) {
    const run = spawnSync("foothold", words, { cwd: folder, env, encoding: "utf8" });
    assert.notEqual(run.status, 2, run.stderr);
    for (const { name, page, errors } of once ? tabs.slice(0, 1) : tabs) {
        try {
            await page.setViewportSize(viewport);
            await page.goto(`${pathToFileURL(PAGE)}?${++visits}`);
            await look(page, name);
            assert.deepEqual(errors.splice(0), []);
            const loaded = await page.evaluate(() => performance.getEntriesByType("resource"));
            assert.equal(loaded.length, 0);
        } catch (error) {
            throw new Error(`in ${name}: ${error.message}`, { cause: error });
        }
    }
}

/** Makes the folder a project for the time that `act` takes. */
export async function withProject(module, more, act) {
    writeFileSync(join(folder, "foothold.ini"), `[game]\nmodule = ${module}\n${more}`);
    await act().finally(() => ["foothold.ini", "routes"].forEach((name) =>
        rmSync(join(folder, name), { recursive: true, force: true })));
}

/** How many of a canvas's pixels have a colour, and their box, in shares of its size. */
export function pixels(canvas, color) {
    return canvas.evaluate(async (element, wanted) => {
        for (let i = 0; i < 2; i++) await new Promise(window.requestAnimationFrame);
        const { width, height } = element;
        const { data } = element.getContext("2d").getImageData(0, 0, width, height);
        const found = { count: 0, left: 1, right: 0, top: 1, bottom: 0 };
        for (let i = 0; i < data.length; i += 4) {
            if ((data[i] << 16 | data[i + 1] << 8 | data[i + 2]) !== wanted) continue;
            const [x, y] = [i / 4 % width / width, i / 4 / width / height];
            found.count++;
            [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x)];
            [found.top, found.bottom] = [Math.min(found.top, y), Math.max(found.bottom, y)];
        }
        return found;
    }, parseInt(color, 16));
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const hike = (level, ...more) =>
    ["check", HIKE, "--only", "reach", "--level", level, ...more];
