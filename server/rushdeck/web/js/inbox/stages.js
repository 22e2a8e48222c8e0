/** Where the player stands in each race of the inbox, and which of that is news. */

import { policyOf } from "../race/kinds.js";
import { isolate } from "../ui/format.js";

/** The most urgent first. */
const STAGES = /** @type {const} */ ([
  "starting",
  "playing",
  "invited",
  "awaited",
  "searching",
  "lobby",
  "ended",
]);

/** @typedef {typeof STAGES[number]} Stage */
/** @typedef {{key: string, stage: Stage, text: string, subject: string, race: InboxRace}} Notice
 * `subject` is the id of what it is about. */

/** @param {InboxRace} race @returns {Stage} */
export function stageOf(race) {
  if (race.role === "invited") return "invited";
  if (race.ended) return "ended";
  if (race.status === "running") return "playing";
  if (race.starts_at) return "starting";
  if (policyOf(race).searchesForRival) return "searching";
  const full = race.taken === race.capacity && race.invited.length === 0;
  return full && !race.ready ? "awaited" : "lobby";
}

/** Whether walking away from the race now would cost the player a result. Practice costs nothing.
 * @param {InboxRace} race */
export const isAtStake = (race) =>
  ["starting", "playing"].includes(stageOf(race)) &&
  (race.capacity > 1 || Boolean(policyOf(race).resignWarning));

/** @param {InboxRace} race */
const hasCompany = (race) => Number(race.taken > 1);

/** @param {InboxRace[]} races */
export const byUrgency = (races) =>
  races.toSorted(
    (a, b) =>
      STAGES.indexOf(stageOf(a)) - STAGES.indexOf(stageOf(b)) || hasCompany(b) - hasCompany(a),
  );

/** @param {InboxRace} race */
export function invitationText({ invited_by, rematch_of }) {
  const name = invited_by ? isolate(invited_by.name) : "Somebody";
  return `${name} ${rematch_of ? "wants a rematch" : "challenges you"}`;
}

/** @param {InboxRace} race */
const subjectOf = ({ tournament_id, inRound }) =>
  inRound ? `Round ${inRound.round}` : `Your ${tournament_id ? "round" : "race"}`;

/** @type {Partial<Record<Stage, (race: InboxRace) => string>>} */
const NEWS = {
  starting: (race) => `${subjectOf(race)} is starting`,
  playing: (race) => `${subjectOf(race)} has started`,
  invited: invitationText,
  awaited: () => "Your table is full",
};

/** @param {InboxRace[]} races @returns {Notice[]} */
export const noticesOf = (races) =>
  byUrgency(races).flatMap((race) => {
    const stage = stageOf(race);
    // A game for one starts only when its player asks, unless it is a live round.
    const text = (race.capacity > 1 || race.inRound?.is_live) && NEWS[stage]?.(race);
    // The countdown and the start are one piece of news.
    const key = `${race.race_id}:${stage === "playing" ? "starting" : stage}`;
    return text ? [{ key, stage, text, subject: race.race_id, race }] : [];
  });

/** Those whose invitation to a lobby has gone without their taking a seat.
 * @param {InboxRace} before @param {InboxRace} after */
export function notComing(before, after) {
  const listed = [...after.players, ...after.invited];
  // The lists of a crowded lobby are cut short.
  if (after.starts_at || listed.length < after.taken - 1) return [];
  return before.invited.filter(({ id }) => !listed.some((player) => player.id === id));
}

/** The races against others in which the player had a lobby seat or a game, and now has neither.
 * @param {InboxRace[]} before @param {InboxRace[]} after */
export const lostSeats = (before, after) =>
  before.filter(
    ({ race_id, role, ended, taken }) =>
      role === "seated" &&
      !ended &&
      taken > 1 &&
      !after.some((race) => race.race_id === race_id && !race.ended),
  );
