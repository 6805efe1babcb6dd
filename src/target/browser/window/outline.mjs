// What a script declares, assigns, imports and mentions, found from its tokens alone.
import { endsValue, isName, tokenize } from "./tokens.mjs";

/** @typedef {import("./tokens.mjs").Token} Token */

/**
 * @typedef {object} Scope
 * @property {number} at The offset at which a statement can be put first in it.
 * @property {number} end The index of its last token.
 * @property {number} depth How many scopes are around it.
 * @property {boolean} isFunction
 * @property {boolean} isWrapper It is the file, or a function in it that is called on the spot.
 */

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {Scope} scope
 * @property {number} at Its offset.
 * @property {string} keyword Such as const, or "" for a function's parameter.
 * @property {number} [keywordAt] The offset of var, let or const.
 */

/**
 * A name whose value is made of numbers alone.
 * @typedef {Declaration & {from: number, to: number}} Constant
 */

const ASSIGNS = /^(\+\+|--|(\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^])?=)$/;
const ARITHMETIC = /^(\.?\d.*(?<!n)|[-+*/%()|]|\*\*|<<|>>)$/;

export class Outline {
    /** @type {Declaration[]} */
    declarations = [];
    /** @type {Constant[]} */
    constants = [];
    /**
     * Variables, and ".member"s, that change after they are declared.
     * @type {Set<string>}
     */
    assigned = new Set();
    /**
     * Variables that it uses.
     * @type {Set<string>}
     */
    mentioned = new Set();
    /**
     * Members that it uses.
     * @type {Set<string>}
     */
    members = new Set();
    /** @type {string[]} */
    imports = [];
    /**
     * The indexes of names where they are declared.
     * @type {Set<number>}
     */
    _declared = new Set();
    /** The name of the class that was declared last. */
    _class = "";

    /** @param {string} source */
    constructor(source) {
        /** @type {Token[]} */
        this._tokens = tokenize(source);
        /** @type {Scope[]} */
        this._scopes = [
            {
                at: this._afterDirective(0, 0),
                end: Infinity,
                depth: 0,
                isFunction: true,
                isWrapper: true,
            },
        ];
        for (let i = 0; i < this._tokens.length; i++) this._visit(i);
        this._tokens = [];
    }

    /** @param {number} i */
    _text(i) {
        return this._tokens[i]?.text ?? "";
    }

    /**
     * "use strict" must stay first.
     * @param {number} i @param {number} otherwise
     */
    _afterDirective(i, otherwise) {
        return /^.use strict.$/.test(this._text(i))
            ? this._tokens[i].at + this._text(i).length
            : otherwise;
    }

    /** @param {number} i */
    _visit(i) {
        while (this._scopes[this._scopes.length - 1].end < i) this._scopes.pop();
        const { text } = this._tokens[i];
        const [before, after] = [this._text(i - 1), this._text(i + 1)];
        if (text === "{") this._open(i);
        else if (before === "." || before === "?.") this._noteMember(i);
        else if (text === "var" || text === "let" || text === "const") this._readDeclarators(i);
        else if (text === "static" && this._text(i + 2) === "=") this._readStatic(i + 1);
        else if (text === "function" || text === "class") this._readNamed(i);
        else if (text[0] === '"' || text[0] === "'") this._noteString(i);
        else if (after === "=>" && this._text(i + 2) !== "{")
            this._readPattern(this._tokens[i].pair, null, "");
        else if (
            isName(text) &&
            !this._declared.has(i) &&
            !(after === ":" && (before === "{" || before === ","))
        ) {
            this.mentioned.add(text);
            if (ASSIGNS.test(after) || before === "++" || before === "--") this.assigned.add(text);
        }
    }

    /** @param {number} i */
    _noteMember(i) {
        this.members.add(this._text(i));
        if (ASSIGNS.test(this._text(i + 1)) || /^(\+\+|--)$/.test(this._text(i - 3)))
            this.assigned.add(`.${this._text(i)}`);
    }

    /** @param {number} i */
    _noteString(i) {
        const before = this._text(i - 1);
        if (
            before === "from" ||
            before === "import" ||
            (before === "(" && this._text(i - 2) === "import")
        )
            this.imports.push(this._text(i).slice(1, -1));
    }

    /**
     * Opens a scope, if the brace begins a function or a block.
     * @param {number} i
     */
    _open(i) {
        const { at, pair: end } = this._tokens[i];
        const before = this._text(i - 1);
        const last = before === "=>" ? i - 2 : i - 1;
        const first = this._tokens[last]?.pair ?? 0;
        const head = this._text(first - 1);
        if (head === "switch" || !/^(|\)|=>|else|try|finally|do|;|\{|\})$/.test(before)) return;
        if (before === ")" && this._text(first - 2) === "extends") return;
        const isFunction =
            before === "=>" || (before === ")" && !/^(if|for|while|with|catch|await)$/.test(head));
        const outer = this._scopes[this._scopes.length - 1];
        const isWrapper =
            outer.isWrapper &&
            isFunction &&
            /^\)?(\(|\.call)/.test([1, 2, 3].map((n) => this._text(end + n)).join(""));
        const scope = {
            at: this._afterDirective(i + 1, at + 1),
            end,
            depth: outer.depth + 1,
            isFunction,
            isWrapper,
        };
        this._scopes.push(scope);
        if (isFunction) this._readPattern(first, scope, "");
    }

    /**
     * Declares the names in a name, a parameter list or a destructuring pattern.
     * @param {number} i @param {Scope | null} scope Null if no statement can see them.
     * @param {string} keyword
     */
    _readPattern(i, scope, keyword) {
        for (let j = i; j <= (this._tokens[i]?.pair ?? -1); j++) {
            const { text, at } = this._tokens[j];
            if (text === "=") j = this._endOfValue(j + 1) - 1;
            if (!isName(text) || this._text(j + 1) === ":") continue;
            this._declared.add(j);
            this.declarations.push({
                name: text,
                scope: scope ?? { ...this._scopes[0], depth: Infinity },
                at,
                keyword,
            });
        }
    }

    /**
     * The index after an expression that has no comma.
     * @param {number} start
     */
    _endOfValue(start) {
        let i = start;
        for (; i < this._tokens.length; i++) {
            const { text, startsLine, pair } = this._tokens[i];
            if (text === "," || text === ";" || ")]}".includes(text[0])) break;
            if (
                i > start &&
                startsLine &&
                endsValue(this._text(i - 1)) &&
                /^([\w$"'{!]|\+\+|--)/.test(text) &&
                !/^(in|instanceof|!==?)$/.test(text) &&
                !(text === "{" && this._text(i - 1) === ")")
            )
                break;
            for (i = Math.max(i, pair); this._tokens[i].pair > i;) i = this._tokens[i].pair;
        }
        return i;
    }

    /** @param {number} start The index of var, let or const. */
    _readDeclarators(start) {
        const keyword = this._text(start);
        const inLoopHead = this._text(start - 1) === "(";
        const around = this._scopes.filter((scope) => keyword !== "var" || scope.isFunction);
        const scope = inLoopHead && keyword !== "var" ? null : around[around.length - 1];
        for (let i = start + 1; isName(this._text(i)) || /^[[{]$/.test(this._text(i)); i++) {
            const { text: name, at } = this._tokens[i];
            const earlier = this.declarations.length;
            this._readPattern(i, scope, keyword);
            for (const made of this.declarations.slice(earlier))
                made.keywordAt = this._tokens[start].at;
            i = this._tokens[i].pair + 1;
            if (this._text(i) === "=") {
                const end = this._endOfValue(i + 1);
                if (scope && !inLoopHead && isName(name))
                    this._readConstant({ name, scope, at, keyword }, i + 1, end);
                i = end;
            }
            if (this._text(i) !== ",") break;
        }
    }

    /** @param {number} i The index of function or class. */
    _readNamed(i) {
        if (this._text(i) === "class") this._class = this._text(i + 1);
        const name = this._text(i + 1) === "*" ? i + 2 : i + 1;
        const first = this._text(i - 1) === "async" ? i - 1 : i;
        const before = this._text(first - 1);
        const isStatement =
            /^(|;|\{|\}|export|default)$/.test(before) ||
            (this._tokens[first].startsLine && endsValue(before));
        if (isStatement && isName(this._text(name)))
            this._readPattern(name, this._scopes[this._scopes.length - 1], this._text(i));
    }

    /** @param {number} i The index of a static field's name. */
    _readStatic(i) {
        const { text, at } = this._tokens[i];
        const scope = this._scopes[this._scopes.length - 1];
        this._declared.add(i);
        if (isName(this._class))
            this._readConstant(
                { name: `${this._class}.${text}`, scope, at, keyword: "const" },
                i + 2,
                this._endOfValue(i + 2),
            );
    }

    /**
     * Notes a value that is a number, or the numbers in an object.
     * @param {Declaration} declared @param {number} start @param {number} end
     */
    _readConstant(declared, start, end) {
        const frozen = this._text(start) === "Object" && this._text(start + 2) === "freeze";
        const brace = frozen ? start + 4 : start;
        if (this._text(brace) === "{") {
            for (let i = brace + 1; i < this._tokens[brace].pair;) {
                const next = this._endOfValue(i);
                if (isName(this._text(i)) && this._text(i + 1) === ":")
                    this._readConstant(
                        { ...declared, name: `${declared.name}.${this._text(i)}` },
                        i + 2,
                        next,
                    );
                i = next + 1;
            }
            return;
        }
        for (let i = start; i < end; i++) if (!ARITHMETIC.test(this._text(i))) return;
        if (end > start)
            this.constants.push({
                ...declared,
                from: this._tokens[start].at,
                to: this._tokens[end - 1].at + this._text(end - 1).length,
            });
    }
}
