// What a real browser needs to run the game as it has been loaded here (../real).
import { adapterFile } from "./adapter.mjs";
import { withAwaits } from "./awaits.mjs";
import { document } from "./document.mjs";
import { isRemote } from "./files.mjs";
import { exposures } from "./links.mjs";
import { CALLS } from "./painting.mjs";
import { closeParser, openParser } from "./parser.mjs";
import { localCopy, pageLocation, servedAs, site } from "./site.mjs";
import { editedText, importMap, readSource, sources } from "./sources.mjs";

/** @typedef {{address: string, isModule: boolean}} Script */

/**
 * @typedef {object} Handover
 * @property {string | null} markup The page as it is written, if there is one.
 * @property {string} path Its address, as the game is to see it.
 * @property {string[][]} inline Its scripts that have been edited: as written, and as edited.
 * @property {Script[]} preload Scripts that run before its own.
 * @property {Script[]} listed Scripts that run in place of its own.
 * @property {Record<string, string>} copies What to load in place of each address on another site.
 * @property {string} adapterFile
 * @property {string} adapter
 * @property {import("./links.mjs").Exposure[]} exposures
 * @property {string[]} painting The calls of the 2D context that begin painting.
 * @property {string} level
 * @property {number} seed
 * @property {string} chance The first state of Math.random, in digits.
 */

const BLANK = '<!doctype html><script type="module" src="/.foothold/real/page/main.mjs"></script>';

/** @param {string} file */
const pathOf = (file) => `/${servedAs(file).split("/").map(encodeURIComponent).join("/")}`;

let hasPage = false;
/** @type {string[][]} */
let [listed, preload] = [[], []];

/** As main.mjs is told them. @param {boolean} page @param {string[][]} scripts */
export function noteLoad(page, ...scripts) {
    hasPage = page;
    [listed, preload] = scripts;
}

/** @param {string} file */
const scriptOf = (file) => ({
    address: pathOf(file),
    isModule: sources.some((source) => source.file === file && source.isModule),
});

/** The address here of each script that the game wants from another site. */
function findCopies() {
    const tags = listed.length ? [] : document.querySelectorAll("script");
    const wanted = [
        ...[...tags].map((script) => script.getAttribute("src") ?? ""),
        ...sources.flatMap(({ outline }) => outline.imports.map((one) => importMap[one] ?? one)),
    ];
    return wanted.filter(isRemote).flatMap((url) => {
        const copy = localCopy(url);
        return copy ? [[url, pathOf(copy)]] : [];
    });
}

/**
 * The strings that foothold-serve begins with (../real/server/files.h).
 * @param {string} level @param {number} seed @param {string} chance
 */
export function handOver(level, seed, chance) {
    const edited = sources.filter((source) => source.edits.length);
    const isInline = (/** @type {{file: string}} */ source) => source.file === site.page;
    openParser();
    const adapter = withAwaits(readSource(adapterFile) ?? "");
    closeParser();
    /** @type {Handover} */
    const given = {
        markup: hasPage ? readSource(site.page) : null,
        path: pathOf(pageLocation()),
        inline: edited.filter(isInline).map((source) => [source.text, editedText(source)]),
        preload: preload.map(scriptOf),
        listed: listed.map(scriptOf),
        copies: Object.fromEntries(findCopies()),
        adapterFile,
        adapter,
        exposures,
        painting: ["save", ...Object.keys(CALLS)],
        level,
        seed,
        chance,
    };
    const enter = `<meta http-equiv="refresh" content="0;url=${pathOf(site.page)}">`;
    return [
        [site.base, site.root],
        [".foothold/enter.html", enter],
        [".foothold/game.json", JSON.stringify(given)],
        [servedAs(site.page), BLANK],
        ...edited.flatMap((one) => (isInline(one) ? [] : [[servedAs(one.file), editedText(one)]])),
    ].flat();
}
