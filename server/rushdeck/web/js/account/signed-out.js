/** Tells a player who did not sign out why they are signed out. */

import { signedOutName } from "../api/session.js";
import { route } from "../router.js";
import { useStore } from "../ui/hooks.js";
import { html } from "../view.js";

/** @param {{name: string}} props */
export const WhySignedOut = ({ name }) => html`<p>
  <b><bdi>${name}</bdi> was signed out.</b> Another device signed this one out, the password was
  changed, or the account was deleted.
</p>`;

export function SignedOutNotice() {
  const name = useStore(signedOutName);
  if (!name) return null;
  const hasForm = ["account", "sign-in"].includes(route.value.path[0]);
  return html`<div class="callout" role="status">
    <${WhySignedOut} name=${name} />
    <div class="buttons">
      ${!hasForm && html`<a class="button small primary" href="#/account">Get back in</a>`}
      <button class="button small" onClick=${() => signedOutName.set(null)}>Dismiss</button>
    </div>
  </div>`;
}
