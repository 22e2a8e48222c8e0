/** A chart of the pause before each move. A hand's is ragged, and a simple script's is flat. */

import { Chart } from "../ui/chart.js";
import { html } from "../view.js";

/** Longer pauses are cut off, or one of them would flatten all the rest. */
const MOST_S = 10;

/** @param {{events: LogEvent[], onShow: (n: number) => void}} props */
export function Pauses({ events, onShow }) {
  if (events.length < 2) return null;
  const pauses = events.map(({ at_ms }, i) => (at_ms - (events[i - 1]?.at_ms ?? 0)) / 1000);
  const median = pauses.toSorted((a, b) => a - b)[pauses.length >> 1].toFixed(2);
  const top = Math.min(2 * Math.ceil(Math.max(...pauses, 1) / 2), MOST_S);
  return html`<section class="panel stack">
    <div class="section-head"><h2>Seconds before each move</h2><p class="muted">Median ${median}</p></div>
    <${Chart} label="The pause before each move. The median is ${median} seconds."
      lines=${[pauses.map((pause, i) => [i + 1, Math.min(pause, top)])]}
      xRange=${[1, events.length]} yRange=${[0, top]} xLabels=${["Move 1", events.length]}
      onPick=${(/** @type {number} */ n) => onShow(Math.round(n))} />
  </section>`;
}
