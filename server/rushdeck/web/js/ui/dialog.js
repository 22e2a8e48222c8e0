/** Modal dialogs, on the browser's own element, which traps and restores the focus. */

import { Tray } from "../inbox/tray.js";
import { Store } from "../store.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../view.js";
import { ActionButton } from "./action-button.js";
import { useAction, useStore } from "./hooks.js";
import { Icon } from "./icons.js";

/** @import { Children } from "../view.js" */

/** The open dialogs' ids, with the topmost last. All outside that one is inert, so it has to hold
 * the inbox's notices. */
export const openDialogs = new Store(/** @type {string[]} */ ([]));

/** How long a new dialog ignores pointers. A tap that soon was aimed at what the dialog covered,
 * and touch screens do not say which taps are double. */
const INPUT_GUARD_MS = 500;

/** @param {Element | null} element */
export function guardInput(element) {
  element?.animate({ pointerEvents: ["none", "none"] }, INPUT_GUARD_MS);
}

/** A double-click can outlast the guard, since its speed is a system setting.
 * @param {MouseEvent} event */
const isSecondClick = (event) => event.detail > 1;

/** @param {{title: string, look?: "wide" | "triumph", onClose: () => void,
 *   children: Children}} props */
export function Dialog({ title, look, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  const topmost = useStore(openDialogs).at(-1) === id;
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    guardInput(element);
    openDialogs.set([...openDialogs.value, id]);
    return () => {
      element?.close();
      openDialogs.set(openDialogs.value.filter((other) => other !== id));
    };
  }, []);
  /** @param {MouseEvent} event */
  const closeOnBackdrop = (event) => {
    if (event.target !== dialog.current || isSecondClick(event)) return;
    // A stray tap must not put away what can never be shown again.
    if (!dialog.current?.querySelector("[data-shown-once]")) onClose();
  };
  // `close` also fires some time after an unmount, when `onClose` could close the next dialog.
  return html`
    <dialog ref=${dialog} class=${look} aria-labelledby=${id}
      onClose=${() => dialog.current && onClose()} onMouseDown=${closeOnBackdrop}>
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

/** @param {{title: string, text: string, confirm: string, cancel: string, tone?: string,
 *   onConfirm: () => void, onClose: () => void}} props */
export const Confirm = ({
  title,
  text,
  confirm,
  cancel,
  tone = "danger",
  onConfirm,
  onClose,
}) => html`
  <${Dialog} title=${title} onClose=${onClose}>
    <p>${text}</p>
    <div class="buttons">
      <button class="button" autofocus onClick=${onClose}>${cancel}</button>
      <button class="button ${tone}" onClick=${(/** @type {MouseEvent} */ event) => {
        if (isSecondClick(event)) return;
        onClose();
        onConfirm();
      }}>${confirm}</button>
    </div>
  <//>`;

/** A button that asks before it acts.
 * @param {{title: string, text: string, confirm: string, cancel?: string, tone?: string,
 *   action: () => unknown} & Record<string, unknown>} props */
export function ConfirmButton({
  title,
  text,
  confirm,
  cancel = "Not now",
  tone,
  action,
  ...button
}) {
  const [asking, ask] = useState(false);
  const [run, busy] = useAction();
  return html`<${ActionButton} aria-busy=${busy} action=${() => ask(!busy)} ...${button} />
    ${
      asking &&
      html`<${Confirm} title=${title} text=${text} confirm=${confirm} cancel=${cancel} tone=${tone}
        onConfirm=${() => run(action)} onClose=${() => ask(false)} />`
    }`;
}

/** A button that opens a dialog. `draw` gets the function that closes it.
 * @param {{title: string, draw: (close: () => void) => Children} & Record<string, unknown>} props */
export function DialogButton({ title, draw, ...button }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return html`<${ActionButton} action=${() => setOpen(true)} ...${button} />
    ${open && html`<${Dialog} title=${title} onClose=${close}>${draw(close)}<//>`}`;
}
