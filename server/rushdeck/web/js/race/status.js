/** The clock, the countdown and the state of the connection. All time is the server's. */

import { describeQueue } from "../live/queue.js";
import { clock } from "../ui/format.js";
import { useTicks } from "../ui/hooks.js";
import { html, useEffect } from "../view.js";

/** @import { LiveRace } from "../live/live-race.js" */

const HURRY_MS = 60_000;
const TICK_MS = 250;

/** @param {{live: LiveRace, race: Race}} props */
export function Clock({ live, race }) {
  useTicks(TICK_MS);
  const limitMs = race.time_limit_s * 1000;
  const since =
    race.status === "waiting" || !race.starts_at ? 0 : live.now() - Date.parse(race.starts_at);
  const { seat } = live;
  if (seat && seat.status !== "playing" && seat.status !== "waiting") {
    return html`<p class="clock"><b>${clock(seat.time_ms)}</b><span>your time</span></p>`;
  }
  const elapsedMs = Math.min(Math.max(since, 0), limitMs);
  const leftMs = Math.ceil((limitMs - elapsedMs) / 1000) * 1000;
  return html`<p class="clock ${leftMs <= HURRY_MS && since ? "hurry" : ""}" role="timer">
    <b>${clock(elapsedMs)}</b><span>${clock(leftMs)} left</span>
  </p>`;
}

/** Redraws when the time runs out, which a page without a connection is not told.
 * @param {LiveRace} live */
export function useTimeLimit(live) {
  const inTime = live.remainingMs > 0;
  const playing = live.seat?.status === "playing";
  useEffect(() => {
    if (!playing) return;
    // This device's clock may have been set, so read the server's again.
    if (!inTime) return live.socket.hello();
    const timer = setInterval(() => live.remainingMs > 0 || live.notify(), TICK_MS);
    return () => clearInterval(timer);
  }, [live, playing, inTime]);
}

/** @param {{live: LiveRace, race: Race}} props */
export function Countdown({ live, race }) {
  useTicks(100);
  const seconds = Math.ceil((Date.parse(race.starts_at ?? "") - live.now()) / 1000);
  return html`<div class="countdown" role="status">
    <b key=${Math.max(seconds, 0)}>${seconds > 0 ? seconds : "Go"}</b>
  </div>`;
}

/** @param {{live: LiveRace}} props */
export function ConnectionState({ live }) {
  const { connection, game } = live;
  const retrying = connection === "connecting" || connection === "reconnecting";
  const unsent = connection !== "live" && describeQueue(game?.pending ?? []);
  return html`<p class="connection ${connection}" role="status">
    <span>
      ${connection === "live" ? "Live" : retrying ? "Reconnecting" : "Disconnected"}
      ${unsent ? `, ${unsent} to send` : ""}
    </span>
    ${connection === "taken_over" && html`<button class="link" onClick=${() => live.open()}>Reconnect</button>`}
  </p>`;
}
