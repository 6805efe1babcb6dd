// Numbers and the order of words, in American English. The rest of Intl is lacking.
import { approximate, watched } from "./lacks.mjs";
import { builtIn } from "./language.mjs";
import { window } from "./native.mjs";

/** @param {unknown} locale */
function checkLocale(locale) {
    if (locale && !/^en\b/.test(String(locale)))
        approximate("numbers and words are treated as English in every language");
}

const NUMBER_OPTIONS = /^(useGrouping|minimumIntegerDigits|m(in|ax)imumFractionDigits)$/;

/** @param {unknown} given @param {unknown} locale @param {any} options */
function formatNumber(given, locale, options = {}) {
    checkLocale(locale);
    if (!Object.keys(options).every((name) => NUMBER_OPTIONS.test(name)))
        approximate("a number is formatted without its style, notation or unit");
    const number = Number(given);
    const sign = number < 0 || Object.is(number, -0) ? "-" : "";
    if (!isFinite(number)) return isNaN(number) ? "NaN" : `${sign}∞`;
    const least = options.minimumFractionDigits ?? 0;
    const most = options.maximumFractionDigits ?? Math.max(least, 3);
    // It is the shortest decimal that is rounded, and not the double's exact value.
    const [mantissa, exponent] = Math.abs(number).toExponential().split("e");
    const rounded = Math.round(Number(`${mantissa}e${Number(exponent) + most}`)) / 10 ** most;
    const [whole, fraction = ""] = rounded.toFixed(most).split(".");
    const digits = whole.padStart(options.minimumIntegerDigits ?? 1, "0");
    const rest = fraction.replace(/0+$/, "").padEnd(least, "0");
    const grouped = options.useGrouping === false ? digits : digits.replace(/\B(?=(...)+$)/g, ",");
    return sign + grouped + (rest && `.${rest}`);
}

/** In Unicode's order, which puts them before digits and letters. */
const MARKS = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
const NUMBER_WIDTH = 30;

/**
 * Keys that are compared in turn: by letter, by accent, and by case with small letters first.
 * @param {unknown} text @param {any} options
 */
function sortKeys(text, options) {
    let whole = String(text).normalize("NFD");
    if (options.numeric) whole = whole.replace(/\d+/g, (n) => n.padStart(NUMBER_WIDTH, "0"));
    const bare = whole.replace(/[\u0300-\u036f]/g, "");
    const letters = bare
        .toLowerCase()
        .replace(/[\t\n -/:-@[-`{-~]/g, (mark) => String.fromCharCode(MARKS.indexOf(mark)));
    const cases = bare.replace(/[^]/g, (one) => (one === one.toLowerCase() ? "0" : "1"));
    const { sensitivity = "variant" } = options;
    return [
        letters,
        /accent|variant/.test(sensitivity) ? whole.toLowerCase() : "",
        /case|variant/.test(sensitivity) ? cases : "",
    ];
}

/** @param {unknown} a @param {unknown} b @param {unknown} locale @param {any} options */
function compareWords(a, b, locale, options = {}) {
    checkLocale(locale);
    const [first, second] = [sortKeys(a, options), sortKeys(b, options)];
    const level = first.findIndex((key, i) => key !== second[i]);
    return level < 0 ? 0 : first[level] < second[level] ? -1 : 1;
}

builtIn(Number.prototype, {
    /** @this {number} @param {unknown} locale @param {object} options */
    toLocaleString(locale, options) {
        return formatNumber(this, locale, options);
    },
});
builtIn(String.prototype, {
    /** @this {string} @param {unknown} other @param {unknown} locale @param {object} options */
    localeCompare(other, locale, options) {
        return compareWords(this, other, locale, options);
    },
});

// Both are called with and without `new`.
/** @param {unknown} locale @param {object} options */
function NumberFormat(locale, options) {
    return { format: (/** @type {unknown} */ number) => formatNumber(number, locale, options) };
}

/** @param {unknown} locale @param {object} options */
function Collator(locale, options) {
    /** @type {(a: unknown, b: unknown) => number} */
    const compare = (a, b) => compareWords(a, b, locale, options);
    return { compare };
}

window.Intl = watched({ NumberFormat, Collator }, "Intl");
