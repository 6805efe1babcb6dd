// What a canvas fills and strokes with, besides colors.
import { parseColor } from "./colors.mjs";
import { DOMException, needArguments } from "./exception.mjs";
import { window } from "./native.mjs";

export class CanvasPattern {
    setTransform() {}
}

export class CanvasGradient {
    /** Its first, which stands for it in pictures. */
    _color = "";

    /** @param {string} call @param {unknown[]} given @param {number} count */
    constructor(call, given, count) {
        needArguments(call, given.length, count);
        for (let i = 0; i < count; i++)
            if (!Number.isFinite(Number(given[i])))
                throw new TypeError(`${call} was given ${given[i]}, which is not finite`);
    }
    /** @param {number} offset @param {unknown} color */
    addColorStop(offset, color) {
        needArguments("addColorStop", arguments.length, 2);
        if (!Number.isFinite(Number(offset)))
            throw new TypeError(`addColorStop was given ${offset}, which is not finite`);
        if (offset < 0 || offset > 1)
            throw new DOMException(`the offset ${offset} is not from 0 to 1`, "IndexSizeError");
        if (parseColor(String(color)) === null)
            throw new DOMException(`"${color}" is not a color`, "SyntaxError");
        this._color ||= String(color);
    }
}

Object.assign(window, { CanvasGradient, CanvasPattern });
