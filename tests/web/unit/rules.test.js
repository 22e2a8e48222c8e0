import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { commitment, deal } from "../../../server/rushdeck/web/js/rules/deal.js";
import { stockMove, transfersFrom } from "../../../server/rushdeck/web/js/rules/legal.js";
import { formatMove } from "../../../server/rushdeck/web/js/rules/moves.js";
import { play } from "../../../server/rushdeck/web/js/rules/play.js";
import { fromBoard, PILES, placed } from "../../../server/rushdeck/web/js/rules/position.js";
import { sha256 } from "../../../server/rushdeck/web/js/rules/sha256.js";
import { boardOf, gamesOf, variants } from "./vectors.js";

const piles = (position) => position.tableau.map(({ down, up }) => [...down, ...up]);

function legalMoves(rules, position) {
  const transfers = ["w", ...PILES].flatMap((from) => transfersFrom(rules, position, from));
  return [stockMove(rules, position), ...transfers.map(formatMove)].filter(Boolean).sort();
}

for (const rules of variants) {
  test(`${rules.id} deals, allows and plays as the vectors do`, () => {
    for (const game of gamesOf(rules)) {
      let position = deal(rules, game.seed);
      assert.equal(commitment(rules, game.seed), game.commitment);
      assert.deepEqual([piles(position), position.stock], [game.tableau, game.stock]);
      for (const { legal, move } of game.steps) {
        assert.deepEqual(legalMoves(rules, fromBoard(boardOf(position))), legal);
        position = play(rules, position, move);
      }
      const { tableau, waste, foundation_cards, legal } = game.final;
      assert.deepEqual(
        [piles(position), position.waste, placed(position), legalMoves(rules, position)],
        [tableau, waste, foundation_cards, legal],
      );
    }
  });
}

test("the hash is SHA-256 at every length of padding, and in any script", () => {
  for (let length = 0; length < 200; length += 1) {
    for (const text of ["a".repeat(length), "é🂡".repeat(length)]) {
      assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
    }
  }
});
