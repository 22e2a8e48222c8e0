/** The front page's list of the player's tournament rounds that are open or next. */

import { attemptRound } from "../api/tournaments.js";
import { ActionButton } from "../ui/action-button.js";
import { momentOf } from "../ui/format.js";
import { useStore } from "../ui/hooks.js";
import { html, useState } from "../view.js";
import { inboxRounds } from "./inbox.js";
import { useOnScreen } from "./notices.js";

const SHOWN_AT_FIRST = 3;

/** @param {InboxRound} round */
function when({ is_open, is_live, opens_at, closes_at }) {
  if (is_open) return closes_at && !is_live ? `open until ${momentOf(closes_at)}` : "under way";
  if (!opens_at) return "has yet to open";
  return `${is_live ? "live on" : "opens"} ${momentOf(opens_at)}`;
}

export function OwnRounds() {
  // One in which the player has a seat is among their races.
  const rounds = useStore(inboxRounds).filter(({ race_id }) => !race_id);
  const [all, showAll] = useState(false);
  if (!rounds.length) return null;
  return html`<section class="panel flush own-races" aria-label="Your rounds">
    <div class="section-head panel-head">
      <h2>Your rounds</h2>
      ${
        rounds.length > SHOWN_AT_FIRST &&
        html`<button class="link" aria-expanded=${all} onClick=${() => showAll(!all)}>
          ${all ? "Show fewer" : `Show all ${rounds.length}`}
        </button>`
      }
    </div>
    <ul>${(all ? rounds : rounds.slice(0, SHOWN_AT_FIRST)).map(
      (each) => html`<${Row} key="${each.tournament_id}:${each.round}" ...${each} />`,
    )}</ul>
  </section>`;
}

/** @param {InboxRound} inboxRound */
function Row(inboxRound) {
  const { tournament_id: id, name, round, is_open, is_live } = inboxRound;
  const playable = is_open && !is_live;
  useOnScreen(playable ? id : undefined);
  return html`<li class="row wraps">
    <span class="row-main">
      <b><a href="#/tournament/${id}"><bdi>${name}</bdi></a></b>
      <small>Round ${round} · ${when(inboxRound)}</small>
    </span>
    ${
      playable
        ? html`<${ActionButton} look="button small primary" action=${() => attemptRound(id, round)}>Play round ${round}<//>`
        : html`<a class="button small" href="#/tournament/${id}">Open</a>`
    }
  </li>`;
}
