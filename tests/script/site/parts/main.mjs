import { bump } from "counter";

const shared = "main";
globalThis.order.push(`module ${bump()} ${shared}`);
// eslint-disable-next-line no-undef -- a handler of the window, which needs no declaration
onresize = () => {};
globalThis.bumpAgain = bump;
