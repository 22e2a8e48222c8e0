/** A code or a token that is shown once. */

import { copy } from "../ui/clipboard.js";
import { html } from "../view.js";

/** @param {{text: string, what: string, children?: import("../view.js").Children}} props */
export const Secret = ({ text, what, children }) => html`
  <code class="secret" data-shown-once>${text}</code>
  <div class="buttons fill">
    <button class="button" onClick=${() => copy(text, `${what} copied.`)}>Copy</button>
    ${children}
  </div>`;

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
