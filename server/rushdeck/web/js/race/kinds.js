/** What differs between the kinds of race. No other module looks at `race.kind`. */

/**
 * @typedef {object} KindPolicy
 * @property {(race: Race) => string} label What headings and lists call the race.
 * @property {(race: Race) => string} shareLabel What a shared result calls it.
 * @property {boolean} searchesForRival Whether its lobby is a matchmaking search, which ends when
 *   the player leaves the page. The results then offer another search.
 * @property {boolean} outageCancelsRating Whether the results say that an outage left it unrated.
 * @property {boolean} oneAttemptPerDay Whether resigning warns that there is no second try.
 * @property {(race: Race) => string | null} leaderboardLink The leaderboard that the results lead
 *   to and share. With null, they offer another game and share the race's own page.
 */

/** @param {Race} race */
function customLabel({ seats, capacity }) {
  if (seats.some((seat) => seat.kind === "ghost")) return "Ghost race";
  return capacity === 1 ? "Practice" : "Race";
}

/** @param {Race} race */
const matchLabel = ({ rated }) => (rated ? "Rated match" : "Quick match");

/** @type {Record<Race["kind"], KindPolicy>} */
const POLICIES = {
  custom: {
    label: customLabel,
    shareLabel: customLabel,
    searchesForRival: false,
    outageCancelsRating: false,
    oneAttemptPerDay: false,
    leaderboardLink: () => null,
  },
  match: {
    label: matchLabel,
    shareLabel: matchLabel,
    searchesForRival: true,
    outageCancelsRating: true,
    oneAttemptPerDay: false,
    leaderboardLink: () => null,
  },
  daily: {
    label: () => "Daily challenge",
    shareLabel: ({ day }) => `Daily ${day}`,
    searchesForRival: false,
    outageCancelsRating: false,
    oneAttemptPerDay: true,
    leaderboardLink: ({ variant, day }) => `#/daily/${variant}/${day}`,
  },
};

/** The policy of a race's kind. A page left open through an upgrade may meet a kind that it does
 * not know, and shows it as a custom race.
 * @param {Race} race */
export const policyOf = (race) => POLICIES[race.kind] ?? POLICIES.custom;

/** @param {Race} race */
export const raceLabel = (race) => policyOf(race).label(race);
