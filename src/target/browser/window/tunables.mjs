// The numbers that tune a game without being named constants: fields, settings in nested objects,
// and what is given to the physics. The outline's walk shows each node to a Tunables.
import { isArithmetic, nameOf, objectOf, stringOf } from "./syntax.mjs";

/** @typedef {import("acorn").AnyNode} Node */
/** @typedef {import("./outline.mjs").Scope} Scope */

/**
 * @typedef {object} Tunable
 * @property {string} name
 * @property {string} owner The class that it is in, or "".
 * @property {number} from @property {number} to The offsets of its value.
 * @property {string} [member] "Class.field" for the value of a field; "" for one that is handed
 *     over, so that what happens to it later does not matter.
 */

const PHYSICS =
    /veloc|speed|gravity|jump|accel|drag|bounce|friction|force|impulse|\bv[xy]$|\bvel_?[xy]?\b/i;
const AXES = ["x", "y", "z"];

/** @param {Node} node */
const isZero = (node) => node.type === "Literal" && node.value === 0;

export class Tunables {
    /** @type {Tunable[]} */
    all = [];
    /** @type {Map<string, number>} How many places store into each "Class.field". */
    _stores = new Map();
    /** @type {Set<string>} The last two names of each member that is stored into. */
    _paths = new Set();
    /** @type {Map<Node, string>} The class that a function or a class expression belongs to. */
    _owners = new Map();

    /** @param {import("./bundle.mjs").Bundle} bundle */
    constructor(bundle) {
        this._bundle = bundle;
    }

    /** As nameOf, but as it was before a bundler renamed it. @param {Node} node */
    written(node) {
        return (node.type === "Identifier" && this._bundle.nameAt(node.start)) || nameOf(node);
    }

    /** @param {import("acorn").Function & Node} node @param {Scope} around */
    ownerOf(node, around) {
        const name = node.id ? this.written(node.id) : "";
        return this._owners.get(node) ?? (/^[A-Z]/.test(name) ? name : around.owner);
    }

    /** @param {Node} node @param {Scope} scope */
    read(node, scope) {
        switch (node.type) {
            case "VariableDeclaration":
                for (const { id, init } of node.declarations)
                    if (init && id.type === "Identifier")
                        this._readVariable(this.written(id), init, scope, node.kind === "const");
                break;
            case "ExportDefaultDeclaration": {
                const stem = this._bundle.fileAt(node.start).replace(/^.*\/|\.\w+$/g, "");
                return this._readVariable(stem.replace(/\W/g, "_"), node.declaration, scope, true);
            }
            case "ClassDeclaration":
            case "ClassExpression":
                return this._readClass(node);
            case "AssignmentExpression":
                return this._readStore(node.left, node.operator === "=" ? node.right : null, scope);
            case "UpdateExpression":
                return this._readStore(node.argument, null, scope);
            case "CallExpression":
            case "NewExpression":
                return this._readCall(node, scope);
        }
    }

    /** Drops what the game goes on to change, which is state. */
    finish() {
        this._owners.clear();
        this.all = this.all.filter(({ name, member }) => {
            if (member && this._stores.get(member) !== 1) return false;
            return (
                member === "" ||
                !name.includes(".") ||
                name === member ||
                !this._paths.has(name.split(".").slice(-2).join("."))
            );
        });
    }

    /**
     * Notes a number, those in an object, or the parts of a vector.
     * @param {Omit<Tunable, "from" | "to">} place @param {Node} value
     * @param {(name: string, value: Node) => boolean} wanted
     */
    _note(place, value, wanted) {
        const object = objectOf(value);
        if (object) {
            for (const member of object.properties)
                if (member.type === "Property" && nameOf(member))
                    this._note(
                        { ...place, name: `${place.name}.${nameOf(member)}` },
                        member.value,
                        wanted,
                    );
        } else if (value.type === "CallExpression" || value.type === "NewExpression") {
            const isVector = /^vec/i.test(this.written(value.callee));
            if (isVector && PHYSICS.test(place.name)) this._noteParts(place, value.arguments);
        } else if (
            isArithmetic(value) &&
            wanted(place.name, value) &&
            !this._bundle.mayBeLibrary(value.start)
        ) {
            this.all.push({ ...place, from: value.start, to: value.end });
        }
    }

    /** @param {Omit<Tunable, "from" | "to">} place @param {Node[]} parts */
    _noteParts(place, parts) {
        parts.slice(0, AXES.length).forEach((part, i) => {
            const name = parts.length > 1 ? `${place.name}.${AXES[i]}` : place.name;
            if (!objectOf(part)) this._note({ ...place, name }, part, (_, value) => !isZero(value));
        });
    }

    /**
     * @param {Omit<Tunable, "from" | "to">} place @param {Node} value
     * @param {boolean} isConfig Any number that is nested in it counts, and not only physics.
     */
    _noteSettings(place, value, isConfig = true) {
        const wanted = (/** @type {string} */ path, /** @type {Node} */ number) =>
            !isZero(number) && ((isConfig && path.split(".").length > 2) || PHYSICS.test(path));
        this._note(place, value, wanted);
    }

    /**
     * @param {string} owner @param {string} field @param {Node | null} value
     * @param {boolean} isStatic
     */
    _noteField(owner, field, value, isStatic) {
        if (!value) return;
        const member = `${owner}.${field}`;
        this._countStore(member);
        const place = isStatic
            ? { name: member, owner: "" }
            : { name: field.replace("#", ""), owner };
        if (field) this._note({ ...place, member }, value, (_, number) => !isZero(number));
    }

    /** @param {string} member */
    _countStore(member) {
        this._stores.set(member, (this._stores.get(member) ?? 0) + 1);
    }

    /**
     * @param {string} name @param {Node} value @param {Scope} scope
     * @param {boolean} isConstant
     */
    _readVariable(name, value, scope, isConstant) {
        const object = objectOf(value);
        if (
            value.type === "ClassExpression" ||
            (value.type === "FunctionExpression" && /^[A-Z]/.test(name))
        )
            this._owners.set(value, name);
        for (const member of object?.properties ?? [])
            if (member.type === "Property" && member.value.type === "FunctionExpression")
                this._owners.set(member.value, name);
        if (object || isConstant) this._noteSettings({ name, owner: scope.owner ?? "" }, value);
    }

    /** @param {import("acorn").Class & Node} node */
    _readClass(node) {
        const name = this._owners.get(node) ?? (node.id ? this.written(node.id) : "");
        const owner = name.replace(/^_/, ""); // esbuild's name for a class that mentions itself
        for (const member of node.body.body) {
            if (member.type === "StaticBlock" || !member.value) continue;
            if (/Function/.test(member.value.type)) this._owners.set(member.value, owner);
            else this._noteField(owner, nameOf(member), member.value, member.static);
        }
    }

    /**
     * @param {Node} target @param {Node | null} value Null if it depends on the old one.
     * @param {Scope} scope
     */
    _readStore(target, value, scope) {
        if (target.type !== "MemberExpression" || target.computed) return;
        const [{ object }, field] = [target, nameOf(target)];
        const isPrototype = object.type === "MemberExpression" && nameOf(object) === "prototype";
        const holder = this.written(isPrototype ? object.object : object).replace(/^_/, "");
        const isStatic = object.type === "Identifier" && /^[A-Z]/.test(holder);
        const isField = isStatic || isPrototype || object.type === "ThisExpression";
        const owner = isStatic || isPrototype ? holder : (scope.owner ?? "");
        this._paths.add(`${holder}.${field}`);
        if (value?.type === "FunctionExpression" && isField) this._owners.set(value, owner);
        if (!value) return this._countStore(`${owner}.${isField ? field : ""}`);
        if (isField) this._noteField(owner, field, value, isStatic);
        // A push such as `this.vy = -12` tunes the game, though what it goes into is state.
        const name = AXES.includes(field) ? `${holder}.${field}` : field;
        if (PHYSICS.test(name) && !isStatic && !objectOf(value))
            this._noteParts({ name, owner, member: "" }, [value]);
    }

    /**
     * @param {import("acorn").CallExpression | import("acorn").NewExpression} node
     * @param {Scope} scope
     */
    _readCall({ type, callee, arguments: given }, scope) {
        const owner = scope.owner ?? "";
        // A field, as compilers write it for older browsers: define(this, "speed", 360).
        const field = given.length === 3 && stringOf(given[1]);
        if (field && type === "CallExpression" && callee.type === "Identifier") {
            const holder = this.written(given[0]).replace(/^_/, "");
            if (given[0].type === "ThisExpression") this._noteField(owner, field, given[2], false);
            else if (/^[A-Z]/.test(holder)) this._noteField(holder, field, given[2], true);
            return;
        }
        let name = callee.type === "Super" ? owner : this.written(callee);
        if (/^set(To)?$/.test(name) && callee.type === "MemberExpression")
            name = nameOf(callee.object);
        if (!name || name === "freeze") return;
        // A plain call's nested objects are mostly for tweens and effects.
        const isConstructor = type === "NewExpression" || callee.type === "Super";
        for (const one of given)
            if (objectOf(one)) this._noteSettings({ name, owner, member: "" }, one, isConstructor);
        if (PHYSICS.test(name)) this._noteParts({ name, owner, member: "" }, given);
    }
}
