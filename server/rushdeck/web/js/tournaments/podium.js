import { PlayerName } from "../ui/player.js";
import { html } from "../view.js";
import { useStandings } from "./standings.js";

/** Room for ties. */
const MOST_NAMES = 9;

/** The first three places of a finished tournament. @param {{tournament: Tournament}} props */
export function Podium({ tournament }) {
  const [{ data }] = useStandings(tournament, { limit: MOST_NAMES });
  const steps = [1, 2, 3]
    .map((place) => data?.entries.filter(({ rank, points }) => rank === place && points > 0) ?? [])
    .filter((tied) => tied.length > 0);
  if (!steps.length) return null;
  return html`<ol class="podium" aria-label="Podium">${steps.map(
    (tied) => html`<li class="place-${tied[0].rank}">
      ${tied.map(({ player }) => html`<${PlayerName} link player=${player} />`)}
      <p class="rank-${tied[0].rank}"><b>${tied[0].rank}</b> ${tied[0].points} points</p>
    </li>`,
  )}</ol>`;
}
