// Workers, in which engines decode their images. One is a function on the page's own thread, with a
// scope in place of its global object. Like all loading, it takes no time.
import { later } from "./clock.mjs";
import { EventTarget, defineHandlers, fire } from "./events.mjs";
import { download } from "./files.mjs";
import { approximate } from "./lacks.mjs";
import { native, window } from "./native.mjs";

/**
 * What comes with a list of transfers is handed over whole, since only some of it can be copied.
 * @param {unknown} message @param {unknown} transfers
 */
const sent = (message, transfers) => ({
    data: transfers ? message : window.structuredClone(message),
});

class WorkerGlobalScope extends EventTarget {}
defineHandlers(WorkerGlobalScope.prototype, "message");

class Worker extends EventTarget {
    _scope = new WorkerGlobalScope();
    _ended = false;

    /** @param {unknown} url @param {{type?: string}} [options] */
    constructor(url, options) {
        super();
        if (options?.type === "module")
            native.refuse("the game uses a Worker that is a module, which the sandbox lacks");
        approximate("a worker ran on the page's own thread, and took no time");
        const scope = this._scope;
        const own = {
            self: scope,
            globalThis: scope,
            window: undefined,
            document: undefined,
            addEventListener: scope.addEventListener.bind(scope),
            removeEventListener: scope.removeEventListener.bind(scope),
            close: () => later(() => this.terminate()),
            postMessage: (/** @type {unknown} */ message, /** @type {unknown} */ transfers) =>
                this._deliver(this, sent(message, transfers)),
            importScripts: () =>
                native.refuse("the game uses importScripts, which the sandbox lacks"),
        };
        const { fetch, createImageBitmap, setTimeout, setInterval, performance } = window;
        Object.assign(scope, own, {
            fetch,
            createImageBitmap,
            setTimeout,
            setInterval,
            performance,
        });
        const code = download(String(url), false);
        later(() => {
            if (code === null) return void fire(this, "error");
            const wrapped = `(function () { with (this) (function () {${code}\n}).call(this); })`;
            native.evaluate(String(url), wrapped, false).call(scope);
        });
    }
    /** @param {EventTarget} target @param {object} details */
    _deliver(target, details) {
        later(() => this._ended || fire(target, "message", details));
    }
    /** @param {unknown} message @param {unknown} [transfers] */
    postMessage(message, transfers) {
        this._deliver(this._scope, sent(message, transfers));
    }
    terminate() {
        this._ended = true;
    }
}
defineHandlers(Worker.prototype, "message error");

window.Worker = Worker;
