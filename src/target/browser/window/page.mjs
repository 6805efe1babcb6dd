// Loads the page: its elements, then its scripts in a browser's order, then the load events.
import { later, settle } from "./clock.mjs";
import { Element, document, elementClasses } from "./dom.mjs";
import { fire } from "./events.mjs";
import { URL, address, isRemote, resolve, site } from "./files.mjs";
import { parseHtml } from "./html.mjs";
import { fail, texts } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { addSource, editedText, findModule, importMap, readSource } from "./sources.mjs";

/**
 * @typedef {{source: import("./sources.mjs").Source, element: Element | null, deferred: boolean}}
 *     Script
 */

class ScriptElement extends Element {
    src = "";
    type = "";
    _line = 1;
    /** It came from markup, or has been run. */
    _parsed = false;

    constructor() {
        super("script");
    }
    _attached() {
        if (this._parsed) return;
        this._parsed = true;
        later(() => {
            for (const script of scriptOf(this)) run(script);
            fire(this, "load");
        });
    }
}
elementClasses.script = ScriptElement;

/** @param {string} file @param {boolean | null} isModule Null: tell from its text. */
function sourceOf(file, isModule) {
    const text = readSource(file) ?? native.refuse(`${site.page}: there is no script ${file}`);
    const asModule =
        isModule ?? (file.endsWith(".mjs") || /^\s*(import\s*[\w{*"']|export\s)/m.test(text));
    return (asModule && findModule(file)) || addSource(file, text, false);
}

/**
 * None or one.
 * @param {ScriptElement} element @returns {Script[]}
 */
function scriptOf(element) {
    const { src, type } = element;
    const isModule = type === "module";
    if ((type && !isModule && !/(java|ecma)script/i.test(type)) || element.hasAttribute("nomodule"))
        return [];
    if (isRemote(src))
        native.refuse(
            `${site.page} loads ${src}, and the sandbox has no network; list the scripts that ` +
                'the game needs as "scripts = ..." in foothold.ini, with a copy of this one if ' +
                "it is among them",
        );
    const source = src
        ? sourceOf(resolve(src), isModule)
        : addSource(site.page, "\n".repeat(element._line - 1) + element.textContent, isModule);
    return [
        { source, element, deferred: isModule || Boolean(src && element.hasAttribute("defer")) },
    ];
}

/** @param {Script} script */
function run({ source, element }) {
    const { file, isModule } = source;
    document.currentScript = isModule ? null : element;
    // A module that has a file is imported, so that it runs once however many ask for it.
    const imported = isModule && file !== site.page;
    const result = imported
        ? native.evaluate(`${file} (script)`, `import ${JSON.stringify(address(file))};`, true)
        : native.evaluate(file, editedText(source), isModule);
    if (isModule) Promise.resolve(result).catch(fail);
    document.currentScript = null;
    native.runJobs();
}

/** @param {string} page */
function buildDocument(page) {
    const html = readSource(page) ?? native.refuse(`cannot read ${page}`);
    site.page = page;
    texts.set(page, html);
    parseHtml(html, document.body, document);
    document.title = document.querySelector("title")?.textContent.trim() ?? "";
    for (const map of document.querySelectorAll("script[type=importmap]"))
        Object.assign(importMap, JSON.parse(map.textContent).imports);
    // An element's id is a global of last resort, which any declaration hides.
    const named = Object.create(Object.getPrototypeOf(window));
    for (const element of document.querySelectorAll("[id]"))
        if (!(element.id in named)) named[element.id] = element;
    Object.setPrototypeOf(window, named);
    if ("onload" in document.body) window.onload = document.body.onload;
}

/**
 * Reads the page and its scripts, and runs nothing.
 * @param {string | null} page @param {string[]} listed @returns {Script[]}
 */
export function readPage(page, listed) {
    if (page) buildDocument(page);
    document._invents = !page;
    window.location = new URL(address(site.page));
    Object.assign(document, {
        location: window.location,
        URL: window.location.href,
        baseURI: window.location.href,
    });
    if (!listed.length) return document.querySelectorAll("script").flatMap(scriptOf);
    return listed.map((file) => ({ source: sourceOf(file, null), element: null, deferred: false }));
}

/** @param {string} state */
function setReadyState(state) {
    document.readyState = state;
    fire(document, "readystatechange");
}

/** @param {Script[]} scripts */
export function runPage(scripts) {
    scripts.filter((script) => !script.deferred).forEach(run);
    setReadyState("interactive");
    scripts.filter((script) => script.deferred).forEach(run);
    fire(document, "DOMContentLoaded", { bubbles: true });
    settle();
    setReadyState("complete");
    fire(window, "load");
    settle();
}
