/** Every seat's progress towards 104 cards. Rows slide past each other as the lead changes. */

import { standings } from "../live/standings.js";
import { DECK_SIZE } from "../rules/cards.js";
import { isolate, plural, statusOf } from "../ui/format.js";
import { toast } from "../ui/messages.js";
import { PlayerName } from "../ui/player.js";
import { html, useEffect, useRef } from "../view.js";

/** A toast announces the end of a rival's game only if they are in one of these top places. */
const ANNOUNCED_PLACES = 4;
/** With more, the list may scroll, and the player's own row is kept in view. */
const FEW_SEATS = 4;

/** @type {Record<string, string>} */
const ENDINGS = {
  won: "finished",
  lost: "ran out of moves",
  resigned: "resigned",
  timed_out: "ran out of time",
};

/** @param {{race: Race, own?: number | null}} props */
export function Tracks({ race, own }) {
  const order = standings(race);
  // Once the player's own game is over, the result says who has ended.
  const wantsToasts =
    race.status === "running" &&
    race.seats.every(({ seat, status }) => seat !== own || status === "playing");
  const ownPlace = order.findIndex(({ seat }) => seat === own);
  const long = ownPlace >= 0 && order.length > FEW_SEATS;
  return html`<ol class="tracks ${long ? "long" : ""}" style="--count:${order.length};--own-place:${ownPlace}"
    aria-label="Standings" tabindex="0">
    ${order
      .map((seat, place) => ({ seat, place }))
      .sort((a, b) => a.seat.seat - b.seat.seat)
      .map(
        ({ seat, place }) => html`<${Track} key=${seat.seat} seat=${seat} place=${place}
          ranked=${order.length > 1} own=${seat.seat === own}
          announceEnd=${seat.seat !== own && place < ANNOUNCED_PLACES && wantsToasts} />`,
      )}
  </ol>`;
}

/** @param {{seat: Seat, place: number, ranked: boolean, own: boolean, announceEnd: boolean}} props */
function Track({ seat, place, ranked, own, announceEnd }) {
  const ended = seat.status !== "playing" && seat.status !== "waiting";
  const away = !own && !ended && seat.away_since;
  const hadEnded = useRef(ended);
  useEffect(() => {
    if (!ended || hadEnded.current || !announceEnd) return;
    const name = isolate(seat.player.name);
    toast(`${name} ${ENDINGS[seat.status]} with ${plural(seat.foundation, "card")} home.`);
  }, [ended]);
  return html`<li class="track ${own ? "own" : ""} ${ended ? "ended" : ""}"
    style="--place:${place};--done:${seat.foundation / DECK_SIZE}" data-seat=${seat.seat}>
    ${ranked && html`<span class="track-rank">${seat.rank}</span>`}
    <${PlayerName} player=${seat.player} kind=${seat.kind} you=${own} />
    ${away && html`<span class="track-away">away</span>`}
    <b class="track-score">${seat.foundation}<span class="visually-hidden"> cards home</span></b>
    <span class="track-bar"><i /></span>
    <small>${ended ? statusOf(seat) : plural(seat.n, "move")}</small>
  </li>`;
}
