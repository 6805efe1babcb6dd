import { bump } from "counter";

const shared = "main";
globalThis.order.push(`module ${bump()} ${shared}`);
globalThis.bumpAgain = bump;
