// A sweep: for each bot or check, every cell as a table, and a plot over one factor.
"use strict";

const MOST_LINES = 6;
const MOST_ROWS = 500;
const LINE_DASHES = ["", "8 5", "2 5", "12 4 2 4", "4 4", "16 6"];
const LINE_POINTS = ["M-4 0a4 4 0 1 0 0-.1z", "M-4-4h8v8h-8z", "M0-5l5 9h-10z", "M0-5l5 5-5 5-5-5z",
    "M0 5l5-9h-10z", "M-5-2h10v4h-10z"];

/** Which value each factor has in a cell. @type {(factors: Factor[], cell: number) => number[]} */
function choicesIn(factors, cell) {
    return factors.map(({ values }, which) => {
        const stride = factors.slice(which + 1).reduce((all, next) => all * next.values.length, 1);
        return Math.floor(cell / stride) % values.length;
    });
}

/** "80", or "default (-100)". @type {(name: string, value: number | string) => string} */
const valueName = (name, value) => value === "default" &&
    DATA.run.factors?.find((factor) => factor.name === name)?.default_label || String(value);

/** @type {(name: string, value: number | string) => string} */
const settingName = (name, value) => `${name}=${valueName(name, value)}`;

/** @type {(factors: Factor[], cell: number, without?: number) => string} */
const cellName = (factors, cell, without) => choicesIn(factors, cell)
    .map((choice, which) => settingName(factors[which].name, factors[which].values[choice]))
    .filter((_, which) => which !== without).join(", ");

/** What sets a result apart from its level's others: "ROOF=80". @param {Result | SeedRow} result */
const variantNames = ({ cell, variant = {} }) => cell !== undefined && DATA.run.factors ?
    [cellName(DATA.run.factors, cell)] : Object.entries(variant).map((pair) => pair.join("="));

/** @param {Score} score */
const shareWon = ([won, tried]) => tried ? won / tried : 0;

/** @param {Measure} measure */
const measureWords = ({ name, bot }) =>
    bot ? `Runs won by ${name}` : name === "reach" ? "Levels finished" : `Levels that pass ${name}`;

/** @type {(number: number, points: number[][], marked?: number[][]) => SVGElement} */
function plotLine(number, points, marked = points) {
    return svg("g", { class: `line line-${number}` },
        svg("polyline", { "points": points.join(" "), "stroke-dasharray": LINE_DASHES[number] }),
        ...(marked.length > 60 ? [] : marked).map((point) =>
            svg("path", { d: LINE_POINTS[number], transform: `translate(${point})` })));
}

/** Along the factor with the most values. @type {(f: Factor[], m: Measure) => HTMLElement} */
function sweepPlot(factors, measure) {
    const sizes = factors.map(({ values }) => values.length);
    const along = sizes.indexOf(Math.max(...sizes));
    const { name } = factors[along];
    const values = factors[along].values.map((value) => valueName(name, value).slice(-24));
    const [width, height, left, top] = [clamp(innerWidth - 70, 300, 1140), 260, 46, 12];
    const bottom = height - 46;
    const x = (/** @type {number} */ i) => left + (i + 0.5) * (width - left) / values.length;
    const y = (/** @type {number} */ share) => bottom - share * (bottom - top);
    const all = [...grouped([...measure.cells.keys()].filter((cell) => measure.cells[cell][0][1]),
        (cell) => cellName(factors, cell, along))];
    const lines = all.slice(0, MOST_LINES);
    const every = Math.ceil(values.length / (width / 80));
    const plot = svg("svg", {
        "class": "plot", "viewBox": `0 0 ${width} ${height}`, width, "role": "img",
        "aria-label": `${measureWords(measure)} by ${name}. The table has the same figures.`,
    },
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
        svg("path", { class: "rule", d: `M${left} ${y(share)}H${width}` }),
        svg("text", { "x": left - 8, "y": y(share) + 4, "text-anchor": "end" }, percent(share)),
    ]),
    ...values.map((value, i) =>
        i % every === 0 && svg("text", { x: x(i), y: bottom + 20 }, value)),
    svg("text", { x: (left + width) / 2, y: height - 4, class: "axis" }, name),
    ...lines.map(([, cells], number) => plotLine(number, cells.map((cell) =>
        [x(choicesIn(factors, cell)[along]), y(shareWon(measure.cells[cell][0]))]))));
    const keys = lines.map(([words], number) => words && el("span", {},
        svg("svg", { viewBox: "0 0 44 14" }, plotLine(number, [[0, 7], [44, 7]], [[22, 7]])),
        words));
    return el("figure", {}, plot, el("figcaption", { class: "legend" }, ...keys,
        all.length > lines.length && `and ${all.length - lines.length} more in the table`));
}

/** @type {(score: Score, measure: Measure, entry?: Entry) => HTMLElement} */
function scoreCell(score, { name, bot }, entry) {
    const [won, tried, unknown] = score;
    const outcome = unknown ? "unknown" : !tried ? "skipped" : won ? "pass" : "fail";
    const unwon = outcome === "pass" && entry && signOf(entry.results) === "unwon";
    const shown = bot && tried ? `${Math.round(100 * shareWon(score))}%` :
        tried > 1 ? `${won} of ${tried}` : badge(unwon ? "unwon" : outcome);
    const found = entry?.results.find((each) => each.bot === name && isFinding(each));
    const content =
        el("span", { class: "said" }, shown, tried > 0 && found && badge(found.outcome));
    return el("td", { class: "score", style: `--share:${percent(bot ? shareWon(score) : 0)}` },
        entry ? linkTo(entry, content) : content);
}

/** @type {(factors: Factor[], m: Measure, levels: string[], entries: Entry[]) => HTMLElement} */
function sweepTable(factors, measure, levels, entries) {
    const found = new Map(entries.map((entry) =>
        [`${entry.results[0].cell} ${entry.results[0].level}`, entry]));
    const rows = measure.cells.slice(0, MOST_ROWS).map(([[won, tried, unknown], ...each], cell) => [
        cellName(factors, cell),
        barOf(won, tried, `${won} of ${tried}${unknown ? `, ${unknown} unknown` : ""}`),
        ...each.map((score, i) => scoreCell(score, measure, found.get(`${cell} ${levels[i]}`))),
    ]);
    return dataTable(measureWords(measure), ["Values", "In all", ...levels], rows);
}

/** @param {Effect[]} effects */
function effectsTable(effects) {
    /** @param {Change} [change] */
    const words = (change) => !change ? "–" :
        change.unsettled ?
            `${change.from} → ${change.to} of ${change.of}, and ${change.unsettled} not settled` :
        change.from === change.to ? "no change" :
        el(change.clear ? "strong" : "span", {},
            `${change.from} → ${change.to} of ${change.of}${change.clear ? "" : ", maybe chance"}`);
    return dataTable("Effects", ["Value", "For", "Alone", "With the others on"],
        effects.map(({ factor, value, bot, check, alone, with_others }) =>
            [settingName(factor, value), bot ?? check, words(alone), words(with_others)]));
}

/** @param {Entry[]} entries */
function sweepSection(entries) {
    const { factors = [], effects = [], shard, sweep } = DATA.run;
    const cells = factors.reduce((all, { values }) => all * values.length, 1);
    const unasked = sweep?.measures.every(({ name, bot }) => !bot && name !== "reach") &&
        remark("reach was not run, so a pass here does not say that the level can be finished.");
    return sweep && el("section", {}, unasked, ...sweep.measures.flatMap((measure) => {
        const rows = Math.min(measure.cells.length, MOST_ROWS);
        return [
            el("h2", {}, measureWords(measure)),
            sweepTable(factors, measure, sweep.levels, entries),
            factors.some(({ values }) => values.length > 2) && sweepPlot(factors, measure),
            rows < cells && remark(`These are the first ${rows} of ${counted(cells, "cell")}; ` +
                "sweep.csv has them all."),
        ];
    }), ...(effects.length && !shard ? [el("h2", {}, "Effects"), effectsTable(effects)] : []));
}
