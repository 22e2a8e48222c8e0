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
  const losses = [];
  const game = new Game(rules, n, board, {
    send: ({ type, n, move }) => sent.push(type === "move" ? `${n}:${move}` : type),
    onAnswered: () => {},
    onLoss: (loss) => losses.push(loss),
  });
  return { sent, losses, game };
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
      // A player waits for a card to be turned before playing it, or covering it.
      const waits = JSON.stringify([
        game.position.waste,
        game.position.tableau.map(({ up }) => up),
      ]).includes(UNKNOWN);
      for (let n = game.n + 1; n <= i - (waits ? 0 : 3); n += 1)
        game.onAck({ n, board: boardOf(truth[n]) });
      assert.ok(game.play(move));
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
  const { game, sent, losses } = start();
  game.play("t0>t2");
  game.play("d");
  game.onRejected(rejection(1, "illegal_move"));
  assert.deepEqual(boardOf(game.position), after());
  game.play("t1>t2");
  game.play("d");
  game.onRejected(rejection(2, "out_of_sequence"));
  assert.deepEqual(losses, ["illegal_move 2 moves did not count."]);
  assert.deepEqual(sent, ["1:t0>t2", "2:d", "1:t1>t2", "2:d"]);
  assert.equal(game.pending.length, 2);
});

test("moves that the server could not store are sent again, ahead of a resignation", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { game, sent, losses } = start();
  game.play("t0>t2");
  game.play("d");
  game.onRejected(rejection(1, "unavailable"));
  game.onRejected(rejection(2, "out_of_sequence"));
  game.play("resign");
  t.mock.timers.runAll();
  game.onAck({ n: 1, board: after("t0>t2") });
  assert.deepEqual(sent.slice(2), ["1:t0>t2", "2:d"]);
  game.onAck({ n: 2, board: after("t0>t2", "d") });
  assert.deepEqual([sent.slice(4), losses], [["resign"], []]);
});

test("a resignation that meets an error is sent again until the game is over", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { game, sent } = start();
  game.play("resign");
  assert.equal(game.play("d"), false);
  game.onError();
  t.mock.timers.runAll();
  game.onEnd("resigned");
  game.onError();
  t.mock.timers.runAll();
  assert.deepEqual([sent, game.pending], [["resign", "resign"], []]);
});

test("a move that met a fault is taken back, and so is the resignation behind it", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { game, sent, losses } = start();
  for (const move of ["t0>t2", "d", "resign"]) game.play(move);
  game.onRejected(rejection(1, "internal", 0, null));
  game.onRejected(rejection(2, "out_of_sequence"));
  t.mock.timers.runAll();
  game.onState(0, after());
  assert.deepEqual([sent, boardOf(game.position)], [["1:t0>t2", "2:d"], after()]);
  assert.match(losses.join(), /^A fault in .* 2 moves and your resignation did not count.$/);
});

test("after a reconnection, moves that the server already has are not played twice", () => {
  const { game, sent } = start();
  game.play("t0>t2");
  game.onDisconnect();
  game.play("d");
  game.onState(1, after("t0>t2"));
  assert.deepEqual(sent.slice(1), ["1:t0>t2", "2:d"]);
  assert.ok(agrees(game.position, after("t0>t2", "d")));
});

test("moves meant for a position that another device changed are not shown or built on", () => {
  const { game, losses } = start();
  game.onDisconnect();
  game.play("t0>t2");
  game.play("d");
  game.onState(1, after("t1>t2"));
  assert.deepEqual([boardOf(game.position), game.play("d")], [after("t1>t2"), false]);
  game.onRejected(rejection(1, "out_of_sequence", 1, after("t1>t2")));
  assert.match(losses.join(), /another window. 2 moves did not count/);
  assert.ok(game.play("d"));
});

test("a resignation is not sent for a game that has gone on elsewhere", () => {
  const { game, sent, losses } = start(1, after("d"));
  game.restore([{ n: 1, move: "resign" }]);
  game.onState(1, after("d"));
  assert.deepEqual([sent, game.pending], [[], []]);
  assert.match(losses.join(), /Your resignation did not count/);
});

test("when time runs out, only the moves that were too late are reported", () => {
  const { game, losses } = start();
  game.onDisconnect();
  for (const move of ["t0>t2", "d", "resign"]) game.play(move);
  game.onEnd("timed_out");
  game.onState(2, after("t0>t2"));
  game.onAck({ n: 1, board: after("t0>t2") });
  game.onRejected(rejection(2, "game_over", 2, after("t0>t2")));
  assert.deepEqual(losses, ["game_over 1 move did not count."]);
  assert.deepEqual(boardOf(game.position), after("t0>t2"));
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
  assert.ok(game.play("resign"));
});
