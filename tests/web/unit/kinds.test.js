import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { policyOf, raceLabel } from "../../../server/rushdeck/web/js/race/kinds.js";

const SOURCES = new URL("../../../server/rushdeck/web/js/", import.meta.url);
const read = (path) => readFileSync(new URL(path, SOURCES), "utf8");

const [, declared] = /interface Race \{[^}]*?\bkind: ([^;]+);/.exec(read("protocol.d.ts"));
const KIND = `(?:${declared.match(/"\w+"/g).join("|")})`;
// Seats have a `kind` too, so the word alone proves nothing.
const USES_A_KIND = new RegExp(
  [
    String.raw`race\??\.kind\b`,
    String.raw`\{[^{}]*\bkind\b[^{}]*\}\s*=\s*race\b(?!\.)`,
    String.raw`kind\s*[!=]==?\s*${KIND}`,
    String.raw`${KIND}\s*[!=]==?\s*[\w.?]*kind\b`,
    String.raw`${KIND}\]\.includes\([\w.?]*kind\b`,
    `case ${KIND}`,
  ].join("|"),
  "i",
);

const race = (fields) => ({ capacity: 2, seats: [{ kind: "player" }], ...fields });

test("only kinds.js looks at a race's kind", () => {
  const modules = readdirSync(SOURCES, { recursive: true }).filter((path) => path.endsWith(".js"));
  const found = modules.filter((path) => USES_A_KIND.test(read(path)));
  assert.deepEqual(
    found.map((path) => path.replaceAll("\\", "/")),
    ["race/kinds.js"],
  );
});

test("that check finds a race's kind however it is written, and passes a seat's", () => {
  for (const code of [
    "LABELS[live.race?.kind]",
    "const { id, kind } = race;",
    'kind !== "custom"',
    '"match" === each.kind',
    '["match", "daily"].includes(kind)',
    'case "daily":',
  ]) {
    assert.match(code, USES_A_KIND);
  }
  assert.doesNotMatch('seat.kind === "ghost" || board === "daily"', USES_A_KIND);
});

test("a race is labelled by its kind and its settings", () => {
  assert.equal(raceLabel(race({ kind: "custom" })), "Race");
  assert.equal(raceLabel(race({ kind: "custom", capacity: 1 })), "Practice");
  assert.equal(raceLabel(race({ kind: "custom", seats: [{ kind: "ghost" }] })), "Ghost race");
  assert.equal(raceLabel(race({ kind: "match", rated: true })), "Rated match");
  assert.equal(raceLabel(race({ kind: "match", rated: false })), "Quick match");
  assert.equal(raceLabel(race({ kind: "match", unrated_reason: "newer" })), "Unrated match");
  assert.equal(raceLabel(race({ kind: "custom", rematch_of: "r1" })), "Rematch");
  assert.equal(raceLabel(race({ kind: "daily" })), "Daily challenge");
});

test("a daily is shared by its day and its leaderboard", () => {
  const daily = race({ kind: "daily", variant: "thieves-rush", day: "2026-12-01" });
  assert.equal(policyOf(daily).shareLabel(daily), "Daily 2026-12-01");
  assert.equal(policyOf(daily).leaderboardLink(daily), "#/daily/thieves-rush/2026-12-01");
});

test("a kind that is newer than the page is shown as a custom race", () => {
  assert.equal(policyOf(race({ kind: "newer" })), policyOf(race({ kind: "custom" })));
});
