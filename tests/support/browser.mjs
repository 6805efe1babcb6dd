// Headless Chromium for tests that are written with node:test.
//
//     const browser = await launch();
//     after(() => browser.close());
//     const { page, errors } = await open(browser, "examples/canvas/index.html");
//
// foothold_browser_test() in Browser.cmake declares such a test.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

const SKIPPED = 77; // the exit status that CTest is told to read so
const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
];

/** The browser that FOOTHOLD_CHROMIUM names, or else the one on the PATH, or undefined. */
export function findChromium() {
    if (process.env.FOOTHOLD_CHROMIUM) return process.env.FOOTHOLD_CHROMIUM;
    const folders = (process.env.PATH ?? "").split(delimiter);
    const paths = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
    // Without its snap, Ubuntu's chromium-browser is a script that only says how to get it.
    return paths.find((path) => spawnSync(path, ["--version"]).status === 0);
}

function skip(why) {
    console.error(`SKIPPED: nothing was tested in a browser, because ${why}.`);
    process.exit(SKIPPED);
}

/** Starts the browser, which the caller closes. If there is none, the program ends as skipped. */
export async function launch() {
    const executablePath = findChromium();
    if (!executablePath) skip("Chromium is not on the PATH and FOOTHOLD_CHROMIUM is not set");
    const { chromium } = await import("playwright-core").catch((error) => {
        if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
        skip("playwright-core is missing; run npm ci");
    });
    return chromium.launch({ executablePath, args: FLAGS });
}

/**
 * Opens a file in a new, offline page. `prepare` runs in the page before its own scripts.
 * `errors` gathers uncaught exceptions, console errors and failed requests while the page is open.
 */
export async function open(browser, path, { prepare, viewport } = {}) {
    const page = await browser.newPage({ offline: true, viewport });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    page.on("requestfailed", (request) => errors.push(`could not load ${request.url()}`));
    page.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
    });
    if (prepare) await page.addInitScript(prepare);
    await page.goto(pathToFileURL(path).href);
    return { page, errors };
}
