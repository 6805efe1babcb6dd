// Where the project's files would be on the web: which folder is served, and which copies in the
// project stand in for other sites.
import { native } from "./native.mjs";

/**
 * `page` is a path in the project. The folder `root` is served at `base`; each is empty or ends in
 * a slash.
 */
export const site = { page: "index.html", root: "", base: "" };

/** These keep a name for a file that is not served, and for an address that has no file. */
const [UNSERVED, UNMATCHED] = ["@project/", "@site/"];
const OUTPUT_FOLDER = /(^|\/)(foothold-build|dist)\/$/;

/** @param {string} path */
const exists = (path) => native.read(path, true) !== null;

/**
 * A file's address, without the origin and the slash after it.
 * @param {string} path
 */
export function servedAs(path) {
    if (path.startsWith(UNMATCHED)) return path.slice(UNMATCHED.length);
    return path.startsWith(site.root) ? site.base + path.slice(site.root.length) : UNSERVED + path;
}

/**
 * The reverse of servedAs.
 * @param {string} served
 */
export function servedFrom(served) {
    if (served.startsWith(UNSERVED)) return served.slice(UNSERVED.length);
    if (!`${served}/`.startsWith(site.base)) return UNMATCHED + served;
    return site.root + served.slice(site.base.length);
}

/**
 * A bundler's page is served from its own folder, perhaps under a base. Its scripts show which.
 * @param {string} page @param {string} html
 */
export function locateSite(page, html) {
    site.page = page;
    const root = page.replace(/[^/]*$/, "");
    const script = /<script\b[^>]*\ssrc=["']?\/(?!\/)([^"'?#\s>]+)/i.exec(html)?.[1];
    if (!script) {
        if (OUTPUT_FOLDER.test(root) && exists(`${root}../package.json`)) site.root = root;
        return;
    }
    if (exists(script) && !root.endsWith("foothold-build/")) return;
    for (let at = 0; ;) {
        if (exists(root + script.slice(at)))
            return void Object.assign(site, { root, base: script.slice(0, at) });
        if (!(at = script.indexOf("/", at) + 1)) return;
    }
}

/** The page's file, or for a built index its folder, which is where a router expects to be. */
export const pageLocation = () =>
    site.root && site.page === `${site.root}index.html` ? site.root : site.page;

/** Each gives a package's name, its version and a file in it. */
const CDNS = [
    new RegExp(
        /^(?:cdn\.jsdelivr\.net\/npm|unpkg\.com|esm\.sh|esm\.run|cdn\.skypack\.dev)\//.source +
            /((?:@[\w.-]+\/)?\w[\w.-]*)(?:@v?([\w.^~-]+))?(?:\/(.*))?$/.source,
    ),
    /^cdnjs\.cloudflare\.com\/ajax\/libs\/(\w[\w.-]*)\/([\w.-]+)\/(.*)$/,
    /^ajax\.googleapis\.com\/ajax\/libs\/(jquery)\/([\w.-]+)\/(.*)$/, // other names are not npm's
    /^cdn\.jsdelivr\.net\/(\w[\w.-]*)\/(\d[\w.-]*)\/(.*)$/, // its addresses before 2017
];

/**
 * The files of a package that may be the one that a CDN gives.
 * @param {any} manifest @param {string} file @param {boolean} isModule
 */
function candidates(manifest, file, isModule) {
    const entries = isModule
        ? [manifest.module, manifest.main]
        : [manifest.jsdelivr, manifest.unpkg, manifest.browser, manifest.main];
    if (!file || file === "+esm") return entries.filter((one) => typeof one === "string");
    // cdnjs leaves out the folder, and jsDelivr minifies on demand.
    return [file, file.replace(/\.min(\.m?js)$/, "$1")].flatMap((name) =>
        ["", "dist/", "build/"].map((folder) => folder + name),
    );
}

/**
 * The copy in node_modules of a file on a CDN. Null if it is on no CDN of npm's packages.
 * @param {string} url @param {string} bare Its host and path.
 */
function packageCopy(url, bare) {
    const found = CDNS.map((cdn) => cdn.exec(bare)).find(Boolean);
    if (!found) return null;
    const [, name, version = "latest", file = ""] = found;
    const refuse = (/** @type {string} */ problem) =>
        native.refuse(
            `the game loads ${url.slice(0, 200)}, and the sandbox has no network. It would use ` +
                `the copy in node_modules, but ${problem}; beside foothold.ini, run: ` +
                `npm install --prefix . --no-save ${name}@${version}`,
        );
    const folder = `node_modules/${name}/`;
    const manifest = JSON.parse(
        native.read(`${folder}package.json`, false) ?? refuse("there is none"),
    );
    if (/^\d/.test(version) && !`${manifest.version}.`.startsWith(`${version}.`))
        refuse(`that is version ${manifest.version}`);
    const isModule = /^(esm|cdn\.skypack)\.|\+esm$/.test(bare);
    const paths = candidates(manifest, file, isModule).map(
        (one) => folder + one.replace(/^\.\//, ""),
    );
    return paths.find(exists) ?? null;
}

/** @param {string} url */
const hostAndPath = (url) => url.replace(/^(https?:)?\/\/|[?#].*/gs, "");

/** As `wget -x` lays files out. @param {string} url */
const savedAs = (url) => `foothold-web/${hostAndPath(url).replace(/\/$/, "/index.html")}`;

/**
 * The file in the project that stands in for one on another site, or null.
 * @param {string} url
 */
export function localCopy(url) {
    if (url.includes("..")) return null;
    return exists(savedAs(url)) ? savedAs(url) : packageCopy(url, hostAndPath(url));
}

/** @param {string} url One that has no local copy. @returns {never} */
export function refuseRemote(url) {
    return native.refuse(
        `the game loads ${url.slice(0, 200)}, and the sandbox has no network; beside ` +
            `foothold.ini, save a copy as ${savedAs(url).slice(0, 200)} (an empty file, if play ` +
            "does not need it)",
    );
}
