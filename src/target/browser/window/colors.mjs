// CSS colors, as 0xRRGGBBAA.

export const GREY = 0x808080ff;

/**
 * The commoner names; the rest are grey.
 * @type {Record<string, string>}
 */
const NAMED = {
    black: "000",
    white: "fff",
    red: "f00",
    lime: "0f0",
    blue: "00f",
    yellow: "ff0",
    cyan: "0ff",
    aqua: "0ff",
    magenta: "f0f",
    green: "008000",
    orange: "ffa500",
    purple: "800080",
    brown: "a52a2a",
    pink: "ffc0cb",
    gold: "ffd700",
    silver: "c0c0c0",
    navy: "000080",
    teal: "008080",
    maroon: "800000",
    olive: "808000",
    skyblue: "87ceeb",
    lightblue: "add8e6",
    darkgreen: "006400",
    tomato: "ff6347",
    crimson: "dc143c",
    transparent: "0000",
};

/** @param {number[]} parts Red, green, blue and alpha, from 0 to 1. */
const pack = (parts) =>
    parts.reduce(
        (all, part) => all * 256 + Math.round(255 * Math.min(Math.max(part || 0, 0), 1)),
        0,
    );

/** @param {number} hue @param {number} saturation @param {number} light */
function fromHsl(hue, saturation, light) {
    return [0, 8, 4].map((turn) => {
        const k = (turn + hue / 30) % 12;
        return (
            light -
            saturation * Math.min(light, 1 - light) * Math.max(-1, Math.min(k - 3, 9 - k, 1))
        );
    });
}

/** @param {string} css @returns {number} */
export function parseColor(css) {
    const typed = css.trim().toLowerCase();
    const hex = /^#([\da-f]{3,8})$/.exec(typed)?.[1] ?? NAMED[typed];
    if (typeof hex === "string")
        return parseInt((hex.length < 6 ? hex.replace(/./g, "$&$&") : hex).padEnd(8, "f"), 16);
    const parts = typed.match(/[\d.]+%?/g) ?? [];
    if (parts.length < 3) return GREY;
    const share = (/** @type {number} */ i, /** @type {number} */ whole) =>
        parseFloat(parts[i]) / (parts[i].endsWith("%") ? 100 : whole);
    const rgb = typed.startsWith("hsl")
        ? fromHsl(share(0, 1), share(1, 100), share(2, 100))
        : [0, 1, 2].map((i) => share(i, 255));
    return pack([...rgb, parts.length > 3 ? share(3, 1) : 1]);
}

/** @param {number} color @param {number} alpha */
export const faded = (color, alpha) =>
    color - (color % 256) + pack([((color % 256) / 255) * alpha]);
