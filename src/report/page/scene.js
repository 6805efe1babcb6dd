// What a canvas shows of an entry: which run, at which moment, and the words that say so.
"use strict";

/** @type {Journey} For a result whose run the picture lacks. Another's would mislead. */
const NO_RUN = { name: "none", end: "", display: null, track: [], twin: [], trap: [], stills: [] };

/** @type {(picture: Picture, result?: Result) => Journey | undefined} */
const journeyOf = ({ journeys }, result) => journeys.find(({ name }) => name === result?.run);

/** Where the player is, if that is in the scene's room. @param {Scene} scene */
function playerOf({ journey, sample, room }) {
    const now = journey.track[sample];
    return now?.room === room && isSomewhere(now) ? now : undefined;
}

/** The sample that best shows a result. @type {(result: Result, own: Journey) => number} */
function momentOf({ at, moment, bot, box }, own) {
    const { track } = own;
    if (own.display && moment !== undefined) {
        const apart = track.map(({ tick }) => Math.abs(tick - moment * DATA.run.game.tick_hz));
        return apart.indexOf(Math.min(...apart));
    }
    if (!at) return 0;
    const last = track[track.length - 1];
    const size = Math.max(last.w, last.h);
    // An endless fall ends out of sight.
    const endsThere = last.room === (at.room ?? 0) && overlaps(grown(areaAt(at), size * 8), last);
    const atEnd = box || (endsThere && (!bot || own.end === "dead"));
    return atEnd ? track.length - 1 : sampleNear(own, at);
}

/** @type {(entry: Entry, wanted?: Result) => Scene} */
function sceneOf(entry, wanted = pinned(entry.results)[0] ?? entry.results.find(isFinding)) {
    const picture = /** @type {Picture} */ (pictureOf(entry));
    const { results } = entry;
    const [first] = picture.journeys;
    const result = wanted?.at || journeyOf(picture, wanted) ? wanted :
        results.find(({ run }) => run === first.name);
    const journey = journeyOf(picture, result) ?? (result ? NO_RUN : first);
    const sample = result && journey !== NO_RUN ? momentOf(result, journey) : 0;
    const room = result?.at ? result.at.room ?? 0 : journey.track[sample].room;
    return { picture, results, result, journey, sample, room, hidden: new Set() };
}

/** @type {(result: Result, journey: Journey) => string} */
function runWords(result, { end, display }) {
    const { check, kind, target, gap, bot } = result;
    if (display) return `the failing run, at ${display}`;
    if (end === "crash" || end === "hang") return `the run up to the ${end}`;
    if (target && kind === "stranded") return `the run that takes "${target}"`;
    if (target) return `the nearest approach to "${target}"`;
    if (bot && end === "won") return "a run that wins";
    if (bot) return `a typical run that ${end === "dead" ? "dies" : "gets stuck"}`;
    if (end === "won" && !isFinding(result)) {
        return check === "reach" ? "the winning route" : "a winning route";
    }
    if (gap || (check === "reach" && end !== "won")) return "the best attempt";
    if (check === "softlock") return "the way into the trap";
    if (check === "rules") return "the run that breaks the rule";
    return result.outcome === "fail" ? "the failing run" : "the run in its replay";
}

/** @param {Scene} scene */
function runName({ result, journey }) {
    if (!result) return journey.track.length > 1 ? "the saved route" : "the level at its start";
    if (journey !== NO_RUN) return `${checkName(result)}: ${runWords(result, journey)}`;
    return `${checkName(result)}: only the place` +
        (result.command ? "; its Replay command plays the run" : "");
}

/** It names only what is drawn in the scene's room. @param {Scene} scene */
function captionOf(scene) {
    const { picture, results, room, hidden } = scene;
    const { drawn, whyUndrawn, explored, partial } = picture;
    const { extent, mosaic } = layoutOf(scene);
    const has = (/** @type {Patch[]} */ patches) =>
        inRoom(patches, room).some((patch) => overlaps(extent, patch));
    const far = pinned(results).flatMap(({ at }, i) => at && (at.room ?? 0) === room &&
        !overlaps(grown(extent, picture.unit), areaAt(at)) ? [i + 1] : []);
    return [
        whyUndrawn,
        drawn && !mosaic.length && "No run that is shown enters this room, so it is not drawn.",
        drawn && partial && "The game draws more shapes than a picture holds.",
        !mosaic.length && has(picture.air) && "Shading is where the player went.",
        !mosaic.length && has(picture.deaths) && "Small crosses are deaths.",
        has(picture.ground) && !hidden.has(GROUND_LAYER) && (explored ?
            `The ground was found in up to ${counted(explored, "tick")} of play around the ` +
            "route; there may be more." : "The ground is what the route stood on."),
        far.length && `Too far from the level for its map: pin ${far.join(", ")}.`,
    ].filter(Boolean).join(" ");
}

/** @type {(canvas: HTMLCanvasElement, paint: () => void) => void} */
function keepPainted(canvas, paint) {
    const ifShown = () => canvas.clientWidth && paint();
    new ResizeObserver(ifShown).observe(canvas);
    addEventListener("themechange", ifShown);
}

/** @param {Entry} entry */
function thumbnailOf(entry) {
    const canvas = el("canvas", { "aria-hidden": true });
    keepPainted(canvas, () => {
        const scene = sceneOf(entry);
        const all = extentOf(scene);
        const w = Math.min(all.w, all.h * canvas.clientWidth / canvas.clientHeight);
        const { x } = scene.result?.at ?? playerOf(scene) ?? all;
        const area = { ...all, w, x: clamp(x - w / 2, all.x, all.x + all.w - w) };
        paintScene(easelFor(canvas, area, 0), scene);
    });
    return canvas;
}
