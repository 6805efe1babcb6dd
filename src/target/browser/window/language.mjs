// Where the standard leaves a choice, QuickJS is made to choose as Chromium's V8 does.
import { approximate } from "./lacks.mjs";
import { window } from "./native.mjs";

/**
 * Adds members as built-in ones are: not enumerable.
 * @param {object} holder @param {object} members
 */
export function builtIn(holder, members) {
    for (const [name, value] of Object.entries(members))
        Object.defineProperty(holder, name, { value, writable: true, configurable: true });
}

// A stack overflow, and a string that is too long, are RangeErrors.
const overflow = window.InternalError.prototype;
Object.setPrototypeOf(overflow, RangeError.prototype);
delete overflow.name;
delete overflow.constructor;
delete window.InternalError;

const SHORT_SORT = 64;

/**
 * Binary insertion after the first run, as in V8's TimSort. Each comparison has the later item
 * first and asks only whether the answer is negative, which decides what `a > b` does.
 * @param {any[]} items @param {(a: any, b: any) => number} compare @returns {any[]}
 */
function sorted(items, compare) {
    const count = items.length;
    if (count < 2) return items;
    const descends = compare(items[1], items[0]) < 0;
    let run = 2;
    while (run < count && compare(items[run], items[run - 1]) < 0 === descends) run++;
    if (descends) items = items.slice(0, run).reverse().concat(items.slice(run));
    if (run < count && count >= SHORT_SORT) {
        const split = Math.max(run, count >> 1);
        const head = items.slice(0, split);
        const tail = sorted(items.slice(split), compare);
        return merged(split === run ? head : sorted(head, compare), tail, compare);
    }
    for (; run < count; run++) {
        const item = items[run];
        let low = 0;
        for (let high = run; low < high;) {
            const middle = (low + high) >> 1;
            if (compare(item, items[middle]) < 0) high = middle;
            else low = middle + 1;
        }
        for (let i = run; i > low; i--) items[i] = items[i - 1];
        items[low] = item;
    }
    return items;
}

/** @param {any[]} head @param {any[]} tail @param {(a: any, b: any) => number} compare */
function merged(head, tail, compare) {
    const all = [];
    let h = 0;
    let t = 0;
    while (h < head.length && t < tail.length)
        all.push(compare(tail[t], head[h]) < 0 ? tail[t++] : head[h++]);
    return all.concat(head.slice(h), tail.slice(t));
}

const { sort, slice, filter, includes } = Array.prototype;
builtIn(Array.prototype, {
    /** @this {any[]} @param {any} compare */
    sort(compare) {
        if (typeof compare !== "function") return sort.call(this, compare);
        const hasGaps = includes.call(this, undefined);
        const items = hasGaps ? filter.call(this, (one) => one !== undefined) : slice.call(this);
        const result = sorted(items, compare);
        if (hasGaps) sort.call(this, () => 0); // which moves them to the end
        for (let i = 0; i < result.length; i++) this[i] = result[i];
        return this;
    },
    /** @this {any[]} @param {any} compare */
    toSorted(compare) {
        return Array.from(this).sort(compare);
    },
});

builtIn(Array, {
    /** @param {any} items @param {(item: any, index: number) => unknown} map */
    async fromAsync(items, map = (item) => item) {
        const all = [];
        for await (const item of items[Symbol.asyncIterator] ? items : Array.from(items))
            all.push(await map(item, all.length));
        return all;
    },
});

builtIn(Error, {
    /** @param {object} error */
    captureStackTrace(error) {
        builtIn(error, { stack: new Error().stack });
    },
});

Object.defineProperty(Function.prototype, "caller", {
    get() {
        approximate("a function's caller is null");
        return null;
    },
});

/** RegExp.$1 and its kin. They make every match slower, so only a game that names them has them. */
export function supportOldMatches() {
    const exec = RegExp.prototype.exec;
    /** @type {string[]} */
    let last = [];
    builtIn(RegExp.prototype, {
        /** @this {RegExp} @param {string} text */
        exec(text) {
            const match = exec.call(this, text);
            if (match) last = match;
            return match;
        },
    });
    for (let group = 0; group <= 9; group++)
        Object.defineProperty(RegExp, group ? `$${group}` : "lastMatch", {
            get: () => last[group] ?? "",
        });
}
