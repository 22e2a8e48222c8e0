/** Every seat's progress towards 104 cards. Rows slide past each other as the lead changes. */

import { standings } from "../live/standings.js";
import { DECK_SIZE } from "../rules/cards.js";
import { plural, STATUS_WORDS } from "../ui/format.js";
import { announce } from "../ui/messages.js";
import { PlayerName } from "../ui/player.js";
import { html, useEffect } from "../view.js";

/** @param {{race: Race, own?: number | null}} props */
export function Tracks({ race, own }) {
  const order = standings(race);
  return html`<ol class="tracks" style="--count:${order.length}" aria-label="Standings" tabindex="0">
    ${order
      .map((seat, place) => ({ seat, place }))
      .sort((a, b) => a.seat.seat - b.seat.seat)
      .map(
        ({ seat, place }) => html`<${Track} key=${seat.seat} seat=${seat} place=${place}
          ranked=${order.length > 1} own=${seat.seat === own} />`,
      )}
  </ol>`;
}

/** @param {{seat: Seat, place: number, ranked: boolean, own: boolean}} props */
function Track({ seat, place, ranked, own }) {
  const ended = seat.status !== "playing" && seat.status !== "waiting";
  useEffect(() => {
    if (!ended || own) return;
    announce(
      `${seat.player.name}: ${STATUS_WORDS[seat.status]}, ${plural(seat.foundation, "card")}.`,
    );
  }, [ended]);
  return html`<li class="track ${own ? "own" : ""}  ${ended ? "ended" : ""}"
    style="--place:${place};--done:${seat.foundation / DECK_SIZE}" data-seat=${seat.seat}>
    ${ranked && html`<span class="track-rank">${seat.rank}</span>`}
    <${PlayerName} player=${seat.player} kind=${seat.kind} you=${own} />
    <b class="track-score">${seat.foundation}<span class="visually-hidden"> cards home</span></b>
    <span class="track-bar"><i /></span>
    <small>${ended ? STATUS_WORDS[seat.status] : plural(seat.n, "move")}</small>
  </li>`;
}
