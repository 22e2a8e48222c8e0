/** Modal dialogs, on the browser's own element, which traps and restores the focus. */

import { Tray } from "../inbox/tray.js";
import { Store } from "../store.js";
import { html, useId, useLayoutEffect, useRef } from "../view.js";
import { useStore } from "./hooks.js";
import { Icon } from "./icons.js";

/** @import { Children } from "../view.js" */

/** The open dialogs' ids, with the topmost last. All outside that one is inert, so it has to hold
 * the inbox's notices. */
export const openDialogs = new Store(/** @type {string[]} */ ([]));

/** @param {{title: string, look?: "wide" | "triumph", onClose: () => void,
 *   children: Children}} props */
export function Dialog({ title, look, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  const topmost = useStore(openDialogs).at(-1) === id;
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    openDialogs.set([...openDialogs.value, id]);
    return () => {
      element?.close();
      openDialogs.set(openDialogs.value.filter((other) => other !== id));
    };
  }, []);
  /** @param {MouseEvent} event */
  const closeOnBackdrop = (event) => event.target === dialog.current && onClose();
  return html`
    <dialog ref=${dialog} class=${look} aria-labelledby=${id}
      onClose=${onClose} onMouseDown=${closeOnBackdrop}>
      <div class="dialog-body stack">
        <h2 id=${id}>${title}</h2>
        <button class="icon-button dialog-close" aria-label="Close" onClick=${onClose}>
          <${Icon} name="close" />
        </button>
        ${children}
      </div>
      ${topmost && html`<${Tray} overDialog />`}
    </dialog>`;
}

/** @param {{title: string, text: string, confirm: string, cancel: string,
 *   onConfirm: () => void, onClose: () => void}} props */
export const Confirm = ({ title, text, confirm, cancel, onConfirm, onClose }) => html`
  <${Dialog} title=${title} onClose=${onClose}>
    <p>${text}</p>
    <div class="buttons">
      <button class="button" autofocus onClick=${onClose}>${cancel}</button>
      <button class="button danger" onClick=${() => {
        onClose();
        onConfirm();
      }}>${confirm}</button>
    </div>
  <//>`;
