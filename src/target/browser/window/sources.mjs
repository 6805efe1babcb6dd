// The game's scripts, as they are changed in memory before they run. Lines keep their numbers.
//
// A constant that is overridden has its value replaced. A variable that the adapter mentions gets
// a getter and a setter, made first thing in the scope that declares it, and if the adapter assigns
// it, it is no longer const. Nothing else is touched, so the game runs at its own speed.
import { Bundle } from "./bundle.mjs";
import { isRemote, resolve, site } from "./files.mjs";
import { setStackMapper, texts } from "./lacks.mjs";
import { expose, fileScopes, instances, variables } from "./links.mjs";
import { native, window } from "./native.mjs";
import { Outline } from "./outline.mjs";
import { findParameters } from "./parameters.mjs";
import { isParserOpen } from "./parser.mjs";
import { normalise, readMap, withoutMap } from "./sourcemap.mjs";

/**
 * @typedef {object} Source
 * @property {string} file
 * @property {string} text
 * @property {boolean} isModule
 * @property {Bundle} bundle
 * @property {Outline} outline
 * @property {{from: number, to: number, text: string}[]} edits
 * @property {ReturnType<typeof readMap>} [wholeMap] Read only for a stack.
 */

const MODULE_SYNTAX = /(?:^|[;}])\s*(?:import\s*[\w{*"']|export[\s{*])|\bimport\.meta\b/m;

/** @type {Source[]} */
export const sources = [];

/**
 * What the page's import map says.
 * @type {Record<string, string>}
 */
export const importMap = {};

/** @param {string} file */
export function readSource(file) {
    const text = native.read(file, false);
    return text === null ? null : String(text).replace(/^\ufeff?(#!.*)?/, "");
}

/**
 * For a script that no element gives a type.
 * @param {string} file @param {string} text
 */
export function looksLikeModule(file, text) {
    if (file.endsWith(".mjs")) return true;
    // Comments speak of these words too, so the last say is the engine's.
    return MODULE_SYNTAX.test(text) && !native.isClassicScript(text);
}

/**
 * The file that an import means.
 * @param {string} typed @param {string} from
 */
export function moduleName(typed, from) {
    const mapped = Object.keys(importMap).find(
        (name) => name === typed || (name.endsWith("/") && typed.startsWith(name)),
    );
    if (mapped) return resolve(importMap[mapped] + typed.slice(mapped.length), site.page);
    if (!/^\.{0,2}\//.test(typed) && !typed.includes(":"))
        native.refuse(
            `${from} imports "${typed}", which only a bundler could find; ` +
                "check the built game, or add an import map",
        );
    return resolve(typed, from);
}

/**
 * Parsing is slow, and minified libraries and data have no names to offer.
 * @param {string} file @param {string} text @param {boolean} isModule
 */
function isWorthParsing(file, text, isModule) {
    if (!isParserOpen() || file.endsWith(".json")) return false;
    if (!/[.-]min\.js$/.test(file)) return true;
    return text.includes("sourceMappingURL=") && new Bundle(file, text, isModule).isBuiltHere();
}

/**
 * Takes in a script, and the modules that it imports.
 * @param {string} file @param {string} text @param {boolean} isModule
 */
export function addSource(file, text, isModule) {
    const read = isWorthParsing(file, text, isModule) ? text : "";
    const bundle = new Bundle(file, read, isModule);
    const outline = new Outline(file, withoutMap(read), isModule, bundle);
    /** @type {Source} */
    const source = { file, text, isModule, bundle, outline, edits: [] };
    sources.push(source);
    if (!texts.has(file)) texts.set(file, text);
    for (const typed of source.outline.imports)
        if (!isRemote(typed) && (isModule || typed.startsWith(".")))
            findModule(moduleName(typed, file));
    return source;
}

/** @param {string} file @returns {Source | null} */
export function findModule(file) {
    const known = sources.find((source) => source.isModule && source.file === file);
    if (known) return known;
    const text = readSource(file);
    if (text === null) return null;
    return addSource(file, file.endsWith(".json") ? `export default ${text}` : text, true);
}

/**
 * From the first on, without repeats. Insertions at one place run from the latest to the earliest.
 * @param {Source["edits"]} edits
 */
const inOrder = (edits) =>
    [...edits]
        .reverse()
        .sort((a, b) => a.from - b.from || a.to - b.to)
        .filter((edit, i, all) => !i || edit.from >= all[i - 1].to);

/** @param {Source} source */
export function editedText({ text, edits }) {
    let done = 0;
    const parts = inOrder(edits).flatMap((edit) => {
        const before = text.slice(done, edit.from);
        done = edit.to;
        return [before, edit.text];
    });
    return [...parts, text.slice(done)].join("");
}

/**
 * Where a place in a script that runs was first written, or null if no source map says.
 * @param {string} file @param {number} line @param {number} column Both count from 1.
 */
function originalPlace(file, line, column) {
    const source = sources.find((one) => one.file === file);
    if (!source) return null;
    let start = 0;
    for (let i = 1; i < line; i++) start = source.text.indexOf("\n", start) + 1;
    let at = start + column - 1;
    for (const { from, to, text } of inOrder(source.edits))
        if (from >= start && from < at) at = Math.max(from, at - text.length + (to - from));
    const map = (source.wholeMap ??= readMap(file, source.text, true));
    return map?.placeAt(at, start) ?? null;
}
setStackMapper(originalPlace);

/**
 * A script's outline, with the functions that were skipped but may declare these names.
 * @param {Source} source @param {string[]} names
 */
const outlineWith = ({ file, text, isModule, bundle, outline }, names) =>
    bundle.want(names) ? new Outline(file, withoutMap(text), isModule, bundle) : outline;

/**
 * The value of each parameter as it is written. Makes the `changes` to them.
 * @param {Record<string, number>} changes
 * @param {string[]} asked Names that are looked for in libraries, if they are nowhere else.
 */
export function overrideConstants(changes, asked) {
    /** @type {Map<string, number>} */
    const values = new Map();
    const parameters = findParameters(sources, asked, (names) =>
        sources.map((source) => ({ ...source, outline: outlineWith(source, names) })),
    );
    for (const [name, { source, from, to, value }] of parameters) {
        values.set(name, value);
        if (!(name in changes) || changes[name] === value) continue;
        const lineEnds = source.text.slice(from, to).replace(/[^\n]/g, "");
        source.edits.push({ from, to, text: ` ${changes[name]}${lineEnds}` });
    }
    return values;
}

/** @typedef {import("./outline.mjs").Declaration & {source: Source}} Place */

/**
 * The outermost declarations of a name, one to a scope.
 * @param {string} name @param {string} [file] A script, or an original source of one.
 * @returns {Place[]}
 */
function outermost(name, file) {
    const named = sources
        .flatMap((source) =>
            source.outline.declarations
                .filter((one) => one.name === name || one.written === name)
                .map((one) => ({ source, ...one })),
        )
        .filter(
            ({ source, at }) => !file || [source.file, source.bundle.fileAt(at)].includes(file),
        );
    // The game's own names hide those that a minifier made up, and those of its libraries.
    const own = named.filter(
        (one) => (one.written ?? name) === name && !one.source.bundle.isLibrary(one.at),
    );
    const all = own.length ? own : named;
    const rank = (/** @type {Place} */ place) =>
        (place.scope.isWrapper ? 0 : 2 * place.scope.depth) + Number(!place.keyword);
    const least = Math.min(...all.map(rank));
    return all
        .filter((one) => rank(one) === least)
        .filter((one, i, list) => list.findIndex((other) => other.scope === one.scope) === i);
}

/**
 * Exposes a variable. In a function that runs often, it is that of the last call.
 * @param {string | null} file @param {string} name @param {Place[]} places
 */
function link(file, name, places, yieldsToGlobal = false) {
    const id = expose({
        file,
        name,
        isAmbiguous: places.length > 1,
        yieldsToGlobal,
        get where() {
            return places.map(({ source, at }) => source.bundle.where(at)).join(", ");
        },
    });
    if (places.length > 1) return;
    const [{ source, scope, name: variable }] = places;
    const text = `;__foothold[${id}]=[()=>${variable},$0=>{${variable}=$0}];`;
    source.edits.push({ from: scope.at, to: scope.at, text });
}

/** @param {Place[]} places */
function makeAssignable(places) {
    for (const { source, keyword, keywordAt: from } of places)
        if (keyword === "const" && from !== undefined)
            source.edits.push({ from, to: from + "const".length, text: "let  " });
}

/** @param {string} name @param {Place[]} places */
function exposeByName(name, places) {
    const [{ scope, keyword }] = places;
    const isGlobal = places.some(
        (place) => !place.scope.depth && !place.source.isModule && place.name === name,
    );
    if (isGlobal || (name in window && !keyword)) return;
    // A global that the game makes by assignment is likelier to be meant than some function's own.
    // The same goes for a name so short that a minifier may have given it.
    const isIncidental = !scope.isWrapper || name.length <= 2;
    link(null, name, places, isIncidental && !(name in window));
}

/**
 * What the adapter asks of the game. If that is not all in the parts of the scripts that were read,
 * those that may have the rest are read too.
 * @param {string} file @param {string} text
 */
export function outlineAdapter(file, text) {
    const outline = new Outline(file, text, false, new Bundle(file, "", false));
    const { mentioned, declarations } = outline;
    mentioned.delete("foothold");
    for (const { name, scope } of declarations) if (!scope.depth) mentioned.delete(name);
    const own = new Set(declarations.map(({ name }) => name));
    const missing = [...mentioned].filter(
        (name) => !own.has(name) && !(name in window) && !outermost(name).length,
    );
    for (const source of sources) source.outline = outlineWith(source, missing);
    return outline;
}

/**
 * An object with the game's variables that the adapter mentions, other than globals.
 * @param {Outline} outline The adapter's.
 */
export function exposeVariables(outline) {
    const { mentioned, members, assigned, scopeFiles } = outline;
    for (const name of mentioned) {
        const places = outermost(name);
        if (assigned.has(name)) makeAssignable(places);
        if (places.length) exposeByName(name, places);
    }
    for (const file of scopeFiles) {
        const path = normalise(file.replace(/\\/g, "/"));
        if (!sources.some(({ bundle }) => bundle.holds(path)) || fileScopes.has(file)) continue;
        fileScopes.set(file, {});
        for (const name of members) {
            const places = outermost(name, path);
            if (assigned.has(`.${name}`)) makeAssignable(places);
            if (places.length) link(file, name, places);
        }
    }
    for (const name of new Set(outline.instanceClasses)) keepInstances(name);
    return variables;
}

/** @param {string} name */
function keepInstances(name) {
    for (const { outline, edits } of sources)
        for (const { from, to } of outline.constructions.filter((one) => one.name === name)) {
            edits.push({ from, to: from, text: ` __foothold.keep(${JSON.stringify(name)},` });
            edits.push({ from: to, to, text: ")" });
            instances.set(name, undefined);
        }
}

/** @param {string} name */
export function instanceOf(name) {
    if (!instances.has(name))
        native.refuse(
            `foothold.instance("${name}"): the game's own code has no "new ${name}(...)"; give ` +
                'the last part of the name, in quotes, as "Game" for "new Engine.Game(...)"',
        );
    return instances.get(name);
}
