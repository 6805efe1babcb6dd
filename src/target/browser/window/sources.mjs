// The game's scripts, as they are changed in memory before they run. Lines keep their numbers.
//
// A constant that is overridden has its value replaced. A variable that the adapter mentions gets
// a getter and a setter, made first thing in the scope that declares it, and if the adapter assigns
// it, it is no longer const. Nothing else is touched, so the game runs at its own speed.
import { isRemote, resolve, site } from "./files.mjs";
import { texts } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { Outline } from "./outline.mjs";

/**
 * @typedef {object} Source
 * @property {string} file
 * @property {string} text
 * @property {boolean} isModule
 * @property {Outline} outline
 * @property {{from: number, to: number, text: string}[]} edits
 */

/** @type {Source[]} */
const sources = [];

/**
 * What the page's import map says.
 * @type {Record<string, string>}
 */
export const importMap = {};

/**
 * The getter and setter of each exposed variable, once its scope has run.
 * @type {Function[][]}
 */
const links = [];
Object.defineProperty(window, "__foothold", { value: links });

/**
 * The variables of each file.
 * @type {Map<string, object>}
 */
const fileScopes = new Map();

/** @param {string} file */
export function readSource(file) {
    const text = native.read(file, false);
    return text === null ? null : String(text).replace(/^\ufeff?(#!.*)?/, "");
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
 * Takes in a script, and the modules that it imports.
 * @param {string} file @param {string} text @param {boolean} isModule
 */
export function addSource(file, text, isModule) {
    // Parsing is slow, and minified libraries and data have no names to offer.
    const outline = new Outline(file, /([.-]min\.js|\.json)$/.test(file) ? "" : text, isModule);
    /** @type {Source} */
    const source = { file, text, isModule, outline, edits: [] };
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

/** @param {Source} source */
export function editedText({ text, edits }) {
    const latestFirst = [...edits].sort((a, b) => b.from - a.from || b.to - a.to);
    return latestFirst.reduce(
        (all, edit) => all.slice(0, edit.from) + edit.text + all.slice(edit.to),
        text,
    );
}

/** @param {Source} source @param {number} at */
const lineOf = (source, at) => source.text.slice(0, at).split("\n").length;

/** @param {Source} source @param {import("./outline.mjs").Constant} constant */
function isParameter(source, { name, keyword, scope }) {
    const [variable, ...members] = name.split(".");
    if (!scope.isWrapper && !/^[A-Z][A-Z\d_]+$/.test(variable)) return false;
    const assignedIn = (/** @type {Source[]} */ some, /** @type {string} */ what) =>
        some.some((one) => one.outline.assigned.has(what));
    if (members.length && assignedIn(sources, `.${members[members.length - 1]}`)) return false;
    return (
        keyword === "const" ||
        !assignedIn(scope.depth || source.isModule ? [source] : sources, variable)
    );
}

/**
 * The value of each numeric constant, once `changes` have been made.
 * @param {Record<string, number>} changes
 */
export function overrideConstants(changes) {
    const all = sources.flatMap((source) =>
        source.outline.constants
            .filter((one) => isParameter(source, one))
            .map((one) => ({ source, ...one })),
    );
    /** @type {Map<string, number>[]} */
    const [counts, values] = [new Map(), new Map()];
    for (const { name } of all) counts.set(name, (counts.get(name) ?? 0) + 1);
    for (const { source, name, from, to } of all) {
        const written = source.text.slice(from, to);
        const value = Number(native.evaluate(source.file, written, false));
        let full =
            counts.get(name) === 1
                ? name
                : `${source.file.replace(/^.*\/|\.\w+$/g, "").replace(/\W/g, "_")}.${name}`;
        if (values.has(full)) full += `_${lineOf(source, from)}`;
        if (!Number.isFinite(value) || values.has(full)) continue;
        values.set(full, value);
        if (full in changes)
            source.edits.push({
                from,
                to,
                text: ` ${changes[full]}${written.replace(/[^\n]/g, "")}`,
            });
    }
    return values;
}

/** @typedef {import("./outline.mjs").Declaration & {source: Source}} Place */

/**
 * The outermost declarations of a name, one to a scope.
 * @param {Source[]} some @param {string} name @returns {Place[]}
 */
function outermost(some, name) {
    const all = some.flatMap((source) =>
        source.outline.declarations
            .filter((one) => one.name === name)
            .map((one) => ({ source, ...one })),
    );
    const rank = (/** @type {Place} */ place) =>
        (place.scope.isWrapper ? 0 : 2 * place.scope.depth) + Number(!place.keyword);
    const least = Math.min(...all.map(rank));
    return all
        .filter((one) => rank(one) === least)
        .filter((one, i, list) => list.findIndex((other) => other.scope === one.scope) === i);
}

/**
 * The getter and setter of a variable. In a function that runs often, they follow its last call.
 * @param {string} name @param {Place[]} places @returns {() => Function[]}
 */
function link(name, places) {
    const where = places.map(({ source, at }) => `${source.file}:${lineOf(source, at)}`).join(", ");
    if (places.length > 1)
        return () =>
            native.refuse(
                `the adapter uses "${name}", which is declared at each of ${where}; ` +
                    `say which with foothold.scope("FILE").${name}`,
            );
    const [{ source, scope }] = places;
    const notYetDeclared = () => {
        throw new ReferenceError(`"${name}" does not exist yet: ${where} has not run`);
    };
    const id = links.push([notYetDeclared, notYetDeclared]) - 1;
    const text = `;__foothold[${id}]=[()=>${name},$0=>{${name}=$0}];`;
    source.edits.push({ from: scope.at, to: scope.at, text });
    return () => links[id];
}

/** @param {object} object @param {string} name @param {() => Function[]} find */
function expose(object, name, find) {
    Object.defineProperty(object, name, {
        get: () => find()[0](),
        set: (value) => {
            find()[1](value);
        },
    });
}

/** @param {Place[]} places */
function makeAssignable(places) {
    for (const { source, keyword, keywordAt: from } of places)
        if (keyword === "const" && from !== undefined)
            source.edits.push({ from, to: from + "const".length, text: "let  " });
}

/** @param {object} variables @param {string} name @param {Place[]} places */
function exposeByName(variables, name, places) {
    const [{ scope, keyword }] = places;
    const isGlobal = places.some((place) => !place.scope.depth && !place.source.isModule);
    if (isGlobal || (name in window && !keyword)) return;
    const local = link(name, places);
    if (scope.isWrapper || name in window) return expose(variables, name, local);
    // A global that the game makes by assignment is likelier to be meant than some function's own.
    const global = [() => window[name], (/** @type {unknown} */ value) => (window[name] = value)];
    expose(variables, name, () =>
        Object.prototype.hasOwnProperty.call(window, name) ? global : local(),
    );
}

/**
 * An object with the game's variables that the adapter mentions, other than globals.
 * @param {string} adapterFile @param {string} adapter Its text.
 */
export function exposeVariables(adapterFile, adapter) {
    const outline = new Outline(adapterFile, adapter, false);
    const { mentioned, members, assigned, declarations, scopeFiles } = outline;
    const variables = Object.create(null);
    mentioned.delete("foothold");
    for (const { name, scope } of declarations) if (!scope.depth) mentioned.delete(name);
    for (const name of mentioned) {
        const places = outermost(sources, name);
        if (assigned.has(name)) makeAssignable(places);
        if (places.length) exposeByName(variables, name, places);
    }
    for (const file of scopeFiles) {
        const some = sources.filter((source) => source.file === resolve(file, ""));
        if (!some.length || fileScopes.has(file)) continue;
        const own = {};
        for (const name of members) {
            const places = outermost(some, name);
            if (assigned.has(`.${name}`)) makeAssignable(places);
            if (places.length) expose(own, name, link(name, places));
        }
        fileScopes.set(file, own);
    }
    return variables;
}

/** @param {string} file */
export function scopeOf(file) {
    return (
        fileScopes.get(file) ??
        native.refuse(
            `foothold.scope("${file}"): the game has no such script; ` +
                "give its path from the project's folder, in quotes",
        )
    );
}
