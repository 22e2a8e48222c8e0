/** Tells a player who came in by their recovery code that it will not work again. */

import { send } from "../api/http.js";
import { session } from "../api/session.js";
import { route } from "../router.js";
import { savedStore } from "../store.js";
import { useStore } from "../ui/hooks.js";
import { html } from "../view.js";

/** The id of that player, until they have a new code or have dismissed the notice. */
export const usedCodeOf = savedStore("used-code", /** @type {string | null} */ (null));

/** Only the server knows which kind a code was. @param {Credentials} credentials */
export async function noteIfRecovered({ player, token }) {
  /** @type {Account | null} */
  const account = await send("GET", "me", undefined, token)
    .then((answer) => answer.json())
    .catch(() => null);
  if (account?.recovered) usedCodeOf.set(player.id);
}

export function UsedCodeNotice() {
  const id = useStore(usedCodeOf);
  // The account's page says so itself.
  if (!id || id !== session.value?.player.id || route.value.path[0] === "account") return null;
  return html`<div class="callout" role="status">
    <p><b>Your recovery code is used up.</b> Each one works once.</p>
    <div class="buttons">
      <a class="button small primary" href="#/account">Get a new one</a>
      <button class="button small" onClick=${() => usedCodeOf.set(null)}>Dismiss</button>
    </div>
  </div>`;
}
