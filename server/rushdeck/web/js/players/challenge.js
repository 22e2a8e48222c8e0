/** The button and the dialog that challenge players by name. */

import { challenge } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { inbox } from "../inbox/inbox.js";
import { prefer, preferences } from "../preferences.js";
import { ActionButton } from "../ui/action-button.js";
import { Dialog } from "../ui/dialog.js";
import { GameChoice } from "../ui/forms.js";
import { useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { asPlayer } from "../ui/identity.js";
import { html, useState } from "../view.js";
import { PlayerPicker } from "./picker.js";

const MOST_RIVALS = 99;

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
          onSubmit=${(/** @type {Player[]} */ players) => challenge(variant, players)}>
          <${GameChoice} value=${variant} onChange=${(/** @type {string} */ variant) => prefer({ variant })} />
        <//>
      <//>`
    }`;
}

/** Challenges one player, unless either has already invited the other: then it leads to that lobby.
 * @param {{player: Player, variant: string, look: string}} props */
export function ChallengeOne({ player, variant, look }) {
  const races = useStore(inbox) ?? [];
  const theirs = races.find(({ invited_by }) => invited_by?.id === player.id);
  if (theirs) return html`<a class=${look} href="#/race/${theirs.race_id}">Answer</a>`;
  const open = races.find(
    ({ hosting, invited }) => hosting && invited.some(({ id }) => id === player.id),
  );
  if (open) return html`<a class=${look} href="#/race/${open.race_id}">Invited</a>`;
  return html`<${ActionButton} look=${look} aria-label="Challenge ${player.name}"
    action=${() => asPlayer(() => challenge(variant, [player]))}>Challenge<//>`;
}
