// A click with the mouse.
import { document } from "./document.mjs";
import { fire } from "./events.mjs";
import { centreOf } from "./layout.mjs";

/** In the middle of an element. @param {any} target */
export function clickOn(target) {
    const { x, y, offsetX, offsetY } = centreOf(target);
    const details = {
        ...{ bubbles: true, cancelable: true, button: 0, which: 1, x, y, offsetX, offsetY },
        ...{ clientX: x, clientY: y, pageX: x, pageY: y, screenX: x, screenY: y },
    };
    const pointer = { ...details, pointerId: 1, pointerType: "mouse", isPrimary: true };
    if (target._isDisabled) return;
    const hasMouseEvents = fire(target, "pointerdown", { ...pointer, buttons: 1 });
    if (!hasMouseEvents || fire(target, "mousedown", { ...details, buttons: 1, detail: 1 })) {
        let focused = target;
        while (focused && !focused._isFocusable) focused = focused.parentElement;
        if (focused) focused.focus();
        else document._focused?.blur();
    }
    fire(target, "pointerup", pointer);
    if (hasMouseEvents) fire(target, "mouseup", { ...details, detail: 1 });
    target._click({ ...pointer, detail: 1 });
}
