/** The lobby: the race's settings, its seats and the invite link, or the search for a rival. */

import { post } from "../api/http.js";
import { raceBot } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { go } from "../router.js";
import { SoundToggle } from "../ui/appearance.js";
import { capitalise, clock, duration } from "../ui/format.js";
import { useTicks, useTitle } from "../ui/hooks.js";
import { Basics, RuleSteps } from "../ui/how-to-play.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { Shell } from "../ui/shell.js";
import { Loading } from "../ui/states.js";
import { html } from "../view.js";
import { policyOf, raceLabel } from "./kinds.js";
import { TournamentName } from "./round.js";
import { Seating } from "./seating.js";
import { ConnectionState } from "./status.js";

/** @typedef {{live: import("../live/live-race.js").LiveRace, race: Race}} Props */

/** @param {{race: Race, children?: import("../view.js").Children}} props */
export function RaceBanner({ race, children }) {
  const rules = rulesOf(race.variant);
  const facts = [
    (race.title || race.tournament_id) && rules.name,
    `${duration(race.time_limit_s)} limit`,
    race.difficulty && `${capitalise(race.difficulty)} deal`,
    race.proven && "Proven winnable",
    race.open && "Open cards",
    race.listed && !race.off_list && "Listed",
  ];
  return html`<section class="ticket banner felt ${sceneClass(rules)}">
    <${Scenery} rules=${rules} />
    <p class="eyebrow">${raceLabel(race)}</p>
    <h1>${race.tournament_id ? html`<${TournamentName} id=${race.tournament_id} />` : html`<bdi>${race.title ?? rules.name}</bdi>`}</h1>
    <p class="ticket-facts">${facts.filter(Boolean).join(" · ")}</p>
    ${children}
  </section>`;
}

/** @param {Props} props */
export function Lobby({ live, race }) {
  useTitle("Lobby");
  const rules = rulesOf(race.variant);
  const searching = policyOf(race).searchesForRival && live.seat;
  return html`<${Shell}>
    <${RaceBanner} race=${race} />
    ${
      race.custom_seed &&
      html`<p class="callout"><span><b>The creator chose this deal's seed,</b> or took the deal from an
        earlier game, so they may know the cards. It sets no record.</span></p>`
    }
    <div class="pair lobby">
      <section class="panel stack">
        <div class="section-head">
          <h2>${searching ? "Finding a rival" : "Players"}</h2>
          <${ConnectionState} live=${live} />
        </div>
        <${searching ? RivalSearch : Seating} live=${live} race=${race} />
      </section>
      <section class="panel stack">
        <h2>While you wait</h2>
        <${RuleSteps} rules=${rules} />
        <${Basics} />
        <${SoundToggle} />
      </section>
    </div>
  <//>`;
}

/** @param {Props} props */
function RivalSearch({ live, race }) {
  useTicks(1000);
  const [run, busy] = usePlayerAction();
  /** @param {() => unknown} next */
  const leaveFor = (next) => run(() => post(`races/${race.id}/leave`).then(next));
  return html`
    <${Loading} label="The race starts as soon as somebody else asks for one" />
    <p class="waited">${clock(live.now() - Date.parse(race.created_at))}</p>
    <div class="buttons fill">
      <button class="button" aria-busy=${busy}
        onClick=${() => leaveFor(() => raceBot(race.variant, preferences.value.bot))}>
        <${Icon} name="bot" />Race a bot instead
      </button>
      <button class="button" onClick=${() => leaveFor(() => go("#/"))}>Cancel</button>
    </div>
    <p class="footnote">Going to another page cancels the search.</p>`;
}
