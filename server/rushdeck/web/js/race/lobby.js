/** The lobby: the race's settings, its seats and the invite link, or the search for a rival. */

import { post } from "../api/http.js";
import { raceBot } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { go, shareable } from "../router.js";
import { copy } from "../ui/clipboard.js";
import { capitalise, clock, duration, plural } from "../ui/format.js";
import { useTicks, useTitle } from "../ui/hooks.js";
import { Basics, RuleSteps } from "../ui/how-to-play.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { PlayerName } from "../ui/player.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { Shell } from "../ui/shell.js";
import { Loading } from "../ui/states.js";
import { html } from "../view.js";
import { policyOf, raceLabel } from "./kinds.js";
import { ConnectionState } from "./status.js";

/** @typedef {{live: import("../live/live-race.js").LiveRace, race: Race}} Props */

/** @param {{race: Race, children?: import("../view.js").Children}} props */
export function RaceBanner({ race, children }) {
  const rules = rulesOf(race.variant);
  const facts = [
    `${duration(race.time_limit_s)} limit`,
    race.difficulty && `${capitalise(race.difficulty)} deal`,
    race.proven && "Proven winnable",
    race.open && "Open cards",
    race.listed && "Listed",
  ];
  return html`<section class="ticket banner felt ${sceneClass(rules)}">
    <${Scenery} rules=${rules} />
    <p class="eyebrow">${raceLabel(race)}</p>
    <h1>${rules.name}</h1>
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
    <div class="pair">
      <section class="panel stack">
        <div class="section-head">
          <h2>${searching ? "Finding a rival" : "At the table"}</h2>
          <${ConnectionState} live=${live} />
        </div>
        <${searching ? RivalSearch : SeatList} live=${live} race=${race} />
      </section>
      <section class="panel stack">
        <h2>While you wait</h2>
        <${RuleSteps} rules=${rules} />
        <${Basics} />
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

/** @param {Props} props */
function SeatList({ live, race }) {
  const [run, busy] = usePlayerAction();
  const { seat } = live;
  const free = race.capacity - race.seats.length;
  const isHost = seat && seat === race.seats.find(({ kind }) => kind === "player");
  /** @param {string} action @param {object} [body] */
  const ask = (action, body) => () => run(() => post(`races/${race.id}/${action}`, body));
  const leave = () => run(() => post(`races/${race.id}/leave`).then(() => go("#/")));
  return html`
    <ul class="seats" aria-live="polite">
      ${race.seats.map(
        (each) => html`<li key=${each.seat}>
          <${PlayerName} player=${each.player} kind=${each.kind} you=${each === seat} />
          <span class=${each.ready ? "ready" : "muted"}>
            ${each.ready && html`<${Icon} name="check" />`}${each.ready ? "Ready" : "Not ready"}
          </span>
        </li>`,
      )}
      ${free > 0 && html`<li class="free">${plural(free, "free seat")}</li>`}
    </ul>
    ${seat && free > 0 && html`<${Invitation} race=${race} />`}
    ${
      isHost &&
      free > 0 &&
      html`<div class="add-bot" role="group" aria-label="Add a bot">
        <span>Or add a bot</span>
        ${["easy", "medium", "hard"].map(
          (strength) =>
            html`<button class="button small" onClick=${ask("bots", { strength })}>${capitalise(strength)}</button>`,
        )}
      </div>`
    }
    <div class="buttons fill">
      ${!seat && free > 0 && html`<button class="button primary" aria-busy=${busy} onClick=${ask("join")}>Join the race</button>`}
      ${seat && !seat.ready && html`<button class="button primary" aria-busy=${busy} onClick=${ask("ready")}>I'm ready</button>`}
      ${isHost && race.seats.length > 1 && html`<button class="button" onClick=${ask("start")}>Start now</button>`}
      ${seat && html`<button class="button" onClick=${leave}>Leave</button>`}
    </div>
    <p class="footnote">
      ${!seat && !free ? "Every seat is taken. Stay to watch." : "The countdown begins when every seat is taken and ready."}
    </p>`;
}

/** @param {{race: Race}} props */
function Invitation({ race }) {
  const link = shareable(`#/race/${race.id}`);
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  /** @param {FocusEvent & {currentTarget: HTMLInputElement}} event */
  const selectAll = (event) => event.currentTarget.select();
  return html`<div class="field">
    <label for="invitation">Invite link</label>
    <div class="invitation">
      <input id="invitation" readonly value=${link} onFocus=${selectAll} />
      <button class="button" onClick=${() => copy(link, "Link copied. Send it to a friend.")}>
        <${Icon} name="link" />Copy link
      </button>
    </div>
    ${local && html`<small>This address works only on this computer. For others, open the game by its network address.</small>`}
  </div>`;
}
