/** A game's rules in a few lines, written from its data so that a new variant explains itself. */

import { CardFace } from "../cards/card.js";
import { html } from "../view.js";

/** @param {Rules} rules */
export function tagline(rules) {
  const building = rules.building === "same_suit" ? "Build in suit" : "Red on black";
  const passes =
    ["one pass", "two passes", "three passes"][rules.draws.length - 1] ?? "many passes";
  return `${building}, ${rules.moves_runs ? "whole runs" : "single cards"}, ${passes}.`;
}

/** @param {Rules} rules */
function steps({ building, moves_runs, empty_pile, draws, face_up }) {
  const inSuit = building === "same_suit";
  return [
    {
      cards: ["AH", "2H", "3H"],
      title: "Send cards home",
      text: "Build the eight foundations up in suit, from ace to king. All 104 cards is a win.",
    },
    {
      cards: inSuit ? ["9S", "8S", "7S"] : ["9S", "8H", "7C"],
      title: inSuit ? "Build down in suit" : "Build down, alternating colours",
      text: `${moves_runs ? "A run moves together, whole or in part." : "Only one card moves at a time."}
        An empty pile takes ${empty_pile === "king" ? "only a king" : "any card"}.
        ${face_up === "top" ? "Uncover a face-down card to turn it up." : ""}`,
    },
    {
      cards: ["??", "??", "QD"],
      title: "Draw from the stock",
      text: `${
        draws.length > 1
          ? `You get ${draws.length} passes, drawing ${draws.join(", then ")} at a time.`
          : `You get one pass, drawing ${draws[0]} at a time, so look before you draw.`
      } Only the top card of the waste can be played.`,
    },
  ];
}

const KEYS = [
  [["1", "…", "0"], "Pick up a pile or put down on it. Twice: its best move"],
  [["W"], "Pick up from the waste"],
  [["F"], "To a foundation"],
  [["D"], "Draw or redeal"],
  [["U"], "Undo"],
  [["H"], "A hint, in practice"],
  [["←", "→", "Enter"], "Walk the table and choose"],
];

/** @param {{rules: Rules}} props */
export const RuleSteps = ({ rules }) => html`
  <ol class="steps">
    ${steps(rules).map(
      ({ cards, title, text }) => html`<li>
        <span class="card-row fanned">
          ${cards.map((card, i) => html`<span class=${i < cards.length - 1 ? "edge-on" : ""}><${CardFace} card=${card} cut="small" /></span>`)}
        </span>
        <p><b>${title}</b>${text}</p>
      </li>`,
    )}
  </ol>`;

/** The rules that all variants share. */
export const Basics = () => html`
  <p><b>The race.</b> Everybody plays their own copy of one deal. Most cards home wins; if that is
    level, whoever got there first. Resigning keeps your cards.</p>
  <p><b>Moving.</b> Tap a card to send it to its best place, or drag it. Undo takes back anything
    but a draw, a redeal or a move that turned a card up.</p>`;

/** @param {{rules: Rules}} props */
export const HowToPlay = ({ rules }) => html`
  <div class="how-to">
    <${RuleSteps} rules=${rules} />
    <div class="stack">
      <${Basics} />
      <dl class="keys">
        ${KEYS.map(
          ([keys, action]) => html`
            <dt>${[...keys].map((key) => (key === "…" ? key : html`<kbd>${key}</kbd>`))}</dt>
            <dd>${action}</dd>`,
        )}
      </dl>
    </div>
  </div>`;
