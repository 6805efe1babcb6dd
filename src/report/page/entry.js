// The results that belong together, such as a level's, and the section that shows them.
"use strict";

const MOST_TARGET_CARDS = 3;

/** @param {Result[]} results @returns {Entry[]} */
function entriesOf(results) {
    const groups = grouped(results, ({ mutant, param, title, level, cell, seed }) =>
        JSON.stringify(mutant ?? param ? [title] : [level, cell, seed]));
    return [...groups.values()].map((group, index) => {
        const [{ mutant, param, title, level, seed }] = group;
        const values = variantNames(group[0]);
        if (seed !== undefined) values.unshift(`seed ${seed}`);
        const number = group.find(({ picture }) => picture !== undefined)?.picture;
        return {
            id: `entry-${index + 1}`,
            title: mutant ?? param ? title : [level ?? "The game as a whole", ...values].join(", "),
            outcome: worstOf(group),
            results: group,
            packed: DATA.pictures[number ?? -1],
        };
    });
}

/** @param {{check: string, bot?: string}} result */
const checkName = ({ check, bot }) => bot ? `${check} ${bot}` : check;

/** The result that says most about an entry. @param {Entry} entry */
function leadOf({ results, outcome }) {
    const worst = results.filter((each) => each.outcome === outcome);
    return worst.find(({ check }) => check === "reach") ?? worst[0];
}

/** @type {(entry: Entry, ...children: Child[]) => HTMLElement} */
const linkTo = (entry, ...children) => el("a", { href: `#${entry.id}` }, ...children);

/** @type {(result: Result, stage?: Stage) => Child} */
function showButton(result, stage) {
    if (!stage) return null;
    const plays = (journeyOf(stage.scene.picture, result)?.track.length ?? 0) > 1;
    return (plays || Boolean(result.at)) && pushButton(plays ? "Watch" : "Show",
        () => stage.watch(result), { "aria-description": result.target ?? checkName(result) });
}

/** @param {string[]} lines */
const lineList = (lines) =>
    lines.length > 0 && el("ul", {}, ...lines.map((line) => el("li", {}, line)));

/** @type {(result: Result, pin: number, stage?: Stage) => HTMLElement} */
function resultCard(result, pin, stage) {
    const { outcome, kind, message, notes = [], approximated = [], command, again, log } = result;
    const urgent = isFinding(result) || isStudy(result) || kind === "shortcut";
    const replay = command && commandLine("Replay", command);
    const check = again && commandLine("Check", again);
    const more = () => [
        !urgent && lineList(notes),
        approximated.length > 0 && remark("The ways in which this could be wrong:"),
        lineList(approximated),
        log && remark("What the game printed is in ", el("code", {}, log), "."),
        !urgent && replay,
        (!urgent || replay) && check,
    ];
    return el("article", { class: `result ${outcome}` },
        el("header", {}, badge(signOf([result])), el("h4", {}, checkName(result)),
            el("span", { class: "kind" }, kind),
            stage && pin > 0 && el("span", { class: "pin", title: "Its pin" }, String(pin)),
            showButton(result, stage)),
        el("p", {}, message),
        result.runs !== undefined && winBar(result),
        urgent && lineList(notes),
        repeatsRemark(result),
        urgent && (replay || check),
        more().some(Boolean) && fold(["Details"], more, { class: "more" }));
}

/** @param {Entry} entry @returns {Child[]} */
function entryBody(entry) {
    const { results } = entry;
    const stage = pictureOf(entry) && new Stage(entry);
    const pins = pinned(results);
    const cardOf = (/** @type {Result} */ result) =>
        resultCard(result, pins.indexOf(result) + 1, stage);
    const folded = results.filter(({ target }) => target).slice(MOST_TARGET_CARDS);
    const cards = WORST_FIRST.flatMap((outcome) => results
        .filter((result) => result.outcome === outcome && !folded.includes(result)).map(cardOf));
    const others = folded.length > 0 &&
        fold([counted(folded.length, "more target")], () => folded.map(cardOf), { class: "more" });
    const shown = results.find(({ displays }) => displays);
    const plot = shown && fold(["On each display"], () => [displaysPlot(shown)],
        { class: "more wide", open: isFinding(shown) });
    return [el("div", { class: stage ? "body pictured" : "body" },
        stage?.rooms.element, stage?.map, stage?.element,
        el("div", { class: "results" }, ...cards, others), plot, targetsTable(entry, stage))];
}

/** @type {(entry: Entry, open: boolean) => HTMLElement} */
function entrySection(entry, open) {
    const head = [badge(signOf(entry.results)), el("h3", {}, entry.title),
        el("span", { class: "lead" }, leadOf(entry).message)];
    return fold(head, () => entryBody(entry), { class: "entry", id: entry.id, open });
}
