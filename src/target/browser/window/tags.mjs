// The kinds of HTML element: form controls with their values, and those that only reflect
// attributes. None has a constructor, so what differs between elements is assigned as needed.
import { later } from "./clock.mjs";
import { document } from "./document.mjs";
import { Element, elementClasses } from "./element.mjs";
import { WINDOW_EVENTS, defineHandlers, fire } from "./events.mjs";
import { URL } from "./files.mjs";
import { native, window } from "./native.mjs";
import { DocumentFragment, defaults, live } from "./nodes.mjs";
import { sheets } from "./style.mjs";

/**
 * Gives a class properties that are its attributes. One that ends in "?" is true or false.
 * @param {{prototype: object}} Kind @param {string} names
 */
export function reflect(Kind, names) {
    for (const typed of names.split(" ").filter(Boolean)) {
        const name = typed.replace("?", "");
        const attribute = name.toLowerCase();
        Object.defineProperty(Kind.prototype, name, {
            configurable: true,
            get() {
                const value = this._get(attribute);
                return name === typed ? (value ?? "") : value !== null;
            },
            set(value) {
                if (name === typed) this.setAttribute(attribute, value);
                else this.toggleAttribute(attribute, Boolean(value));
            },
        });
    }
}

/**
 * @param {string} name As in HTML...Element. @param {string} tags @param {string} reflected
 * @param {object & ThisType<any>} members
 */
function define(name, tags, reflected = "", members = {}) {
    const value = `HTML${name}Element`;
    const Kind = Object.defineProperty(class extends Element {}, "name", { value });
    reflect(Kind, reflected);
    defaults(Kind, members);
    for (const tag of tags.split(" ")) elementClasses[tag] = Kind;
    return (window[value] = Object.assign(Kind, { _isSimple: true }));
}

/** @param {object & ThisType<any>} members */
const control = (members) =>
    Object.defineProperties(members, {
        _isControl: { value: true },
        _value: { value: null, writable: true },
        _isDisabled: {
            /** @this {any} */
            get() {
                return this.disabled;
            },
        },
        form: {
            /** @this {any} */
            get() {
                return this.closest("form");
            },
        },
    });

/** @param {any} button */
function submitBy(button) {
    if (button.type === "submit" && button.form)
        fire(button.form, "submit", { bubbles: true, cancelable: true });
}

/** A slider's value: within its range, and on a step. @param {any} input @param {string} typed */
function sliderValue(input, typed) {
    const number = (/** @type {string} */ text, /** @type {number} */ fallback) =>
        text && isFinite(Number(text)) ? Number(text) : fallback;
    const least = number(input.min, 0);
    const most = Math.max(number(input.max, 100), least);
    const step = number(input.step, 1);
    const value = Math.min(Math.max(number(typed, (least + most) / 2), least), most);
    if (input.step === "any") return String(value);
    const base = number(input.min, number(input.defaultValue, 0));
    const stepped = base + Math.round((value - base) / step) * step;
    return String(Number((stepped > most ? stepped - step : stepped).toPrecision(15)));
}

define(
    "Input",
    "input",
    "name min max step placeholder disabled? readOnly? required?",
    control({
        _checked: null,
        get type() {
            return this._get("type")?.toLowerCase() ?? "text";
        },
        set type(type) {
            this.setAttribute("type", type);
        },
        get defaultValue() {
            return this._get("value") ?? "";
        },
        get _isToggle() {
            return this.type === "checkbox" || this.type === "radio";
        },
        get value() {
            const typed = this._value ?? this._get("value") ?? (this._isToggle ? "on" : "");
            if (this.type === "range") return sliderValue(this, typed);
            if (this.type === "color") return typed.toLowerCase() || "#000000";
            return this.type === "number" && isNaN(typed) ? "" : typed.replace(/[\r\n]/g, "");
        },
        set value(value) {
            this._value = value === null ? "" : String(value);
        },
        get valueAsNumber() {
            return this.type === "number" || this.type === "range" ? parseFloat(this.value) : NaN;
        },
        set valueAsNumber(number) {
            this.value = number;
        },
        get _isChecked() {
            return this._checked ?? this._get("checked") !== null;
        },
        get checked() {
            return this._isChecked;
        },
        set checked(on) {
            if (on && this.type === "radio" && this.name)
                for (const other of this.getRootNode().querySelectorAll("input[type=radio]"))
                    if (other.name === this.name) other._checked = false;
            this._checked = Boolean(on);
        },
        select() {},
        /** @param {object} details */
        _click(details) {
            const was = this.checked;
            if (this._isToggle && !this.disabled) this.checked = this.type === "radio" || !was;
            if (!Element.prototype._click.call(this, details)) this.checked = was;
            else if (this.checked === was) submitBy(this);
            else if (this.isConnected)
                for (const type of ["input", "change"]) fire(this, type, { bubbles: true });
        },
    }),
);

define(
    "Button",
    "button",
    "name value disabled?",
    control({
        get type() {
            return this._get("type") ?? "submit";
        },
        set type(type) {
            this.setAttribute("type", type);
        },
        /** @param {object} details */
        _click(details) {
            if (Element.prototype._click.call(this, details)) submitBy(this);
        },
    }),
);

define(
    "TextArea",
    "textarea",
    "name placeholder disabled? readOnly?",
    control({
        get defaultValue() {
            return this.textContent;
        },
        set defaultValue(text) {
            this.textContent = text;
        },
        get value() {
            return this._value ?? this.textContent;
        },
        set value(value) {
            this._value = value === null ? "" : String(value).replace(/\r\n?/g, "\n");
        },
        select() {},
    }),
);

define(
    "Select",
    "select",
    "name disabled? multiple?",
    control({
        /** The option that a script chose: null for none, and undefined if the markup decides. */
        _chosen: undefined,
        get options() {
            return live(() => this.querySelectorAll("option"));
        },
        get length() {
            return this.options.length;
        },
        get _selected() {
            if (this._chosen === null || this.contains(this._chosen)) return this._chosen;
            const marked = this.querySelectorAll("option[selected]").at(-1);
            return marked ?? this.querySelector("option:not([disabled])");
        },
        get selectedOptions() {
            return this._selected ? [this._selected] : [];
        },
        get selectedIndex() {
            return this.querySelectorAll("option").indexOf(this._selected);
        },
        set selectedIndex(index) {
            this._chosen = this.options.item(index);
        },
        get value() {
            return this._selected?.value ?? "";
        },
        set value(value) {
            this._chosen = [...this.options].find((one) => one.value === String(value)) ?? null;
        },
        /** @param {any} option */
        add(option, next = null) {
            this.insertBefore(option, typeof next === "number" ? this.options[next] : next);
        },
    }),
);

define("Option", "option", "disabled?", {
    get text() {
        return this.textContent.trim().replace(/\s+/g, " ");
    },
    set text(text) {
        this.textContent = text;
    },
    get value() {
        return this._get("value") ?? this.text;
    },
    set value(value) {
        this.setAttribute("value", value);
    },
    get selected() {
        const select = this.closest("select");
        return select ? select._selected === this : this.hasAttribute("selected");
    },
    set selected(on) {
        const select = this.closest("select");
        if (!select) this.toggleAttribute("selected", Boolean(on));
        else if (on || this.selected) select._chosen = on ? this : undefined;
    },
});
window.Option = function (text = "", /** @type {unknown} */ value, marked = false, chosen = false) {
    const option = Object.assign(document.createElement("option"), { text });
    if (value !== undefined) option.value = value;
    option.selected = marked || chosen;
    return option;
};

define("Label", "label", "", {
    /** @param {object} details */
    _click(details) {
        if (!Element.prototype._click.call(this, details)) return;
        (document._find(this._get("for") ?? "") ?? this.querySelector("input"))?._click(details);
    },
});
define("Form", "form", "name action", {
    get elements() {
        return live(() => this.querySelectorAll("input, select, textarea, button"));
    },
});
const Anchor = define("Anchor", "a", "target download rel", {
    get _isControl() {
        return this.hasAttribute("href");
    },
});
// Libraries such as jQuery and axios take an address apart with a link.
for (const part of "href origin protocol host hostname port pathname search hash".split(" "))
    Object.defineProperty(Anchor.prototype, part, {
        get() {
            return this._isControl ? Reflect.get(new URL(this._get("href")), part) : "";
        },
        set(value) {
            if (part === "href") this.setAttribute(part, value);
            else native.refuse(`the game sets a link's ${part}, which the sandbox lacks`);
        },
    });
define("Template", "template", "", {
    get content() {
        return (this._content ??= new DocumentFragment());
    },
    /** @param {unknown} text @param {boolean} isMarkup */
    _fill(text, isMarkup) {
        this.content._fill(text, isMarkup);
    },
});
define("Dialog", "dialog", "open?", {
    show() {
        this.open = true;
    },
    showModal() {
        this.open = true;
    },
    close() {
        this.open = false;
    },
});
define("Style", "style", "media type", {
    _attached() {
        sheets.add(this);
    },
});
define("Link", "link", "href rel media type as", {
    // Bundlers ask this before they fetch modules in advance themselves.
    relList: { supports: () => true },
    _attached() {
        sheets.add(this);
        later(() => fire(this, "load"));
    },
});

/** @param {any} parent @param {string} tag @param {any} peers @param {number} index */
const insertAmong = (parent, tag, peers, index) =>
    (peers[index]?.parentNode ?? parent).insertBefore(document.createElement(tag), peers[index]);

define("Table", "table", "", {
    get rows() {
        return live(() => this.querySelectorAll(":scope > tr, :scope > * > tr"));
    },
    insertRow(index = -1) {
        const body =
            this.querySelector("tbody") ?? this.appendChild(document.createElement("tbody"));
        return insertAmong(body, "tr", this.rows, index);
    },
});
define("TableRow", "tr", "", {
    get cells() {
        return this.children;
    },
    insertCell(index = -1) {
        return insertAmong(this, "td", this.cells, index);
    },
});
defineHandlers(define("Body", "body").prototype, WINDOW_EVENTS, window);
define("Meta", "meta", "name content");
for (const name of ["Div", "Span", "Html", "Head", "Title", "Pre", "LI", "BR"])
    define(name, name.toLowerCase());
define("IFrame", "iframe", "src name"); // which loads nothing
define("Paragraph", "p");
define("Heading", "h1 h2 h3 h4 h5 h6");
define("UList", "ul");
define("TableCell", "td th");
