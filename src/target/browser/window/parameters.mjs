// Which numbers of the game are parameters, and what each is called.
import { note } from "./lacks.mjs";
import { native } from "./native.mjs";

/** @typedef {import("./sources.mjs").Source} Source */
/** @typedef {{source: Source, name: string, from: number, to: number}} Found */
/** @typedef {Map<string, Found & {value: number}>} Parameters */

/**
 * @param {Source[]} sources @param {Source} source
 * @param {import("./outline.mjs").Constant} constant
 */
function isConstant(sources, source, { name, keyword, scope, at }) {
    const [variable, ...members] = name.split(".");
    if (!scope.isWrapper && !/^[A-Z][A-Z\d_]+$/.test(source.bundle.nameAt(at) ?? variable))
        return false;
    const assignedIn = (/** @type {Source[]} */ some, /** @type {string} */ what) =>
        some.some((one) => one.outline.assigned.has(what));
    if (members.length && assignedIn(sources, `.${members[members.length - 1]}`)) return false;
    return (
        keyword === "const" ||
        !assignedIn(scope.depth || source.isModule ? [source] : sources, variable)
    );
}

/** @param {Found[]} all */
function countNames(all) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { name } of all) counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts;
}

/** @param {string} file */
const stem = (file) => file.replace(/^.*\/|\.\w+$/g, "").replace(/\W/g, "_");

/** @param {Found} found */
const stemOf = ({ source, from }) => stem(source.bundle.fileAt(from));

/** @param {Parameters} parameters @param {string} name @param {Found} found */
function add(parameters, name, found) {
    const { source, from, to } = found;
    const value = Number(native.evaluate(source.file, source.text.slice(from, to), false));
    if (Number.isFinite(value) && !parameters.has(name)) parameters.set(name, { ...found, value });
}

/** @param {Parameters} parameters @param {Source[]} sources */
function addConstants(parameters, sources) {
    const all = sources.flatMap((source) =>
        source.outline.constants
            .filter((one) => !source.bundle.isLibrary(one.at) && isConstant(sources, source, one))
            .map(({ name, at, from, to }) => ({
                source,
                name: name.replace(/^[^.]+/, (variable) => source.bundle.nameAt(at) ?? variable),
                from,
                to,
            })),
    );
    const counts = countNames(all);
    for (const one of all) {
        let name = counts.get(one.name) === 1 ? one.name : `${stemOf(one)}.${one.name}`;
        if (parameters.has(name)) name += one.source.bundle.where(one.from).replace(/.*:/, "_");
        add(parameters, name, one);
    }
}

/** @param {Parameters} parameters @param {Source[]} sources */
function addTunables(parameters, sources) {
    const all = sources.flatMap((source) => {
        const constants = [...parameters.values()].filter((one) => one.source === source);
        const taken = new Set(constants.map((one) => one.from));
        return source.outline.tunables.all
            .filter(({ from }) => !taken.has(from) && taken.add(from))
            .sort((a, b) => a.from - b.from)
            .map((one) => ({ source, ...one }));
    });
    const counts = countNames([...parameters.values(), ...all]);
    for (const one of all) {
        const isUnique = counts.get(one.name) === 1;
        const first = isUnique ? one.name : `${one.owner || stemOf(one)}.${one.name}`;
        let name = first;
        for (let nth = 2; parameters.has(name); nth++) name = `${first}_${nth}`;
        add(parameters, name, one);
    }
}

/**
 * A variable is the first part of a name, or the second after a script's. A line may follow it.
 * @param {string[]} names
 */
function variablesIn(names) {
    const parts = names.flatMap((name) => name.split(".", 2));
    const all = new Set(parts.flatMap((part) => [part, part.replace(/_\d+$/, "")]));
    return [...all].filter(Boolean);
}

/**
 * Adds the constants that have these names when libraries count too. They are qualified by the
 * script that runs, whatever it was made from.
 * @param {Parameters} parameters @param {Source[]} sources @param {string[]} asked
 */
function addAsked(parameters, sources, asked) {
    const all = sources.flatMap((source) =>
        source.outline.constants
            .filter((one) => asked.some((name) => name.includes(one.name)))
            .filter((one) => isConstant(sources, source, one))
            .map((one) => ({ source, ...one })),
    );
    const counts = countNames(all);
    for (const one of all) {
        const { source, name, from } = one;
        const qualified = `${stem(source.file)}.${name}`;
        const line = source.text.slice(0, from).split("\n").length;
        const names = [qualified, `${qualified}_${line}`, counts.get(name) === 1 && name];
        for (const each of asked) if (names.includes(each)) add(parameters, each, one);
    }
}

/**
 * Named constants choose their names first, so that no other number takes a name from one.
 * @param {Source[]} sources
 * @param {string[]} asked Names that are looked for in libraries, if they are nowhere else.
 * @param {(variables: string[]) => Source[]} readFurther The sources, with all that declares these.
 */
export function findParameters(sources, asked, readFurther) {
    /** @type {Parameters} */
    const parameters = new Map();
    addConstants(parameters, sources);
    addTunables(parameters, sources);
    const missing = asked.filter((name) => !parameters.has(name));
    if (missing.length) addAsked(parameters, readFurther(variablesIn(missing)), missing);
    // Setting one of these would change some of its uses, and not others.
    const inlined = new Set(sources.flatMap((source) => [...source.outline.inlined]));
    for (const [name, found] of parameters) {
        if (!inlined.has(`${found.name}=${Math.abs(found.value)}`)) continue;
        parameters.delete(name);
        note(`${name} is no parameter, since the bundler has copied its value into the code`);
    }
    return parameters;
}
