// CSS selectors, compiled to functions.
import { DOMException } from "./exception.mjs";
import { native } from "./native.mjs";

/** @typedef {(element: any, scope?: any) => unknown} Test */

const MOST_KEPT = 500; // a game may build a new selector for each of its objects
const NAME = String.raw`(?:[\w\u0080-\uffff-]|\\.)+`;
const BRACKETS = String.raw`\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)`;
const PIECE = new RegExp(
    String.raw`\s*([>+~,])\s*|(\s+)|([#.]?)(${NAME}|\*)|(::?${NAME})(?:${BRACKETS})?|` +
        String.raw`\[\s*(${NAME})\s*(?:([~|^$*]?=)\s*("[^"]*"|'[^']*'|${NAME})\s*(i)?\s*)?\]`,
    "y",
);

/** @type {Record<string, (value: string, wanted: string) => boolean>} */
const OPERATORS = {
    "=": (value, wanted) => value === wanted,
    "~=": (value, wanted) => value.split(/\s+/).includes(wanted),
    "|=": (value, wanted) => `${value}-`.startsWith(`${wanted}-`),
    "^=": (value, wanted) => wanted !== "" && value.startsWith(wanted),
    "$=": (value, wanted) => wanted !== "" && value.endsWith(wanted),
    "*=": (value, wanted) => wanted !== "" && value.includes(wanted),
};

/** @type {Record<string, Test>} */
const STATES = {
    ":root": (one) => one.parentNode?.nodeType === 9,
    ":scope": (one, scope) => one === scope,
    ":empty": (one) => !one.hasChildNodes(),
    ":checked": (one) => (one.localName === "option" ? one.selected : one._isChecked),
    ":disabled": (one) => one._isDisabled,
    ":enabled": (one) => "disabled" in one && !one._isDisabled,
    ":focus": (one) => one === one.ownerDocument._focused,
    ":only-child": (one) => !one.previousElementSibling && !one.nextElementSibling,
};
const NEVER = /^(::.*|:(hover|active|visited|target|fullscreen|before|after|-\w+-.*))$/;
/** Chromium's other pseudo-classes. jQuery tries its own, such as :visible, and expects a throw. */
const LACKING = `active-view-transition active-view-transition-type any-link autofill default
    defined dir first-letter first-line focus-visible focus-within future host host-context in-range
    indeterminate invalid lang link modal only-of-type open optional out-of-range past
    picture-in-picture placeholder-shown popover-open read-only read-write required state
    target-current user-invalid user-valid valid xr-overlay`.split(/\s+/);

/** @param {string} name Such as ":nth-last-of-type". @param {string} formula @returns {Test} */
function position(name, formula) {
    const plain = formula.replace(/\s/g, "").replace("odd", "2n+1").replace("even", "2n");
    const [factor, offset] = plain.includes("n") ? plain.split("n") : ["0", plain];
    const step = Number(/\d/.test(factor) ? factor : `${factor}1`);
    return (one) => {
        const peers = (one.parentNode?._children ?? [one]).filter((/** @type {any} */ other) =>
            name.endsWith("type") ? other.nodeName === one.nodeName : other.nodeType === 1,
        );
        const index = peers.indexOf(one);
        const past = (name.includes("last") ? peers.length - index : index + 1) - Number(offset);
        return step ? past / step >= 0 && past % step === 0 : past === 0;
    };
}

/** @param {string} name @param {string} inner @param {boolean} lenient @returns {Test} */
function pseudoClass(name, inner, lenient) {
    if (name in STATES) return STATES[name];
    if (/^:(first|last|nth|nth-last)-(child|of-type)$/.test(name))
        return position(name, inner ?? "1");
    if (/^:(not|is|where|has)$/.test(name)) {
        const test = compileSelector(name === ":has" ? `:scope ${inner}` : inner, lenient);
        if (name === ":has") return (one) => one._search(test, 1).length;
        return name === ":not" ? (one, scope) => !test(one, scope) : test;
    }
    if (lenient || NEVER.test(name)) return () => false;
    if (!LACKING.includes(name.slice(1)))
        throw new DOMException(`'${name}' is not a valid selector.`, "SyntaxError");
    return native.refuse(`the game uses the selector "${name}", which the sandbox lacks`);
}

/** @param {string} name @param {string} operator @param {string} typed @param {unknown} anyCase */
function attribute(name, operator, typed, anyCase) {
    const fold = (/** @type {string} */ text) => (anyCase ? text.toLowerCase() : text);
    const wanted = fold(typed.replace(/^["']|["']$/g, ""));
    return (/** @type {any} */ one) => {
        const value = one.getAttribute(name);
        return value !== null && (!operator || OPERATORS[operator](fold(value), wanted));
    };
}

/** @param {string} mark @param {string} name @returns {Test} */
function simple(mark, name) {
    if (mark === "#") return (one) => one.id === name;
    if (mark === ".") return (one) => one._hasClass(name);
    const upper = name.toUpperCase();
    return name === "*" ? () => true : (one) => one.tagName === upper || one.tagName === name;
}

/** @param {Test} left @param {string} combinator @returns {Test} */
function related(left, combinator) {
    const step = "+~".includes(combinator) ? "previousElementSibling" : "parentElement";
    const isNear = "+>".includes(combinator);
    return (one, scope) => {
        for (let other = one[step]; other; other = isNear ? null : other[step])
            if (left(other, scope)) return true;
        return false;
    };
}

/** @param {Test} first @param {Test | null} second @returns {Test} */
const both = (first, second) =>
    second ? (one, scope) => first(one, scope) && second(one, scope) : first;

/**
 * Each selector of a list, with its specificity; null if the list is not valid.
 * @param {string} typed @param {boolean} lenient What the sandbox lacks then matches nothing.
 */
export function parseSelectors(typed, lenient) {
    const text = `${typed.trim()},`;
    const list = [];
    /** @type {Test | null} */
    let test = null;
    let [weight, isOpen] = [0, true];
    for (let at = 0; at < text.length;) {
        PIECE.lastIndex = at;
        const found = PIECE.exec(text);
        if (!found) return null;
        at += found[0].length;
        const [, combinator, space, mark, name, pseudo, inner, key, operator, value, flag] = found;
        if (combinator || space) {
            if (!test || isOpen) return null;
            if (combinator === ",") {
                list.push({ test, weight });
                [test, weight] = [null, 0];
            } else test = related(test, combinator ?? " ");
        } else if (name) {
            if (/^\d/.test(name)) return null;
            test = both(simple(mark, name.replace(/\\(.)/g, "$1")), test);
            weight += mark === "#" ? 1e6 : mark ? 1e3 : Number(name !== "*");
        } else {
            const part = pseudo
                ? pseudoClass(pseudo.toLowerCase(), inner, lenient)
                : attribute(key, operator, value ?? "", flag);
            test = both(part, test);
            weight += 1e3;
        }
        isOpen = Boolean(combinator || space);
    }
    return list;
}

/** @type {Map<string, Test>} */
const compiled = new Map();

/** @param {string} selector @returns {Test} */
export function compileSelector(selector, lenient = false) {
    const known = compiled.get(selector);
    if (known) return known;
    const list = parseSelectors(String(selector), lenient) ?? (lenient ? [] : null);
    if (!list) throw new DOMException(`'${selector}' is not a valid selector.`, "SyntaxError");
    /** @type {Test} */
    const test =
        list.length === 1 ? list[0].test : (one, scope) => list.some((s) => s.test(one, scope));
    if (compiled.size === MOST_KEPT) compiled.clear();
    if (!lenient) compiled.set(selector, test);
    return test;
}
