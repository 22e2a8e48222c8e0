/** Draws a position. It knows where every card lies, and nothing of input or of the server. */

import { prefersReducedMotion } from "../preferences.js";
import { cardsAt, PLACES } from "../rules/position.js";
import { html, render } from "../view.js";
import { layOutTable, overlap, spread } from "./layout.js";
import { Piece } from "./piece.js";
import { reassign } from "./pieces.js";
import { Spots } from "./spots.js";

/** @import { Position } from "../rules/position.js" */

/** If more cards than this leave the stock at once, it is the deal and not a move. */
const DEAL_SIZE = 30;
const DEAL_STAGGER_MS = 9;
/** Squared cards deeper than this cast no shadow, or a stack would grow a black rim. */
const SHADOW_DEPTH = 2;

export class TableView {
  /** @type {Record<string, Piece[]>} */
  pieces = {};
  /** The places that light up. @type {string[]} */
  targets = [];
  /** The place where dragged cards would land. @type {string | null} */
  aim = null;
  /** The place that Tab stops at. */
  focus = "stock";
  interactive = false;
  /** Called after each redraw, so that a drag or a selection can follow the cards. */
  onChange = () => {};
  #spots = document.createElement("div");
  #cards = document.createElement("div");
  #resizing = new ResizeObserver(() => this.#measure());

  /** @param {HTMLElement} element @param {Rules} rules @param {Position} position */
  constructor(element, rules, position) {
    this.element = element;
    this.rules = rules;
    this.position = position;
    this.layout = layOutTable(element.clientWidth, element.clientHeight);
    this.#cards.setAttribute("aria-hidden", "true");
    element.append(this.#spots, this.#cards);
    this.#measure();
    this.#resizing.observe(element);
  }

  destroy() {
    this.#resizing.disconnect();
    this.element.replaceChildren();
  }

  /** @param {Position} position */
  show(position) {
    if (position === this.position) return;
    const dealing = this.position.stock.length - position.stock.length > DEAL_SIZE;
    this.position = position;
    this.#draw(prefersReducedMotion() ? "still" : dealing ? "deal" : "move");
  }

  /** Where a place's top card lies, or its first would. @param {string} place */
  topBox(place) {
    return this.pieces[place].at(-1)?.box ?? this.layout.slots[place];
  }

  /** The place at a point, and how many cards lie from the one there to the top.
   * @param {number} x @param {number} y */
  hit(x, y) {
    const point = { x: x - 1, y: y - 1, width: 2, height: 2 };
    for (const place of PLACES) {
      const pieces = this.pieces[place];
      const index = pieces.findLastIndex(({ box }) => overlap(box, point));
      if (index >= 0) return { place, size: pieces.length - index };
      if (overlap(this.layout.slots[place], point)) return { place, size: 0 };
    }
    return null;
  }

  /** @param {string[]} targets @param {string | null} [aim] */
  light(targets, aim = null) {
    this.targets = targets;
    this.aim = aim;
    this.drawSpots();
  }

  drawSpots() {
    render(html`<${Spots} view=${this} />`, this.#spots);
  }

  #measure() {
    const { element } = this;
    this.layout = layOutTable(element.clientWidth, element.clientHeight);
    element.dataset.arrangement = this.layout.arrangement;
    element.style.setProperty("--card-width", `${this.layout.cardWidth}px`);
    element.classList.add("still");
    this.#draw("still");
    // Force a reflow, so that the new positions apply while transitions are off.
    element.getBoundingClientRect();
    element.classList.remove("still");
  }

  /** @param {"still" | "move" | "deal"} motion */
  #draw(motion) {
    const before = this.pieces;
    this.pieces = reassign(before, this.position, () => new Piece(this.#cards));
    for (const [column, place] of PLACES.entries()) {
      const cards = cardsAt(this.position, place);
      const boxes = spread(this.layout, place, cards);
      this.pieces[place].forEach((piece, depth) => {
        const delayMs = motion === "deal" ? (depth * 6 + (column % 10)) * DEAL_STAGGER_MS : 0;
        if (motion !== "still" && before[place][depth] !== piece) piece.fly(delayMs);
        piece.setFace(cards[depth], this.layout.cut, motion === "still" ? null : delayMs);
        piece.put(boxes[depth], depth);
        piece.fitIndex(place[0] === "t" ? boxes[depth + 1] : undefined, this.layout.cut);
        const above = boxes[depth + SHADOW_DEPTH];
        const buried = above?.x === boxes[depth].x && above.y <= boxes[depth].y;
        piece.element.classList.toggle("buried", buried);
        piece.element.classList.toggle("edge-on", boxes[depth + 1]?.x > boxes[depth].x);
      });
    }
    this.drawSpots();
    this.onChange();
  }
}
