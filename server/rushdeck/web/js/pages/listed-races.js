/** Public races that can be joined or watched now. */

import { get } from "../api/http.js";
import { rulesOf } from "../api/variants.js";
import { duration } from "../ui/format.js";
import { useResource } from "../ui/hooks.js";
import { Avatar } from "../ui/player.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html } from "../view.js";

const REFRESH_MS = 10_000;
const NAMES_SHOWN = 3;

/** @returns {Promise<Race[]>} */
async function loadRaces() {
  const pages = ["waiting", "running"].map((status) => get("races", { status, limit: 10 }));
  return (await Promise.all(pages)).flatMap((page) => page.races);
}

/** @param {{seats: Seat[]}} props */
export const SeatNames = ({ seats }) => html`
  ${seats.slice(0, NAMES_SHOWN).map(({ player }, i) => html`${i ? ", " : ""}<bdi>${player.name}</bdi>`)}
  ${seats.length > NAMES_SHOWN && ` and ${seats.length - NAMES_SHOWN} more`}`;

/** @param {{race: Race}} props */
function Row({ race }) {
  const joinable = !race.starts_at && race.seats.length < race.capacity;
  const state = race.starts_at ? "Under way" : `${race.seats.length} of ${race.capacity} seats`;
  return html`<li><a class="row" href="#/race/${race.id}">
    ${race.seats[0] && html`<${Avatar} player=${race.seats[0].player} />`}
    <span class="row-main">
      <b><${SeatNames} seats=${race.seats} /></b>
      <small>${rulesOf(race.variant).name} · ${state} · ${duration(race.time_limit_s)}</small>
    </span>
    <span class="button small ${joinable ? "primary" : ""}">${joinable ? "Join" : "Watch"}</span>
  </a></li>`;
}

export function ListedRaces() {
  const races = useResource(loadRaces, [], REFRESH_MS);
  return html`<section class="stack">
    <h2>Open tables</h2>
    <div class="panel flush">
      ${whenLoaded(races, (list) =>
        list.length
          ? html`<ul>${list.map((race) => html`<${Row} key=${race.id} race=${race} />`)}</ul>`
          : html`<${Empty} icon="friends" title="No public races right now"
              text="Open one, and anybody who comes by can take a seat.">
              <a class="button" href="#/new?listed">Open a table</a>
            <//>`,
      )}
    </div>
  </section>`;
}
