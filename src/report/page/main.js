// The page from top to bottom: the verdict, an overview, and then each entry.
"use strict";

const MOST_TILES = 48;
const MOST_OPEN = 12;
const MOST_LEADS = 5;
const MOST_TILE_LINES = 3;

/** What was run, and how much of it went wrong. @param {Entry[]} entries */
function countOf(entries) {
    const { tally, sweep, factors = [] } = DATA.run;
    const all = entries.map(({ results }) => results[0]);
    const mutants = all.filter(({ mutant }) => mutant);
    const params = new Set(all.flatMap(({ param }) => param ?? []));
    const total = Object.values(tally).reduce((a, b) => a + b);
    if (!tally.pass && !tally.fail && !tally.unknown) return "Nothing was checked";
    if (sweep) return `A sweep of ${factors.map(({ name }) => name).join(" and ")}`;
    if (DATA.run.seeds) return seedsHeadline(DATA.run.seeds);
    if (params.size) return `The margins of ${counted(params.size, "parameter")}`;
    if (mutants.length) {
        const caught = mutants.filter(({ kind }) => kind === "caught").length;
        return `${caught} of ${counted(mutants.length, "mutant")} caught`;
    }
    if (["mutate", "margins"].includes(DATA.run.command)) return "The game must pass as it is";
    const levels = entries.filter(({ results }) => results[0].level !== null);
    const outcome = tally.fail ? "fail" : tally.unknown ? "unknown" : "pass";
    const count = levels.filter((entry) => entry.outcome === outcome).length;
    const word = { fail: "failed", unknown: "not settled", pass: "passed" }[outcome];
    if (total > DATA.results.length || !count) return `${counted(tally[outcome], "check")} ${word}`;
    if (levels.length === 1) return `The level ${outcome === "unknown" ? "is " : ""}${word}`;
    if (levels.length === 2 && count === 2) return `Both levels ${word}`;
    return `${count === levels.length ? "All" : `${count} of`} ${levels.length} levels ${word}`;
}

/** Whether it is a change since the saved route. @param {Cause} cause */
const isBlame = ({ kind }) => kind !== "finding" && kind !== "unknown";

/** @param {string} words */
const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/**
 * What the page says first, the headline at the top: a sweep's answers, or the causes of what went
 * wrong. The count leads instead where no change is blamed for several levels.
 * @param {Entry[]} entries @returns {{leads: Lead[], count?: string}}
 */
function summaryOf(entries) {
    const { causes = [], answers = [], tally, sweep, seeds } = DATA.run;
    const count = countOf(entries);
    const rank = (/** @type {Answer} */ { bot, outcome }) => WORST_FIRST.indexOf(
        outcome ?? worstOf(DATA.results.filter((result) => result.bot === bot)));
    const answered = [...answers].sort((a, b) => rank(a) - rank(b))
        .map(({ message, outcome }) => ({ words: capitalised(message), sign: outcome }));
    if (answered.length) return { leads: answered, count };
    // A message may begin with a name, which keeps its case.
    const leads = causes.map(({ kind, message, label, outcome }, i) => ({
        words: kind !== "params" && message.startsWith(label) ? capitalised(message) : message,
        sign: outcome,
        entry: entries.find(({ results }) => results.some(({ caused_by }) => caused_by === i)),
    }));
    if (leads.length && DATA.run.command === "check" && !seeds) {
        if (entries.length === 1) return { leads };
        if (isBlame(causes[0])) return { leads, count };
    }
    const worst = WORST_FIRST.find((outcome) => tally[outcome]) ?? "skipped";
    const sign = sweep && worst === "pass" ? undefined : worst;
    return { leads: [{ words: count, sign }, ...leads] };
}

function themeSwitch() {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const root = document.documentElement;
    /** @param {boolean} on */
    const set = (on) => {
        root.dataset.theme = on ? "dark" : "light";
        button.textContent = on ? "Light" : "Dark";
        dispatchEvent(new Event("themechange"));
    };
    const button = pushButton("", () => set(root.dataset.theme !== "dark"), { title: "Theme" });
    dark.addEventListener("change", () => set(dark.matches));
    set(dark.matches);
    return button;
}

/** @param {{leads: Lead[], count?: string}} summary */
function masthead({ leads: [first, ...others], count }) {
    const { game, command, options, tally, shard, sweep, bot_ran, warnings = [] } = DATA.run;
    // In a sweep, what was never won is among the passes.
    const present =
        WORST_FIRST.filter((outcome) => tally[outcome] && !(sweep && outcome === "pass"));
    const more = others.length - MOST_LEADS;
    return el("header", { class: "masthead" },
        el("div", { class: "brand" }, el("strong", {}, game.name),
            el("code", {}, `${command} ·${options ?? ""}`.replace(/ ·$/, "")), themeSwitch()),
        el("h1", { class: first.words.length > 120 ? "longer" : first.words.length > 50 && "long" },
            first.sign && badge(first.sign), first.words),
        el("ul", { class: "leads" }, ...others.slice(0, MOST_LEADS).map(({ words, sign, entry }) =>
            el("li", {}, sign && badge(sign), entry ? linkTo(entry, words) : words)),
        more > 0 && el("li", {}, `and ${more} more below`)),
        el("p", { class: "tally" }, count && el("strong", {}, count),
            ...present.map((outcome) => el("span", { class: "said" }, badge(outcome),
                `${counted(tally[outcome], "check")} ${OUTCOMES[outcome].word}`)),
            shard && el("span", {}, `in shard ${shard.index} of ${shard.count}`),
            !bot_ran && ["check", "sweep"].includes(command) &&
                el("span", {}, "No bot ran, so difficulty was not measured")),
        ...warnings.map((warning) => el("p", { class: "warning" },
            el("strong", {}, "Warning: "), warning)));
}

/** @param {Entry} entry */
function tileOf(entry) {
    const wrong = entry.results.filter(isFinding);
    const blamed = new Set(wrong.flatMap(({ caused_by = -1 }) => DATA.run.causes?.[caused_by] ?? [])
        .filter(isBlame).map(({ label }) => label));
    const lines = [...new Set(wrong.map(({ bot, target, check, kind }) =>
        `${bot ?? target ?? check}: ${kind}`))];
    if (!lines.length) lines.push(leadOf(entry).message.split(/,| with /)[0]);
    if (lines.length > MOST_TILE_LINES + 1) {
        lines.push(`and ${lines.splice(MOST_TILE_LINES).length} more`);
    }
    return el("li", { class: entry.outcome }, linkTo(entry, pictureOf(entry) && thumbnailOf(entry),
        el("strong", { class: "said" }, badge(signOf(entry.results)), entry.title),
        ...lines.map((line) => el("span", {}, line)),
        ...[...blamed].map((label) => el("span", { class: "cause" }, label))));
}

/** @param {Entry[]} entries Worst first. */
function overview(entries) {
    const tiles = entries.filter((entry) => entry.packed || isFinding(entry)).slice(0, MOST_TILES);
    return tiles.length > 1 &&
        el("nav", { "aria-label": "Levels" }, el("ul", { class: "tiles" }, ...tiles.map(tileOf)));
}

/** What the page had no room for. @param {Entry[]} entries */
function omissions(entries) {
    const total = Object.values(DATA.run.tally).reduce((a, b) => a + b);
    const levels = entries.filter(({ results }) => results[0].level !== null);
    const pictured = levels.filter(({ packed }) => packed).length;
    return [
        pictured < levels.length && remark(`${pictured} of these ${levels.length} ` +
            `${pictured === 1 ? "has" : "have"} a picture, which keeps the run quick and this ` +
            "page small. Findings come first. To see any other, run the Check command under its " +
            "details."),
        DATA.results.length < total && remark(`This page has ${DATA.results.length} of the ` +
            `${counted(total, "result")}, findings first` +
            `${DATA.run.seeds ? " and equal ones once" : ""}; results.json has them all.`),
    ];
}

function colophon() {
    const { foothold, seconds, game: { params, seed, seeds, build } } = DATA.run;
    const seeded = seeds ? `seeds ${seeds}` : `seed ${seed}`;
    const rows = Object.entries(params).map(([name, value]) => [name, String(value)]);
    return el("footer", {},
        rows.length > 0 && fold(["Parameters"],
            () => [dataTable("Parameters", ["Name", "Value"], rows)], { class: "more" }),
        remark(`Foothold ${foothold} · ${rounded(seconds)} s · ${seeded} · build ${build}`));
}

/** @param {string} hash */
function openEntry(hash) {
    const section = document.getElementById(hash.slice(1));
    if (!(section instanceof HTMLDetailsElement)) return;
    section.open = true;
    section.dispatchEvent(new Event("toggle")); // so that it has its height before the scroll
    section.querySelector("summary")?.focus({ preventScroll: true });
    section.scrollIntoView();
}

function buildPage() {
    const entries = entriesOf(DATA.results);
    const ranked = [...entries.filter(isFinding), ...entries.filter((each) => !isFinding(each))];
    const mutants = entries.filter(({ results }) => results[0].mutant);
    const margins = entries.filter(({ results }) => results[0].param);
    const study = Boolean(DATA.run.sweep) || mutants.length + margins.length > 0;
    const sections = ranked.map((entry, i) => entrySection(entry, study ?
        i === 0 && isFinding(entry) : i < MOST_OPEN && (isFinding(entry) || !!entry.packed)));
    const summary = summaryOf(entries);
    document.title = `${DATA.run.game.name}: ${summary.leads[0].words}`;
    document.body.append(masthead(summary), el("main", {},
        sweepSection(entries),
        seedsSection(entries),
        !study && overview(ranked),
        !study && targetsSection(ranked),
        margins.length > 0 && marginsPlot(margins),
        mutants.length > 0 && mutantsTable(mutants),
        el("h2", { class: study ? "" : "unseen" }, study ? "One by one" : "Levels"),
        ...omissions(entries),
        sections.reduce((all, next) => fillElement(all, {}, [next]), el("div"))), colophon());
}

addEventListener("DOMContentLoaded", () => {
    DATA = JSON.parse(document.getElementById("data")?.textContent ?? "");
    buildPage();
    openEntry(location.hash);
    addEventListener("hashchange", () => openEntry(location.hash));
    addEventListener("click", ({ target }) => {
        const link = target instanceof Element && target.closest("a");
        if (link && link.hash === location.hash) openEntry(link.hash);
    });
});
