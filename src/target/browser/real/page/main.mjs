// Runs the worker's commands (../real.h), one at a time.
import { document, fail, real, stopped, window } from "./platform.mjs";
import { takeControls } from "./controls.mjs";
import { allowLeaving, observe, start, tick } from "./game.mjs";
import { noteUnseen } from "./unseen.mjs";

/** Of the blank page. The game's may be another. */
const address = location.href;
let isLeaving = false;

/** @param {string} path @param {string} body @returns {Promise<string | null>} */
async function post(path, body) {
    try {
        const response = await real.fetch(path, { method: "POST", body });
        return response.ok ? await response.text() : null;
    } catch {
        return null;
    }
}

/** @param {string} command */
async function obey(command) {
    const [, name, rest] = /^(\w*) ?(.*)/s.exec(command) ?? [];
    if (name === "show") {
        if (document.title !== rest) document.title = rest;
        return `controls${takeControls()}`;
    }
    if (rest === "unseen") noteUnseen();
    if (name === "tick") await tick(Number(rest));
    return `view ${observe()}`;
}

/**
 * The answer that `work` gives, unless the run is stopped first.
 * @param {Promise<string>} work @returns {Promise<string>}
 */
function answerOf(work) {
    return new real.Promise((resolve) => {
        answerWith = resolve;
        work.then((answer) => resolve(ending ?? answer), fail);
        if (ending) resolve(ending);
    });
}
/** @type {(answer: string) => void} */
let answerWith = () => {};
/** @type {string | null} */
let ending = null;
stopped.then((answer) => answerWith((ending = answer)));

/** The worker has gone. To restart or go back, `play` starts another at the same address. */
async function followOn() {
    isLeaving = true;
    try {
        await real.fetch("/.foothold/enter.html");
        allowLeaving();
        history.replaceState(null, "", address);
        location.reload();
    } catch {
        document.title = "foothold play has ended";
    }
}

async function run() {
    const path = await post("/.foothold/claim", "");
    if (!path) {
        document.body.textContent = "This game is open in another tab.";
        return;
    }
    const given = await (await real.fetch("/.foothold/game.json")).json();
    const sayClosed = () => isLeaving || navigator.sendBeacon(path, "closed");
    const listen = () => window.addEventListener("pagehide", sayClosed);
    let answer = await answerOf(start(given, listen).then(() => "ready"));
    for (let command; (command = await post(path, answer)) !== null; )
        answer = await answerOf(obey(command));
    await followOn();
}

// Not awaited: this document must finish loading before the game's can take its place.
window.addEventListener("load", () => real.setTimeout(run));
