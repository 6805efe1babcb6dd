// Reads and writes markup: HTML with its implied tags, and XML.
//
// Tags that overlap are closed and not reopened, and nothing is moved out of a table.
import { note } from "./lacks.mjs";

export const XHTML = "http://www.w3.org/1999/xhtml";
export const SVG = "http://www.w3.org/2000/svg";

/** @param {string} names */
const setOf = (names) => new Set(names.split(/\s+/));
const VOID = setOf("area base br col embed hr img input link meta source track wbr");
const RAW = setOf("script style noscript textarea title");
const OF_HEAD = setOf("base link meta noscript script style template title");
export const BLOCKS = setOf(`address article aside blockquote center dd details dialog div dl dt
    fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section
    table ul`);
/** For a start tag, the open elements that it ends, and those at which the search stops. */
const ENDS = new Map(
    [
        ["li", "li", "ul ol menu"],
        ["dd dt", "dd dt", "dl"],
        ["option", "option", "select optgroup datalist"],
        ["optgroup", "option optgroup", "select"],
        ["td th", "td th", "tr table"],
        ["tr", "td th tr", "table"],
        ["tbody thead tfoot", "td th tr tbody thead tfoot", "table"],
    ].flatMap(([tags, ...sets]) => tags.split(" ").map((tag) => [tag, sets.map(setOf)])),
);
const ENDS_PARAGRAPH = [setOf("p"), setOf("button table")];

/** @type {Record<string, number>} */
const ENTITIES = Object.assign(Object.create(null), {
    ...{ amp: 38, lt: 60, gt: 62, quot: 34, apos: 39, ndash: 8211, mdash: 8212, lsquo: 8216 },
    ...{ rsquo: 8217, ldquo: 8220, rdquo: 8221, bull: 8226, hellip: 8230, euro: 8364, trade: 8482 },
    ...{ larr: 8592, uarr: 8593, rarr: 8594, darr: 8595, harr: 8596, infin: 8734, hearts: 9829 },
});
`nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2
sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc
Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve
Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute
acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde
ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml`
    .split(/\s+/)
    .forEach((name, i) => (ENTITIES[name] = 160 + i));

/** @param {string} text */
function decode(text) {
    if (!text.includes("&")) return text;
    return text.replace(/&(?:#(\d+|x[\da-f]+);?|(\w+);)/gi, (whole, number, name) => {
        const code = name ? ENTITIES[name] : Number(`0${number}`);
        if (code !== undefined)
            return String.fromCodePoint(code && code < 0x110000 ? code : 0xfffd);
        note(`the game's markup has ${whole}, which the sandbox leaves as it is`);
        return whole;
    });
}

const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;

/** @param {string} text @param {any} element */
function readAttributes(text, element) {
    for (let at = 0, found; at < text.length;) {
        ATTRIBUTE.lastIndex = at;
        if (!(found = ATTRIBUTE.exec(text))) break;
        at = ATTRIBUTE.lastIndex;
        if (!element.hasAttribute(found[1]))
            element.setAttribute(found[1], decode(found[2] ?? found[3] ?? found[4] ?? ""));
    }
}

const PIECE = new RegExp(
    String.raw`<(\/?)([a-z_][^\s/>]*)((?:[^>"']+|"[^"]*"|'[^']*'|["'])*)>|<!--([^]*?)(?:-->|$)|` +
        String.raw`<!\[CDATA\[([^]*?)\]\]>|<[!?][^>]*>|([^][^<]*)`,
    "iy",
);

/** @param {string} markup @param {number} at */
function pieceAt(markup, at) {
    PIECE.lastIndex = at;
    return /** @type {RegExpExecArray} */ (PIECE.exec(markup));
}

/** @param {any} parent @param {any} node */
export const addNow = (parent, node) =>
    typeof node === "function" ? node() : parent.appendChild(node);

/** @param {any[]} open @param {Set<string>[]} sets */
function endImplied(open, [ended, stops]) {
    for (let i = open.length - 1; i > 0 && !stops.has(open[i].localName); i--)
        if (ended.has(open[i].localName)) open.length = i;
}

/**
 * Closes and opens what a start tag implies.
 * @param {string} tag @param {any[]} open @param {(tag: string) => void} begin
 */
function imply(tag, open, begin) {
    const ends = ENDS.get(tag);
    if (ends) endImplied(open, ends);
    if (BLOCKS.has(tag)) endImplied(open, ENDS_PARAGRAPH);
    if (tag !== "tr" && tag !== "td" && tag !== "th") return;
    if (open.at(-1).localName === "table") begin("tbody");
    if (tag !== "tr" && /^t(body|head|foot)$/.test(open.at(-1).localName)) begin("tr");
}

/**
 * Appends the nodes that `typed` describes to `root`. A whole page has the document's head as
 * its root, and `body` to go on in.
 * @param {string} typed @param {any} root @param {any} document @param {any} [body]
 * @param {(parent: any, node: any) => void} add A page that is loading adds its nodes later. In
 *     place of a node, it may be given a function to call.
 */
export function parseHtml(typed, root, document, body, add = addNow) {
    const html = typed.includes("\r") ? typed.replace(/\r\n?/g, "\n") : typed;
    const open = [root];
    let [line, counted] = [1, 0];
    const put = (/** @type {any} */ node) => {
        const parent = open[open.length - 1];
        if (parent.nodeName === "TEMPLATE") parent.content.appendChild(node);
        else if (open.length > 2 && open.some((one) => one.nodeName === "TEMPLATE"))
            parent.appendChild(node);
        else add(parent, node);
        return node;
    };
    const enterBody = () => {
        if (body && open[0] !== body) add(document.documentElement, (open[0] = body));
    };
    const begin = (/** @type {string} */ tag) => open.push(put(document.createElement(tag)));
    for (let at = 0; at < html.length;) {
        const [whole, closes, name, attributes, comment, , text] = pieceAt(html, at);
        const tag = name?.toLowerCase();
        const parent = open[open.length - 1];
        at += whole.length;
        if (comment !== undefined) put(document.createComment(comment));
        if (text) {
            const inHead = body && parent === root;
            if (inHead && text.trim()) enterBody();
            put(document.createTextNode(decode(inHead ? text.trimStart() || text : text)));
        }
        if (!tag || tag === "head") continue;
        if (closes) {
            let i = open.length - 1;
            while (i > 0 && open[i].localName.toLowerCase() !== tag) i--;
            if (i > 0) open.length = i;
        } else if (tag === "html" || tag === "body") {
            if (!body) continue;
            if (tag === "body") enterBody();
            const element = tag === "body" ? body : document.documentElement;
            add(element, () => readAttributes(attributes, element));
        } else {
            if (parent === root && !OF_HEAD.has(tag)) enterBody();
            imply(tag, open, begin);
            const inSvg = tag === "svg" || (parent.namespaceURI === SVG && !BLOCKS.has(tag));
            const element = document.createElementNS(inSvg ? SVG : XHTML, inSvg ? name : tag);
            readAttributes(attributes, element);
            if ((tag === "pre" || tag === "textarea") && html[at] === "\n") at++;
            const isEmpty = VOID.has(tag) || (inSvg && attributes.endsWith("/"));
            if (RAW.has(tag) && !isEmpty) {
                const end = new RegExp(`</${tag}[\\s/>]`, "gi");
                end.lastIndex = at;
                const inside = html.slice(at, end.exec(html)?.index);
                element.textContent = tag[0] === "t" ? decode(inside) : inside;
                line += html.slice(counted, at).split("\n").length - 1;
                Object.assign(element, { _line: line, _parsed: true });
                counted = at;
                at += inside.length;
            }
            put(element);
            if (!isEmpty) open.push(element);
        }
    }
    enterBody();
}

/**
 * Fills an empty document, and returns what is wrong with the XML, or "".
 * @param {string} typed @param {any} document
 */
export function parseXml(typed, document) {
    const xml = typed.replace(/\r\n?/g, "\n");
    const open = [document];
    for (let at = 0; at < xml.length;) {
        const [whole, closes, tag, attributes, comment, data, text] = pieceAt(xml, at);
        const parent = open[open.length - 1];
        at += whole.length;
        if (comment !== undefined) parent.appendChild(document.createComment(comment));
        if (data !== undefined) parent.appendChild(document.createCDATASection(data));
        if (text && parent !== document) parent.appendChild(document.createTextNode(decode(text)));
        else if (text?.trim()) return "there is text outside the root element";
        if (text?.[0] === "<") return "a tag has no name";
        if (closes && open.pop().nodeName !== tag) return `</${tag}> ends no element`;
        if (!tag || closes) continue;
        if (parent === document && document.documentElement) return "there are two root elements";
        const space = /\sxmlns=["']([^"']*)/.exec(attributes)?.[1] ?? parent.namespaceURI;
        const element = parent.appendChild(document.createElementNS(space, tag));
        readAttributes(attributes, element);
        if (!attributes.endsWith("/")) open.push(element);
    }
    if (open.length > 1) return `<${open[open.length - 1].nodeName}> never ends`;
    return document.documentElement ? "" : "there is no root element";
}

/** @type {Record<string, string>} */
const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\xa0": "&nbsp;" };
const escaped = (/** @type {string} */ character) => ESCAPES[character];

/** @param {any} node */
export const innerMarkup = (node) =>
    (node.nodeName === "TEMPLATE" ? node.content : node)._nodes().map(markupOf).join("");

/** @param {any} node @returns {string} */
export function markupOf(node) {
    if (node.nodeName === "#comment") return `<!--${node.data}-->`;
    if (node.nodeName === "#cdata-section") return `<![CDATA[${node.data}]]>`;
    if (node.nodeName === "#text")
        return /^(SCRIPT|STYLE)$/.test(node._above?.nodeName)
            ? node.data
            : node.data.replace(/[&<>\xa0]/g, escaped);
    if (node.nodeType !== 1) return innerMarkup(node);
    const isHtml = node.namespaceURI === XHTML;
    const tag = isHtml ? node.localName : node.nodeName;
    let start = `<${tag}`;
    for (const { name, value } of node.attributes)
        start += ` ${name}="${value.replace(/[&<>"\xa0]/g, escaped)}"`;
    if (isHtml && VOID.has(tag)) return `${start}>`;
    if (node.ownerDocument._isXml && !node.hasChildNodes()) return `${start}/>`;
    return `${start}>${innerMarkup(node)}</${tag}>`;
}
