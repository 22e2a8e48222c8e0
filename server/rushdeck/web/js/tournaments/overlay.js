/** Live standings on a transparent page, for a stream's browser source. `?rows=` sets how many. */

import { Rank } from "../pages/entries.js";
import { html } from "../view.js";
import { Headline } from "./banner.js";
import { useStandings } from "./standings.js";

const MOST_ROWS = 50;
const POLL_MS = 2000;

/** @param {import("./use-tournament.js").View & {query: URLSearchParams}} props */
export function Overlay({ tournament, now, query }) {
  const limit = Math.min(Math.max(Math.trunc(Number(query.get("rows"))) || 10, 1), MOST_ROWS);
  const [{ data }] = useStandings(tournament, { limit, liveMs: POLL_MS });
  /** @param {Standing} standing */
  const row = ({ rank, player, points, rounds }) => {
    const live = rounds.find(({ round }) => round === data?.live_round);
    return html`<li key=${player.id}>
      <${Rank} rank=${rank} /><bdi>${player.name}</bdi>
      ${live && html`<small>${live.foundation} home</small>`}<b>${points}</b>
    </li>`;
  };
  return html`
    <header><h1><a href="#/tournament/${tournament.id}"><bdi>${tournament.name}</bdi></a></h1><${Headline} tournament=${tournament} now=${now} /></header>
    <ol aria-label="Standings">${data?.entries.map(row)}</ol>`;
}
