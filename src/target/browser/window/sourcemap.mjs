// Source maps (ECMA-426), in a file of their own or inline.
import { isRemote, resolve } from "./files.mjs";
import { note } from "./lacks.mjs";
import { native } from "./native.mjs";

const COMMENT = "//# sourceMappingURL=";
const [OFFSET, SOURCE, LINE, COLUMN, NAME, FIELDS] = [0, 1, 2, 3, 4, 5];

/** @param {string} file */
export const isLibraryFile = (file) =>
    /(^|\/)(node_modules|bower_components|\.yarn)\/|\0|(^|\/)webpack\/(bootstrap|runtime)/.test(
        file,
    );

/**
 * A path without its dots.
 * @param {string} path
 */
export function normalise(path) {
    /** @type {string[]} */
    const parts = [];
    for (const part of path.split("/")) {
        if (part === ".." && parts.length && parts[parts.length - 1] !== "..") parts.pop();
        else if (part && part !== ".") parts.push(part);
    }
    return parts.join("/");
}

/**
 * Of records of `size` numbers, sorted by their first: the index of the last that is at most
 * `value`. It is negative if there is none.
 * @param {ArrayLike<number>} records @param {number} size @param {number} value
 */
export function lastUpTo(records, size, value) {
    let [low, high] = [0, records.length / size];
    while (low < high) {
        const middle = (low + high) >> 1;
        if (records[middle * size] <= value) low = middle + 1;
        else high = middle;
    }
    return (low - 1) * size;
}

export class SourceMap {
    /**
     * @param {string[]} files @param {string[]} names @param {Int32Array} segments
     * @param {(string[] | null)[]} lines Those of each file, if they are known.
     */
    constructor(files, names, segments, lines) {
        this._lines = lines;
        this.files = files;
        this._names = names;
        this._segments = segments;
    }

    /** The offset at which each original file's code begins or resumes. */
    parts() {
        const all = this._segments;
        const parts = [];
        for (let i = 0; i < all.length; i += FIELDS)
            if (all[i + SOURCE] !== all[i + SOURCE - FIELDS])
                parts.push({ at: all[i + OFFSET], file: this.files[all[i + SOURCE]] });
        return parts;
    }

    /** @param {number} at The offset of an identifier. @returns {string | undefined} */
    nameAt(at) {
        const i = lastUpTo(this._segments, FIELDS, at);
        return this._segments[i + OFFSET] === at
            ? this._names[this._segments[i + NAME]]
            : undefined;
    }

    /**
     * The text of the original's line, or "" if that is not known.
     * @param {number} at
     */
    lineAt(at) {
        const [all, i] = [this._segments, lastUpTo(this._segments, FIELDS, at)];
        return this._lines[all[i + SOURCE]]?.[all[i + LINE]] ?? "";
    }

    /**
     * The rest of the original's line, or "" if that is not known.
     * @param {number} at The offset of a token.
     */
    textAt(at) {
        const [all, i] = [this._segments, lastUpTo(this._segments, FIELDS, at)];
        return all[i + OFFSET] === at ? this.lineAt(at).slice(all[i + COLUMN]) : "";
    }

    /**
     * "FILE:LINE:COLUMN", or null if nothing is mapped between two offsets.
     * @param {number} at @param {number} from
     */
    placeAt(at, from) {
        const [all, i] = [this._segments, lastUpTo(this._segments, FIELDS, at)];
        if (i < 0 || all[i + OFFSET] < from) return null;
        return `${this.files[all[i + SOURCE]]}:${all[i + LINE] + 1}:${all[i + COLUMN] + 1}`;
    }
}

/**
 * @param {string} json @param {string} path Where the map is. @param {string} script
 * @param {boolean} whole
 */
function decode(json, path, script, whole) {
    const map = JSON.parse(json.replace(/^\ufeff?(\)\]\}'.*)?/, ""));
    if (map?.sections) throw new Error("it is an index map, which is not supported");
    if (map?.version !== 3 || !Array.isArray(map.sources) || typeof map.mappings !== "string")
        throw new Error('it needs "version": 3, "sources" and "mappings"');
    /** @type {string[]} */
    const files = map.sources.map((/** @type {unknown} */ source) => {
        const typed = `${map.sourceRoot ? `${map.sourceRoot}/` : ""}${source}`.replace(/\\/g, "/");
        // webpack and Parcel name a file from the project's folder.
        const rooted = /^(?:[\w-]+:\/\/[^/]*)?\/(?:__parcel_source_root\/)?(.*)/s.exec(typed);
        return normalise(rooted ? rooted[1] : `${path}/../${typed}`);
    });
    const brief = files.map((file) => Number(!whole && isLibraryFile(file))).join("");
    const segments = native.mappings(map.mappings, script, brief);
    if (!segments) throw new Error("its mappings are malformed, or are for another script");
    const names = Array.isArray(map.names) ? map.names.map(String) : [];
    const lines = files.map((file, i) => {
        const content = map.sourcesContent?.[i];
        return typeof content === "string" && !isLibraryFile(file) ? content.split("\n") : null;
    });
    return new SourceMap(files, names, new Int32Array(segments), lines);
}

/** @param {string} url A data: address, which may be of many megabytes. */
function inlineText(url) {
    const comma = url.indexOf(",");
    const data = url.slice(comma + 1);
    return url.slice(0, comma).endsWith("base64")
        ? native.decodeBase64(data)
        : decodeURIComponent(data);
}

/**
 * A script without the inline map on its last line, which acorn would be slow to pass.
 * @param {string} script
 */
export function withoutMap(script) {
    const last = script.lastIndexOf("\n", script.length - 2) + 1;
    return script.startsWith(COMMENT, last) ? script.slice(0, last) : script;
}

/**
 * A script's map, or null. As in a browser, one that is missing or damaged stops nothing.
 * @param {string} file @param {string} script
 * @param {boolean} whole Otherwise, of libraries it tells only where they begin.
 */
export function readMap(file, script, whole) {
    const comment = script.lastIndexOf(COMMENT);
    const url =
        comment < 0
            ? ""
            : script
                  .slice(comment + COMMENT.length)
                  .split("\n")[0]
                  .trim();
    const isInline = url.startsWith("data:");
    if (!url || (isRemote(url) && !isInline)) return null;
    try {
        const path = isInline ? file : resolve(url, file);
        const json = isInline ? inlineText(url) : native.read(path, false);
        if (json === null) throw new Error(`there is no file ${path}`);
        return decode(String(json), path, script, whole);
    } catch (error) {
        note(`the source map of ${file} is ignored: ${/** @type {Error} */ (error).message}`);
        return null;
    }
}
