import { isSecondTap } from "../input-guards.js";
import { html } from "../view.js";
import { useAction } from "./hooks.js";

/**
 * A button that makes a request. It ignores the second tap of a double tap, which may have been
 * aimed at a button that has just made way for this one.
 * @param {{action: () => unknown, look?: string} & Record<string, unknown>} props
 */
export function ActionButton({ action, look = "button", ...attributes }) {
  const [run, busy] = useAction();
  /** @param {MouseEvent} event */
  const onClick = (event) => isSecondTap(event) || run(action);
  return html`<button type="button" class=${look} aria-busy=${busy} onClick=${onClick} ...${attributes} />`;
}
