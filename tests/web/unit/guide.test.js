import assert from "node:assert/strict";
import { test } from "node:test";
import { GuidedGame } from "../../../server/rushdeck/web/js/guide/guided-game.js";
import { LESSONS } from "../../../server/rushdeck/web/js/guide/lessons.js";
import { bestOf, stockMove, transfersFrom } from "../../../server/rushdeck/web/js/rules/legal.js";
import { parseTransfer } from "../../../server/rushdeck/web/js/rules/moves.js";
import { placed } from "../../../server/rushdeck/web/js/rules/position.js";
import { variants } from "./vectors.js";

for (const rules of variants) {
  test(`each step of ${rules.name} is what a tap does, and the game is then won`, () => {
    const game = new GuidedGame(rules, LESSONS[rules.id]);
    assert.equal(
      game.position.tableau.some(({ down }) => down.length),
      rules.face_up === "top",
    );
    while (game.step) {
      const { position, step } = game;
      const transfer = parseTransfer(step.move);
      if (transfer) {
        const options = transfersFrom(rules, position, transfer.from, transfer.size);
        assert.deepEqual(bestOf(position, options), transfer);
      } else assert.ok(step.move === "u" ? position.canUndo : stockMove(rules, position) === "d");
      assert.ok(!game.canFinish && game.play(step.move));
    }
    assert.ok(game.canFinish);
    game.finish();
    while (game.isFinishing) game.placeOne();
    const { tableau, waste, stock } = game.position;
    assert.equal(placed(game.position), 104);
    assert.deepEqual([...tableau.flatMap(({ up }) => up), ...waste, ...stock], []);
  });
}
