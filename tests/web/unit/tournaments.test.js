import assert from "node:assert/strict";
import { test } from "node:test";
import { roundNoticesOf } from "../../../server/rushdeck/web/js/inbox/round-notices.js";
import { stepOf } from "../../../server/rushdeck/web/js/tournaments/phase.js";
import {
  changesOf,
  fromLocal,
  fromPreset,
  inFormTerms,
  PRESETS,
  toLocal,
  withStart,
} from "../../../server/rushdeck/web/js/tournaments/plan.js";

process.env.TZ = "Europe/Oslo";

const times = (plan) => plan.rounds.map(({ opens_at }) => toLocal(opens_at).slice(5));

test("a preset starts at its next local hour that leaves time to fill in the form", () => {
  const at = (now) => times(fromPreset(PRESETS.evening, Date.parse(now), {}));
  assert.deepEqual(at("2026-03-28T18:30+01:00"), ["03-28T19:00", "", ""]);
  assert.deepEqual(at("2026-03-28T18:55+01:00"), ["03-29T19:00", "", ""]);
});

test("a week's windows neither overlap nor part across a change to summer time", () => {
  const week = fromPreset(PRESETS.week, Date.parse("2026-03-01"), {});
  const start = fromLocal("2026-03-28T08:00");
  for (const plan of [withStart(week, start), withStart(withStart(week, null), start)]) {
    assert.deepEqual(times(plan).slice(0, 3), ["03-28T08:00", "03-29T09:00", "03-30T09:00"]);
  }
});

test("an edit sends only what changed, and new rounds say where they begin", () => {
  const before = fromPreset(PRESETS.knockout, 0, {});
  assert.deepEqual(changesOf(before, { ...before, name: "Cup" }, 2), { name: "Cup" });
  assert.deepEqual(changesOf(before, { ...before, rounds: [] }, 2), { rounds: [], first_round: 2 });
});

test("a visitor is offered only an entry that can still lead to a game", () => {
  const step = (rounds, more) =>
    stepOf({
      status: "running",
      games: [],
      commentators: [],
      rounds: rounds.map((round, i) => ({ round: i + 1, ...round })),
      ...more,
    });
  const live = { status: "running", is_open: true };
  const window = { ...live, window_s: 60 };
  const next = { status: "scheduled" };
  assert.deepEqual(step([window]), { join: true, play: 1 });
  assert.equal(step([window], { approval: true }).play, undefined);
  assert.deepEqual(step([live, next]), { join: true, note: "You would play from round 2." });
  assert.deepEqual(step([live]), { note: "Entry has closed." });
  assert.deepEqual(step([{ status: "finished", qualify: 2 }, next]), { note: "Entry has closed." });
});

test("a round is news shortly before a live start, and while a window is open", () => {
  const news = (round, time) =>
    roundNoticesOf(
      [{ round: 2, opens_at: "2026-03-10T19:00+01:00", ...round }],
      Date.parse(`2026-03-10T${time}+01:00`),
    ).map(({ text }) => text);
  const live = { is_live: true };
  assert.deepEqual(news(live, "18:54"), []);
  assert.deepEqual(news(live, "18:55"), ["Round 2 starts at 19:00"]);
  assert.deepEqual(news(live, "19:02"), []);
  assert.deepEqual(news({ ...live, race_id: "seated" }, "19:00"), []);
  assert.deepEqual(news({ ...live, opens_at: null }, "19:00"), []);
  const window = { is_open: true, closes_at: "2026-03-10T20:00+01:00" };
  assert.deepEqual(news({ ...window, is_open: false }, "18:58"), []);
  assert.deepEqual(news(window, "19:44"), ["Round 2 is open"]);
  assert.deepEqual(news(window, "19:45"), ["Round 2 closes at 20:00"]);
});

test("a refusal is put in the form's terms and in local time", () => {
  assert.equal(
    inFormTerms("Round 1's opens_at is in the past. It is now 2020-03-10 23:30:00 UTC."),
    "Round 1's opening time is in the past. It is now Wed, 11 Mar 2020, 00:30.",
  );
  assert.equal(
    inFormTerms("repeat: A tournament that repeats needs opens_at on its first round."),
    "A tournament that repeats needs a set time for its first round.",
  );
});
