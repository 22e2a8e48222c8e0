/** The view library. It escapes every value, so a name is always text and never markup. */

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export * from "../vendor/hooks.js";
export { render } from "../vendor/preact.js";

export const html = htm.bind(h);

/** @typedef {import("../vendor/preact.js").ComponentChildren} Children */
