import { bump } from "counter";

const shared = "main";
globalThis.order.push(`module ${bump()} ${shared}`);
/* global onresize: writable */
onresize = () => {};
globalThis.bumpAgain = bump;
