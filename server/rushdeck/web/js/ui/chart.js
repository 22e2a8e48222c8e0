/** A line chart. The lines stretch to any size; the labels are text outside them, and do not. */

import { html } from "../view.js";

/**
 * @param {object} props
 * @param {string} props.label
 * @param {[number, number][][]} props.lines
 * @param {[number, number]} props.xRange
 * @param {[number, number]} props.yRange
 * @param {string[]} props.xLabels Evenly spaced.
 * @param {number} [props.cursor] An x to mark with a rule.
 * @param {{x: number, y: number, line: number}[]} [props.marks]
 * @param {(x: number) => void} [props.onPick]
 */
export function Chart({ label, lines, xRange, yRange, xLabels, cursor, marks = [], onPick }) {
  /** @param {number} value @param {[number, number]} range */
  const percent = (value, [low, high]) => ((value - low) / (high - low || 1)) * 100;
  /** @param {[number, number]} point */
  const plot = ([x, y]) =>
    `${percent(x, xRange).toFixed(2)},${(100 - percent(y, yRange)).toFixed(2)}`;
  /** @param {PointerEvent & {currentTarget: Element}} event */
  const pick = (event) => {
    if (!event.buttons) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    onPick?.(xRange[0] + ((event.clientX - left) / width) * (xRange[1] - xRange[0]));
  };
  const yLabels = [yRange[1], Math.round((yRange[0] + yRange[1]) / 2), yRange[0]];
  return html`<div class="chart" role="img" aria-label=${label}>
    <div class="chart-y">${yLabels.map((y) => html`<span>${y}</span>`)}</div>
    <div class="chart-plot" onPointerDown=${pick} onPointerMove=${pick}>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path class="chart-grid" d="M0 0h100M0 50h100M0 100h100" />
        ${lines.map((points, i) => html`<polyline class="line-${i}" points=${points.map(plot).join(" ")} />`)}
        ${cursor !== undefined && html`<path class="chart-cursor" d="M${percent(cursor, xRange)} 0v100" />`}
      </svg>
      ${marks.map(
        ({ x, y, line }) => html`<i class="chart-mark line-${line}"
          style="left:${percent(x, xRange)}%;bottom:${percent(y, yRange)}%" />`,
      )}
    </div>
    <div class="chart-x">${xLabels.map((x) => html`<span>${x}</span>`)}</div>
  </div>`;
}
