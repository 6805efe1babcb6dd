// Parses the game's scripts with acorn, leniently: it is for QuickJS to report bad syntax.
//
// The parser lives only while the page is being read, so that no snapshot holds it.
import { native } from "./native.mjs";

/**
 * A subclass of acorn's Parser. Its methods are acorn's interface for plugins, which has no types.
 * @type {any}
 */
let Parser = null;

export function openParser() {
    const { Parser: Base, tokTypes } = native.loadAcorn();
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

export function closeParser() {
    Parser = null;
}

/**
 * A script's syntax tree, or null once the parser is closed. Throws if it cannot be parsed.
 * @param {string} text @param {boolean} isModule @returns {import("acorn").Program | null}
 */
export function parse(text, isModule) {
    const sourceType = isModule ? "module" : "script";
    // The adapter runs as the body of a function.
    const options = { ecmaVersion: "latest", sourceType, allowReturnOutsideFunction: true };
    return Parser && Parser.parse(text, options);
}
