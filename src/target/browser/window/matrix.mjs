// DOMMatrix and DOMPoint, in two dimensions.
import { watched } from "./lacks.mjs";
import { native, window } from "./native.mjs";
import { IDENTITY, apply, invert, multiply } from "./shapes.mjs";

const LETTERS = [..."abcdef"];
const CELLS = ["m11", "m12", "m21", "m22", "m41", "m42"];
const RADIANS = Math.PI / 180;

/**
 * The six numbers of anything that is like a DOMMatrix.
 * @param {any} like
 */
export const numbersOf = (like) =>
    IDENTITY.map((plain, i) => Number(like?.[LETTERS[i]] ?? like?.[CELLS[i]] ?? plain));

class DOMPoint {
    constructor(x = 0, y = 0, z = 0, w = 1) {
        this.x = x;
        this.y = y;
        this.z = z;
        this.w = w;
    }
    /** @param {Partial<DOMPoint>} [like] */
    static fromPoint(like) {
        return new DOMPoint(like?.x, like?.y, like?.z, like?.w);
    }
    /** @param {object} matrix */
    matrixTransform(matrix) {
        return DOMMatrix.fromMatrix(matrix).transformPoint(this);
    }
}

export class DOMMatrix {
    /** @param {Iterable<number> | string} given */
    constructor(given = IDENTITY) {
        if (typeof given === "string") {
            const listed = /^matrix\(([^)]*)\)$/.exec(given)?.[1].split(",").map(Number);
            given = listed ?? (given === "" || given === "none" ? IDENTITY : []);
        }
        this._numbers = [...given];
        if (this._numbers.length !== IDENTITY.length)
            native.refuse("the sandbox can make a DOMMatrix only of six numbers");
    }
    /** @param {object} [like] */
    static fromMatrix(like) {
        return new DOMMatrix(numbersOf(like));
    }
    get is2D() {
        return true;
    }
    get isIdentity() {
        return this._numbers.every((number, i) => number === IDENTITY[i]);
    }
    /** @param {number[]} numbers */
    _times(numbers) {
        this._numbers = multiply(this._numbers, numbers);
        return this;
    }
    /** @param {object} other */
    multiplySelf(other) {
        return this._times(numbersOf(other));
    }
    /** @param {object} other */
    preMultiplySelf(other) {
        this._numbers = multiply(numbersOf(other), this._numbers);
        return this;
    }
    translateSelf(x = 0, y = 0) {
        return this._times([1, 0, 0, 1, x, y]);
    }
    scaleSelf(x = 1, y = x, _z = 1, aboutX = 0, aboutY = 0) {
        return this._times([x, 0, 0, y, aboutX * (1 - x), aboutY * (1 - y)]);
    }
    /** @param {number[]} degrees About z; or about x, y and z. */
    rotateSelf(...degrees) {
        if (degrees.length > 1 && (degrees[0] || degrees[1]))
            native.refuse("the sandbox cannot turn a DOMMatrix in three dimensions");
        const angle = degrees[degrees.length > 1 ? 2 : 0] ?? 0;
        const exact = angle % 90 ? Number : Math.round;
        const [cos, sin] = [exact(Math.cos(angle * RADIANS)), exact(Math.sin(angle * RADIANS))];
        return this._times([cos, sin, -sin, cos, 0, 0]);
    }
    skewXSelf(degrees = 0) {
        return this._times([1, 0, Math.tan(degrees * RADIANS), 1, 0, 0]);
    }
    skewYSelf(degrees = 0) {
        return this._times([1, Math.tan(degrees * RADIANS), 0, 1, 0, 0]);
    }
    invertSelf() {
        this._numbers = invert(this._numbers) ?? IDENTITY.map(() => NaN);
        return this;
    }
    inverse() {
        return new DOMMatrix(this._numbers).invertSelf();
    }
    /** @param {Partial<DOMPoint>} [like] */
    transformPoint(like) {
        const { x, y, z, w } = DOMPoint.fromPoint(like);
        const [a, b, c, d, e, f] = this._numbers;
        const [toX, toY] = apply([a, b, c, d, e * w, f * w], x, y);
        return new DOMPoint(toX, toY, z, w);
    }
    toString() {
        return `matrix(${this._numbers.join(", ")})`;
    }
}
for (const name of ["multiply", "translate", "scale", "rotate", "skewX", "skewY"])
    Reflect.set(
        DOMMatrix.prototype,
        name,
        /** @this {DOMMatrix} @param {unknown[]} given */ function (...given) {
            return /** @type {any} */ (new DOMMatrix(this._numbers))[`${name}Self`](...given);
        },
    );
[...LETTERS, ...CELLS].forEach((name, i) =>
    Object.defineProperty(DOMMatrix.prototype, name, {
        get() {
            return this._numbers[i % IDENTITY.length];
        },
        set(number) {
            this._numbers[i % IDENTITY.length] = Number(number);
        },
    }),
);
watched(DOMMatrix.prototype, "DOMMatrix");

Object.assign(window, {
    DOMMatrix,
    DOMMatrixReadOnly: DOMMatrix,
    DOMPoint,
    DOMPointReadOnly: DOMPoint,
});
