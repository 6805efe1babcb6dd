// Splits JavaScript into tokens and pairs its brackets. It never fails: QuickJS reports bad syntax.

/**
 * @typedef {object} Token
 * @property {string} text
 * @property {number} at Its offset in the source.
 * @property {boolean} startsLine
 * @property {number} pair For a bracket, the index of the other; otherwise its own.
 */

const SPACE = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;
const WORD = /[\w$\u0080-\uffff#]+/y;
const NUMBER = /0[xob][\w]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d+)?n?/iy;
const STRING = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'/y;
const TEMPLATE = /[`}](?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;
const REGEXP = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const OPERATOR =
    /\.\.\.|=>|\+\+|--|\?\.(?!\d)|[=!]==?|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^<>])=?|[^]/y;

export const KEYWORDS = new Set(
    `await break case catch class const continue default delete do else export extends false
    finally for function if import in instanceof let new null of return super switch this throw
    true try typeof var void while with yield`.split(/\s+/),
);

/** @param {string | undefined} text */
export const isName = (text) =>
    text !== undefined && /^[a-z_$\u0080-\uffff]/i.test(text) && !KEYWORDS.has(text);

/**
 * Whether an expression can end with this token.
 * @param {string} text
 */
export const endsValue = (text) =>
    /^(this|true|false|null|\+\+|--|[)\]}]|["'\d].*|\.\d.*|\/.+\/\w*|.+`)$/s.test(text) ||
    isName(text);

/** @param {Token[]} tokens */
function regexpMayFollow(tokens) {
    const last = tokens[tokens.length - 1];
    if (!last || last.text === "}") return true;
    if (last.text === ")") return /^(if|while|for)$/.test(tokens[last.pair - 1]?.text);
    return !endsValue(last.text) && tokens[tokens.length - 2]?.text !== ".";
}

/** @param {RegExp} pattern @param {string} source @param {number} at */
function take(pattern, source, at) {
    pattern.lastIndex = at;
    return pattern.exec(source)?.[0];
}

/** @param {string} source @param {number} at @param {Token[]} tokens @param {boolean} inTemplate */
function tokenAt(source, at, tokens, inTemplate) {
    const first = source[at];
    if (first === "`" || (first === "}" && inTemplate)) return take(TEMPLATE, source, at);
    if ("(){}[],;:".includes(first)) return first;
    if (first === '"' || first === "'") return take(STRING, source, at);
    if (first === "/" && regexpMayFollow(tokens)) return take(REGEXP, source, at);
    return first === "." || (first >= "0" && first <= "9")
        ? take(NUMBER, source, at)
        : take(WORD, source, at);
}

/** @param {string} source */
export function tokenize(source) {
    /** @type {Token[]} */
    const tokens = [];
    /** @type {number[]} */
    const open = [];
    for (let at = 0; ;) {
        const space = take(SPACE, source, at) ?? "";
        at += space.length;
        if (at >= source.length) return tokens;
        const inTemplate = source[at] === "}" && tokens[open[open.length - 1]]?.text.endsWith("${");
        const text = tokenAt(source, at, tokens, inTemplate) ?? take(OPERATOR, source, at) ?? " ";
        const index = tokens.length;
        const token = { text, at, startsLine: space.includes("\n"), pair: index };
        if (")]}".includes(text[0]) && open.length) {
            token.pair = open.pop() ?? index;
            tokens[token.pair].pair = index;
        }
        if (text === "(" || text === "[" || text.endsWith("{")) open.push(index);
        tokens.push(token);
        at += text.length;
    }
}
