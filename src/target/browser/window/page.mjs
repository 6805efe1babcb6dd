// Loads the page: its elements, then its scripts in a browser's order, then the load events.
import { isInMemory } from "./blobs.mjs";
import { advance, holdTasks, later, settle, time } from "./clock.mjs";
import { document } from "./document.mjs";
import { Element, elementClasses } from "./element.mjs";
import { fire } from "./events.mjs";
import { URL, address, download, isRemote, resolve, site } from "./files.mjs";
import { addNow, parseHtml } from "./html.mjs";
import { fail, texts } from "./lacks.mjs";
import { supportOldMatches } from "./language.mjs";
import { native, window } from "./native.mjs";
import { locateSite, pageLocation } from "./site.mjs";
import {
    addSource,
    editedText,
    findModule,
    importMap,
    looksLikeModule,
    readSource,
} from "./sources.mjs";
import { mode } from "./style.mjs";
import { reflect } from "./tags.mjs";

/**
 * @typedef {{source: import("./sources.mjs").Source, element: Element | null, deferred: boolean}}
 *     Script
 */

class ScriptElement extends Element {
    _line = 1;
    /** It came from markup, or has been run. */
    _parsed = false;

    constructor() {
        super("script");
    }
    /** @returns {string} */
    get src() {
        const typed = this._get("src") ?? "";
        return typed && !isRemote(typed) ? new URL(typed).href : typed;
    }
    set src(url) {
        this.setAttribute("src", url);
    }
    get text() {
        return this.textContent;
    }
    set text(code) {
        this.textContent = code;
    }
    _attached() {
        if (this._parsed) return;
        this._parsed = true;
        if (!this.src && this.type !== "module") return scriptOf(this).forEach(evaluate);
        later(() => {
            if (this.src && !isRemote(this.src) && download(this.src, true) === null)
                fire(this, "error");
            else scriptOf(this).forEach(run);
        });
    }
}
reflect(ScriptElement, "type defer?");
elementClasses.script = window.HTMLScriptElement = ScriptElement;

/** @param {string} file @param {boolean | null} isModule Null: tell from its text. */
function sourceOf(file, isModule) {
    const text = readSource(file) ?? native.refuse(`${site.page}: there is no script ${file}`);
    const asModule = isModule ?? looksLikeModule(file, text);
    return (asModule && findModule(file)) || addSource(file, text, false);
}

/**
 * None or one.
 * @param {ScriptElement} element @returns {Script[]}
 */
function scriptOf(element) {
    const [src, type] = [element._get("src") ?? "", element.type];
    const isModule = type === "module";
    if ((type && !isModule && !/(java|ecma)script/i.test(type)) || element.hasAttribute("nomodule"))
        return [];
    if (isInMemory(src)) {
        const source = addSource(site.page, download(src, false) ?? "", isModule);
        return [{ source, element, deferred: isModule }];
    }
    const source = src
        ? sourceOf(resolve(src), isModule)
        : addSource(site.page, "\n".repeat(element._line - 1) + element.textContent, isModule);
    return [
        { source, element, deferred: isModule || Boolean(src && element.hasAttribute("defer")) },
    ];
}

/** @param {Script} script */
function evaluate({ source, element }) {
    const { file, isModule } = source;
    const outer = document.currentScript;
    document.currentScript = isModule ? null : element;
    // A module that has a file is imported, so that it runs once however many ask for it.
    const imported = isModule && file !== site.page;
    const result = imported
        ? native.evaluate(`${file} (script)`, `import ${JSON.stringify(address(file))};`, true)
        : native.evaluate(file, editedText(source), isModule);
    if (isModule) Promise.resolve(result).catch(fail);
    document.currentScript = outer;
}

/** @param {Script} script */
function run(script) {
    evaluate(script);
    native.runJobs();
    if (script.element?.src) fire(script.element, "load");
}

/**
 * The page's nodes that are not yet in the document, each after its parent; the last comes first.
 * A script sees only what stands before it.
 * @type {[any, any][]}
 */
const unparsed = [];

/** @param {Element | null} last Null for the whole page. */
function parseUpTo(last) {
    for (let step; (step = unparsed.pop()); ) {
        addNow(...step);
        if (step[1] === last) return;
    }
}

/** @param {string[]} parts */
function write(...parts) {
    const script = document.currentScript;
    if (!script || document.readyState !== "loading")
        native.refuse("the game uses document.write after loading, which the sandbox lacks");
    /** @type {[any, any][]} */
    const steps = [];
    const parent = script.parentNode === document.head ? document._body : script.parentNode;
    parseHtml(parts.join(""), parent, document, null, (to, node) => steps.push([to, node]));
    for (const [to, node] of steps) {
        addNow(to, node);
        if (node instanceof ScriptElement) scriptOf(node).forEach(evaluate);
    }
}

/** Returns its <script> elements. @param {string} page */
function buildDocument(page) {
    const html = readSource(page) ?? native.refuse(`cannot read ${page}`);
    locateSite(page, html);
    texts.set(page, html);
    mode.quirks = !/^(\s|<!--[^]*?-->)*<!doctype/i.test(html);
    parseHtml(html, document.head, document, document._body, (...step) => unparsed.push(step));
    const scripts = unparsed.map(([, node]) => node).filter((one) => one instanceof ScriptElement);
    unparsed.reverse();
    for (const map of scripts.filter((script) => script.type === "importmap"))
        Object.assign(importMap, JSON.parse(map.textContent).imports);
    return scripts;
}

/**
 * Reads the page and its scripts, and runs nothing.
 * @param {string | null} page @param {string[]} listed @returns {Script[]}
 */
export function readPage(page, listed) {
    const body = document._begin();
    const elements = page ? buildDocument(page) : [];
    if (!page) document.documentElement.appendChild(body);
    document._invents = !page;
    window.location = new URL(address(pageLocation()));
    Object.assign(document, {
        write,
        writeln: (/** @type {string[]} */ ...parts) => write(...parts, "\n"),
        compatMode: mode.quirks ? "BackCompat" : "CSS1Compat",
        location: window.location,
        URL: window.location.href,
        baseURI: window.location.href,
    });
    if (!listed.length) return elements.flatMap(scriptOf);
    return listed.map((file) => ({ source: sourceOf(file, null), element: null, deferred: false }));
}

/**
 * Reads the scripts that are to run before the page's own.
 * @param {string[]} files @returns {Script[]}
 */
export const readPreload = (files) =>
    files.map((file) => ({ source: sourceOf(file, null), element: null, deferred: false }));

/** @param {string} state */
function setReadyState(state) {
    document.readyState = state;
    fire(document, "readystatechange");
}

/** @param {Script[]} scripts */
export function runPage(scripts) {
    if ([...texts.values()].some((text) => text.includes("RegExp.$"))) supportOldMatches();
    holdTasks(true);
    if (!scripts.some((script) => script.element)) parseUpTo(null);
    for (const script of scripts.filter(({ deferred }) => !deferred)) {
        if (script.element) parseUpTo(script.element);
        if (script.element?.src) advance(time(), false); // timers fire while the parser waits
        run(script);
    }
    parseUpTo(null);
    setReadyState("interactive");
    scripts.filter((script) => script.deferred).forEach(run);
    fire(document, "DOMContentLoaded", { bubbles: true });
    holdTasks(false);
    settle();
    advance(time(), false);
    setReadyState("complete");
    fire(window, "load");
    fire(window, "pageshow");
    settle();
}
