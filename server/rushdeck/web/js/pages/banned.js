/** What a banned player sees in place of every page. Their token is kept for when the ban ends. */

import { banMessage } from "../api/ban.js";
import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { ConfirmButton } from "../ui/dialog.js";
import { useResource, useStore, useTitle } from "../ui/hooks.js";
import { Shell } from "../ui/shell.js";
import { Empty } from "../ui/states.js";
import { html } from "../view.js";

const CHECK_MS = 60_000;

export function BannedPage() {
  useTitle("Banned");
  const check = useResource(() => get("me").then(() => location.reload()), [], CHECK_MS);
  return html`<${Shell} width="narrow">
    <${Empty} whole icon="lock" title="You are banned">
      <p style=${{ overflowWrap: "anywhere" }}>${useStore(banMessage)}</p>
      <div class="buttons">
        <button class="button" onClick=${check.reload}>Check again</button>
        <${ConfirmButton} title="Sign out?" confirm="Sign out" action=${() => session.set(null)}
          text="Without a password, you could not come back to this name when the ban ends.">Sign out<//>
      </div>
    <//>
  <//>`;
}
