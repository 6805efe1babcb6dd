// Which parts of a script are the game's own, and which are libraries.
//
// A source map says so, or else the comments that bundlers put between modules. The functions of a
// library are not parsed: that would take seconds, and its names would hide the game's.
import { note } from "./lacks.mjs";
import { native } from "./native.mjs";
import { isLibraryFile, lastUpTo, normalise, readMap } from "./sourcemap.mjs";

/** A script of this many characters may be a bundle. */
const LARGE = 100000;
/** With more pairs of braces, some 25,000 lines, a script is taken to hold a library. */
const MOST_BRACES = 8000;
/** A bundler puts the game after what it imports, so the end of such a module is still read. */
const TAIL = 100000;
/** A longer one was not written by hand. */
const LONGEST_LINE = 400;

/** As esbuild, Rolldown and webpack write them. */
const MODULE_COMMENT =
    /\n(?: {0,2}\/\/ |\/\/#region |;\/\/ (?:[A-Z ]+: )?|\/\*+\/ ")(\S+\.[cm]?[jt]sx?)"?:?$/gm;
const VENDORED = /^(?!src\/)(\w+\/)?(libs?|vendors?)\//;
/** With an @ in place of the name. */
const DECLARED = /\b(var|let|const|function|class)\s+@(?![\w$])|,\s*@\s*=[^=]/;
const CALLED = /\}\s*\)?\s*(\(|\.call\b)/y;

/** @param {string} text */
function commentedParts(text) {
    if (text.length < LARGE || !text.includes("node_modules/")) return [];
    const parts = [...text.matchAll(MODULE_COMMENT)].map((found) => ({
        at: found.index,
        file: normalise(found[1]),
    }));
    return parts.some(({ file }) => isLibraryFile(file)) ? parts : [];
}

export class Bundle {
    /** @type {number[]} The offset at which each part begins. */
    _starts = [];
    /** @type {{file: string, isLibrary: boolean}[]} Libraries that follow each other are one. */
    _parts = [];
    /** Where the game is taken to begin, in a large script that does not say so. */
    _guess = 0;
    /** @type {number[]} The offsets of declarations that are read wherever they are. */
    _wanted = [];

    /** @param {string} file @param {string} text @param {boolean} isModule */
    constructor(file, text, isModule) {
        this._file = file;
        this._text = text;
        const isLibrary = isLibraryFile(file);
        this._map = isLibrary ? null : readMap(file, text, false);
        const parts = isLibrary ? [] : (this._map?.parts() ?? commentedParts(text));
        for (const part of [{ at: 0, file }, ...parts]) this._addPart(part.at, part.file);
        const hasLibrary = this._parts.some((part) => part.isLibrary);
        const braces = hasLibrary || text.length >= LARGE ? native.braces(text) : null;
        this._braces = new Int32Array(braces ?? new ArrayBuffer(0));
        if (hasLibrary || this._braces.length / 2 <= MOST_BRACES) return;
        this._guess = isModule ? text.length - TAIL : text.length;
        // A plain script may have all of the game in one function, such as its onload.
        this._mayBeWrapped = !isModule && !text.slice(0, 2000).includes("define.amd");
        note(
            `${file} is taken to hold a library, so variables and constants inside most of its ` +
                "functions are not looked for; if it is a bundle, build it with a source map",
        );
    }

    /** @param {number} at @param {string} file */
    _addPart(at, file) {
        const isLibrary = isLibraryFile(file);
        if (isLibrary && this._parts[this._parts.length - 1]?.isLibrary) return;
        this._starts.push(at);
        this._parts.push({ file, isLibrary });
    }

    /** @param {number} at */
    _partAt(at) {
        return this._parts[lastUpTo(this._starts, 1, at)];
    }

    /** @param {number} at */
    isLibrary(at) {
        return this._partAt(at).isLibrary;
    }

    /** Whether it is even likely to be a library. @param {number} at */
    mayBeLibrary(at) {
        const { file, isLibrary } = this._partAt(at);
        return isLibrary || at < this._guess || VENDORED.test(file);
    }

    /** The original file. @param {number} at */
    fileAt(at) {
        return this._partAt(at).file;
    }

    /** Whether it is this file, or was made from it. @param {string} file */
    holds(file) {
        return this._parts.some((part) => part.file === file);
    }

    /** The original name of an identifier, if a source map gives one. @param {number} at */
    nameAt(at) {
        return this._map?.nameAt(at);
    }

    /** The class that a `new` first named, if a source map tells. @param {number} at */
    classAt(at) {
        return /^new\s+(?:[\w$]+\.)*([\w$]+)/.exec(this._map?.textAt(at) ?? "")?.[1];
    }

    /** Whether it was built from the project's own files, as a library's script was not. */
    isBuiltHere() {
        return this._parts.some(
            ({ file, isLibrary }) =>
                !isLibrary && file !== this._file && native.read(file, false) !== null,
        );
    }

    /**
     * If a number is not on its original line, the words that are: it may be the value of one.
     * @param {number} at @param {number} value
     */
    originsOf(at, value) {
        const line = this._map?.lineAt(at) ?? "";
        /** @type {string[]} */
        const words = (line.length < LONGEST_LINE && line.match(/\.?\d[\w.]*|[\w$]+/g)) || [];
        if (words.some((word) => Number(word) === value) || !words.length) return [];
        // What is declared there has only had its arithmetic done.
        const declared = [...line.matchAll(/([\w$]+) *(?:: *number *)?=(?![=>])/g)];
        return words.filter((word) => !declared.some((found) => found[1] === word));
    }

    /** "FILE:LINE", in the original if that is known. @param {number} at */
    where(at) {
        const original = this.isLibrary(at) ? null : this._map?.placeAt(at, 0);
        if (original) return original.replace(/:\d+$/, "");
        return `${this._file}:${this._text.slice(0, at).split("\n").length}`;
    }

    /**
     * Has the functions that may declare these names parsed after all. False if there are none.
     * @param {string[]} names
     */
    want(names) {
        const text = this._braces.length ? this._text : "";
        const known = this._wanted.length;
        // A regular expression would take seconds over a large script.
        for (const name of names)
            for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
                const end = at + name.length;
                const before = text.slice(Math.max(at - 40, 0), at);
                const around = `${before}@${text.slice(end, end + 4)}`;
                if (DECLARED.test(around) && (this._guess || this.mayBeLibrary(at)))
                    this._wanted.push(at);
            }
        return this._wanted.length > known;
    }

    /** @param {number} from @param {number} to */
    _isWanted(from, to) {
        return this._wanted.some((at) => at > from && at < to);
    }

    /**
     * The offset of the brace that closes a function, if it is not to be parsed.
     * @param {number} at That of the one which opens it.
     */
    skip(at) {
        const pair = lastUpTo(this._braces, 2, at);
        if (this._braces[pair] !== at) return undefined;
        const [end, part] = [this._braces[pair + 1], this._partAt(at)];
        if (this._isWanted(at, end)) return undefined;
        if (part.isLibrary) return part === this._partAt(end) ? end : undefined;
        if (!this._guess) return undefined;
        // Rollup wraps each CommonJS module so.
        if (/function require[A-Z_][\w$]*\(\) $/.test(this._text.slice(Math.max(at - 80, 0), at)))
            return end;
        if (at >= this._guess) return undefined;
        CALLED.lastIndex = end;
        const isAllOfIt =
            this._mayBeWrapped &&
            end - at > 0.9 * this._text.length &&
            end > this._text.length - 1000;
        return isAllOfIt || CALLED.test(this._text) ? undefined : end;
    }
}
