import assert from "node:assert/strict";
import { test } from "node:test";
import { UNKNOWN } from "../../../server/rushdeck/web/js/rules/cards.js";
import { deal } from "../../../server/rushdeck/web/js/rules/deal.js";
import { parseTransfer } from "../../../server/rushdeck/web/js/rules/moves.js";
import { play } from "../../../server/rushdeck/web/js/rules/play.js";
import { cardsAt, PLACES } from "../../../server/rushdeck/web/js/rules/position.js";
import { layOutTable, overlap, spread } from "../../../server/rushdeck/web/js/table/layout.js";
import { reassign } from "../../../server/rushdeck/web/js/table/pieces.js";
import { gamesOf, variants } from "./vectors.js";

const TABLES = [
  [1152, 900],
  [390, 700],
  [320, 420],
  [720, 390],
  [544, 300],
  [820, 1040],
  [2260, 1300],
];

test("the longest pile and waste stay on the table, and no two places touch", () => {
  const longest = [...Array(9).fill(UNKNOWN), ...Array(13).fill("7H")];
  for (const [width, height] of TABLES) {
    const layout = layOutTable(width, height);
    const boxes = PLACES.flatMap((place) =>
      spread(layout, place, longest).map((box) => ({ ...box, place })),
    );
    for (const box of boxes) {
      const where = `${box.place} on ${width} by ${height}`;
      assert.equal(overlap(box, { x: 0, y: 0, width, height }), box.width * box.height, where);
      assert.ok(
        boxes.every((other) => other.place === box.place || !overlap(box, other)),
        where,
      );
    }
  }
});

test("on an upright phone a full run keeps every index in view", () => {
  const layout = layOutTable(390, 700);
  const boxes = spread(layout, "t9", [...Array(9).fill(UNKNOWN), ...Array(13).fill("7H")]);
  assert.ok(layout.cardWidth >= 36);
  assert.ok(boxes[21].y - boxes[20].y >= 24);
});

test("a move shifts just its own cards on screen, and never a twin", () => {
  for (const rules of variants) {
    const { seed, steps } = gamesOf(rules)[0];
    let position = deal(rules, seed);
    let pieces = {};
    const show = () => {
      pieces = reassign(pieces, position, () => ({ card: UNKNOWN }));
      for (const place of PLACES) {
        for (const [i, card] of cardsAt(position, place).entries()) pieces[place][i].card = card;
      }
    };
    show();
    const deck = new Set(Object.values(pieces).flat());
    for (const { move } of steps) {
      const before = pieces;
      position = play(rules, position, move);
      show();
      assert.equal(
        Object.values(pieces)
          .flat()
          .filter((piece) => deck.has(piece)).length,
        104,
      );
      const transfer = parseTransfer(move);
      if (!transfer) continue;
      const moved = PLACES.flatMap((place) =>
        pieces[place].filter((piece) => !before[place].includes(piece)),
      );
      assert.deepEqual(moved, before[transfer.from].slice(-transfer.size));
    }
  }
});
