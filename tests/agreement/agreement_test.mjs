// agreement_test.mjs FOOTHOLD [PAGE]...
//
// Runs each page of pages/ in Chromium and in Foothold, and compares what it logs with see.js.
// A script there stands for a page that holds only that script. Files that pages load are in
// pages/files/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "../support/browser.mjs";

const [foothold, ...chosen] = process.argv.slice(2);
const here = fileURLToPath(new URL(".", import.meta.url));
const END = "> END";
const ADAPTER = `foothold.game({
    buttons: { right: "ArrowRight" },
    start: () => seeAll(foothold),
    observe: () => ({ status: "dead", player: { x: 0, y: 0, w: 1, h: 1 } }),
});`;

const browser = await launch();
const site = fs.mkdtempSync(join(tmpdir(), "foothold-agreement-"));
after(async () => {
    await browser.close();
    fs.rmSync(site, { recursive: true });
});
fs.cpSync(join(here, "pages"), site, { recursive: true });
fs.copyFileSync(join(here, "see.js"), join(site, "see.js"));
fs.writeFileSync(join(site, "adapter.js"), ADAPTER);

// One tab serves every page, since opening one costs more than all that a page does.
const tab = await browser.newPage({ offline: true, viewport: { width: 1280, height: 720 } });
await tab.route("**/*", (route) => {
    const path = join(site, new URL(route.request().url()).pathname);
    return route.fulfill(fs.existsSync(path) ? { path } : { status: 404 });
});
await tab.exposeFunction("userPress", (code) => tab.keyboard.press(code));
await tab.exposeFunction("userClick", (selector) => tab.click(selector, { force: true }));

async function inChromium(page) {
    const lines = [];
    const onConsole = (message) => message.text().startsWith("> ") && lines.push(message.text());
    const onError = (error) => lines.push(`uncaught ${error.message}`);
    tab.on("console", onConsole).on("pageerror", onError);
    await tab.goto(`http://localhost/${page}`);
    await tab.evaluate("seeAll({ press: userPress, click: userClick })");
    tab.off("console", onConsole).off("pageerror", onError);
    return lines;
}

function inFoothold(page) {
    const config = join(site, "foothold.ini");
    const out = join(site, `${page}-out`);
    fs.writeFileSync(config, `[game]\npage = ${page}\nadapter = adapter.js\n`);
    const flags = ["--only", "reach", "--jobs", "1", "--out", out];
    const run = spawnSync(resolve(foothold), ["check", config, ...flags], { encoding: "utf8" });
    const log = join(out, "logs", "game.log");
    const lines = fs.existsSync(log) ? fs.readFileSync(log, "utf8").split("\n") : [];
    assert.ok(lines.includes(END), `the page did not finish:\n${run.stdout}${run.stderr}`);
    return lines.slice(0, lines.indexOf(END) + 1).filter((line) => line.startsWith("> "));
}

const pages = fs.readdirSync(join(here, "pages")).filter((name) => /\.(html|js)$/.test(name));
for (const name of chosen.length ? chosen : pages)
    test(name, async () => {
        const page = name.endsWith(".js") ? `${name}.html` : name;
        if (page !== name)
            fs.writeFileSync(
                join(site, page),
                `<!doctype html><meta charset=utf-8><body><script src=see.js></script>` +
                    `<script src=${name}></script>`,
            );
        const [real, ours] = [await inChromium(page), inFoothold(page)];
        assert.ok(real.length > 1, "the page logs nothing");
        const differences = Array.from({ length: Math.max(real.length, ours.length) }, (_, i) =>
            real[i] === ours[i] ? "" : `\nChromium ${real[i]}\nFoothold ${ours[i]}`,
        ).join("");
        assert.ok(!differences, differences);
    });
