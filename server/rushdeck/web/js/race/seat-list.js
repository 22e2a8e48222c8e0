/** A lobby's seats: who is there, who is ready, and the host's button to free each. */

import { post } from "../api/http.js";
import { ActionButton } from "../ui/action-button.js";
import { plural } from "../ui/format.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { html } from "../view.js";

/** @param {{race: Race, own: Seat | null}} props */
export function SeatList({ race, own }) {
  const free = race.capacity - race.seats.length;
  // The player's own row comes first, so that it is in view however long the list is.
  const seats = race.seats.toSorted((a, b) => Number(b === own) - Number(a === own));
  return html`<ul class="seats" aria-label="Seats" aria-live="polite" tabindex="0">
    ${seats.map((seat) => html`<${Row} key="${seat.seat}:${seat.player.id}" race=${race} seat=${seat} own=${own} />`)}
    ${free > 0 && html`<li class="free">${plural(free, "free seat")}</li>`}
  </ul>`;
}

/** @param {{race: Race, seat: Seat, own: Seat | null}} props */
function Row({ race, seat, own }) {
  const { player, kind, invited } = seat;
  const you = seat === own;
  const connected = kind === "player" ? you || seat.connected : null;
  const ready = seat.ready && !invited;
  const state = invited ? "Invited" : ready ? "Ready" : "Not ready";
  const away = connected === false && !invited;
  // Naming the player keeps a late request from removing whoever has taken the seat since.
  const kick = () => post(`races/${race.id}/kick`, { seat: seat.seat, player: player.id });
  return html`<li class=${invited ? "invited" : ""}>
    <${PlayerName} link player=${player} kind=${kind} you=${you} online=${connected} />
    ${seat.seat === race.host && html`<span class="tag">host</span>`}
    <span class="seat-state ${ready && !away ? "ready" : "muted"}">
      ${ready && !away && html`<${Icon} name="check" />`}${away ? (ready ? "Ready, but away" : "Away") : state}
    </span>
    ${
      !you &&
      own?.seat === race.host &&
      html`<${ActionButton} look="icon-button" action=${kick} title=${invited ? "Withdraw the invitation" : "Remove"}
        aria-label="${invited ? "Withdraw the invitation to" : "Remove"} ${player.name}">
        <${Icon} name="close" />
      <//>`
    }
  </li>`;
}
