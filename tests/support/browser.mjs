// Headless Chromium and Firefox for tests that are written with node:test.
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
const FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
];
const FIREFOX_PREFERENCES = {
    "network.dns.disabled": true, "dom.ipc.processPrelaunch.enabled": false,
};

function onPath(names) {
    const folders = (process.env.PATH ?? "").split(delimiter);
    const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
    // Without its snap, Ubuntu's browser is a script that only says how to get it.
    return paths.find((path) => spawnSync(path, ["--version"]).status === 0);
}

/** The browser that the variable names, or else the one on the PATH, or undefined. */
export const findChromium = () =>
    process.env.FOOTHOLD_CHROMIUM || onPath(["chromium", "chromium-browser", "google-chrome"]);
export const findFirefox = () => process.env.FOOTHOLD_FIREFOX || onPath(["firefox-esr", "firefox"]);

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
 * Starts the system's Firefox, or gives undefined if there is none. Playwright's `firefox` needs a
 * patched build, so this is its driver for WebDriver BiDi, whose name may change with its version.
 */
export async function launchFirefox() {
    const executablePath = findFirefox();
    if (!executablePath) return undefined;
    const { default: { _bidiFirefox: firefox } } = await import("playwright-core");
    return firefox.launch({ executablePath, firefoxUserPrefs: FIREFOX_PREFERENCES });
}

/**
 * Opens a new page, and a file in it if given one. `prepare` runs there before its own scripts.
 * `errors` gathers uncaught exceptions, console errors and failed requests while the page is open.
 */
export async function open(browser, path, { prepare, viewport } = {}) {
    const offline = browser.browserType().name() === "chromium"; // Firefox has no DNS instead
    const page = await browser.newPage({ offline, viewport });
    const errors = [];
    page.on("pageerror", (error) => errors.push(`${error.message}\n${error.stack}`));
    page.on("requestfailed", (request) => errors.push(`could not load ${request.url()}`));
    page.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
    });
    if (prepare) await page.addInitScript(prepare);
    if (path) await page.goto(pathToFileURL(path).href);
    return { page, errors };
}
