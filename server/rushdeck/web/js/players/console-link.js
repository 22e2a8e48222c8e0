/** A link to a player's page in the console, which only moderators see. */

import { get } from "../api/http.js";
import { isMe, session } from "../api/session.js";
import { useResource, useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { html } from "../view.js";

/** @param {{player: Player}} props */
export function ConsoleLink({ player }) {
  const me = useStore(session)?.player.id;
  const account = useResource(async () => me && get("me"), [me]);
  if (!account.data?.moderator) return null;
  return html`<a class="button" href="#/moderation/${isMe(player) ? "" : `player/${player.id}`}">
    <${Icon} name="shield" />Moderation
  </a>`;
}
