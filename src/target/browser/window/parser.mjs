// Parses the game's scripts with acorn, leniently: it is for QuickJS to report bad syntax.
//
// The parser lives only while the page is being read, so that no snapshot holds it.
import { native } from "./native.mjs";

const [SPACE, SLASH, BACKSLASH, ASCII_END] = [0x20, 0x2f, 0x5c, 0x80];
const BLANKS = /[ \t\r\n]*(?:\/\/.*)?/y;
const WORD = /[\w$]*/y;

/**
 * A subclass of acorn's Parser. Its methods are acorn's interface for plugins, which has no types.
 * @type {any}
 */
let Parser = null;

export function openParser() {
    const { Parser: Base, tokTypes, keywordTypes } = native.loadAcorn();
    const keywords = new Map(Object.entries(keywordTypes));
    Parser = class extends Base {
        // These only look for errors, and take most of the time on a large script.
        raiseRecoverable() {}
        checkUnreserved() {}
        declareName() {}
        validateRegExpFlags() {}
        validateRegExpPattern() {}
        strictDirective() {
            return false;
        }

        // acorn reads a character at a time, which is slow in an interpreter. These two take plain
        // spaces, line comments and ASCII words in one step, and leave the rest to it.
        /** @this {any} */
        skipSpace() {
            let code = this.input.charCodeAt(this.pos);
            if (code === SPACE) code = this.input.charCodeAt(++this.pos);
            if (code > SPACE && code < ASCII_END && code !== SLASH) return;
            BLANKS.lastIndex = this.pos;
            if (BLANKS.test(this.input)) this.pos = BLANKS.lastIndex;
            super.skipSpace();
        }
        /** @this {any} */
        readWord() {
            WORD.lastIndex = this.pos;
            WORD.test(this.input);
            const end = WORD.lastIndex;
            const next = this.input.charCodeAt(end);
            if (next >= ASCII_END || next === BACKSLASH) return super.readWord();
            const word = this.input.slice(this.pos, end);
            this.pos = end;
            this.containsEsc = false;
            return this.finishToken(keywords.get(word) ?? tokTypes.name, word);
        }

        /** @this {any} @param {any[]} parts */
        parseFunctionBody(...parts) {
            if (this.type === tokTypes.braceL) this.pos = this.skipBody(this.start) ?? this.pos;
            return super.parseFunctionBody(...parts);
        }

        // acorn recurses for each term of "a + b + c" and for each "else if", so a long chain
        // would overflow the stack. These go through a chain in a loop.
        /** @param {any[]} parts */
        buildBinary(...parts) {
            const built = super.buildBinary(...parts);
            if (built.operator !== "**") this.justBuilt = built; // that one has no tail call
            return built;
        }
        /**
         * @param {any} left @param {number} at @param {unknown} place
         * @param {number} precedence @param {unknown} inFor
         */
        parseExprOp(left, at, place, precedence, inFor) {
            if (left === this.justBuilt) {
                this.justBuilt = null;
                return left; // this is the tail call, and the caller's loop goes on from it
            }
            for (let before; left !== before && this.type.binop !== null; ) {
                before = left;
                left = super.parseExprOp(left, at, place, precedence, inFor);
            }
            return left;
        }
        /** @param {any} first */
        parseIfStatement(first) {
            for (let node = first; ; node = node.alternate = this.startNode()) {
                this.next();
                node.test = this.parseParenExpression();
                node.consequent = this.parseStatement("if");
                const hasElse = this.eat(tokTypes._else);
                const isLast = !hasElse || this.type !== tokTypes._if;
                if (hasElse && isLast) node.alternate = this.parseStatement("if");
                this.finishNode(node, "IfStatement");
                if (isLast) return first;
            }
        }

        // QuickJS has import attributes, which acorn gained only in 8.14.
        semicolon() {
            if (this.type === tokTypes._with && /["']/.test(this.input[this.lastTokEnd - 1])) {
                if (/^with\s*\{/.test(this.input.substr(this.start, 80))) {
                    this.next();
                    this.parseObj(false);
                }
            }
            super.semicolon();
        }
        /** @param {any} node */
        parseDynamicImport(node) {
            this.next();
            [node.source] = this.parseExprList(tokTypes.parenR, true, false);
            return this.finishNode(node, "ImportExpression");
        }
    };
}

export const isParserOpen = () => Parser !== null;

export function closeParser() {
    Parser = null;
    native.collectGarbage();
}

/**
 * A script's syntax tree, or null once the parser is closed. Throws if it cannot be parsed.
 * @param {string} text @param {boolean} isModule
 * @param {(at: number) => number | undefined} skipBody Given the offset of the brace that opens a
 *     function, that of the one which closes it, if it is to be taken for empty.
 * @returns {import("acorn").Program | null}
 */
export function parse(text, isModule, skipBody) {
    const sourceType = isModule ? "module" : "script";
    // The adapter runs as the body of a function.
    const options = { ecmaVersion: "latest", sourceType, allowReturnOutsideFunction: true };
    return Parser && Object.assign(new Parser(options, text), { skipBody }).parse();
}
