/** For the organiser: the games of finished rounds that show signs of cheating. */

import { get } from "../api/http.js";
import { ConfirmButton } from "../ui/dialog.js";
import { isolate, plural, resultTime } from "../ui/format.js";
import { PlayerName } from "../ui/player.js";
import { usePolledPage } from "../ui/polling.js";
import { html } from "../view.js";
import { replayOf } from "./standings.js";
import { IDLE_MS } from "./use-tournament.js";

/** @import { View } from "./use-tournament.js" */

const PAGE_SIZE = 10;
const MOVES_SHOWN = 8;

/** @param {View} view */
export function EvidencePanel({ tournament, act }) {
  /** @type {(cursor: string | null) => Promise<{entries: Evidence[], next: string | null}>} */
  const load = (cursor) =>
    get(`tournaments/${tournament.id}/evidence`, { cursor, limit: PAGE_SIZE });
  const finished = tournament.rounds.filter(({ status }) => status === "finished").length;
  const [page, pager] = usePolledPage(load, [], () => IDLE_MS, `${finished}`);
  if (!page.data?.entries.length) return null;
  /** @param {Evidence} entry */
  const row = (entry) => {
    const { player, round, struck } = entry;
    const strike = () =>
      act("strike", { player: player.id, round, struck: !struck }).finally(page.reload);
    // The button asks first, or a second tap would undo the first.
    const whose = `round ${round} of ${isolate(player.name)}`;
    const question = struck
      ? {
          title: `Put back ${whose}?`,
          text: "Its points count again.",
          confirm: "Put it back",
          tone: "primary",
        }
      : {
          title: `Strike ${whose}?`,
          text: "It scores nothing. You can undo this.",
          confirm: "Strike",
        };
    return html`<li key="${entry.race_id} ${entry.seat}">
      <div class="row wraps">
        <span class="row-main">
          <span class="player"><${PlayerName} link player=${player} />${struck && html`<span class="tag">struck</span>`}</span>
          <small>Round ${round} · ${plural(entry.foundation, "card")} in ${resultTime(entry.time_ms)}</small>
        </span>
        <a class="button small" href=${replayOf(entry)}>Replay</a>
        <${ConfirmButton} key=${struck} look="button small" action=${strike} ...${question}>
          ${struck ? "Undo the strike" : "Strike"}<span class="visually-hidden"> for ${player.name} in round ${round}</span>
        <//>
      </div>
      <ul class="signs">${entry.signals.map(Sign)}</ul>
    </li>`;
  };
  return html`<section class="panel flush" aria-label="Games to look at">
    <div class="section-head panel-head"><h2>Games to look at</h2></div>
    <p class="panel-note">These show signs of cheating, which are not proof. Only organisers and moderators see this.</p>
    <ul>${page.data.entries.map(row)}</ul>
    ${pager}
  </section>`;
}

/** @param {Signal} signal */
const Sign = ({ code, message, moves, other }) => html`<li key=${code}>
  ${message}${" "}
  ${moves.length > 0 && html`<small>Moves ${moves.slice(0, MOVES_SHOWN).join(", ")}${moves.length > MOVES_SHOWN && " and more"}. </small>`}
  ${other && html`<a href=${replayOf(other)}>The attempt of <bdi>${other.player.name}</bdi></a>`}
</li>`;
