/** The emblem, and each game's landscape: dawn for one, and night for games played in suit. */

import { html } from "../view.js";

export const Logo = () => html`
  <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
    <rect x="4" y="5" width="17" height="23" rx="3.5" fill="#b5382b" transform="rotate(-13 12 17)" />
    <rect x="10" y="3.5" width="18" height="24" rx="3.5" fill="#f0b93f" transform="rotate(9 19 16)" />
    <path d="m20.8 7.5-7 8.5 4.3.8-1.2 7 7.2-8.8-4.4-.7z" fill="#17251f" />
  </svg>`;

/** The class that colours a game's felt and scenery. @param {Rules} rules */
export const sceneClass = (rules) => (rules.building === "same_suit" ? "night" : "dawn");

const RAYS = Array.from({ length: 12 }, (_, i) => {
  /** @param {number} turn */
  const far = (turn) =>
    `${470 + 2000 * Math.cos(turn * Math.PI)} ${132 + 2000 * Math.sin(turn * Math.PI)}`;
  return `M470 132 ${far(i / 6)} ${far(i / 6 + 1 / 13)}z`;
}).join("");

const DAWN = html`
  <path d=${RAYS} fill="#f0b93f" opacity=".09" />
  <circle cx="470" cy="132" r="50" fill="#f0b93f" />
  <g class="ground">
    <path d="M0 200V186l150-8 110-14 70-32 34 15 46-39 52 46 24-12 30 14 44-52 40 34v62z" fill="#2f7d62" />
    <path d="m410 108 52 46-30-8-8-16-14 8zm150-4 40 34v20l-26-20-8 6z" fill="#4a9a79" />
    <path d="M0 200v-12l200 2 130-16 70-18 70 22 70-16 60 12v26z" fill="#0f3b2f" />
  </g>`;

const NIGHT = html`
  <path d="M330 40h.1M385 84h.1M420 28h.1M560 36h.1M580 96h.1M280 70h.1M535 118h.1M350 116h.1"
    stroke="#f6ecd2" stroke-width="2.5" stroke-linecap="round" opacity=".7" />
  <circle cx="480" cy="104" r="58" fill="#f6ecd2" opacity=".06" />
  <path d="M488 68a37 37 0 1 0 27 50 32 32 0 0 1-27-50z" fill="#f6ecd2" />
  <g class="ground">
    <path d="M0 200V184l270-8 60-10 14-36h50l10 30 40 6 70-4 10-44h18l4 14h10l4-22h40v90z" fill="#3a4a8c" />
    <path d="M0 200v-10l260-2 110-12 70 6V170c-9 0-11-4-11-14h5c0 6 1 9 6 9v-19h6v14c5 0 6-3 6-9h5c0 10-3 14-11 14v17l154-10v28z" fill="#151b3d" />
  </g>`;

/** @param {{rules: Rules}} props */
export const Scenery = ({ rules }) => html`
  <svg class="scenery" viewBox="0 0 600 200" preserveAspectRatio="xMaxYMax meet" aria-hidden="true">
    ${sceneClass(rules) === "night" ? NIGHT : DAWN}
  </svg>`;
