// DOMParser and XMLSerializer, for maps, atlases and bitmap fonts in XML, and the spare
// documents that jQuery makes.
import { Document, document } from "./document.mjs";
import { markupOf, parseHtml, parseXml } from "./html.mjs";
import { window } from "./native.mjs";

class DOMParser {
    /** @param {unknown} text @param {string} type */
    parseFromString(text, type) {
        const parsed = new Document();
        if (type === "text/html") {
            const body = parsed._begin();
            parseHtml(String(text), parsed.head, parsed, body);
            return parsed;
        }
        if (!/^((text|application)\/xml|application\/xhtml\+xml|image\/svg\+xml)$/.test(type))
            throw new TypeError(`DOMParser does not read ${type}`);
        const fault = parseXml(String(text), Object.assign(parsed, { _isXml: true }));
        if (fault) {
            const root = parsed.documentElement ?? parsed.appendChild(parsed.createElement("html"));
            root.prepend(
                Object.assign(parsed.createElement("parsererror"), { textContent: fault }),
            );
        }
        return parsed;
    }
}

class XMLSerializer {
    serializeToString = markupOf;
}

const implementation = {
    /** @param {string} [title] */
    createHTMLDocument(title) {
        const made = new DOMParser().parseFromString("", "text/html");
        if (title !== undefined) made.title = title;
        return made;
    },
    hasFeature: () => true,
};

Object.assign(document, { implementation });
Object.assign(window, { DOMParser, XMLSerializer });
