import assert from "node:assert/strict";
import { test } from "node:test";
import { Game, MAX_PENDING } from "../../../server/rushdeck/web/js/live/game.js";
import { UNKNOWN } from "../../../server/rushdeck/web/js/rules/cards.js";
import { deal } from "../../../server/rushdeck/web/js/rules/deal.js";
import { play } from "../../../server/rushdeck/web/js/rules/play.js";
import { agrees } from "../../../server/rushdeck/web/js/rules/position.js";
import { boardOf, gamesOf, variants } from "./vectors.js";

const [rules] = variants;
const dealt = deal(rules, "table-1");
const after = (...moves) => boardOf(moves.reduce((at, move) => play(rules, at, move), dealt));

function start(n = 0, board = after()) {
  const sent = [];
  return { sent, game: new Game(rules, n, board, ({ n, move }) => sent.push(`${n}:${move}`)) };
}

const rejection = (n, code, state_n = 0, board = after()) => ({
  n,
  code,
  message: code,
  state_n,
  board,
});

test("with acks three moves behind, what is shown is always the true position", () => {
  for (const { seed, steps } of gamesOf(rules).slice(0, 10)) {
    const truth = [deal(rules, seed)];
    const { game } = start(0, boardOf(truth[0]));
    for (const [i, { move }] of steps.entries()) {
      truth.push(play(rules, truth[i], move));
      // A player waits for a card to be turned before playing it, or playing on it.
      const waits =
        move !== "d" &&
        JSON.stringify([game.position.waste, game.position.tableau.map(({ up }) => up)]).includes(
          UNKNOWN,
        );
      for (let n = game.n + 1; n <= i - (waits ? 0 : 3); n += 1)
        game.onAck({ n, board: boardOf(truth[n]) });
      game.play(move);
      assert.ok(agrees(game.position, boardOf(truth[i + 1])));
    }
  }
});

test("a card that only the server knows stays face down until the ack", () => {
  const { game } = start();
  game.play("d");
  assert.deepEqual(game.position.waste, [UNKNOWN, UNKNOWN, UNKNOWN]);
  game.onAck({ n: 1, board: after("d") });
  assert.deepEqual(game.position.waste, ["KS", "4S", "6H"]);
});

test("after a redeal the stock is remembered, so a draw needs no answer", () => {
  const pass = Array(17).fill("d");
  const { game } = start(17, after(...pass));
  game.play("r");
  game.onAck({ n: 18, board: after(...pass, "r") });
  game.play("d");
  assert.deepEqual(game.position.waste, ["KS", "4S"]);
});

test("a rejection takes back its followers, whose own rejections spare newer moves", () => {
  const { game, sent } = start();
  game.play("t0>t2");
  game.play("d");
  assert.equal(game.onRejected(rejection(1, "illegal_move")), "illegal_move");
  assert.deepEqual(boardOf(game.position), after());
  game.play("t1>t2");
  game.play("d");
  assert.equal(game.onRejected(rejection(2, "out_of_sequence")), null);
  assert.deepEqual(sent, ["1:t0>t2", "2:d", "1:t1>t2", "2:d"]);
  assert.equal(game.pending.length, 2);
});

test("moves that the server could not store stay shown, and are sent again", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { game, sent } = start();
  game.play("t0>t2");
  game.play("d");
  assert.equal(game.onRejected(rejection(1, "unavailable")), null);
  assert.equal(game.onRejected(rejection(2, "out_of_sequence")), null);
  game.play("d");
  t.mock.timers.runAll();
  assert.deepEqual(sent.slice(2), ["1:t0>t2", "2:d", "3:d"]);
});

test("a move that met a fault in the server is taken back and not sent again", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { game, sent } = start();
  game.play("t0>t2");
  game.play("d");
  assert.match(game.onRejected(rejection(1, "internal", 0, null)), /fault in the server/);
  assert.equal(game.onRejected(rejection(2, "out_of_sequence")), null);
  t.mock.timers.runAll();
  game.onState(0, after());
  assert.deepEqual([sent, boardOf(game.position)], [["1:t0>t2", "2:d"], after()]);
});

test("after a reconnection only the moves that the server lacks are sent again", () => {
  const { game, sent } = start();
  game.play("t0>t2");
  game.play("d");
  game.onDisconnect();
  game.play("d");
  game.onState(1, after("t0>t2"));
  assert.deepEqual(sent.slice(2), ["2:d", "3:d"]);
});

test("moves meant for a position that another device changed are dropped", () => {
  const { game, sent } = start();
  game.onDisconnect();
  game.play("t0>t2");
  game.play("d");
  game.onState(1, after("t1>t2"));
  assert.deepEqual([sent, boardOf(game.position)], [[], after("t1>t2")]);
});

test("an older board is ignored, except as a new socket's first word", () => {
  const { game } = start(2, after("d", "d"));
  game.onAck({ n: 1, board: after("d") });
  game.onState(1, after("d"));
  assert.equal(game.n, 2);
  game.onDisconnect();
  game.onState(1, after("d"));
  assert.deepEqual(boardOf(game.position), after("d"));
});

test("undo shows at once, but after a reload nothing is built on it until the ack", () => {
  const { game } = start();
  game.play("t0>t2");
  game.onAck({ n: 1, board: after("t0>t2") });
  game.play("u");
  assert.deepEqual(boardOf(game.position), after());

  const { game: reloaded } = start(1, after("t0>t2"));
  assert.deepEqual([reloaded.play("u"), reloaded.play("d")], [true, false]);
  reloaded.onAck({ n: 2, board: after() });
  assert.ok(reloaded.play("d"));
});

test("only so many moves wait for a lost connection", () => {
  const { game } = start();
  game.onDisconnect();
  for (let i = 0; i < MAX_PENDING; i += 1) assert.ok(game.play(i % 2 ? "u" : "t0>t2"));
  assert.equal(game.play("d"), false);
});
