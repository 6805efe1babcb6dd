// Bars in tables: for displays, bots, margins and mutants. Every bar has its figure beside it.
"use strict";

/** @param {number} share */
const percent = (share) => `${100 * clamp(share, 0, 1)}%`;

/**
 * `rule` marks the value that it should have.
 * @type {(value: number | null, most: number, words: string, rule?: number) => HTMLElement}
 */
function barOf(value, most, words, rule) {
    return el("div", { class: "bar" },
        el("span", { class: "trough" },
            el("i", { style: `width:${percent((value ?? 0) / most || 0)}` }),
            rule !== undefined && el("b", { style: `left:${percent(rule / most)}` })),
        el("span", {}, words));
}

/** @param {Result} result */
const winBar = ({ wins = 0, runs = 0 }) => barOf(wins, runs, `${wins} of ${runs} won`);

/** @param {Result} result */
function displaysPlot({ displays = [], outcome }) {
    const { tick_hz, unit } = DATA.run.game;
    /** @type {(key: "ticks_per_second" | "drift_per_frame" | "bytes_per_tick", rule?: number)
     *     => (row: DisplayRow) => HTMLElement} */
    const column = (key, rule) => {
        const most = Math.max((rule ?? 0) * 1.25, ...displays.map((row) => row[key] ?? 0));
        return ({ [key]: value }) =>
            barOf(value, most, value === null ? "–" : rounded(value), rule);
    };
    const columns = [
        column("ticks_per_second", tick_hz), column("drift_per_frame"), column("bytes_per_tick"),
    ];
    // A check does less once it has a fault, so only a pass vouches for a display.
    const clean = outcome === "pass" ? "pass" : "skipped";
    return dataTable("Displays",
        ["Display", "Verdict", `Ticks a second (should be ${rounded(tick_hz)})`,
            `Drift, ${unit} a frame`, "Bytes a tick", "Leaves bounds"],
        displays.map((row) => [
            row.display,
            el("span", { class: "said" }, badge(row.found ? "fail" : clean),
                row.found ?? (outcome === "pass" ? "same" : "none seen")),
            ...columns.map((cell) => cell(row)),
            row.seconds_to_leave_bounds === null ? "–" :
                `${rounded(row.seconds_to_leave_bounds)} s`,
        ]));
}

/** How far a parameter can move, as a share of its size. @param {Result} result */
const marginOf = ({ value = 0, holds = 0 }) => Math.abs(holds - value) / (Math.abs(value) || 1);

/** One side of a margin's bar, which is full at 100%. @param {Entry} [entry] */
function marginSide(entry) {
    if (!entry) return el("td", {}, "–");
    const [result] = entry.results;
    const { direction, kind, holds = 0, value, level } = result;
    const sign = direction === "down" ? "−" : "+";
    const change = value ? ` (${sign}${Math.round(100 * marginOf(result))}%)` : "";
    const end = kind === "unlimited" ? "as far as was tried" :
        `then ${level} ${kind === "limit" ? "fails" : "is not settled"}`;
    return el("td", { class: `margin ${direction} ${kind}` },
        el("span", { class: "trough" }, el("i", { style: `width:${percent(marginOf(result))}` })),
        linkTo(entry, el("strong", {}, `${holds}${change}`), ` ${end}`));
}

/** @param {Entry[]} entries */
function marginsPlot(entries) {
    /** @param {Entry[]} pair */
    const least = (pair) => Math.min(...pair.map(({ results: [result] }) =>
        result.kind === "unlimited" ? 1e9 : marginOf(result)));
    const pairs = [...grouped(entries, ({ results }) => results[0].param).values()]
        .sort((a, b) => least(a) - least(b));
    const rows = pairs.map((pair) => {
        const [down, up] = ["down", "up"].map((way) =>
            marginSide(pair.find(({ results }) => results[0].direction === way)));
        const [{ param, value }] = pair[0].results;
        return [param, down, el("td", { class: "now" }, String(value)), up];
    });
    return el("section", { class: "margins" }, el("h2", {}, "Margins"),
        remark("How far each parameter can move while every level can still be finished, with " +
            "the tightest first. A full bar is 100% or more."),
        dataTable("Margins", ["Parameter", "Holds down to", "Now", "Holds up to"], rows));
}

/** @param {Entry[]} entries */
function mutantsTable(entries) {
    /** @param {Entry} entry */
    const rank = ({ outcome, results: [{ kind }] }) =>
        isFinding({ outcome }) ? 0 : kind === "caught" ? 2 : 1;
    const rows = [...entries].sort((a, b) => rank(a) - rank(b)).map((entry) => {
        const [{ named, kind, caught_by, level, variant = {} }] = entry.results;
        // An automatic mutant that survives passes, but a tick would read as caught.
        const sign = kind === "survived" && !named ? "skipped" : entry.outcome;
        return [
            linkTo(entry, entry.title),
            named ? Object.entries(variant).map((pair) => pair.join("=")).join(", ") : "automatic",
            el("span", { class: "said" }, badge(sign), kind),
            caught_by ?? "–",
            level ?? "–",
        ];
    });
    return el("section", {}, el("h2", {}, "Mutants"),
        remark("Only a named mutant fails by surviving. An automatic one that survives is a " +
            "value that no level or rule depends on."),
        dataTable("Mutants", ["Mutant", "Sets", "Fate", "Caught by", "In"], rows));
}
