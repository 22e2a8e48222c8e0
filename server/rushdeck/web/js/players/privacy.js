/** The account's settings for who may see and invite the player. */

import { get, send } from "../api/http.js";
import { ActionButton } from "../ui/action-button.js";
import { Toggle } from "../ui/forms.js";
import { useResource } from "../ui/hooks.js";
import { messageOf, toast } from "../ui/messages.js";
import { PlayerName } from "../ui/player.js";
import { whenLoaded } from "../ui/states.js";
import { html, useRef, useState } from "../view.js";

/** @typedef {Pick<Account, "show_presence" | "invitations_from">} Settings */

/** @param {{saved: Settings}} props */
export function Privacy({ saved }) {
  const [shown, show] = useState(saved);
  const stored = useRef(saved);
  const queue = useRef(Promise.resolve());
  /** Saves in order, so that the last of several quick taps wins. @param {Partial<Settings>} change */
  const save = (change) => {
    show((old) => ({ ...old, ...change }));
    queue.current = queue.current.then(async () => {
      try {
        stored.current = await (await send("PATCH", "me", change)).json();
        toast("Saved.");
      } catch (error) {
        show(stored.current);
        toast(messageOf(error));
      }
    });
  };
  const rivalsOnly = shown.invitations_from === "rivals";
  return html`<section class="panel stack">
    <h2>Privacy</h2>
    <${Toggle} label="Show when I am online" checked=${shown.show_presence}
      hint="Others see that you are here, and can watch your public races."
      onChange=${() => save({ show_presence: !shown.show_presence })} />
    <${Toggle} label="Refuse invitations from strangers" checked=${rivalsOnly}
      hint="Only players you have finished a race with can invite you."
      onChange=${() => save({ invitations_from: rivalsOnly ? "anybody" : "rivals" })} />
    <${Blocked} />
  </section>`;
}

function Blocked() {
  /** @type {import("../ui/hooks.js").Resource<{players: Player[]}>} */
  const blocks = useResource(() => get("me/blocks"), []);
  /** @param {Player} player */
  const row = (player) => html`<li key=${player.id}>
    <${PlayerName} link player=${player} />
    <${ActionButton} look="button small" aria-label="Unblock ${player.name}"
      action=${() => send("DELETE", `me/blocks/${player.id}`).then(blocks.reload)}>Unblock<//>
  </li>`;
  return html`<div class="field">
    <span>Blocked players</span>
    ${whenLoaded(blocks, ({ players }) =>
      players.length
        ? html`<ul class="blocked">${players.map(row)}</ul>`
        : html`<small>Nobody. You can block a player on their profile.</small>`,
    )}
  </div>`;
}
