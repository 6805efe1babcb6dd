// What the levels offer besides their exits: how many can be had, and in a level, each by name.
"use strict";

const MOST_TARGET_ROWS = 200;
const MOST_TARGETS_NAMED = 12;

/** How many a level lists, and how many are had, if that is known. @param {Result[]} results */
function targetCount(results) {
    const { targets: of = 0, targets_had: had = of } = results.find(({ targets }) => targets) ?? {};
    return of ? { had, of } : undefined;
}

/**
 * Those of a level's first list that are had. None are known to be, unless each of the others has
 * its result here.
 * @type {(picture: Picture, results: Result[]) => Target[]}
 */
function targetsHad({ targets }, results) {
    const count = targetCount(results);
    const missing = new Set(results.flatMap(({ target }) => target ?? []));
    const whole = count && missing.size === count.of - count.had;
    return whole ? targets.filter(({ name }) => !missing.has(name)) : [];
}

/** @param {Result} result */
function targetFate({ outcome, kind, nearest }) {
    const apart = nearest && Math.hypot(nearest.dx, nearest.dy);
    if (outcome === "unknown") return "not settled";
    if (kind === "stranded") return "taken, but no win after";
    return apart ? `out of reach by ${rounded(apart)} ${DATA.run.game.unit}` : "cannot be taken";
}

/** A level's own list, with those that are not had first. @type {(e: Entry, s?: Stage) => Child} */
function targetsTable({ results }, stage) {
    const count = targetCount(results);
    if (!count) return null;
    /** @type {(outcome: Outcome, words: string, at?: {x: number, y: number}) => Child[]} */
    const cells = (outcome, words, at) => [el("span", { class: "said" }, badge(outcome), words),
        at ? `(${rounded(at.x)}, ${rounded(at.y)})` : "–"];
    const build = () => {
        const rows = [
            ...results.filter(({ target }) => target).map((result) => [result.target,
                ...cells(result.outcome, targetFate(result), result.at),
                showButton(result, stage)]),
            ...!stage ? [] : targetsHad(stage.scene.picture, results).map((target) => [target.name,
                ...cells("pass", "can be had", target),
                isPlaced(stage.scene, target) && pushButton("Show", () => {
                    stage.visit(target.room, middleOf(target));
                    stage.reveal();
                }, { "aria-description": target.name })]),
        ].slice(0, MOST_TARGET_ROWS);
        return [
            rows.length > 0 && dataTable("Targets", ["Target", "Verdict", "At", "View"], rows),
            rows.length < count.of && remark(`This lists ${rows.length} of the ${count.of}.`),
        ];
    };
    return fold([`Targets: ${count.had} of ${count.of} can be had`], build,
        { class: "more wide", open: count.had < count.of });
}

/** A box has no room. One that is listed at the start is known to be there only if no other room
 * covers the same place. @type {(scene: Scene, target: Target) => boolean} */
const isPlaced = (scene, target) => roomsOf(scene.picture, scene.results).every((room) =>
    (room === target.room) === overlaps(extentOf({ ...scene, room }), target));

/** One row a level, where there are several. @param {Entry[]} entries */
function targetsSection(entries) {
    const rows = entries.flatMap((entry) => {
        const count = targetCount(entry.results);
        if (!count) return [];
        const names = entry.results.flatMap(({ target }) => target ?? []);
        const more = names.length - MOST_TARGETS_NAMED;
        return [[linkTo(entry, entry.title),
            barOf(count.had, count.of, `${count.had} of ${count.of}`),
            names.slice(0, MOST_TARGETS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "") ||
                "–"]];
    });
    return rows.length > 1 && el("section", {}, el("h2", {}, "Targets"),
        dataTable("Targets by level", ["Level", "Can be had", "Not had"],
            rows.slice(0, MOST_TARGET_ROWS)));
}
