/** The solver's analysis of each game shown. The wording claims no more than the solver proved. */

import { getWithRetry } from "../api/http.js";
import { raceGhost } from "../api/start.js";
import { describeMove } from "../rules/words.js";
import { useResource } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { messageOf } from "../ui/messages.js";
import { PlayerName } from "../ui/player.js";
import { html, useEffect } from "../view.js";

/** @import { Resource } from "../ui/hooks.js" */
/** @import { Timeline } from "./timeline.js" */

const POLL_MS = 1500;

/** @param {Replay} replay @returns {Resource<Analysis | null>} */
export function useAnalysis({ race, seed }) {
  const analysis = useResource(
    async (signal) => (seed ? getWithRetry(`races/${race.id}/analysis`, signal) : null),
    [],
  );
  useEffect(() => {
    const timer = analysis.data?.status === "pending" ? setTimeout(analysis.reload, POLL_MS) : 0;
    return () => clearTimeout(timer);
  }, [analysis.data]);
  return analysis;
}

/** The move after which no win was found. @param {SeatAnalysis | undefined} result */
export function turningPointOf(result) {
  const lost = result?.verdict === "proved_lost" || result?.verdict === "no_win_found";
  return lost && result.last_winnable_n !== null ? result.last_winnable_n + 1 : null;
}

/** @param {SeatAnalysis} result @param {Timeline} timeline */
function verdictOf(result, { events, positions }) {
  if (result.verdict === "won") return "Sent every card home.";
  if (result.verdict === "still_winnable") return "The game could still be won when it ended.";
  const proved = result.verdict === "proved_lost";
  const n = turningPointOf(result);
  if (n === null || !events[n - 1]) {
    return proved ? "This deal could not be won." : "The solver found no win for this deal.";
  }
  const certain = result.proved_lost_n ? ` By move ${result.proved_lost_n} there was none.` : "";
  const after = proved
    ? "After that, no win was possible."
    : `After that the solver found no win, though there may have been one.${certain}`;
  return html`<b>Turning point at move ${n}.</b> ${describeMove(positions[n - 1], events[n - 1].move)}. ${after}`;
}

/**
 * @param {object} props
 * @param {Replay} props.replay
 * @param {Resource<Analysis | null>} props.analysis
 * @param {{seat: Seat, timeline: Timeline}[]} props.shown
 * @param {(pane: number, n: number) => void} props.onShow
 * @param {(seat: number) => {href: string, onClick: () => void}} props.linkToWin
 */
export function AnalysisPanel({ replay: { race, seed }, analysis, shown, onShow, linkToWin }) {
  const [run, busy] = usePlayerAction();
  const { data, error, reload } = analysis;
  return html`<section class="panel stack">
    <h2>Analysis</h2>
    ${!seed && html`<p class="muted">The analysis, the solution and ghosts open once nobody is playing this deal and nobody can start it.</p>`}
    ${
      error
        ? html`<p class="muted">${messageOf(error)} <button class="link" onClick=${reload}>Try again</button></p>`
        : seed &&
          data?.status !== "done" &&
          html`<p class="muted" role="status">The solver is going over the race…</p>`
    }
    ${data?.divergence && html`<p>The games parted at move ${data.divergence.n}.</p>`}
    ${
      seed &&
      shown.map(({ seat, timeline }, pane) => {
        const result = data?.seats.find((each) => each.seat === seat.seat);
        const n = turningPointOf(result);
        return html`<div class="verdict">
          <${PlayerName} link player=${seat.player} kind=${seat.kind} />
          ${result && html`<p>${verdictOf(result, timeline)}</p>`}
          <div class="buttons">
            ${n && html`<button class="button small" onClick=${() => onShow(pane, n)}>Show that move</button>`}
            ${
              Boolean(result?.line?.length) &&
              html`<a class="button small" ...${linkToWin(seat.seat)}>See the win from there</a>`
            }
            <button class="button small" aria-busy=${busy}
              onClick=${() => run(() => raceGhost(race.variant, race.id, seat.seat))}>
              <${Icon} name="ghost" />Race this ghost
            </button>
          </div>
        </div>`;
      })
    }
  </section>`;
}
