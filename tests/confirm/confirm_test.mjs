// `check --confirm` and `play`, which run a browser game in a real browser.
/* global document */
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { launch } from "../support/browser.mjs";

const FOOTHOLD = process.argv[2];
const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const EXAMPLE = fromHere("../../examples/canvas");

const browser = await launch();
const scratch = fs.mkdtempSync(join(tmpdir(), "confirm-"));
const [SITE, TMPDIR] = [join(scratch, "site"), join(scratch, "long".repeat(25))];
fs.cpSync(fromHere("site"), SITE, { recursive: true });
fs.mkdirSync(TMPDIR);
after(async () => {
    await browser.close();
    fs.rmSync(scratch, { recursive: true });
});

const options = (env) => ({ cwd: scratch, env: { ...process.env, TMPDIR, ...env } });
const foothold = (words, env) => spawnSync(FOOTHOLD, words, { ...options(env), encoding: "utf8" });

function confirm(game, level, more = [], env = {}) {
    const words = ["check", game, "--only", "reach", "--level", level, "--confirm", ...more];
    const run = foothold(words, env);
    const file = join(scratch, "foothold-out/results.json");
    const results = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")).results : [];
    return { ...run, result: results[0] };
}

/** A Chromium that knows its version, and otherwise runs `script`. */
function fakeChromium(script) {
    const path = join(scratch, "fake");
    fs.writeFileSync(path, `#!/bin/sh\n[ "$1" = --version ] && exit\n${script}\n`, { mode: 0o755 });
    return { FOOTHOLD_CHROMIUM: path };
}

/** Starts `foothold play`, and opens the address that it prints. */
async function play(t, words) {
    const child = spawn(FOOTHOLD, ["play", ...words], options({ BROWSER: "true" }));
    const run = { said: "", ended: once(child, "close").then(([status]) => status) };
    t.after(() => child.kill());
    for (const stream of [child.stdout, child.stderr])
        stream.on("data", (bytes) => (run.said += bytes));
    while (!/http:\S+\n/.test(run.said)) await once(child.stdout, "data");
    run.address = new URL(/http:\S+/.exec(run.said)[0]);
    run.page = await browser.newPage();
    t.after(() => run.page.close());
    await run.page.goto(run.address.href);
    run.shows = (pattern) => run.page.waitForFunction((it) => it.test(document.title), pattern);
    return run;
}

/** The status of a request for exactly this path. */
async function statusOf({ hostname, port }, path, headers) {
    const [response] = await once(get({ hostname, port, path, headers, agent: false }), "response");
    response.resume();
    return response.statusCode;
}

test("the example is confirmed, and nothing is left behind", () => {
    const { status, result, stdout } = confirm(EXAMPLE, "meadow");
    assert.equal(status, 0, stdout);
    assert.equal(result.confirmed, true);
    assert.match(result.message, /confirmed in Chromium$/);
    assert.deepEqual(fs.readdirSync(TMPDIR), []);
});

// The player's y sums up the chance and the clock that the game saw while it loaded its level. So
// the runs agree as far as the wall only if all of that, and --set, is the same in both.
test("a route that wins only in the sandbox is unknown, and is not saved", () => {
    const { status, result, stdout } = confirm(SITE, "walled", ["--set", "SPEED=2", "--save"]);
    assert.equal(status, 3, stdout);
    assert.deepEqual([result.kind, result.confirmed], ["unconfirmed", false]);
    assert.match(result.message, /tick \d+, .* \(20, (\d+)\) in Chromium and is at \(22, \1\)/);
    assert.equal(foothold(["replay", join("foothold-out", result.replay)]).status, 0);
    assert.match(stdout, /saved 0 routes/);
});

test("a Chromium that dies makes the result unknown", () => {
    const { status, result } = confirm(EXAMPLE, "meadow", [], fakeChromium("echo no luck; exit 1"));
    assert.equal(status, 3);
    assert.match(result.message, /could not be played in Chromium: the browser ended.*no luck/);
});

test("it is a wrong call without Chromium, or for another kind of game", () => {
    for (const [env, words] of [
        [{ PATH: scratch, FOOTHOLD_CHROMIUM: "" }, /no chromium, .* on the PATH/],
        [{ FOOTHOLD_CHROMIUM: "/no/such" }, /FOOTHOLD_CHROMIUM is "\/no\/such"/],
    ]) {
        const run = confirm(EXAMPLE, "meadow", [], env);
        assert.equal(run.status, 2);
        assert.match(run.stderr, words);
    }
    const native = foothold(["check", fromHere("../../examples/puff"), "--confirm"]);
    assert.equal(native.status, 2);
    assert.match(native.stderr, /--confirm is for browser games/);
});

test("play records a win that also wins headless, and restarts in the same tab", async (t) => {
    const run = await play(t, [SITE, "--set", "SPEED=2", "--record", "won.replay", "--save"]);
    await run.shows(/press a button/);
    await run.page.keyboard.press(".");
    await run.shows(/paused on tick 2/);
    await run.page.keyboard.press("F5");
    await run.shows(/press a button/);
    await run.page.keyboard.down("ArrowRight");
    await run.shows(/Enter: next level/);
    await run.page.keyboard.press("Escape").catch(() => {});
    assert.equal(await run.ended, 0, run.said);
    assert.match(run.said, /recorded won.replay: open, \d+ ticks, end won/);
    assert.doesNotMatch(run.said, /differently/);
    for (const file of ["won.replay", "site/routes/open.replay"])
        assert.match(foothold(["replay", file]).stdout, /wins/);
});

test("a replay is watched and taken over, and what the page throws is kept", async (t) => {
    const run = await play(t, ["won.replay"]);
    await run.shows(/watch again/);
    assert.doesNotMatch(run.said, /stops matching/);
    await run.page.keyboard.press(",");
    await run.shows(/paused/);
    await run.page.keyboard.press("t");
    await run.shows(/press a button/);
    await run.page.keyboard.down("x");
    assert.equal(await run.ended, 1, run.said);
    assert.match(run.said, /threw TypeError: .*'touch'.* in tick\n.*walk.mjs:\d+/);
    assert.match(run.said, /recorded foothold-out\/crash-1.replay/);
});

test("only the project is served, and only to who has the address", async (t) => {
    fs.writeFileSync(join(scratch, "outside.txt"), "not the game's");
    fs.symlinkSync("../outside.txt", join(SITE, "link.txt"));
    const run = await play(t, [SITE]);
    await run.shows(/press a button/);
    const [{ name, value }] = await run.page.context().cookies();
    const cookie = `${name}=${value}`;
    assert.equal(await statusOf(run.address, "/data.json", { cookie }), 200);
    assert.equal(await statusOf(run.address, "/data.json"), 403);
    assert.equal(await statusOf(run.address, "/data.json", { cookie: `${name}=0` }), 403);
    const outside = ["/..", "/%2e%2e", `/${scratch}`].map((folder) => `${folder}/outside.txt`);
    for (const path of [...outside, "/link.txt"])
        assert.equal(await statusOf(run.address, path, { cookie }), 404, path);
    await run.page.goto("about:blank");
    assert.equal(await run.ended, 0, run.said);
});

test("shards with and without --confirm are not merged", () => {
    const check = ["check", EXAMPLE, "--only", "reach"];
    const shard = (n, ...more) =>
        foothold([...check, `--shard=${n}/2`, `--out=s${n}`, ...more], fakeChromium("exit 1"));
    shard(1, "--confirm");
    shard(2);
    const run = foothold(["merge", "s1", "s2"]);
    assert.equal(run.status, 2);
    assert.match(run.stderr, /--confirm is off in s2/);
});
