/** The buttons on somebody else's profile: challenge, watch, block and report. */

import { get, send } from "../api/http.js";
import { session } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { ActionButton } from "../ui/action-button.js";
import { isolate } from "../ui/format.js";
import { useResource, useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { toast } from "../ui/messages.js";
import { isBanned } from "../ui/player.js";
import { html } from "../view.js";
import { ChallengeOne } from "./challenge.js";
import { ConsoleLink } from "./console-link.js";
import { ReportButton } from "./report.js";

/** @param {{player: Player, currentRace: string | null}} props */
export function PlayerActions({ player, currentRace }) {
  const me = useStore(session)?.player.id;
  /** @type {import("../ui/hooks.js").Resource<{players: Player[]} | undefined>} */
  const blocks = useResource(async () => me && get("me/blocks"), [me]);
  const blocked = blocks.data?.players.some(({ id }) => id === player.id);
  const toggleBlock = async () => {
    await send(blocked ? "DELETE" : "PUT", `me/blocks/${player.id}`);
    toast(
      `${isolate(player.name)} ${blocked ? "is unblocked" : "can no longer invite you or join your races"}.`,
    );
    blocks.reload();
  };
  const variant = rulesOf(preferences.value.variant).id;
  return html`<div class="buttons">
    ${!blocked && !isBanned(player) && html`<${ChallengeOne} player=${player} variant=${variant} look="button primary" />`}
    ${currentRace && html`<a class="button" href="#/race/${currentRace}"><${Icon} name="eye" />Watch</a>`}
    ${blocks.data && html`<${ActionButton} action=${toggleBlock}>${blocked ? "Unblock" : "Block"}<//>`}
    <${ReportButton} look="button" subjects=${[{ player }]} />
    <${ConsoleLink} player=${player} />
  </div>`;
}
