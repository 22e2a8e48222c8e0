/** The marks on the felt, one for each place. They are what a keyboard or screen reader visits. */

import { SUITS } from "../rules/cards.js";
import { stockMove } from "../rules/legal.js";
import { indexOf, PLACES } from "../rules/position.js";
import { describePlace } from "../rules/words.js";
import { Icon } from "../ui/icons.js";
import { html } from "../view.js";

/** @import { Box } from "./layout.js" */
/** @import { TableView } from "./table-view.js" */

/** @param {Box} box */
const styleOf = ({ x, y, width, height }) =>
  `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;

/** @param {TableView} view @param {string} place */
function emblem({ rules, position }, place) {
  if (place === "stock") {
    return html`<${Icon} name=${stockMove(rules, position) ? "redeal" : "close"} />`;
  }
  if (place[0] === "f") {
    return html`<svg viewBox="0 0 100 100"><use href="#suit-${SUITS[indexOf(place) >> 1]}" /></svg>`;
  }
  if (place === "w" || rules.empty_pile !== "king") return null;
  return html`<svg viewBox="-9 -5 40 40"><use class="art-rank" href="#rank-K" /></svg>`;
}

/** @param {{view: TableView}} props */
export function Spots({ view }) {
  const { rules, position, layout, interactive } = view;
  const { stock } = layout.slots;
  const passes = rules.draws.length;
  const Spot = interactive ? "button" : "div";
  return html`
    ${PLACES.filter((place) => place !== "w").map(
      (place) => html`<div class="slot" style=${styleOf(layout.slots[place])} aria-hidden="true">
        ${emblem(view, place)}
      </div>`,
    )}
    <div class="stock-count" aria-hidden="true" style=${styleOf(stock)}>
      ${position.stock.length > 0 && html`<b>${position.stock.length}</b>`}
      <span>${passes > 1 ? `Pass ${position.pass}/${passes}` : "One pass"}</span>
    </div>
    ${PLACES.map(
      (place) => html`<${Spot} data-place=${place} style=${styleOf(view.topBox(place))}
        class="spot ${view.targets.includes(place) ? "target" : ""} ${view.aim === place ? "aim" : ""}"
        role=${interactive ? undefined : "img"}
        tabindex=${interactive ? (place === view.focus ? 0 : -1) : undefined}
        aria-label=${describePlace(rules, position, place)}>
        ${interactive && html`<kbd aria-hidden="true">${shortcutOf(place)}</kbd>`}
      <//>`,
    )}`;
}

/** The key that chooses a place. @param {string} place */
export function shortcutOf(place) {
  if (place[0] === "t") return (indexOf(place) + 1) % 10;
  return place === "stock" ? "D" : place[0].toUpperCase();
}
