/** For a player who has ended: who is keeping the race open, and the way to end the wait. */

import { hasCode, post } from "../api/http.js";
import { CLAIM_IDLE_MS } from "../live/standings.js";
import { ActionButton } from "../ui/action-button.js";
import { clock } from "../ui/format.js";
import { useTicks } from "../ui/hooks.js";
import { Names } from "../ui/player.js";
import { html } from "../view.js";

/** A connected player who has been still for less than this is only thinking. */
const THINKING_MS = 120_000;

/** @param {{live: import("../live/live-race.js").LiveRace, race: Race}} props */
export function Claim({ live, race }) {
  useTicks(1000);
  /** @param {Seat} seat */
  const waitMs = (seat) => Date.parse(seat.claimable_at ?? "") - live.now();
  const playing = race.seats.filter(({ status }) => status === "playing");
  const stalled = playing.filter((seat) => waitMs(seat) < CLAIM_IDLE_MS - THINKING_MS);
  // At a round's table, a claim is against all who are left, or none.
  const together = Boolean(race.tournament_id);
  if (!stalled.length || (together && stalled.length < playing.length)) return null;
  const soonestMs = (together ? Math.max : Math.min)(...stalled.map(waitMs));
  const due = soonestMs > 0 ? [] : stalled.filter((seat) => waitMs(seat) <= 0);
  const named = due.length ? due : stalled;
  const [is, has] = named.length > 1 ? ["are", "have"] : ["is", "has"];
  const state = named.every((seat) => seat.away_since) ? `${is} away` : `${has} stopped playing`;
  const leftMs = Math.ceil(soonestMs / 1000) * 1000;
  const claim = () =>
    post(`races/${race.id}/claim`).catch((error) => {
      // They have been back, in a way that sent no message.
      if (hasCode(error, "not_finished")) live.socket.hello();
      throw error;
    });
  return html`<div class="callout">
    <p>
      <b><${Names} players=${named.map(({ player }) => player)} /> ${state}.</b>${" "}
      ${due.length ? "The cards that they have home will count." : `You can end the wait in ${clock(leftMs)}.`}
    </p>
    ${due.length > 0 && html`<${ActionButton} look="button primary small" action=${claim}>End the wait<//>`}
  </div>`;
}
