/** One card on screen. It glides to wherever it is put, and flips when its face changes. */

import { CardFace, CUTS } from "../cards/card.js";
import { prefersReducedMotion } from "../preferences.js";
import { UNKNOWN } from "../rules/cards.js";
import { html, render } from "../view.js";

/** @import { Box } from "./layout.js" */

/** As long as the transition of `.card` in cards.css. */
const GLIDE_MS = 190;
const FLIP_MS = 150;

export class Piece {
  card = UNKNOWN;
  /** @type {Box} */
  box = { x: 0, y: 0, width: 0, height: 0 };
  element = document.createElement("div");
  #drawn = "";
  #landingTimer = 0;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element.className = "card";
    parent.append(this.element);
  }

  /** @param {string} card @param {import("../cards/card.js").Cut} cut
   * @param {number | null} flipDelayMs */
  setFace(card, cut, flipDelayMs) {
    if (this.#drawn === card + cut) return;
    const turned = card !== this.card;
    this.card = card;
    this.#drawn = card + cut;
    this.element.dataset.card = card;
    render(html`<${CardFace} card=${card} cut=${cut} />`, this.element);
    if (turned && flipDelayMs !== null && !prefersReducedMotion()) {
      // Zero width during the delay, or a card waiting to be dealt would show its face on the deck.
      this.element.firstElementChild?.animate(
        { transform: ["scaleX(0) translateY(-4%)", "none"] },
        { duration: FLIP_MS, delay: flipDelayMs, easing: "ease-out", fill: "backwards" },
      );
    }
  }

  /** @param {Box} box @param {number} depth Its height in its place, from 0. */
  put(box, depth) {
    this.box = box;
    const { style } = this.element;
    style.width = `${box.width}px`;
    style.setProperty("--depth", String(depth + 1));
    this.shift(0, 0);
  }

  /** Flattens the rank and suit to fit above the covering card, in a pile that is short of room.
   * @param {Box | undefined} cover @param {import("../cards/card.js").Cut} cut */
  fitIndex(cover, cut) {
    const stripPx = (this.box.width * CUTS[cut].strip) / 100;
    const share = cover ? (cover.y - this.box.y + 1) / stripPx : 1;
    this.element.style.setProperty("--index-scale", Math.min(share, 1).toFixed(2));
  }

  /** Shows the card this far from where it lies. @param {number} dx @param {number} dy */
  shift(dx, dy) {
    this.element.style.transform = `translate(${this.box.x + dx}px, ${this.box.y + dy}px)`;
  }

  /** Keeps the card above the others until it has landed. @param {number} [delayMs] */
  fly(delayMs = 0) {
    const { classList, style } = this.element;
    classList.add("flying");
    style.transitionDelay = `${delayMs}ms`;
    clearTimeout(this.#landingTimer);
    this.#landingTimer = setTimeout(() => {
      classList.remove("flying");
      style.transitionDelay = "";
    }, delayMs + GLIDE_MS);
  }

  shake() {
    if (prefersReducedMotion()) return;
    this.element.firstElementChild?.animate({ translate: ["0", "-7%", "6%", "-4%", "0"] }, 240);
  }
}
