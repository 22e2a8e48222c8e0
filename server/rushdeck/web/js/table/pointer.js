/** Mouse and touch: a tap sends cards to their best target, and a drag takes them anywhere. */

import { movableCount } from "../rules/legal.js";
import { FOUNDATIONS, PILES } from "../rules/position.js";
import { overlap } from "./layout.js";

/** @import { Hand } from "./hand.js" */

const DRAG_THRESHOLD_PX = 6;
/** A finger slides as it taps. A drag that stays this close, and reaches no target, is a tap. */
const TAP_SLOP_PX = 20;
/** Many people double-click a card. The second click must not play the one beneath it.
 * This is the usual system setting, from press to press. */
const DOUBLE_CLICK_MS = 500;
const NO_TAP = { place: "", at: 0 };

/** The latest press on a dialog or a notice, which may then have uncovered the table.
 * @type {PointerEvent | null} */
let overlayPress = null;
addEventListener("pointerdown", (event) => {
  const onOverlay =
    event.target instanceof Element && event.target.closest("dialog, .notice, .tray");
  if (onOverlay) overlayPress = event;
});

/** Whether a press is the second of a double tap on a dialog or a notice.
 * @param {PointerEvent} event */
function repeatsOverlayPress({ timeStamp, x, y }) {
  if (!overlayPress || timeStamp - overlayPress.timeStamp >= DOUBLE_CLICK_MS) return false;
  return Math.hypot(x - overlayPress.x, y - overlayPress.y) <= 2 * TAP_SLOP_PX;
}

/**
 * @typedef {object} Grip
 * @property {number} pointerId
 * @property {number} at
 * @property {boolean} repeat Whether the press is the second of a double-click.
 * @property {{x: number, y: number}} start
 * @property {{x: number, y: number}} offset
 * @property {number} travel The farthest that the pointer has been from its start.
 * @property {string} place
 * @property {number} size The cards that are dragged.
 * @property {number} pressedSize The cards from the one pressed to the top.
 * @property {import("./piece.js").Piece[]} held Empty until the press becomes a drag.
 */

export class Pointer {
  /** @type {Grip | null} */
  #grip = null;
  #lastTap = NO_TAP;
  #hand;
  #view;

  /** @param {Hand} hand @param {AbortSignal} signal */
  constructor(hand, signal) {
    this.#hand = hand;
    this.#view = hand.view;
    const { element } = hand.view;
    element.addEventListener("pointerdown", (event) => this.#press(event), { signal });
    element.addEventListener("mousedown", (event) => this.#countClick(event), { signal });
    element.addEventListener("pointermove", (event) => this.#move(event), { signal });
    element.addEventListener("pointerup", (event) => this.#release(event), { signal });
    element.addEventListener("pointercancel", () => this.#endDrag(), { signal });
    signal.addEventListener("abort", () => this.#endDrag());
  }

  /** Continues a drag after the table is redrawn, or cancels it if the dragged cards changed. */
  refresh() {
    const grip = this.#grip;
    if (!grip?.held.length) return;
    if (this.#view.pieces[grip.place].at(-grip.size) === grip.held[0]) this.#drag(grip);
    else this.#endDrag();
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const { left, top } = this.#view.element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || this.#grip?.held.length || repeatsOverlayPress(event)) return;
    const start = this.#point(event);
    const hit = this.#view.hit(start.x, start.y);
    if (hit && hit.place !== this.#lastTap.place) this.#lastTap = NO_TAP;
    if (hit?.place === "stock") return this.#hand.draw();
    if (!hit?.size) return;
    this.#view.element.setPointerCapture(event.pointerId);
    const { pointerId, timeStamp: at } = event;
    const repeat = this.#lastTap !== NO_TAP && at - this.#lastTap.at < DOUBLE_CLICK_MS;
    const unmoved = { start, offset: { x: 0, y: 0 }, travel: 0, held: [] };
    this.#grip = { ...hit, ...unmoved, pressedSize: hit.size, pointerId, at, repeat };
  }

  /** Detects a double-click by the system's own interval, which only mouse events report.
   * @param {MouseEvent} event */
  #countClick({ detail }) {
    if (detail === 2 && this.#grip?.place === this.#lastTap.place) this.#grip.repeat = true;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const grip = this.#grip;
    const { x, y } = this.#point(event);
    if (grip?.pointerId !== event.pointerId) return this.#hover(x, y);
    grip.offset = { x: x - grip.start.x, y: y - grip.start.y };
    grip.travel = Math.max(grip.travel, Math.hypot(grip.offset.x, grip.offset.y));
    if (!grip.held.length && grip.travel > DRAG_THRESHOLD_PX) {
      // If the press was above the movable cards, drag only those.
      const size = Math.min(grip.size, this.#movable(grip.place));
      if (!size) return;
      grip.size = size;
      grip.held = this.#view.pieces[grip.place].slice(-size);
      for (const piece of grip.held) piece.element.classList.add("held");
    }
    if (grip.held.length) this.#drag(grip);
  }

  /** @param {number} x @param {number} y */
  #hover(x, y) {
    const hit = this.#view.hit(x, y);
    const grabs = hit?.size && hit.size <= this.#movable(hit.place);
    this.#view.element.style.cursor = hit?.place === "stock" ? "pointer" : grabs ? "grab" : "";
  }

  /** @param {string} place */
  #movable(place) {
    return movableCount(this.#view.rules, this.#view.position, place);
  }

  /** @param {Grip} grip */
  #drag(grip) {
    for (const piece of grip.held) piece.shift(grip.offset.x, grip.offset.y);
    const options = this.#hand.options(grip.place, grip.size);
    const to = this.#destination(grip);
    const aimed = options.find((option) => option.to === to);
    const targets = options.map((option) => this.#hand.landing(option));
    this.#view.light(targets, aimed && this.#hand.landing(aimed));
  }

  /** The drop target: a place that the dragged card overlaps, preferring a legal one to a nearer.
   * @param {Grip} grip */
  #destination({ place: from, size, held: [{ box }], offset }) {
    const { slots, pileBottom } = this.#view.layout;
    const card = { ...box, x: box.x + offset.x, y: box.y + offset.y };
    const touched = [...PILES, ...FOUNDATIONS]
      .map((place) => {
        const slot = slots[place];
        return place[0] === "f"
          ? { to: "f", area: overlap(card, slot) }
          : { to: place, area: overlap(card, { ...slot, height: pileBottom - slot.y }) };
      })
      .filter(({ area }) => area > (card.width * card.height) / 12)
      .sort((a, b) => b.area - a.area)
      .map(({ to }) => to);
    // Cards brought back to where they came from were not meant to move.
    if (touched[0] === from || overlap(card, box) > (card.width * card.height) / 2) return null;
    const allowed = this.#hand.options(from, size).map(({ to }) => to);
    return touched.find((to) => allowed.includes(to)) ?? touched[0];
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const grip = this.#grip;
    if (grip?.pointerId !== event.pointerId) return;
    const { place, size, pressedSize, held, travel, at, repeat } = grip;
    const to = held.length ? this.#destination(grip) : null;
    const lands = this.#hand.options(place, size).some((option) => option.to === to);
    this.#endDrag();
    if (held.length && (lands || travel > TAP_SLOP_PX)) {
      if (to) this.#hand.move({ from: place, to, size });
    } else if (!repeat) {
      this.#lastTap = this.#hand.send(place, pressedSize) ? { place, at } : NO_TAP;
    }
  }

  #endDrag() {
    const held = this.#grip?.held ?? [];
    this.#grip = null;
    for (const piece of held) {
      piece.element.classList.remove("held");
      piece.fly();
      piece.shift(0, 0);
    }
    if (held.length) this.#view.light([]);
  }
}
