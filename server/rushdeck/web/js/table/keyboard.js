/**
 * Keys and screen readers. Choosing a place picks its cards up, choosing another puts them down,
 * and choosing the same one again sends them to their best target. Only one size of run ever fits
 * a target, so nobody has to count cards.
 */

import { cardName } from "../rules/cards.js";
import { movableCount } from "../rules/legal.js";
import { cardsAt, PLACES } from "../rules/position.js";
import { announce } from "../ui/messages.js";

/** @import { Hand } from "./hand.js" */

const ROW_LENGTH = 10;
/** @type {Record<string, number>} */
const STEPS = { arrowleft: -1, arrowright: 1, arrowup: -ROW_LENGTH, arrowdown: ROW_LENGTH };

/** On a layout of another script, such as Russian, a letter's key stands for its Latin letter.
 * @param {KeyboardEvent} event */
export function keyOf({ key, code }) {
  const isOtherScript = /^[^\p{Script=Latin}\p{Script=Common}]/u.test(key);
  return ((isOtherScript && /^Key([A-Z])$/.exec(code)?.[1]) || key).toLowerCase();
}

export class Keyboard {
  /** The place whose cards are picked up. @type {string | null} */
  #source = null;
  /** @type {import("./piece.js").Piece[]} */
  #lifted = [];
  #hand;
  #view;

  /** @param {Hand} hand @param {AbortSignal} signal */
  constructor(hand, signal) {
    this.#hand = hand;
    this.#view = hand.view;
    const { element } = hand.view;
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
    element.addEventListener("click", (event) => this.#activate(event), { signal });
    element.addEventListener("pointerdown", () => this.#exitKeyboardMode(), { signal });
    signal.addEventListener("abort", () => this.#exitKeyboardMode());
  }

  /** Recomputes the highlighted targets, since an ack may have turned up a new one. */
  refresh() {
    if (this.#source) this.#pickUp(this.#source);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const key = keyOf(event);
    const undoChord = key === "z" && (event.ctrlKey || event.metaKey);
    if (!undoChord && (event.ctrlKey || event.metaKey || event.altKey)) return;
    // Some layouts have the question mark, which opens the rules, on a digit's key.
    if (key === "?" || document.querySelector("dialog[open]")) return;
    // Match the physical key, because some layouts need Shift for digits.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const action =
      digit && !STEPS[key]
        ? () => this.#focusAndChoose(`t${(Number(digit) + 9) % 10}`)
        : this.#actionOf(key);
    if (!action) return;
    event.preventDefault();
    this.#view.element.classList.add("by-keys");
    // A held key must not run through the stock, which cannot be undone.
    if (!event.repeat || STEPS[key]) action();
  }

  /** @param {string} key @returns {(() => void) | undefined} */
  #actionOf(key) {
    if (STEPS[key]) return () => this.#step(STEPS[key]);
    const undo = () => {
      this.#pickUp(null);
      this.#hand.undo();
    };
    return {
      d: () => this.#choose("stock"),
      w: () => this.#focusAndChoose("w"),
      f: () => this.#sendHome(),
      u: undo,
      z: undo,
      escape: () => this.#pickUp(null),
    }[key];
  }

  /** Spots ignore pointers, so a click on one comes from Enter, Space or a screen reader.
   * @param {MouseEvent} event */
  #activate({ target }) {
    const place = target instanceof HTMLElement && target.dataset.place;
    if (place) this.#focusAndChoose(place);
  }

  /** @param {number} step */
  #step(step) {
    const index = PLACES.indexOf(this.#view.focus) + step;
    this.#focus(PLACES[(index + PLACES.length) % PLACES.length]);
  }

  /** @param {string} place */
  #focus(place) {
    this.#view.focus = place;
    this.#view.drawSpots();
    const spot = this.#view.element.querySelector(`[data-place="${place}"]`);
    if (spot instanceof HTMLElement) spot.focus();
  }

  /** @param {string} place */
  #focusAndChoose(place) {
    this.#focus(place);
    this.#choose(place);
  }

  #sendHome() {
    const from = this.#source ?? this.#view.focus;
    this.#pickUp(null);
    this.#hand.move({ from, to: "f", size: 1 });
  }

  /** @param {string} place */
  #choose(place) {
    const from = this.#source;
    this.#pickUp(null);
    if (place === "stock") return this.#hand.draw();
    if (place === from) return this.#hand.send(from);
    if (from && place !== "w") {
      const to = place[0] === "f" ? "f" : place;
      const fitting = this.#hand.options(from).find((option) => option.to === to);
      return this.#hand.move(fitting ?? { from, to, size: 1 });
    }
    this.#pickUp(place);
    const top = cardsAt(this.#view.position, place).at(-1);
    announce(this.#source && top ? `Picked up the ${cardName(top)}.` : "Nothing to pick up.");
  }

  /** @param {string | null} place */
  #pickUp(place) {
    const view = this.#view;
    const size = place ? movableCount(view.rules, view.position, place) : 0;
    for (const piece of this.#lifted) piece.element.classList.remove("lifted");
    this.#source = size ? place : null;
    this.#lifted = this.#source ? view.pieces[this.#source].slice(-size) : [];
    for (const piece of this.#lifted) piece.element.classList.add("lifted");
    const options = this.#source ? this.#hand.options(this.#source) : [];
    view.light(options.map((option) => this.#hand.landing(option)));
  }

  #exitKeyboardMode() {
    this.#pickUp(null);
    this.#view.element.classList.remove("by-keys");
  }
}
