/** A lesson being played: its steps in order, and then any moves. */

import { DECK_SIZE } from "../rules/cards.js";
import { whyNot } from "../rules/legal.js";
import { play } from "../rules/play.js";
import { PILES, placed } from "../rules/position.js";
import { Observable } from "../store.js";

/** @import { Position } from "../rules/position.js" */

export class GuidedGame extends Observable {
  stepsDone = 0;
  isFinishing = false;
  #rules;
  #steps;

  /** @param {Rules} rules @param {import("./lessons.js").Lesson} lesson */
  constructor(rules, { start, steps }) {
    super();
    this.#rules = rules;
    this.#steps = steps;
    this.position = start;
  }

  get step() {
    return this.#steps.at(this.stepsDone);
  }

  /** Whether the steps are done, and every card can go straight home. */
  get canFinish() {
    /** @param {Position} position @returns {boolean} */
    const finishes = (position) => {
      const move = this.#placement(position);
      return move ? finishes(play(this.#rules, position, move)) : placed(position) === DECK_SIZE;
    };
    return !this.step && finishes(this.position);
  }

  /** Plays an allowed move, or returns false if the step asks for another. @param {string} move */
  play(move) {
    if (this.step && move !== this.step.move) return false;
    if (this.step) this.stepsDone += 1;
    this.position = play(this.#rules, this.position, move);
    this.notify();
    return true;
  }

  finish() {
    this.isFinishing = true;
    this.notify();
  }

  /** The next card of the finish. */
  placeOne() {
    const move = this.#placement(this.position);
    if (move) this.position = play(this.#rules, this.position, move);
    else this.isFinishing = false;
    this.notify();
  }

  /** @param {Position} position */
  #placement(position) {
    const goesHome = (/** @type {string} */ from) =>
      !whyNot(this.#rules, position, { from, to: "f", size: 1 });
    const from = ["w", ...PILES].find(goesHome);
    return from && `${from}>f`;
  }
}
