// What a shader declares. Engines ask a linked program for its uniforms and attributes, and bind
// by the answers. Nothing is compiled, so one that a compiler would drop as unused is listed too.
import { WEBGL_1, WEBGL_2 } from "./webgl_constants.mjs";

/** @typedef {{name: string, type: number, size: number}} Variable As getActiveUniform gives it. */

/** @type {Record<string, string>} */
const SCALARS = { "": "FLOAT", i: "INT", u: "UNSIGNED_INT", b: "BOOL" };

/**
 * The constant for a type: FLOAT_VEC2 for vec2.
 * @param {string} type
 */
function constantOf(type) {
    const [, scalar, shape] = /^([iub]?)(vec\d|mat\d.*|sampler.*|int)$/.exec(type) ?? [];
    let name = type;
    if (shape === "int") name = scalar ? SCALARS.u : SCALARS.i;
    else if (shape?.startsWith("sampler"))
        name = (scalar && `${SCALARS[scalar]}_`) + shape.replace(/\dD|[A-Z][a-z]+/g, "_$&");
    else if (shape) name = `${SCALARS[scalar]}_${shape.replace(/(\d)x\1/, "$1")}`;
    name = name.toUpperCase().replace(/(\d)X/, "$1x");
    return WEBGL_1[name] ?? WEBGL_2[name];
}

/**
 * The value of an expression of whole numbers and macros. An unknown name is 0, as in C.
 * @param {string} expression @param {Map<string, string>} macros
 */
function valueOf(expression, macros) {
    let text = expression.replace(/\bdefined\s*\(?\s*(\w+)(\s*\))?/g, (all, name, close) =>
        String(Number(macros.has(name))).concat(close && !all.includes("(") ? close : ""),
    );
    for (let depth = 0; depth < 8; depth++)
        text = text.replace(/\b[A-Za-z_]\w*/g, (name) => macros.get(name) ?? "0");
    try {
        return /^[\d\s()<>=!&|+*/%-]+$/.test(text) ? Number(new Function(`return ${text}`)()) : 0;
    } catch {
        return 0;
    }
}

/**
 * The code without comments, directives and the branches that are not taken.
 * @param {string} source @param {Map<string, string>} macros Gains what is defined.
 */
function preprocess(source, macros) {
    /** @type {{on: boolean, taken: boolean}[]} */
    const branches = [];
    const kept = [];
    for (const line of source.replace(/\/\/.*|\/\*[^]*?\*\//g, " ").split("\n")) {
        const [, directive, rest] = /^\s*#\s*(\w+)\s*(.*?)\s*$/.exec(line) ?? [];
        const last = branches[branches.length - 1];
        if (directive?.startsWith("if")) {
            const on =
                directive === "if"
                    ? valueOf(rest, macros) !== 0
                    : macros.has(rest) === (directive === "ifdef");
            branches.push({ on, taken: on });
        } else if (last && (directive === "elif" || directive === "else")) {
            last.on = !last.taken && (directive === "else" || valueOf(rest, macros) !== 0);
            last.taken ||= last.on;
        } else if (directive === "endif") branches.pop();
        else if (branches.some(({ on }) => !on)) continue;
        else if (directive === "define") {
            const [, name, value] = /^(\w*)\s*(.*)/.exec(rest) ?? [];
            macros.set(name, value);
        } else if (directive === "undef") macros.delete(rest);
        else if (directive === "version") macros.set("__VERSION__", String(parseInt(rest, 10)));
        else if (!directive) kept.push(line);
    }
    return kept.join("\n");
}

/** @param {string} source @param {boolean} isVertex */
export function readShader(source, isVertex) {
    const macros = new Map([
        ["GL_ES", "1"],
        ["GL_FRAGMENT_PRECISION_HIGH", "1"],
        ["__VERSION__", "100"],
    ]);
    /** @type {Map<string, string[]>} The declarations of each one's members. */
    const structs = new Map();
    /** @type {{uniforms: Variable[], attributes: Variable[], blocks: string[]}} */
    const found = { uniforms: [], attributes: [], blocks: [] };

    /**
     * @param {string} declaration Such as "vec2 a, b[4]".
     * @param {string} prefix @returns {Variable[]}
     */
    function variablesOf(declaration, prefix) {
        const [, type, count, names = ""] =
            /^\s*(\w+)\s*(?:\[(.*?)\])?([^]*)/.exec(declaration) ?? [];
        return [...names.matchAll(/(\w+)\s*(?:\[(.*?)\])?/g)].flatMap(
            ([, bare, length = count]) => {
                const name = prefix + bare;
                const size = length ? valueOf(length, macros) : 1;
                const members = structs.get(type);
                if (!members)
                    return { name: length ? `${name}[0]` : name, type: constantOf(type), size };
                return Array.from({ length: size }, (_, i) =>
                    length ? `${name}[${i}]` : name,
                ).flatMap((item) => members.flatMap((member) => variablesOf(member, `${item}.`)));
            },
        );
    }

    let code = preprocess(source, macros)
        .replace(/\b[A-Za-z_]\w*/g, (word) => (/^\w+$/.exec(macros.get(word) ?? "") ?? [word])[0])
        .replace(/\b(lowp|mediump|highp|flat|smooth|invariant)\b|\blayout\s*\(.*?\)/g, "")
        .replace(/\bstruct\s+(\w+)\s*\{([^}]*)\}/g, (_, name, members) => {
            structs.set(name, members.split(";"));
            return name;
        })
        .replace(/\buniform\s+(\w+)\s*\{[^}]*\}/g, (_, name) => {
            found.blocks.push(name);
            return "";
        });
    for (let before = ""; before !== code; code = code.replace(/\{[^{}]*\}/g, ";")) before = code;
    for (const statement of code.split(";")) {
        const [, storage, rest] = /^\s*(uniform|attribute|in|const)\s([^]*)/.exec(statement) ?? [];
        if (storage === "const") {
            const [, name, value] = /(\w+)\s*=([^]*)/.exec(rest) ?? [];
            macros.set(name, `(${value})`);
        } else if (storage === "uniform") found.uniforms.push(...variablesOf(rest, ""));
        else if (storage && isVertex) found.attributes.push(...variablesOf(rest, ""));
    }
    return found;
}
