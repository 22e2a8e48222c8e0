/** What differs between the kinds of race. No other module looks at `race.kind`. */

import { dateOf, shortDayName } from "../ui/format.js";

/**
 * @typedef {object} KindPolicy
 * @property {(race: Race) => string} label What headings and lists call the race.
 * @property {(race: Race) => string} shareLabel What a shared result calls it.
 * @property {(race: InboxRace) => string} inboxLabel What the player's own list calls it.
 * @property {boolean} isDaily Whether it is dated by its day in UTC, and ranked among that day's.
 * @property {boolean} searchesForRival Whether its lobby is a matchmaking search, which ends when
 *   the player leaves the page. The results then offer another search.
 * @property {(race: Race) => boolean} hasHints
 * @property {string} resignWarning Added to the question, if there is no second try.
 * @property {(race: Race) => string | null} leaderboardLink The leaderboard that the results lead
 *   to and share. With null, they offer another game and share the race's own page.
 */

/** @param {Race} race */
function customLabel({ seats, capacity, rematch_of, hinted }) {
  if (seats.some((seat) => seat.kind === "ghost")) return "Ghost race";
  if (capacity === 1) return hinted ? "Practice with hints" : "Practice";
  return rematch_of ? "Rematch" : "Race";
}

/** @param {Race} race */
function matchLabel({ rated, unrated_reason }) {
  if (unrated_reason) return "Unrated match";
  return rated ? "Rated match" : "Quick match";
}

/** @type {Record<Race["kind"], KindPolicy>} */
const POLICIES = {
  custom: {
    label: customLabel,
    shareLabel: customLabel,
    inboxLabel: ({ capacity, rematch_of }) =>
      capacity === 1 ? "Practice" : rematch_of ? "Rematch" : "Race",
    isDaily: false,
    searchesForRival: false,
    hasHints: ({ capacity }) => capacity === 1,
    resignWarning: "",
    leaderboardLink: () => null,
  },
  match: {
    label: matchLabel,
    shareLabel: matchLabel,
    inboxLabel: () => "Quick match",
    isDaily: false,
    searchesForRival: true,
    hasHints: () => false,
    resignWarning: "",
    leaderboardLink: () => null,
  },
  daily: {
    label: () => "Daily challenge",
    shareLabel: ({ day }) => `Daily ${day}`,
    inboxLabel: () => "Daily challenge",
    isDaily: true,
    searchesForRival: false,
    hasHints: () => false,
    resignWarning: "There is no second try today.",
    leaderboardLink: ({ variant, day }) => `#/daily/${variant}/${day}`,
  },
};

/** A tournament's race is sent as a custom one. @type {KindPolicy} */
const ROUND_POLICY = {
  label: ({ round }) => `Round ${round}`,
  shareLabel: ({ round }) => `Tournament round ${round}`,
  inboxLabel: () => "Tournament round",
  isDaily: false,
  searchesForRival: false,
  hasHints: () => false,
  resignWarning: "There is no second try in this round.",
  leaderboardLink: ({ tournament_id }) => `#/tournament/${tournament_id}`,
};

/** The policy of a race's kind. A page left open through an upgrade may meet a kind that it does
 * not know, and shows it as a custom race.
 * @param {Race | InboxRace} race */
export const policyOf = (race) =>
  race.tournament_id ? ROUND_POLICY : (POLICIES[race.kind] ?? POLICIES.custom);

/** @param {Race} race */
export const raceLabel = (race) => policyOf(race).label(race);

/** @param {Race} race */
export const raceDate = (race) =>
  policyOf(race).isDaily && race.day ? shortDayName(race.day) : dateOf(race.created_at);
