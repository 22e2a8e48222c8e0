/** The shapes that cards are drawn from, defined once and shown with `<use>`. */

import { html } from "../view.js";

/** Filled, in a box of 100 by 100. */
const SUIT_SHAPES = {
  C: "M50 2a23 23 0 0 0-19 36A23 23 0 1 0 45 72c-1 12-5 20-13 26h36c-8-6-12-14-13-26a23 23 0 1 0 14-34A23 23 0 0 0 50 2z",
  D: "M50 0Q68 28 91 50 68 72 50 100 32 72 9 50 32 28 50 0z",
  H: "M50 97C36 76 3 58 3 31 3 15 14 5 27 5c11 0 19 6 23 17C54 11 62 5 73 5c13 0 24 10 24 26 0 27-33 45-47 66z",
  S: "M50 0C38 20 5 36 5 60c0 13 9 21 20 21 8 0 16-4 20-10-1 12-5 21-13 27h36c-8-6-12-15-13-27 4 6 12 10 20 10 11 0 20-8 20-21C95 36 62 20 50 0z",
};

/** Stroked, 30 high. Drawn rather than typeset, so that they fill the strip that a pile shows. */
const RANK_SHAPES = {
  A: "M0 30 11.5 0h1L24 30M4.5 21h15",
  2: "M1.5 7C3-2.5 20-2.5 20 8c0 8-13 12-18.5 22H21",
  3: "M2 0h17L9 12c15-1 16 18 1 18-4 0-7-1.5-9-4",
  4: "M17 30V0h-1L0 21.5h23",
  5: "M19 0H4.5L3 13.5C11 8 21 12 21 20.5 21 31 7 33 1 26",
  6: "M17 .5C7-1.5 1 7 1 19m0 1.5a10 9.7 0 1 0 20 0 10 9.7 0 1 0-20 0",
  7: "M1 0h20Q10 14 8 30",
  8: "M11 13.5a8.2 6.9 0 1 1 .01 0M11 13.5a10 8.4 0 1 0 .01 0",
  9: "M5 29.5C15 31.5 21 23 21 11m0-1.5a10 9.7 0 1 0-20 0 10 9.7 0 1 0 20 0",
  T: "M-1 4 5 0v30M16 9a8.5 9 0 0 1 17 0v12a8.5 9 0 0 1-17 0z",
  J: "M8 0h10v21c0 12-17 12-17 1",
  Q: "M0 12a11.5 12 0 0 1 23 0v6a11.5 12 0 0 1-23 0zm14 9 11 10",
  K: "M2 0v30M21 0 2 19m7-7 13 18",
};

const EYES = "M43 49.5v1.5M57 49.5v1.5";

/** Busts, in a box of 100 by 100. The suit's colour is `currentColor`. */
const COURTS = {
  K: html`
    <path fill="currentColor" d="M6 100c1-18 12-27 30-30h28c18 3 29 12 30 30z" />
    <path class="art-paper" d="M36 69 21 75l13 25h32l13-25-15-6z" />
    <path class="art-line" d="m30 79 1 2m5 8 1 2m33-12-1 2m-5 8-1 2" />
    <path fill="currentColor" d="M30 36h40c6 10 7 22 3 31H27c-4-9-3-21 3-31z" />
    <path class="art-skin" d="M35 36h30v28H35z" />
    <path class="art-gold" d="M33 54c6 6 11 3 17 2 6 1 11 4 17-2 2 16-5 28-17 37-12-9-19-21-17-37z" />
    <path class="art-line" d="${EYES}M40 45h6m8 0h6M46 65h8" />
    <path class="art-gold" d="M30 39 24 12l15 12L50 5l11 19 15-12-6 27z" />
    <path fill="currentColor" d="m50 23 4.5 6-4.5 6-4.5-6z" />`,
  Q: html`
    <path class="art-gold" d="M50 24c-18 0-23 12-23 26 0 10-9 16-7 27h60c2-11-7-17-7-27 0-14-5-26-23-26z" />
    <path fill="currentColor" d="M10 100c1-15 11-23 28-26h24c17 3 27 11 28 26z" />
    <path class="art-skin" d="M44 62v9l-8 4c3 9 8 13 14 16 6-3 11-7 14-16l-8-4v-9z" />
    <path class="art-skin" d="M35 47c7-1 12-5 15-11 3 6 8 10 15 11 1 13-7 21-15 21s-16-8-15-21z" />
    <path class="art-line" d="${EYES}" />
    <path fill="currentColor" d="M45 59q5-2 10 0-5 7-10 0zm5 18 3.5 4.5L50 86l-3.5-4.5z" />
    <path fill="currentColor" d="m33 32-5-16 13 7 9-13 9 13 13-7-5 16q-17-6-34 0z" />
    <path class="art-gold" d="M50 4a3.5 3.5 0 1 0 .01 0M27 10a3 3 0 1 0 .01 0M73 10a3 3 0 1 0 .01 0" />`,
  J: html`
    <path fill="currentColor" d="M10 100c1-16 11-24 28-27h24c17 3 27 11 28 27z" />
    <path class="art-gold" d="M31 38h38c5 9 6 18 3 26H28c-3-8-2-17 3-26zM45 82h10v18H45z" />
    <path class="art-skin" d="M44 62h12v14l-6 6-6-6z" />
    <path class="art-skin" d="M35 38h30v14c0 10-7 16-15 16s-15-6-15-16z" />
    <path class="art-paper" d="m42 69 8 12-11 6-7-12zm16 0-8 12 11 6 7-12z" />
    <path class="art-line" d="${EYES}M45.5 59.5q5 3 9-1" />
    <path class="art-gold" d="M58 28C60 13 72 5 88 6c-2 13-12 23-30 22z" />
    <path fill="currentColor" d="M30 41c-12-4-12-13-2-18 12-6 32-6 41 2 5 5 4 11 1 16q-20-5-40 0z" />`,
};

const RAYS = Array.from({ length: 16 }, (_, i) => {
  const [x, y] = [Math.sin((i * Math.PI) / 8), Math.cos((i * Math.PI) / 8)];
  const reach = i % 2 ? 26 : 33;
  return `M${50 + x * 19} ${70 + y * 19}L${50 + x * reach} ${70 + y * reach}`;
}).join("");

export const CardArt = () => html`
  <svg class="visually-hidden" aria-hidden="true">
    <defs>
      ${Object.entries(SUIT_SHAPES).map(([suit, d]) => html`<path id="suit-${suit}" d=${d} />`)}
      ${Object.entries(RANK_SHAPES).map(([rank, d]) => html`<path id="rank-${rank}" d=${d} />`)}
      ${Object.entries(COURTS).map(([rank, art]) => html`<g id="court-${rank}">${art}</g>`)}
      <g id="card-back">
        <path class="art-gilt" d=${RAYS} stroke-width="2.5" />
        <circle class="art-sun" cx="50" cy="70" r="13" />
        <path class="art-back" d="m50 61 7 9-7 9-7-9z" />
        <path class="art-sun" d="m50 17 4 6-4 6-4-6zm0 94 4 6-4 6-4-6z" />
      </g>
    </defs>
  </svg>`;
