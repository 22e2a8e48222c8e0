import { post } from "../api/http.js";
import { accept } from "../api/start.js";
import { ActionButton } from "../ui/action-button.js";
import { html } from "../view.js";

/** The two answers to an invitation. `onAccept` replaces what the first does.
 * @param {{id: string, look?: string, label?: string, warned?: boolean,
 *   onAccept?: () => void}} props */
export const Answer = ({ id, look = "button", label = "Accept", warned, onAccept }) => html`
  <${ActionButton} look="${look} primary" action=${onAccept ?? (() => accept(id, warned))}>${label}<//>
  <${ActionButton} look=${look} action=${() => post(`races/${id}/decline`)}>Decline<//>`;
