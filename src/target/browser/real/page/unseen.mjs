// With no graphics card, WebGL takes most of a tick. While nobody watches, draws to the screen are
// therefore left out, unless the game has ever read a WebGL canvas. Draws to textures are kept.
import { follow } from "./loads.mjs";
import { giveUp, native } from "./platform.mjs";

/** After one of these calls, a callback also gets the random numbers that are for painting. */
const DRAWS = `clear drawArrays drawElements drawArraysInstanced drawElementsInstanced
    drawRangeElements`.split(/\s+/);

/** @type {WeakSet<object>} Contexts whose draws go to a framebuffer of the game's. */
const offscreen = new WeakSet();
/** @type {WeakSet<object>} Canvases that have a WebGL context. */
const canvases = new WeakSet();
/** @type {WeakSet<object>} Those that lack a draw. */
const incomplete = new WeakSet();
let [isUnseen, readsCanvas] = [false, false];

export function noteUnseen() {
    isUnseen = true;
}

/** @param {any} source */
function noteRead(source) {
    readsCanvas ||= canvases.has(source);
    if (incomplete.has(source))
        giveUp("the game reads back its WebGL canvas, which is not drawn when nobody watches");
}

/** @param {any} prototype */
function watchContext(prototype) {
    for (const name of DRAWS.filter((one) => one in prototype))
        prototype[name] = new Proxy(prototype[name], {
            apply(draw, gl, given) {
                native.paint();
                if (isUnseen && !readsCanvas && !offscreen.has(gl)) incomplete.add(gl.canvas);
                else Reflect.apply(draw, gl, given);
            },
        });
    follow(prototype, "bindFramebuffer", (gl, _result, [target, framebuffer]) => {
        if (target !== gl.READ_FRAMEBUFFER) offscreen[framebuffer ? "add" : "delete"](gl);
    });
    for (const name of ["readPixels", "copyTexImage2D", "copyTexSubImage2D"])
        follow(prototype, name, (gl) => {
            const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING);
            if (!bound) noteRead(gl.canvas);
        });
    for (const name of ["texImage2D", "texSubImage2D"])
        follow(prototype, name, (_gl, _result, given) => noteRead(given.at(-1)));
}

watchContext(WebGLRenderingContext.prototype);
watchContext(WebGL2RenderingContext.prototype);
for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    follow(prototype, "getContext", (canvas, context, [kind]) => {
        if (context && /webgl/.test(kind)) canvases.add(canvas);
    });
    for (const name of ["toDataURL", "toBlob", "convertToBlob", "transferToImageBitmap"])
        follow(prototype, name, noteRead);
}
/** @type {(self: unknown, result: unknown, given: any[]) => void} */
const noteFirst = (_self, _result, [source]) => noteRead(source);
for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D])
    for (const name of ["drawImage", "createPattern"]) follow(prototype, name, noteFirst);
follow(globalThis, "createImageBitmap", noteFirst);
