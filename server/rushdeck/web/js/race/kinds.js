/** What differs between the kinds of race. No other module looks at `race.kind`. */

/**
 * @typedef {object} KindPolicy
 * @property {(race: Race) => string} label What headings and lists call the race.
 * @property {(race: Race) => string} shareLabel What a shared result calls it.
 * @property {(race: InboxRace) => string} inboxLabel What the player's own list calls it.
 * @property {boolean} searchesForRival Whether its lobby is a matchmaking search, which ends when
 *   the player leaves the page. The results then offer another search.
 * @property {boolean} oneAttemptPerDay Whether resigning warns that there is no second try.
 * @property {(race: Race) => string | null} leaderboardLink The leaderboard that the results lead
 *   to and share. With null, they offer another game and share the race's own page.
 */

/** @param {Race} race */
function customLabel({ seats, capacity, rematch_of }) {
  if (seats.some((seat) => seat.kind === "ghost")) return "Ghost race";
  if (capacity === 1) return "Practice";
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
    searchesForRival: false,
    oneAttemptPerDay: false,
    leaderboardLink: () => null,
  },
  match: {
    label: matchLabel,
    shareLabel: matchLabel,
    inboxLabel: () => "Quick match",
    searchesForRival: true,
    oneAttemptPerDay: false,
    leaderboardLink: () => null,
  },
  daily: {
    label: () => "Daily challenge",
    shareLabel: ({ day }) => `Daily ${day}`,
    inboxLabel: () => "Daily challenge",
    searchesForRival: false,
    oneAttemptPerDay: true,
    leaderboardLink: ({ variant, day }) => `#/daily/${variant}/${day}`,
  },
};

/** The policy of a race's kind. A page left open through an upgrade may meet a kind that it does
 * not know, and shows it as a custom race.
 * @param {Race | InboxRace} race */
export const policyOf = (race) => POLICIES[race.kind] ?? POLICIES.custom;

/** @param {Race} race */
export const raceLabel = (race) => policyOf(race).label(race);
