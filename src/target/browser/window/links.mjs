// How the adapter reaches the variables that sources.mjs has exposed. A real browser runs this too
// (../real), so what it is told is plain data.
import { native, window } from "./native.mjs";

/**
 * @typedef {object} Exposure
 * @property {string | null} file As foothold.scope() is given it. Null: the bare name.
 * @property {string} name
 * @property {string} where The places that declare it.
 * @property {boolean} isAmbiguous There is more than one.
 * @property {boolean} yieldsToGlobal
 */

/** @type {Exposure[]} */
export const exposures = [];

/**
 * The getter and setter of each exposure, once its scope has run.
 * @type {Function[][]}
 */
const links = [];
Object.defineProperty(window, "__foothold", { value: links });

/**
 * The latest object of each class that the adapter asks for.
 * @type {Map<string, unknown>}
 */
export const instances = new Map();
Object.assign(links, {
    /** @param {string} name @param {unknown} made */
    keep(name, made) {
        instances.set(name, made);
        return made;
    },
});

/** Those that the adapter has by their bare names. */
export const variables = Object.create(null);

/** @type {Map<string, object>} */
export const fileScopes = new Map();

/**
 * Returns the index in `__foothold` at which the variable's scope is to put its getter and setter.
 * @param {Exposure} exposure
 */
export function expose(exposure) {
    const { file, name, isAmbiguous, yieldsToGlobal } = exposure;
    const missing = () => {
        if (isAmbiguous)
            native.refuse(
                `the adapter uses "${name}", which is declared at each of ${exposure.where}; ` +
                    `say which with foothold.scope("FILE").${name}`,
            );
        throw new ReferenceError(`"${name}" does not exist yet: ${exposure.where} has not run`);
    };
    exposures.push(exposure);
    const id = links.push([missing, missing]) - 1;
    const global = [() => window[name], (/** @type {unknown} */ value) => (window[name] = value)];
    const find = () =>
        yieldsToGlobal && Object.prototype.hasOwnProperty.call(window, name) ? global : links[id];
    if (file !== null && !fileScopes.has(file)) fileScopes.set(file, {});
    Object.defineProperty(file === null ? variables : fileScopes.get(file), name, {
        get() {
            const read = find()[0];
            try {
                return read();
            } catch (error) {
                // Thrown again, since the getter lies in the game's file, which is not at fault.
                throw new ReferenceError(/** @type {Error} */ (error).message);
            }
        },
        set: (value) => {
            find()[1](value);
        },
    });
    return id;
}

/** @param {string} file */
export function scopeOf(file) {
    return (
        fileScopes.get(file) ??
        native.refuse(
            `foothold.scope("${file}"): the game has no such script; ` +
                "give its path from the project's folder, in quotes",
        )
    );
}
