import assert from "node:assert/strict";
import { test } from "node:test";
import {
  newerRace,
  standings,
  withProgress,
} from "../../../server/rushdeck/web/js/live/standings.js";
import { shiftPeriod } from "../../../server/rushdeck/web/js/pages/periods.js";
import { fromBoards, fromSeed } from "../../../server/rushdeck/web/js/replay/timeline.js";
import { boardOf, gamesOf, variants } from "./vectors.js";

const seat = (number, foundation, time_ms, n = 1) => ({ seat: number, foundation, time_ms, n });

test("a sealed replay is rebuilt from the boards at which cards were turned", async () => {
  for (const rules of variants) {
    const { seed, steps } = gamesOf(rules)[1];
    const events = steps.map(({ move }, i) => ({ n: i + 1, at_ms: i, move }));
    const truth = fromSeed(rules, seed, events).positions.map(boardOf);
    let asked = 0;
    const rebuilt = await fromBoards(rules, events, async (n) => {
      asked += 1;
      return truth[n];
    });
    assert.deepEqual(rebuilt.positions.map(boardOf), truth);
    assert.ok(asked <= 65);
  }
});

test("live standings rank by cards, then time, and equals share a rank", () => {
  const seats = [seat(0, 5, 900), seat(1, 5, 400), seat(2, 5, 400), seat(3, 6, 999)];
  const ranks = standings({ status: "running", seats }).map((each) => [each.seat, each.rank]);
  assert.deepEqual(ranks, [
    [3, 1],
    [1, 2],
    [2, 2],
    [0, 4],
  ]);
});

test("a race message that was overtaken does not set a seat back", () => {
  const race = { version: 1, seats: [seat(0, 0, 0)] };
  const ahead = withProgress(race, { seat: 0, n: 2, at_ms: 50, foundation: 1, status: "playing" });
  assert.deepEqual(newerRace(ahead, { ...race, version: 2 }).seats, ahead.seats);
});

test("days, weeks and months step across the ends of years", () => {
  assert.equal(shiftPeriod("2026-01", -1), "2025-12");
  assert.equal(shiftPeriod("2027-W01", -1), "2026-W53");
  assert.equal(shiftPeriod("2025-W52", 1), "2026-W01");
});

test("a struck result is ranked last, whatever a replay gives as its rank", () => {
  const seats = [{ ...seat(0, 9, 100), rank: 1, struck: true }, seat(1, 5, 400)];
  const ranks = standings({ status: "finished", seats }).map((each) => [each.seat, each.rank]);
  assert.deepEqual(ranks, [
    [1, 1],
    [0, 2],
  ]);
});
