// The results that belong together, such as a level's, and the section that shows them.
"use strict";

/** @param {Result[]} results @returns {Entry[]} */
function entriesOf(results) {
    const groups = grouped(results, ({ mutant, param, title, level, cell }) =>
        JSON.stringify(mutant ?? param ? [title] : [level, cell]));
    return [...groups.values()].map((group, index) => {
        const [{ mutant, param, title, level, variant = {} }] = group;
        const values = Object.entries(variant).map(([name, value]) => `${name}=${value}`);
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

/** @param {Result} result */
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
    const plays = stage.scene.picture.journeys.some(({ name }) => name === result.run);
    if (!plays && !result.at) return null;
    return pushButton(plays ? "Watch" : "Show", () => {
        stage.show(result);
        stage.view.scrollIntoView({ block: "nearest" });
        if (!plays) return;
        // From a little before the moment in question.
        const { journey: { track }, sample } = stage.scene;
        const from = track[sample].tick - 3 * DATA.run.game.tick_hz;
        stage.transport.go(track.findIndex(({ tick }) => tick >= from));
        stage.transport.toggle();
    }, { "aria-description": checkName(result) });
}

/** @param {string[]} lines */
const lineList = (lines) =>
    lines.length > 0 && el("ul", {}, ...lines.map((line) => el("li", {}, line)));

/** @type {(result: Result, pin: number, stage?: Stage) => HTMLElement} */
function resultCard(result, pin, stage) {
    const { outcome, kind, message, notes = [], approximated = [], command, again, log } = result;
    const urgent = isFinding(result) || isStudy(result);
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
        el("header", {}, badge(outcome), el("h4", {}, checkName(result)),
            el("span", { class: "kind" }, kind),
            stage && pin > 0 && el("span", { class: "pin", title: "Its pin" }, String(pin)),
            showButton(result, stage)),
        el("p", {}, message),
        result.runs !== undefined && winBar(result),
        urgent && lineList(notes),
        urgent && (replay || check),
        more().some(Boolean) && fold(["Details"], more, { class: "more" }));
}

/** @param {Picture} picture */
function captionOf({ drawn, whyUndrawn, explored, partial }) {
    const ground = explored ?
        `The ground was found in up to ${counted(explored, "tick")} of play around the route; ` +
        "there may be more." : "The ground is what the route stood on.";
    if (drawn && partial) return `The game draws more shapes than a picture holds. ${ground}`;
    return drawn ? ground : `${whyUndrawn} Shading is where the player went, and small crosses ` +
        `are deaths. ${ground}`;
}

/** @param {Entry} entry @returns {Child[]} */
function entryBody(entry) {
    const { results } = entry;
    const stage = pictureOf(entry) && new Stage(entry);
    stage?.element.append(remark(captionOf(stage.scene.picture)));
    const pins = pinned(results);
    const cards = WORST_FIRST.flatMap((outcome) => results
        .filter((result) => result.outcome === outcome)
        .map((result) => resultCard(result, pins.indexOf(result) + 1, stage)));
    const shown = results.find(({ displays }) => displays);
    const plot = shown && fold(["On each display"], () => [displaysPlot(shown)],
        { class: "more wide", open: isFinding(shown) });
    return [el("div", { class: stage ? "body pictured" : "body" }, stage?.map, stage?.element,
        el("div", { class: "results" }, ...cards), plot)];
}

/** @type {(entry: Entry, open: boolean) => HTMLElement} */
function entrySection(entry, open) {
    const head = [badge(entry.outcome), el("h3", {}, entry.title),
        el("span", { class: "lead" }, leadOf(entry).message)];
    return fold(head, () => entryBody(entry), { class: "entry", id: entry.id, open });
}
