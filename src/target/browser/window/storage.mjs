// What a page remembers: storage, cookies and its history. All are empty at first.
import { later } from "./clock.mjs";
import { document } from "./document.mjs";
import { fire } from "./events.mjs";
import { URL } from "./files.mjs";
import { watched } from "./lacks.mjs";
import { structuredClone } from "./messages.mjs";
import { window } from "./native.mjs";

/** Its items are its own properties, as in a browser. */
class Storage {
    get length() {
        return Object.keys(this).length;
    }
    /** @param {number} index */
    key(index) {
        return Object.keys(this)[index] ?? null;
    }
    /** @param {unknown} name */
    getItem(name) {
        return Object.getOwnPropertyDescriptor(this, String(name))?.value ?? null;
    }
    /** @param {string} name @param {unknown} value */
    setItem(name, value) {
        Reflect.set(this, name, value);
    }
    /** @param {string} name */
    removeItem(name) {
        Reflect.deleteProperty(this, name);
    }
    clear() {
        for (const name of Object.keys(this)) this.removeItem(name);
    }
}

const newStorage = () =>
    new Proxy(new Storage(), {
        set: (items, name, value) => Reflect.set(items, name, String(value)),
    });

/** @type {Map<string, {pair: string, isForSite: boolean}>} */
const cookies = new Map();
Object.defineProperty(document, "cookie", {
    // Those for the whole site come last, as they do for a page in a folder.
    get: () =>
        [...cookies.values()]
            .sort((a, b) => Number(a.isForSite) - Number(b.isForSite))
            .map(({ pair }) => pair)
            .join("; "),
    set(given) {
        const text = String(given);
        const pair = text.split(";")[0].trim();
        const name = pair.split("=")[0];
        const age = /;\s*max-age=([^;]*)/i.exec(text)?.[1];
        const end = /;\s*expires=([^;]*)/i.exec(text)?.[1] ?? "";
        if (cookies.get(name)?.pair !== pair) cookies.delete(name); // the oldest is listed first
        if (age ? Number(age) <= 0 : Date.parse(end) <= Date.now()) cookies.delete(name);
        else cookies.set(name, { pair, isForSite: /;\s*path=\/\s*(;|$)/i.test(text) });
    },
});

/** @type {{state: unknown, url: string | null}[]} */
const entries = [{ state: null, url: null }];
let current = 0;

/** @param {number} index */
function visit(index) {
    entries[current].url ??= window.location.href;
    const { href, pathname, search, hash } = new URL(entries[(current = index)].url);
    Object.assign(window.location, { href, pathname, search, hash });
}

/** @param {unknown} state @param {unknown} url */
function entryFor(state, url) {
    const { href } = window.location;
    return { state: structuredClone(state), url: new URL(url ?? href, href).href };
}

const history = {
    scrollRestoration: "auto",
    get length() {
        return entries.length;
    },
    get state() {
        return entries[current].state;
    },
    /** @param {unknown} state @param {unknown} _title @param {unknown} url */
    pushState(state, _title, url) {
        entries.splice(current + 1, Infinity, entryFor(state, url));
        visit(current + 1);
    },
    /** @param {unknown} state @param {unknown} _title @param {unknown} url */
    replaceState(state, _title, url) {
        entries[current] = entryFor(state, url);
        visit(current);
    },
    /** @param {number} steps */
    go(steps) {
        if (!steps) return window.location.reload();
        later(() => {
            if (!entries[current + steps]) return;
            visit(current + steps);
            fire(window, "popstate", { state: history.state });
        });
    },
    back: () => history.go(-1),
    forward: () => history.go(1),
};

Object.assign(window, { Storage, localStorage: newStorage(), sessionStorage: newStorage() });
window.history = watched(history, "history");
