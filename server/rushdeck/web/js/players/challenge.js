/** The button and the dialog that challenge players by name. */

import { challenge } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { inbox } from "../inbox/inbox.js";
import { prefer, preferences } from "../preferences.js";
import { go } from "../router.js";
import { ActionButton } from "../ui/action-button.js";
import { Dialog } from "../ui/dialog.js";
import { GameChoice } from "../ui/forms.js";
import { useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { asPlayer } from "../ui/identity.js";
import { html, useState } from "../view.js";
import { PlayerPicker } from "./picker.js";

const MOST_RIVALS = 99;

/** The lobby to which the player has invited this user, or else this user them.
 * @param {InboxRace[]} races @param {Player} player */
const pendingWith = (races, player) =>
  races.find(({ invited_by }) => invited_by?.id === player.id) ??
  races.find(({ hosting, invited }) => hosting && invited.some(({ id }) => id === player.id));

/** Two who challenge each other to the same game should meet in one lobby, not wait in two.
 * @param {string} variant @param {Player[]} players */
function challengeOrMeet(variant, players) {
  const duels = (inbox.value ?? []).filter(
    (race) => race.variant === variant && race.capacity === 2,
  );
  const pending = players.length === 1 && pendingWith(duels, players[0]);
  return pending ? go(`#/race/${pending.race_id}`) : challenge(variant, players);
}

export function ChallengeButton() {
  const [picking, setPicking] = useState(false);
  const variant = rulesOf(useStore(preferences).variant).id;
  return html`
    <${ActionButton} look="button small" action=${() => asPlayer(() => setPicking(true))}>
      <${Icon} name="friends" />Challenge by name
    <//>
    ${
      picking &&
      html`<${Dialog} title="Challenge players" onClose=${() => setPicking(false)}>
        <${PlayerPicker} verb="Challenge" most=${MOST_RIVALS}
          onSubmit=${(/** @type {Player[]} */ players) => challengeOrMeet(variant, players)}>
          <${GameChoice} value=${variant} onChange=${(/** @type {string} */ variant) => prefer({ variant })} />
        <//>
      <//>`
    }`;
}

/** Challenges one player, unless either has already invited the other: then it leads to that lobby.
 * @param {{player: Player, variant: string, look: string}} props */
export function ChallengeOne({ player, variant, look }) {
  const pending = pendingWith(useStore(inbox) ?? [], player);
  if (pending) {
    const label = pending.role === "invited" ? "Answer" : "Invited";
    return html`<a class=${look} href="#/race/${pending.race_id}">${label}</a>`;
  }
  return html`<${ActionButton} look=${look} aria-label="Challenge ${player.name}"
    action=${() => asPlayer(() => challenge(variant, [player]))}>Challenge<//>`;
}
