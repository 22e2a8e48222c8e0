/** A spectator's view of a running race: each seat's progress, and the tables if it is open. */

import { rulesOf } from "../api/variants.js";
import { standings } from "../live/standings.js";
import { Table } from "../table/table.js";
import { useTitle } from "../ui/hooks.js";
import { PlayerName } from "../ui/player.js";
import { sceneClass } from "../ui/scenery.js";
import { Shell } from "../ui/shell.js";
import { html } from "../view.js";
import { ownDeparture } from "./reasons.js";
import { RoundLink } from "./round.js";
import { Clock, ConnectionState, Countdown } from "./status.js";
import { Tracks } from "./tracks.js";

const TABLES_SHOWN = 4;

/** @param {{live: import("../live/live-race.js").LiveRace, race: Race}} props */
export function Spectating({ live, race }) {
  const rules = rulesOf(race.variant);
  useTitle(`Watching ${rules.name}`);
  // The leaders, but in the order of their seats, so that tables do not swap about.
  const leaders = standings(race)
    .slice(0, TABLES_SHOWN)
    .sort((a, b) => a.seat - b.seat);
  const departure = ownDeparture(race);
  return html`<${Shell} width=${race.open ? "wide" : undefined}>
    ${departure && html`<p class="callout">${departure}</p>`}
    <section class="watch felt ${sceneClass(rules)} ${race.open ? "open" : ""}">
      <div class="section-head">
        <div><p class="eyebrow">You are watching</p><h1>${rules.name}</h1><${RoundLink} race=${race} /></div>
        <div class="watch-state"><${ConnectionState} live=${live} /><${Clock} live=${live} race=${race} /></div>
      </div>
      <${Tracks} race=${race} />
      ${!race.open && html`<p class="ticket-facts">The cards stay secret until the ${race.tournament_id ? "round" : "race"} ends. Then the replay shows every move.</p>`}
      ${race.status === "waiting" && html`<${Countdown} live=${live} race=${race} />`}
    </section>
    <div class="panes">
      ${leaders.map((seat) => {
        const position = live.positions.get(seat.seat);
        if (!position) return null;
        return html`<section key=${seat.seat} class="pane felt ${sceneClass(rules)}">
          <header><${PlayerName} player=${seat.player} kind=${seat.kind} /><b>${seat.foundation}</b></header>
          <div class="stage"><${Table} rules=${rules} position=${position} label="Table of ${seat.player.name}" /></div>
        </section>`;
      })}
    </div>
  <//>`;
}
