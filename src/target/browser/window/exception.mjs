// The errors that a browser's own calls throw.
import { window } from "./native.mjs";

/** @type {Record<string, number>} */
const CODES = {
    IndexSizeError: 1,
    HierarchyRequestError: 3,
    InvalidCharacterError: 5,
    NotFoundError: 8,
    NotSupportedError: 9,
    InvalidStateError: 11,
    SyntaxError: 12,
    InvalidAccessError: 15,
    SecurityError: 18,
    NetworkError: 19,
    AbortError: 20,
    DataCloneError: 25,
};

export class DOMException extends Error {
    constructor(message = "", name = "Error") {
        super(message);
        this.name = name;
        this.code = CODES[name] ?? 0;
    }
}

/** @param {string} call @param {number} given @param {number} least */
export function needArguments(call, given, least) {
    if (given < least) throw new TypeError(`${call} needs ${least} arguments, and got ${given}`);
}

/** @param {unknown} given */
export function finite(given) {
    if (!Number.isFinite(Number(given))) throw new TypeError(`${given} is not a finite number`);
    return Number(given);
}

window.DOMException = DOMException;
