// Chance that follows the seed. A real browser runs this too (../real).
import { native } from "./native.mjs";

Math.random = native.random;

/** These take the place of crypto's. */
export const seededCrypto = {
    getRandomValues(/** @type {Uint32Array} */ array) {
        array.set(array.map(() => native.random() * 2 ** 32));
        return array;
    },
    randomUUID: () =>
        "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
            Math.floor(native.random() * 16).toString(16),
        ),
};
