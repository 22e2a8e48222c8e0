/** A seat's game as every position that it went through, so that scrubbing needs no server. */

import { deal } from "../rules/deal.js";
import { parseTransfer } from "../rules/moves.js";
import { play } from "../rules/play.js";
import { fromBoard, indexOf, placed } from "../rules/position.js";

/** @import { Position } from "../rules/position.js" */

/**
 * @typedef {object} Timeline
 * @property {LogEvent[]} events
 * @property {Position[]} positions The deal, then the position after each event.
 */

/** The pace at which a solver's line is played out. */
const LINE_STEP_MS = 600;

/** @param {Rules} rules @param {Position} start @param {LogEvent[]} events @returns {Timeline} */
function fold(rules, start, events) {
  const positions = [start];
  for (const { move } of events) positions.push(play(rules, positions[positions.length - 1], move));
  return { events, positions };
}

/** @param {Rules} rules @param {string} seed @param {LogEvent[]} events */
export const fromSeed = (rules, seed, events) => fold(rules, deal(rules, seed), events);

/** @param {Rules} rules @param {Position} start @param {string[]} moves */
export const fromLine = (rules, start, moves) =>
  fold(
    rules,
    start,
    moves.map((move, i) => ({ n: i + 1, at_ms: (i + 1) * LINE_STEP_MS, move })),
  );

/**
 * Builds a timeline without the seed, which is still sealed. It fetches the board after each move
 * that turned a card up: a few dozen requests, however long the game.
 * @param {Rules} rules @param {LogEvent[]} events @param {(n: number) => Promise<Board>} boardAt
 * @returns {Promise<Timeline>}
 */
export async function fromBoards(rules, events, boardAt) {
  const positions = [fromBoard(await boardAt(0))];
  for (const { n, move } of events) {
    const before = positions[n - 1];
    const expected = play(rules, before, move);
    positions.push(turnsUp(before, move) ? fromBoard(await boardAt(n), expected) : expected);
  }
  return { events, positions };
}

/** @param {Position} position @param {string} move */
function turnsUp(position, move) {
  if (move === "d") return position.pass === 1;
  const transfer = parseTransfer(move);
  if (!transfer || transfer.from === "w") return false;
  const { down, up } = position.tableau[indexOf(transfer.from)];
  return down.length > 0 && up.length === transfer.size;
}

/** Several seats' events in order of time. Step `i` says how far each is after `i` of them.
 * @param {Timeline[]} timelines @returns {{atMs: number, counts: number[]}[]} */
export function interleave(timelines) {
  const counts = timelines.map(() => 0);
  const steps = [{ atMs: 0, counts: [...counts] }];
  const events = timelines
    .flatMap((timeline, pane) => timeline.events.map(({ at_ms }) => ({ at_ms, pane })))
    .sort((a, b) => a.at_ms - b.at_ms);
  for (const { at_ms, pane } of events) {
    counts[pane] += 1;
    steps.push({ atMs: at_ms, counts: [...counts] });
  }
  return steps;
}

/** Cards placed over time, as the corners of a staircase.
 * @param {Timeline} timeline @returns {[number, number][]} */
export function staircase({ events, positions }) {
  /** @type {[number, number][]} */
  const corners = [[0, placed(positions[0])]];
  events.forEach(({ at_ms }, i) => {
    const [before, after] = [placed(positions[i]), placed(positions[i + 1])];
    if (before !== after || i === events.length - 1) corners.push([at_ms, before], [at_ms, after]);
  });
  return corners;
}
