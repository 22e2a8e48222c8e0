/** Public races that can be joined or watched now. */

import { get } from "../api/http.js";
import { ownSeat } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { raceLabel } from "../race/kinds.js";
import { duration } from "../ui/format.js";
import { useResource } from "../ui/hooks.js";
import { Avatar, Names } from "../ui/player.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html, useRef } from "../view.js";

const REFRESH_MS = 10_000;

/** The first pages of a list. @param {string} path @param {object} query @param {number} pages */
async function loadPages(path, query, pages) {
  /** @type {Race[]} */
  const races = [];
  let cursor = null;
  for (let page = 0; page < pages && (cursor || page === 0); page += 1) {
    /** @type {{races: Race[], next: string | null}} */
    const found = await get(path, { ...query, cursor });
    races.push(...found.races);
    cursor = found.next;
  }
  return { races, hasMore: cursor !== null };
}

/** Lists that stay fresh as far as they have been opened, joined into one.
 * @param {string} path @param {object[]} queries */
function useRaces(path, queries) {
  const pages = useRef(1);
  const lists = useResource(
    () => Promise.all(queries.map((query) => loadPages(path, query, pages.current))),
    [],
    REFRESH_MS,
  );
  const showMore = () => {
    pages.current += 1;
    lists.reload();
  };
  // A race that starts between two requests is in both answers.
  const races = new Map(lists.data?.flatMap((list) => list.races).map((race) => [race.id, race]));
  const rows =
    races.size > 0 &&
    html`<ul>${[...races.values()].map((race) => html`<${Row} key=${race.id} race=${race} />`)}</ul>
      ${lists.data?.some(({ hasMore }) => hasMore) && html`<button class="button more" onClick=${showMore}>Show more</button>`}`;
  return { lists, rows };
}

/** @param {{race: Race}} props */
function Row({ race }) {
  const own = ownSeat(race);
  const joinable = !own && !race.starts_at && race.seats.length < race.capacity;
  const players = race.seats.filter(({ invited }) => !invited).map(({ player }) => player);
  const names = html`<${Names} players=${players} />`;
  const facts = [
    rulesOf(race.variant).name,
    race.starts_at
      ? `${raceLabel(race)} under way`
      : `${race.seats.length} of ${race.capacity} seats`,
    duration(race.time_limit_s),
  ];
  return html`<li><a class="row" href="#/race/${race.id}">
    ${players[0] && html`<${Avatar} player=${players[0]} />`}
    <span class="row-main">
      <b>${race.title ? html`<bdi>${race.title}</bdi>` : names}</b>
      <small>${race.title && html`${names} · `}${facts.join(" · ")}</small>
    </span>
    <span class="button small ${joinable ? "primary" : ""}">${own ? "Open" : joinable ? "Join" : "Watch"}</span>
  </a></li>`;
}

export function ListedRaces() {
  const queries = ["waiting", "running"].map((status) => ({ status, limit: 10 }));
  const { lists, rows } = useRaces("races", queries);
  return html`<section class="stack">
    <h2>Open tables</h2>
    <div class="panel flush">
      ${whenLoaded(
        lists,
        () =>
          rows ||
          html`<${Empty} icon="friends" title="No public races right now"
            text="Open one, and anybody who comes by can take a seat.">
            <a class="button" href="#/new?listed">Open a table</a>
          <//>`,
      )}
    </div>
  </section>`;
}

export function Matches() {
  const { rows } = useRaces("matches", [{ limit: 5 }]);
  if (!rows) return null;
  return html`<section class="stack"><h2>Matches being played</h2><div class="panel flush">${rows}</div></section>`;
}
