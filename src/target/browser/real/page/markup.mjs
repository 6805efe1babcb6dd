// Puts the game's own page in place of the blank one that loaded these modules.
import { document, real, window } from "./platform.mjs";

/** @typedef {import("../../window/handover.mjs").Handover} Handover */

/** @param {string} text */
const normal = (text) => text.replace(/\r\n?/g, "\n").trim();

/** @param {Document} page @param {import("../../window/handover.mjs").Script} script */
const scriptFor = (page, { address, isModule }) =>
    Object.assign(page.createElement("script"), { type: isModule ? "module" : "", src: address });

/** @param {Document} page @param {Record<string, string>} copies */
function useCopies(page, copies) {
    if (!Object.keys(copies).length) return;
    for (const script of page.querySelectorAll("script[src]")) {
        const copy = copies[script.getAttribute("src") ?? ""];
        if (copy) script.setAttribute("src", copy);
    }
    const element = page.querySelector("script[type=importmap]") ?? page.createElement("script");
    const map = JSON.parse(element.textContent || "{}");
    const entries = Object.entries(map.imports ?? {}).map(([name, to]) => [name, copies[to] ?? to]);
    map.imports = { ...copies, ...Object.fromEntries(entries) };
    page.head.prepend(Object.assign(element, { type: "importmap", text: JSON.stringify(map) }));
}

/** @param {Handover} given */
function editedMarkup({ markup, inline, preload, listed, copies }) {
    const page = new DOMParser().parseFromString(markup ?? "<!doctype html>", "text/html");
    const edits = new Map(inline.map(([written, edited]) => [normal(written), edited]));
    for (const script of page.querySelectorAll("script")) {
        script.removeAttribute("integrity"); // it may have been edited
        script.text = edits.get(normal(script.text))?.trimStart() ?? script.text;
        if (listed.length && /^(module|.*script|)$/i.test(script.type)) script.remove();
    }
    for (const link of page.querySelectorAll("link[integrity]")) link.removeAttribute("integrity");
    // It would forbid the adapter.
    page.querySelector("meta[http-equiv=content-security-policy i]")?.remove();
    page.head.prepend(...preload.map((script) => scriptFor(page, script)));
    page.body.append(...listed.map((script) => scriptFor(page, script)));
    useCopies(page, copies);
    const doctype = page.doctype ? new XMLSerializer().serializeToString(page.doctype) : "";
    return doctype + page.documentElement.outerHTML;
}

/** With no page, whichever id a game looks up is a canvas. */
function inventCanvases() {
    const [byId, select] = [document.getElementById, document.querySelector];
    const invent = (/** @type {string} */ id) =>
        document.body.appendChild(Object.assign(document.createElement("canvas"), { id }));
    document.getElementById = (/** @type {string} */ id) => byId.call(document, id) ?? invent(id);
    document.querySelector = (/** @type {string} */ selector) =>
        select.call(document, selector) ??
        (/^(#[\w-]+|canvas)$/.test(selector) ? invent(selector.replace(/^#|^canvas$/, "")) : null);
}

/**
 * Returns once the page has loaded.
 * @param {Handover} given
 * @param {() => void} listen Opening a document drops all listeners, so they are added then.
 */
export async function writePage(given, listen) {
    const markup = editedMarkup(given);
    document.open();
    listen();
    if (given.markup === null) inventCanvases();
    const loaded = new real.Promise((resolve) => window.addEventListener("load", resolve));
    document.write(markup);
    document.close();
    await loaded;
}
