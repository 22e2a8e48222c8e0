import assert from "node:assert/strict";
import { test } from "node:test";
import { notComing, noticesOf } from "../../../server/rushdeck/web/js/inbox/stages.js";
import { withProgress } from "../../../server/rushdeck/web/js/live/standings.js";

const lobby = (race_id, fields) => ({
  race_id,
  kind: "custom",
  role: "seated",
  status: "waiting",
  capacity: 2,
  taken: 1,
  invited: [],
  ...fields,
});
const noticed = (...races) => noticesOf(races).map(({ race, stage }) => `${race.race_id} ${stage}`);

test("a start comes before an invitation, and that before a full table", () => {
  assert.deepEqual(
    noticed(
      lobby("a", { taken: 2 }),
      lobby("b", { role: "invited" }),
      lobby("c", { status: "running" }),
      lobby("d", { starts_at: "soon" }),
    ),
    ["d starting", "c playing", "b invited", "a awaited"],
  );
});

test("what needs nothing from the player is no news", () => {
  assert.deepEqual(
    noticed(
      lobby("open"),
      lobby("unanswered", { taken: 2, invited: [{}] }),
      lobby("ready", { taken: 2, ready: true }),
      lobby("search", { kind: "match" }),
      lobby("practice", { status: "running", capacity: 1 }),
      lobby("ended", { status: "running", ended: true }),
    ),
    [],
  );
});

test("a guest is not coming once they are in neither list, unless a list was cut short", () => {
  const guest = { id: "g" };
  const gone = (after) => notComing({ invited: [guest] }, lobby("a", { players: [], ...after }));
  assert.deepEqual(gone({}), [guest]);
  assert.deepEqual(gone({ players: [guest], taken: 2 }), []);
  assert.deepEqual(gone({ players: [{ id: "other" }], taken: 12 }), []);
});

test("a rival's move postpones the claim, by less if they have no socket", () => {
  const at = (time) => `2026-03-10T12:${time}.000Z`;
  const claimAfterMove = (away_since) => {
    const seats = [{ seat: 0, n: 0, away_since, claimable_at: at("02:00") }];
    const move = { seat: 0, n: 1, at_ms: 30_000, status: "playing" };
    return withProgress({ starts_at: at("00:00"), seats }, move).seats[0].claimable_at;
  };
  assert.deepEqual([claimAfterMove(at("00:00")), claimAfterMove(null)], [at("02:30"), at("10:30")]);
});
