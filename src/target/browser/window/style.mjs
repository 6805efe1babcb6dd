// Styles: an element's own, the page's style sheets, media queries, and the cascade.
import { download } from "./files.mjs";
import { BLOCKS } from "./html.mjs";
import { mutated, observed } from "./mutations.mjs";
import { window } from "./native.mjs";
import { parseSelectors } from "./selectors.mjs";

export const VIEWPORT = { width: 1280, height: 720 };
export const SIDES = ["top", "right", "bottom", "left"];

/** @param {string} names */
const words = (names) => names.split(/\s+/);
const LENGTHS = new Set([
    ...words("width height min-width min-height max-width max-height font-size margin padding"),
    ...SIDES.flatMap((side) => [side, `margin-${side}`, `padding-${side}`, `border-${side}-width`]),
]);
/** The values that a property has when nothing sets it. */
const INITIAL = new Map([
    ...Object.entries({
        auto: "width height top right bottom left z-index cursor pointer-events image-rendering",
        none: "transform max-width max-height background-image float filter animation-name",
        visible: "visibility overflow overflow-x overflow-y",
        "0px": SIDES.map((s) => `margin-${s} padding-${s} border-${s}-width`).join(" "),
        static: "position",
        1: "opacity",
        "16px": "font-size",
        "content-box": "box-sizing",
        "rgb(0, 0, 0)": "color",
        "rgba(0, 0, 0, 0)": "background-color",
    }).flatMap(([value, names]) =>
        words(names).map((name) => /** @type {const} */ ([name, value])),
    ),
]);
const OTHERS = words(`align-items animation animation-delay animation-duration animation-play-state
    aspect-ratio background background-position background-position-x background-position-y
    background-repeat background-size border border-bottom border-color border-left border-radius
    border-right border-style border-top border-width box-shadow clip-path content display flex
    flex-direction font font-family font-style font-weight gap grid-template-columns
    grid-template-rows inset justify-content letter-spacing line-height object-fit outline rotate
    scale text-align text-decoration text-shadow touch-action transform-origin transition
    transition-duration translate user-select vertical-align white-space will-change zoom`);
const INHERITED = /^(--|(visibility|color|cursor|font.*|pointer-events|text-align)$)/;

/** A page without a doctype takes a bare number for pixels. Any other ignores it. */
export const mode = { quirks: false };

/** @param {string} text @returns {[name: string, value: string, important: boolean][]} */
function declarations(text) {
    const all = text.matchAll(/([\w-]+)\s*:((?:\([^)]*\)|"[^"]*"|'[^']*'|[^;])*)/g);
    return [...all].map(([, name, value]) => [
        name.startsWith("--") ? name : name.toLowerCase(),
        value.replace(/!\s*important/, "").trim(),
        /!\s*important/.test(value),
    ]);
}

/**
 * The properties that a declaration sets. Only the shorthands that size a box are taken apart.
 * @param {string} name @param {string} value @returns {string[][]}
 */
function longhands(name, value) {
    const [, side] = /^border(?:-(top|right|bottom|left))?$/.exec(name) ?? [0, null];
    if (side !== null) {
        const isDrawn = /solid|dashed|dotted|double|groove|ridge|inset|outset/.test(value);
        const width = isDrawn ? (/[\d.]+(px|r?em)|\b0\b(?![,.)])/.exec(value)?.[0] ?? "3px") : "0";
        return (side ? [side] : SIDES).map((one) => [`border-${one}-width`, width]);
    }
    if (name !== "margin" && name !== "padding" && name !== "inset") return [];
    const [top, right = top, bottom = top, left = right] = value.split(/\s+(?![^(]*\))/);
    const prefix = name === "inset" ? "" : `${name}-`;
    return [top, right, bottom, left].map((part, i) => [prefix + SIDES[i], part]);
}

export class CSSStyleDeclaration {
    /** @type {Record<string, string>} */
    _values = Object.create(null);
    /**
     * Its element, only while mutations are observed, since that makes a cycle.
     * @type {any}
     */
    _owner = null;
    /** See `remembered` in layout.mjs. */
    _stamp = 0;

    get cssText() {
        return Object.entries(this._values)
            .map(([name, value]) => `${name}: ${value};`)
            .join(" ");
    }
    set cssText(text) {
        this._values = Object.create(null);
        this._stamp = 0;
        for (const [name, value] of declarations(String(text))) this.setProperty(name, value);
    }
    get length() {
        return Object.keys(this._values).length;
    }
    /** @param {string} name @param {unknown} given */
    setProperty(name, given) {
        let value = `${given ?? ""}`;
        if (value === this._values[name]) return;
        if (value && LENGTHS.has(name)) {
            const number = +value;
            if (number && !mode.quirks) return;
            if (number || number === 0) value += "px";
            else if (value[0] === "N" || value === "undefinedpx") return;
        }
        this._stamp = 0;
        if (this._owner && observed.length)
            mutated(this._owner, "attributes", { attributeName: "style", oldValue: this.cssText });
        if (value) this._values[name] = value;
        else delete this._values[name];
    }
    /** @param {string} name @returns {string} */
    getPropertyValue(name) {
        let value = this._values[name];
        if (value === undefined && LENGTHS.has(name))
            for (const other in this._values)
                if (other[0] === name[0] || other === "inset")
                    for (const [part, given] of longhands(other, this._values[other]))
                        if (part === name) value = given;
        return value ?? "";
    }
    /** @param {string} name */
    removeProperty(name) {
        const old = this.getPropertyValue(name);
        this.setProperty(name, "");
        return old;
    }
}

/** @param {string} name */
export const camelCase = (name) => name.replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

for (const name of new Set([...LENGTHS, ...INITIAL.keys(), ...OTHERS])) {
    /** @type {PropertyDescriptor & ThisType<CSSStyleDeclaration>} */
    const property = {
        configurable: true,
        get() {
            return this.getPropertyValue(name);
        },
        set(value) {
            // Games place every sprite so on every frame. Of text, "NaNpx" sorts after the digits.
            const isPixels = typeof value === "string" && value < ":" && value.endsWith("px");
            if (!isPixels || this._owner) this.setProperty(name, value);
            else if (this._values[name] !== value) {
                this._values[name] = value;
                this._stamp = 0;
            }
        },
    };
    for (const key of [name, camelCase(name)])
        Object.defineProperty(CSSStyleDeclaration.prototype, key, property);
}

/** @type {Record<string, string>} */
const DESKTOP = {
    orientation: "landscape",
    hover: "none", // as in a headless Chromium
    "any-hover": "none",
    pointer: "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "display-mode": "browser",
};
/** @type {Record<string, number>} */
const MEASURES = { ...VIEWPORT, "aspect-ratio": 16 / 9, resolution: 1, "pixel-ratio": 1 };

/** @param {string} test Such as "(min-width: 600px)" or "screen". */
function hasFeature(test) {
    const [, bound, name, sign, typed] =
        /^\(\s*(?:-webkit-)?(min-|max-)?(?:device-)?([\w-]+)\s*(:|[<>]=?)?(.*)\)$/.exec(test) ?? [];
    if (!name) return test === "screen" || test === "all";
    if (!(name in MEASURES)) return sign ? DESKTOP[name] === typed.trim() : /pointer/.test(name);
    const [above, below = 1] = typed.split("/").map(parseFloat);
    const unit = /em/.test(typed) ? 16 : /dpi/.test(typed) ? 1 / 96 : 1;
    const excess = MEASURES[name] - (above / below) * unit;
    const relation = bound ? (bound === "min-" ? ">=" : "<=") : sign === ":" ? "=" : (sign ?? "");
    return relation.includes(excess > 0 ? ">" : excess < 0 ? "<" : "=");
}

/** @param {string} queries */
export function matchesMedia(queries) {
    return queries.split(",").some((query) => {
        const [, word, rest] = /^\s*(not\b|only\b)?([^]*)/.exec(query.toLowerCase()) ?? [];
        const holds = rest.split(/\band\b/).every((test) => hasFeature(test.trim() || "all"));
        return holds !== (word === "not");
    });
}

/** @typedef {{test: import("./selectors.mjs").Test, weight: number, value: string}} Rule */
const IMPORTANT = 1e9;

/** Adds a sheet's rules, by property. @param {string} css @param {Map<string, Rule[]>} rules */
function readSheet(css, rules) {
    /** For each block that is open, whether the rules in it apply. */
    const open = [true];
    const blocks = /([^{};]*)\{([^{}]*)\}|([^{};]*)\{|\}|[^{};]*;|[^{};]+$/g;
    for (const [whole, selectors, body, head] of css
        .replace(/\/\*[^]*?\*\//g, "")
        .matchAll(blocks)) {
        const [, kind, condition] = /^\s*@(media|supports|layer)\b([^]*)/.exec(head ?? "") ?? [];
        if (head !== undefined) open.push(kind === "media" ? matchesMedia(condition) : !!kind);
        else if (whole === "}") open.pop();
        if (!body || open.includes(false)) continue;
        const list = parseSelectors(selectors, true) ?? [];
        parsed.looksAround ||= /[+~]|-child|-of-type|:(has|empty|checked|focus)/.test(selectors);
        for (const [name, given, important] of declarations(body))
            for (const [part, value] of [[name, given], ...longhands(name, given)]) {
                if (!rules.has(part)) rules.set(part, []);
                for (const { test, weight } of list)
                    rules.get(part)?.push({ test, weight: weight + +important * IMPORTANT, value });
            }
    }
}

/**
 * The <style> and <link> elements that have been given a parent.
 * @type {Set<any>}
 */
export const sheets = new Set();
/**
 * `looksAround` is whether a selector depends on more than an element and those above it.
 * @type {{sources: string[], rules: Map<string, Rule[]>, looksAround: boolean}}
 */
let parsed = { sources: [], rules: new Map(), looksAround: false };

/** Sheets are read only when the game asks about a style or a size, which most never do. */
export function currentSheets() {
    const used = [];
    const sources = [];
    let isSame = true;
    for (const sheet of sheets) {
        if (!sheet._above) sheets.delete(sheet);
        if (!sheet.isConnected) continue;
        const source = sheet._get("href") ?? sheet.textContent;
        isSame &&= source === parsed.sources[sources.length];
        used.push(sheet);
        sources.push(source);
    }
    if (isSame && sources.length === parsed.sources.length) return parsed;
    parsed = { sources, rules: new Map(), looksAround: false };
    for (const [i, sheet] of used.entries()) {
        const isLink = sheet.localName === "link";
        // A sheet from another site is nearly always a font, and no reason to refuse a game.
        if (isLink && (sheet.rel !== "stylesheet" || /^(https?:)?\/\//.test(sources[i]))) continue;
        if (matchesMedia(sheet._get("media") ?? ""))
            readSheet(isLink ? (download(sources[i], false) ?? "") : sources[i], parsed.rules);
    }
    return parsed;
}

/** @param {any} element @param {string} name */
function browsersOwn(element, name) {
    const tag = element.localName;
    if (tag === "body" && name.startsWith("margin-")) return "8px";
    if (name !== "display") return INITIAL.get(name) ?? "";
    if (element.hidden || /^(head|script|style|template|title|link|meta)$/.test(tag)) return "none";
    if (tag === "li") return "list-item";
    if (BLOCKS.has(tag) || tag === "body" || tag === "html") return "block";
    return /^(button|input|select|textarea)$/.test(tag) ? "inline-block" : "inline";
}

/** @typedef {(element: any, name: string) => string} Cascade */

/**
 * A function that gives the value of an element's property, with the sheets as they are now.
 * @returns {Cascade}
 */
export function cascade() {
    const { rules } = currentSheets();
    return function valueOf(element, name) {
        let value = element._style?.getPropertyValue(name) ?? "";
        let best = value ? IMPORTANT : 0;
        const candidates = rules.get(name);
        if (candidates)
            for (const rule of candidates)
                if (rule.weight >= best && rule.test(element)) ({ value, weight: best } = rule);
        if (value === "inherit" || (!value && INHERITED.test(name)))
            value = element.parentElement ? valueOf(element.parentElement, name) : "";
        if (value.includes("var("))
            value = value.replace(
                /var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)/g,
                (/** @type {string} */ _, /** @type {string} */ variable, fallback = "") =>
                    (variable !== name && valueOf(element, variable)) || fallback.trim(),
            );
        return value || browsersOwn(element, name);
    };
}

window.CSSStyleDeclaration = CSSStyleDeclaration;
