/** After a ranked result, offers a guest a way back in. Safari clears storage after a week away. */

import { isMe } from "../api/session.js";
import { ActionButton } from "../ui/action-button.js";
import { Dialog } from "../ui/dialog.js";
import { useResource, useStore } from "../ui/hooks.js";
import { whenLoaded } from "../ui/states.js";
import { html, useState } from "../view.js";
import { atRisk } from "./current.js";

/** @param {{player: Player}} props */
export function KeepAccountOffer({ player }) {
  const [open, setOpen] = useState(false);
  const isAtRisk = useStore(atRisk) === player.id && isMe(player);
  return html`${
    isAtRisk &&
    html`<div class="callout keep-offer">
      <p>Only this browser knows your name and results, and it may forget them.</p>
      <${ActionButton} look="button small" action=${() => setOpen(true)}>Keep my account<//>
    </div>`
  }
  ${open && html`<${Dialog} title="Keep your account" onClose=${() => setOpen(false)}><${Ways} /><//>`}`;
}

function Ways() {
  const module = useResource(() => import("./ways-in.js"), []);
  return whenLoaded(module, ({ FirstWayIn }) => html`<${FirstWayIn} />`);
}
