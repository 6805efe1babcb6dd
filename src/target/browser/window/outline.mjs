// What a script declares, assigns, imports and mentions, found in one walk of its syntax tree.
import { note } from "./lacks.mjs";
import { parse } from "./parser.mjs";
import { isArithmetic, nameOf, objectOf, stringOf, targetsOf } from "./syntax.mjs";
import { Tunables } from "./tunables.mjs";

/** @typedef {import("acorn").AnyNode} Node */

/**
 * @typedef {object} Scope
 * @property {number} at The offset at which a statement can be put first in it.
 * @property {number} depth How many scopes are around it.
 * @property {Scope} [varScope] For a block, the function or file that its `var`s belong to.
 * @property {boolean} isWrapper It is the file, or a function in it that is called on the spot.
 * @property {string} [owner] The class or object that `this` stands for in it.
 */

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {string} [written] Its name in the original source, if a source map gives another.
 * @property {Scope} scope
 * @property {number} at Its offset.
 * @property {string} keyword Such as const, or "" for a function's parameter.
 * @property {number} [keywordAt] The offset of var, let or const.
 */

/**
 * A name whose value, between two offsets, is made of numbers alone.
 * @typedef {Declaration & {from: number, to: number}} Constant
 */

/**
 * Where a statement can go first in a body: "use strict" must stay ahead of it.
 * @param {Node[]} body @param {number} start
 */
function afterDirectives(body, start) {
    for (let i = 0; body[i] && "directive" in body[i]; i++) start = body[i].end;
    return start;
}

export class Outline {
    /** @type {Declaration[]} */
    declarations = [];
    /** @type {Constant[]} */
    constants = [];
    /** @type {Set<string>} Variables, and ".member"s, that change after they are declared. */
    assigned = new Set();
    /** @type {Set<string>} Variables that it uses. */
    mentioned = new Set();
    /** @type {Set<string>} "NAME=VALUE", where a bundler may have put the value for the name. */
    inlined = new Set();
    /** @type {Set<string>} Members that it uses. */
    members = new Set();
    /** @type {string[]} */
    imports = [];
    /** @type {string[]} The files that it gives to foothold.scope. */
    scopeFiles = [];
    /** @type {string[]} The classes that it gives to foothold.instance. */
    instanceClasses = [];
    /** @type {{name: string, from: number, to: number}[]} Each `new` outside its libraries. */
    constructions = [];
    /** @type {Node | null} What the call that is being visited calls. */
    _callee = null;
    /** @type {any[]} What the node that is being read wants visited: each node, then its scope. */
    _children = [];

    /**
     * @param {string} file @param {string} text @param {boolean} isModule
     * @param {import("./bundle.mjs").Bundle} bundle
     */
    constructor(file, text, isModule, bundle) {
        this._bundle = bundle;
        this.tunables = new Tunables(bundle);
        try {
            const body = parse(text, isModule, (at) => bundle.skip(at))?.body ?? [];
            this._visitAll(body, { at: afterDirectives(body, 0), depth: 0, isWrapper: true });
            // Depth first, on a stack of its own, because a long chain of operators is a deep tree.
            for (const stack = [], children = this._children; children.length || stack.length;) {
                while (children.length) stack.push(children.pop());
                this._read(stack.pop(), stack.pop());
            }
        } catch (error) {
            note(`the variables and constants of ${file} could not be read: ${error}`);
        }
        this._callee = null;
        this.tunables.finish();
    }

    /** @param {(Node | null)[]} nodes @param {Scope} scope */
    _visitAll(nodes, scope) {
        for (let i = 0; i < nodes.length; i++) this._visit(nodes[i], scope);
    }

    /** @param {Node | null | undefined} node @param {Scope} scope */
    _visit(node, scope) {
        if (node?.type === "Identifier") this.mentioned.add(node.name);
        else if (node && node.type !== "Literal") this._children.push(node, scope);
        else if (typeof node?.value === "number")
            for (const name of this._bundle.originsOf(node.start, node.value))
                this.inlined.add(`${name}=${node.value}`);
    }

    /** @param {Node} node @param {Scope} scope */
    _read(node, scope) {
        this.tunables.read(node, scope);
        switch (node.type) {
            case "MemberExpression":
                if (node.computed) break;
                this.members.add(nameOf(node.property));
                return this._visit(node.object, scope);
            case "CallExpression":
            case "NewExpression": {
                const { callee } = node;
                const name = nameOf(callee);
                const file = name === "scope" && stringOf(node.arguments[0]);
                if (file) this.scopeFiles.push(file);
                const made = name === "instance" && stringOf(node.arguments[0]);
                if (made) this.instanceClasses.push(made);
                if (node.type === "NewExpression" && node !== this._callee)
                    this._noteConstruction(node);
                this._callee = name === "call" && "object" in callee ? callee.object : callee;
                this._visit(callee, scope);
                return this._visitAll(node.arguments, scope);
            }
            case "AssignmentExpression":
                this._noteAssigned(node.left);
                break;
            case "UpdateExpression":
                this._noteAssigned(node.argument);
                break;
            case "BlockStatement":
                return this._visitAll(node.body, {
                    at: node.start + 1,
                    depth: scope.depth + 1,
                    varScope: scope.varScope ?? scope,
                    isWrapper: false,
                    owner: scope.owner,
                });
            case "StaticBlock": {
                const at = node.body[0]?.start;
                return this._visitAll(node.body, { at, depth: scope.depth + 1, isWrapper: false });
            }
            case "VariableDeclaration":
                return this._visitVariables(node, scope, false);
            case "Property":
            case "PropertyDefinition":
            case "MethodDefinition":
                if (node.computed) this._visit(node.key, scope);
                return this._visit(node.value, scope);
            case "FunctionDeclaration":
            case "FunctionExpression":
            case "ArrowFunctionExpression":
                return this._visitFunction(node, scope);
            case "ClassDeclaration":
            case "ClassExpression":
                return this._visitClass(node, scope);
            case "ForStatement":
                if (node.init?.type !== "VariableDeclaration") break;
                this._visitVariables(node.init, scope, true);
                return this._visitAll([node.test ?? null, node.update ?? null, node.body], scope);
            case "ForInStatement":
            case "ForOfStatement":
                if (node.left.type !== "VariableDeclaration") {
                    this._noteAssigned(node.left);
                    break;
                }
                this._visitVariables(node.left, scope, true);
                return this._visitAll([node.right, node.body], scope);
            case "ImportDeclaration":
            case "ImportExpression":
            case "ExportAllDeclaration":
            case "ExportNamedDeclaration": {
                const file = stringOf(node.source);
                if (file) this.imports.push(file);
            }
        }
        for (const child of Object.values(node)) {
            if (typeof child !== "object") continue;
            if (Array.isArray(child)) this._visitAll(child, scope);
            else if (child?.type) this._visit(child, scope);
        }
    }

    /** @param {import("acorn").NewExpression} node */
    _noteConstruction({ callee, start: from, end: to }) {
        if (this._bundle.isLibrary(from)) return;
        let name = this._bundle.classAt(from) ?? this.tunables.written(callee);
        // A default export, as TypeScript and Babel write it: Hero_1.default, _Hero2.default.
        if (name === "default" && callee.type === "MemberExpression")
            name = this.tunables.written(callee.object).replace(/^_|_?\d+$/g, "");
        this.constructions.push({ name, from, to });
    }

    /** @param {Node} pattern */
    _noteAssigned(pattern) {
        for (const target of targetsOf(pattern).filter(nameOf))
            this.assigned.add((target.type === "Identifier" ? "" : ".") + nameOf(target));
    }

    /** @param {Node} pattern @param {Scope} scope @param {string} keyword @param {number} [at] */
    _declare(pattern, scope, keyword, at) {
        for (const target of targetsOf(pattern)) {
            this.declarations.push({
                name: nameOf(target),
                written: this._bundle.nameAt(target.start),
                scope,
                at: target.start,
                keyword,
                keywordAt: at,
            });
        }
    }

    /**
     * @param {import("acorn").VariableDeclaration} node @param {Scope} around
     * @param {boolean} inLoopHead Where no statement can be put to reach a let or a const.
     */
    _visitVariables({ kind: keyword, start, declarations }, around, inLoopHead) {
        const scope = keyword === "var" ? (around.varScope ?? around) : around;
        for (const { id, init } of declarations) {
            if (!inLoopHead || keyword === "var") this._declare(id, scope, keyword, start);
            if (!inLoopHead && init && id.type === "Identifier")
                this._noteConstant({ name: id.name, scope, at: id.start, keyword }, init);
        }
        for (const { id, init } of declarations) {
            if (id.type !== "Identifier") this._visit(id, around);
            this._visit(init, around);
        }
    }

    /** @param {import("acorn").Function & Node} node @param {Scope} around */
    _visitFunction(node, around) {
        const { id, params, body } = node;
        const isWrapper = around.isWrapper && node === this._callee;
        if (id && node.type === "FunctionDeclaration") this._declare(id, around, "function");
        for (const param of params) if (param.type !== "Identifier") this._visit(param, around);
        if (body.type !== "BlockStatement") return this._visit(body, around);
        const owner = this.tunables.ownerOf(node, around);
        const at = afterDirectives(body.body, body.start + 1);
        const scope = { at, depth: around.depth + 1, isWrapper, owner };
        for (const param of params) this._declare(param, scope, "");
        return this._visitAll(body.body, scope);
    }

    /** @param {import("acorn").Class} node @param {Scope} scope */
    _visitClass({ type, id, superClass, body }, scope) {
        if (id && type === "ClassDeclaration") this._declare(id, scope, "class");
        this._visit(superClass, scope);
        for (const field of body.body) {
            if (id && field.type === "PropertyDefinition" && field.static && field.value) {
                const name = `${id.name}.${nameOf(field)}`;
                const declared = { name, scope, at: id.start, keyword: "const" };
                if (nameOf(field)) this._noteConstant(declared, field.value);
            }
            this._visit(field, scope);
        }
    }

    /**
     * Notes a value that is a number, or the numbers in an object.
     * @param {Declaration} declared @param {Node} value
     */
    _noteConstant(declared, value) {
        const object = objectOf(value);
        if (object) {
            for (const member of object.properties) {
                const name = `${declared.name}.${nameOf(member)}`;
                if (member.type === "Property" && nameOf(member))
                    this._noteConstant({ ...declared, name }, member.value);
            }
        } else if (isArithmetic(value)) {
            this.constants.push({ ...declared, from: value.start, to: value.end });
        }
    }
}
