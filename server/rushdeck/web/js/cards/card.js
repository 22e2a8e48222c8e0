/** A card's face and back, in three designs ("cuts"). Narrower cards get a larger rank and suit. */

import { RANKS, rankOf, SUITS } from "../rules/cards.js";
import { html } from "../view.js";

/** @typedef {keyof typeof CUTS} Cut */

/**
 * In hundredths of a card's width. `strip` is how much of a covered card shows in a pile, and
 * `edge` how much in a sideways fan. `tall` is for an upright phone, which has height to spare.
 */
export const CUTS = {
  large: { height: 140, strip: 38, edge: 38, rank: "translate(9.5 8.5) scale(.7)" },
  small: { height: 140, strip: 53, edge: 53, rank: "translate(10 10) scale(1.15)" },
  tall: { height: 170, strip: 70, edge: 53, rank: "translate(10 13) scale(1.15 1.45)" },
};

/** For the ranks 2 to 10: the rows, from 0 to 1, of the pips in the side and middle columns. */
const PIPS = [
  { sides: [], middle: [0.1, 0.9] },
  { sides: [], middle: [0, 0.5, 1] },
  { sides: [0.1, 0.9], middle: [] },
  { sides: [0.05, 0.95], middle: [0.5] },
  { sides: [0, 0.5, 1], middle: [] },
  { sides: [0, 0.5, 1], middle: [0.25] },
  { sides: [0, 0.5, 1], middle: [0.25, 0.75] },
  { sides: [0, 1 / 3, 2 / 3, 1], middle: [0.5] },
  { sides: [0, 1 / 3, 2 / 3, 1], middle: [1 / 6, 5 / 6] },
];

/** @param {string} suit @param {number} x @param {number} y @param {number} size */
const pip = (suit, x, y, size) =>
  html`<use href="#suit-${suit}"
    transform="translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})" />`;

/** @param {string} card @param {Cut} cut */
function smallBody([rank, suit], cut) {
  const { height, strip } = CUTS[cut];
  return html`
    <g class="face-index">${pip(suit, 75, strip / 2, 41)}</g>
    ${
      "JQK".includes(rank)
        ? html`<use href="#court-${rank}" transform="translate(5 ${height - 90}) scale(.9)" />`
        : pip(suit, 50, (strip + height) / 2 - 2, 68)
    }`;
}

/** @param {string} card */
function largeBody(card) {
  const [rank, suit] = card;
  const index = html`<g class="face-index">${pip(suit, 81, 19, 24)}</g>`;
  if (rank === "A") {
    return html`
      ${index}
      <circle class="art-gilt" cx="50" cy="84" r="38" stroke-width="1.2" />
      <circle class="art-gilt" cx="50" cy="84" r="42" stroke-width="2" stroke-dasharray="0 5.28" />
      ${pip(suit, 50, 84, 48)}`;
  }
  if ("JQK".includes(rank)) {
    return html`
      ${index}
      <path opacity=".1" d="M7 133V82a43 43 0 0 1 86 0v51z" />
      <use href="#court-${rank}" transform="translate(5 43) scale(.9)" />`;
  }
  const { sides, middle } = PIPS[rankOf(card) - 2];
  const size = [26, 0, 25, 22, 19][sides.length];
  /** @param {number} x @param {number[]} rows */
  const column = (x, rows) => rows.map((row) => pip(suit, x, 53 + row * 67, size));
  return [index, column(26, sides), column(50, middle), column(74, sides)];
}

/** @param {{card: string, cut?: Cut}} props */
export function CardFace({ card, cut = "large" }) {
  const [rank, suit] = card;
  const { height, strip, edge, rank: transform } = CUTS[cut];
  if (!RANKS.includes(rank) || !SUITS.includes(suit)) {
    return html`<svg class="face" viewBox="0 0 100 ${height}" aria-hidden="true">
      <rect class="art-back" x="4" y="4" width="92" height=${height - 8} rx="6" />
      <rect class="art-gilt" x="10" y="10" width="80" height=${height - 20} rx="3" />
      <use href="#card-back" y=${height / 2 - 70} />
    </svg>`;
  }
  return html`<svg class="face suit-${suit}" viewBox="0 0 100 ${height}" aria-hidden="true">
    <g class="face-index"><use class="art-rank" href="#rank-${rank}" transform=${transform} /></g>
    <g class="face-body">${cut === "large" ? largeBody(card) : smallBody(card, cut)}</g>
    <g class="face-edge">${pip(suit, edge / 2 - 1, strip + edge / 3, edge * 0.68)}</g>
  </svg>`;
}
