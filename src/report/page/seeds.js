// A run over seeds: for each level, how many can be finished, and a square for each seed.
"use strict";

const MOST_SEED_ROWS = 200;
const MOST_SEEDS_LISTED = 60;
const MOST_SEED_SQUARES = 200;

/** @param {SeedRow[]} rows */
function seedsHeadline(rows) {
    const bad = rows.filter(({ passed, of }) => passed < of);
    const { check } = bad.find((row) => row.check === "reach") ?? bad[0] ?? rows[0];
    const own = rows.filter((row) => row.check === check);
    const of = Math.max(...own.map((row) => row.of));
    const lost = new Set(own.flatMap(({ failed, unknown }) => [...failed, ...unknown])).size;
    return `${(of - lost).toLocaleString("en")} of ${counted(of, "seed")} ` +
        (check === "reach" ? "can be finished" : `passed ${check}`);
}

/** @param {Result} result */
function repeatsRemark({ repeats = [] }) {
    const more = repeats.length - MOST_SEEDS_LISTED;
    return repeats.length > 0 && el("p", {}, `The same on seed${repeats.length > 1 ? "s" : ""} `,
        repeats.slice(0, MOST_SEEDS_LISTED).join(", "), more > 0 && ` and ${more} more`, ".");
}

/** The run's seeds, or none if they are too many for squares. @returns {string[]} */
function listedSeeds() {
    const seeds = new Set();
    const ranges = (DATA.run.game.seeds ?? "").matchAll(/(\d+)(?:\s*\.\.\s*(\d+))?/g);
    for (const [, first, last = first] of ranges) {
        for (let seed = BigInt(first); seed <= BigInt(last); seed++) {
            if (seeds.add(String(seed)).size > MOST_SEED_SQUARES) return [];
        }
    }
    return [...seeds];
}

/**
 * Where some seeds were skipped, or left to other shards, only the bad ones are known by number.
 * @type {(row: SeedRow, entryOf: (seed: string) => Entry | undefined) => Child[]}
 */
function seedSquares({ failed, unknown, of }, entryOf) {
    /** @type {Map<string, Outcome>} */
    const bad = new Map();
    for (const seed of failed) bad.set(String(seed), "fail");
    for (const seed of unknown) bad.set(String(seed), "unknown");
    const all = listedSeeds();
    const seeds = all.length === of ? all : [...bad.keys()].slice(0, MOST_SEED_SQUARES);
    const squares = seeds.map((seed) => {
        const [outcome, entry] = [bad.get(seed) ?? "pass", entryOf(seed)];
        const content = [outcome !== "pass" && badge(outcome), seed];
        return el("li", { class: outcome },
            entry ? linkTo(entry, ...content) : el("span", {}, ...content));
    });
    const more = bad.size - MOST_SEED_SQUARES;
    return [el("ul", {}, ...squares), more > 0 && remark(`results.json has ${more} more.`)];
}

/** Each seed leads to the entry that tells its result. @param {Entry[]} entries */
function seedsSection(entries) {
    const rows = DATA.run.seeds;
    if (!rows) return null;
    /** @type {(of: Result | SeedRow, seed?: Seed) => string} */
    const keyOf = ({ check, level, cell, bot }, seed) =>
        JSON.stringify([check, level, cell, bot, String(seed)]);
    const told = new Map(entries.flatMap((entry) => entry.results.flatMap((result) =>
        [result.seed, ...result.repeats ?? []].map((seed) => [keyOf(result, seed), entry]))));
    const isBad = (/** @type {SeedRow} */ { passed, of }) => passed < of;
    const shown = [...rows.filter(isBad),
        ...rows.filter((row) => !isBad(row) && row.check === rows[0].check)];
    /** @param {SeedRow} row */
    const blockOf = (row) => {
        const { level, passed, of, interval: [low, high] } = row;
        const words = row.check === "reach" ? "can be finished" : `passed ${checkName(row)}`;
        return el("article", { class: "seeds" },
            el("header", {}, el("strong", {}, [level, ...variantNames(row)].join(", ")),
                barOf(passed, of, `${passed} of ${of} ${words}`),
                el("span", {}, `95% interval: ${Math.floor(low * 1000) / 10}% to ` +
                    `${Math.ceil(high * 1000) / 10}%`)),
            ...isBad(row) || shown.length === 1 ?
                seedSquares(row, (seed) => told.get(keyOf(row, seed))) : []);
    };
    return el("section", {}, el("h2", {}, "Seeds"), ...shown.slice(0, MOST_SEED_ROWS).map(blockOf),
        shown.length > MOST_SEED_ROWS && remark("results.json has the rest."));
}
