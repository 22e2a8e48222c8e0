/** Tables side by side on one clock, with the chart of their progress. */

import { DECK_SIZE } from "../rules/cards.js";
import { placed } from "../rules/position.js";
import { describeMove } from "../rules/words.js";
import { Table } from "../table/table.js";
import { Chart } from "../ui/chart.js";
import { clock } from "../ui/format.js";
import { sceneClass } from "../ui/scenery.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../view.js";
import { interleave, staircase } from "./timeline.js";
import { Transport } from "./transport.js";

/**
 * @typedef {object} Pane
 * @property {string} name
 * @property {import("../view.js").Children} title
 * @property {import("./timeline.js").Timeline} timeline
 * @property {number | null} [turningPoint] The move that lost the game.
 */

/**
 * @param {object} props
 * @param {Rules} props.rules
 * @param {Pane[]} props.panes
 * @param {{pane: number, n: number} | null} props.focus A move to jump to, and to bring into view.
 * @param {import("../view.js").Children} [props.children] Shown beside the chart.
 */
export function Viewer({ rules, panes, focus, children }) {
  const timelines = panes.map((pane) => pane.timeline);
  const steps = useMemo(() => interleave(timelines), [timelines[0], timelines[1]]);
  const lines = useMemo(() => timelines.map(staircase), [steps]);
  const [wanted, setStep] = useState(0);
  const step = Math.max(Math.min(wanted, steps.length - 1), 0);
  const { atMs, counts } = steps[step];
  const endMs = steps[steps.length - 1].atMs;
  const tables = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    setStep(focus ? steps.findIndex((each) => each.counts[focus.pane] === focus.n) : 0);
    if (focus) tables.current?.children[focus.pane]?.scrollIntoView({ block: "center" });
  }, [focus, steps]);

  const marks = panes.flatMap(({ timeline: { events, positions }, turningPoint: n }, line) =>
    n && events[n - 1] ? [{ x: events[n - 1].at_ms, y: placed(positions[n]), line }] : [],
  );
  const finals = panes.map(({ name }, i) => `${name} reached ${lines[i].at(-1)?.[1]}`);
  /** @param {number} ms */
  const seekTime = (ms) => setStep(steps.findLastIndex((each) => each.atMs <= ms));
  return html`
    <div class="theatre">
      <div ref=${tables} class="panes">${panes.map((pane, i) => html`<${PaneView} rules=${rules} pane=${pane} n=${counts[i]} />`)}</div>
      <${Transport} steps=${steps} step=${step} onStep=${setStep} />
    </div>
    <div class="pair">
      <section class="panel stack">
        <div class="section-head">
          <h2>Cards home</h2>
          <p class="legend">${panes.map(({ name }, i) => html`<bdi class="line-${i}">${name}</bdi>`)}</p>
        </div>
        <${Chart} label="Cards placed over time. ${finals.join(". ")}." lines=${lines} marks=${marks}
          xRange=${[0, endMs]} yRange=${[0, DECK_SIZE]} xLabels=${[0, endMs / 2, endMs].map(clock)}
          cursor=${atMs} onPick=${seekTime} />
        ${marks.length > 0 && html`<p class="footnote">A ring marks a turning point.</p>`}
      </section>
      ${children}
    </div>`;
}

/** @param {{rules: Rules, pane: Pane, n: number}} props */
function PaneView({ rules, pane: { name, title, timeline, turningPoint }, n }) {
  const { events, positions } = timeline;
  return html`<section class="pane felt ${sceneClass(rules)}">
    <header>${title}<b>${placed(positions[n])}<span class="visually-hidden"> cards home</span></b></header>
    <div class="stage"><${Table} rules=${rules} position=${positions[n]} label="Table of ${name}" /></div>
    <footer>
      <span>${n ? describeMove(positions[n - 1], events[n - 1].move) : "Before the first move"}</span>
      ${n === turningPoint && html`<span class="tag warn">turning point</span>`}
      <span class="pane-count">${n} / ${events.length}</span>
    </footer>
  </section>`;
}
