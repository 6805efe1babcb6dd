// Small questions about the nodes of a syntax tree.

/** @typedef {import("acorn").AnyNode} Node */

const ARITHMETIC = new Set(["+", "-", "*", "/", "%", "**", "|", "<<", ">>"]);

/** @param {Node} node @returns {boolean} */
export function isArithmetic(node) {
    for (; node.type === "BinaryExpression"; node = node.left)
        if (!ARITHMETIC.has(node.operator) || !isArithmetic(node.right)) return false;
    if (node.type === "UnaryExpression")
        return ARITHMETIC.has(node.operator) && isArithmetic(node.argument);
    return node.type === "Literal" && typeof node.value === "number";
}

/**
 * The name of a variable, or of the member that is used or defined; "" if there is none.
 * @param {Node} node @returns {string}
 */
export function nameOf(node) {
    if (node.type === "Identifier") return node.name;
    if (node.type === "PrivateIdentifier") return `#${node.name}`;
    if (!("computed" in node) || node.computed) return "";
    return nameOf(node.type === "MemberExpression" ? node.property : node.key);
}

/** @param {Node | null | undefined} node */
export function stringOf(node) {
    if (node?.type === "TemplateLiteral" && !node.expressions.length)
        return node.quasis[0].value.cooked;
    return node?.type === "Literal" && typeof node.value === "string" ? node.value : null;
}

/**
 * The variables and members that a destructuring pattern, or a plain name, stores into.
 * @param {Node | null} node @returns {Node[]}
 */
export function targetsOf(node) {
    switch (node?.type) {
        case "ObjectPattern":
            return node.properties.flatMap(targetsOf);
        case "ArrayPattern":
            return node.elements.flatMap(targetsOf);
        case "Property":
            return targetsOf(node.value);
        case "AssignmentPattern":
            return targetsOf(node.left);
        case "RestElement":
            return targetsOf(node.argument);
        default:
            return node ? [node] : [];
    }
}

/**
 * The object literal that a value is, frozen or not.
 * @param {Node} node
 */
export function objectOf(node) {
    if (node.type === "CallExpression" && node.callee.type === "MemberExpression") {
        const called = `${nameOf(node.callee.object)}.${nameOf(node.callee)}`;
        if (called === "Object.freeze" && node.arguments.length) node = node.arguments[0];
    }
    return node.type === "ObjectExpression" ? node : null;
}
