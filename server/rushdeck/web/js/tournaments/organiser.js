/** The organiser's controls. */

import { PlayerPicker } from "../players/picker.js";
import { ActionButton } from "../ui/action-button.js";
import { ConfirmButton, DialogButton } from "../ui/dialog.js";
import { plural, span } from "../ui/format.js";
import { Form } from "../ui/forms.js";
import { PlayerName } from "../ui/player.js";
import { html } from "../view.js";
import { EntrantList } from "./entrants.js";
import { nextRound, runningRound } from "./phase.js";

/** @import { View } from "./use-tournament.js" */

/** @param {View} view */
export function OrganiserPanel(view) {
  const { tournament, act } = view;
  const { id, pending, repeat, next } = tournament;
  const series = !repeat
    ? ""
    : next
      ? " To stop it repeating, cancel the next one."
      : " It stops repeating.";
  return html`<section class="panel flush organiser" aria-label="Organiser">
    <div class="section-head panel-head">
      <h2>Organiser</h2>
      <div class="buttons">
        <${RoundControl} ...${view} />
        <${DialogButton} look="button small" title="Announce"
          draw=${(/** @type {() => void} */ close) => html`<${Announce} act=${act} onDone=${close} />`}>Announce<//>
        <${DialogButton} look="button small" title="Commentators"
          draw=${() => html`<${Commentators} ...${view} />`}>Commentators<//>
        <a class="button small" href="#/tournament/${id}/edit">Edit</a>
        <${ConfirmButton} look="button small" title="Cancel this tournament?" confirm="Cancel it" cancel="Keep it"
          text="A round that is being played is not scored, and no more rounds open. This cannot be undone.${series}"
          action=${() => act("cancel")}>Cancel<span class="visually-hidden"> the tournament</span><//>
      </div>
    </div>
    ${
      pending > 0 &&
      html`<p class="panel-note"><b>${pending} waiting to be admitted</b></p>
        <${EntrantList} ...${view} status="pending" />`
    }
  </section>`;
}

/** Each request names its round, and a question closes when that round moves on, so that neither a
 * second tap nor a second organiser can act on the round after. @param {View} view */
function RoundControl({ tournament, act }) {
  const running = runningRound(tournament);
  if (running) {
    const { round } = running;
    return html`<${ConfirmButton} key="end ${round}" look="button small" title="End round ${round} now?"
      text="Games being played stop at the cards that are home, and nobody else can begin. This cannot be undone."
      confirm="End the round" action=${() => act("end-round", { round })}>End round ${round}<//>`;
  }
  const next = nextRound(tournament);
  if (!next) return null;
  const { round, window_s } = next;
  const effect = window_s
    ? `Entrants can then play it at any time within ${span(window_s)}.`
    : `It seats ${plural(tournament.entrants, "entrant")}, and starts ten seconds later. Those who join after that play from the next round.`;
  return html`<${ConfirmButton} key="start ${round}" look="button small primary" title="Start round ${round} now?"
    text=${effect} confirm="Start the round" tone="primary"
    action=${() => act("start", { round })}>Start round ${round}<//>`;
}

/** @param {{act: View["act"], onDone: () => void}} props */
const Announce = ({ act, onDone }) => html`
  <${Form} submit="Post it" onSubmit=${(/** @type {{text: string}} */ { text }) =>
    act("announcements", { text: text.replace(/\s+/g, " ").trim() }).then(onDone)}>
    <label class="field">
      <span>Announcement</span>
      <textarea name="text" rows="4" maxlength="500" required autofocus />
      <small>Everybody on the tournament's page sees it. It cannot be taken back.</small>
    </label>
  <//>`;

/** @param {View} view */
function Commentators({ tournament, act }) {
  const active = tournament.commentators.filter((each) => each.active).map(({ player }) => player);
  /** @param {Player} player @param {string} method */
  const change = ({ id }, method) => act(`commentators/${id}`, undefined, method);
  return html`
    <p>A commentator sees every board as it is played. <b>Once named, they can never enter this tournament,</b> even if you remove them.</p>
    ${
      active.length > 0 &&
      html`<ul class="blocked">${active.map(
        (player) => html`<li key=${player.id}>
          <${PlayerName} player=${player} />
          <${ActionButton} look="button small" aria-label="Remove ${player.name}"
            action=${() => change(player, "DELETE")}>Remove<//>
        </li>`,
      )}</ul>`
    }
    <${PlayerPicker} key=${active.length} verb="Name as commentator" most=${1} except=${active.map(({ id }) => id)}
      onSubmit=${(/** @type {Player[]} */ [player]) => change(player, "PUT")} />`;
}
