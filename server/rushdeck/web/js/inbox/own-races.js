/** The front page's list of the player's games, invitations and lobbies. */

import { post } from "../api/http.js";
import { rulesOf } from "../api/variants.js";
import { resignAfterQueue } from "../live/outbox.js";
import { policyOf } from "../race/kinds.js";
import { ActionButton } from "../ui/action-button.js";
import { Confirm } from "../ui/dialog.js";
import { timeOf } from "../ui/format.js";
import { useAction, useStore } from "../ui/hooks.js";
import { Names } from "../ui/player.js";
import { html, useLayoutEffect, useRef, useState } from "../view.js";
import { Answer } from "./answer.js";
import { inbox } from "./inbox.js";
import { listInView } from "./notices.js";
import { byUrgency, invitationText, stageOf } from "./stages.js";

/** Few enough to leave the daily challenges in view. */
const SHOWN_AT_FIRST = 3;
/** The share of the list that must be in the viewport to stand in for a notice. */
const IN_VIEW = 0.5;

/** @type {Record<import("./stages.js").Stage, (race: InboxRace) => import("../view.js").Children>} */
const STATES = {
  starting: () => "About to start",
  playing: () => "Your clock is running",
  invited: ({ title }) => (title ? html`<bdi>${title}</bdi>` : "Invitation"),
  awaited: () => "Waiting for you to be ready",
  searching: () => "Looking for a rival",
  lobby: ({ invited, taken, capacity }) =>
    invited.length
      ? html`Waiting for <${Names} players=${invited} />`
      : `${taken} of ${capacity} seats`,
  ended: () => "Others are still playing",
};

export function OwnRaces() {
  const races = byUrgency(useStore(inbox) ?? []);
  return races.length ? html`<${List} races=${races} />` : null;
}

/** @param {{races: InboxRace[]}} props */
function List({ races }) {
  const [all, showAll] = useState(false);
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (changes) => listInView.set((changes.at(-1)?.intersectionRatio ?? 0) >= IN_VIEW),
      { threshold: IN_VIEW },
    );
    // Assumed until the first report, or the notice would flash.
    listInView.set(true);
    if (list.current) observer.observe(list.current);
    return () => {
      observer.disconnect();
      listInView.set(false);
    };
  }, []);
  const shown = all ? races : races.slice(0, SHOWN_AT_FIRST);
  return html`<section class="panel flush own-races" aria-label="Your races">
    <div class="section-head panel-head">
      <h2>Your races</h2>
      ${
        races.length > SHOWN_AT_FIRST &&
        html`<button class="link" aria-expanded=${all} onClick=${() => showAll(!all)}>
          ${all ? "Show fewer" : `Show all ${races.length}`}
        </button>`
      }
    </div>
    <ul ref=${list}>${shown.map((race) => html`<${Row} key=${race.race_id} race=${race} />`)}</ul>
  </section>`;
}

/** @param {{race: InboxRace}} props */
function Row({ race }) {
  const { race_id, title, players, closes_at } = race;
  const stage = stageOf(race);
  const others = race.taken - race.invited.length - 1;
  const company = players.length > 0 && html` with <${Names} players=${players} count=${others} />`;
  const heading =
    stage === "invited"
      ? invitationText(race)
      : html`<bdi>${title ?? policyOf(race).inboxLabel(race)}</bdi>${company}`;
  return html`<li class="row wraps">
    <span class="row-main">
      <b><a href="#/race/${race_id}">${heading}</a></b>
      <small>
        ${STATES[stage](race)} · ${rulesOf(race.variant).name}
        ${closes_at && stage !== "searching" && ` · closes ${timeOf(closes_at)}`}
      </small>
    </span>
    <span class="buttons"><${Buttons} race=${race} /></span>
  </li>`;
}

/** @param {{race: InboxRace}} props */
function Buttons({ race }) {
  const stage = stageOf(race);
  const path = `races/${race.race_id}`;
  if (stage === "invited") return html`<${Answer} id=${race.race_id} look="button small" />`;
  if (stage === "ended")
    return html`<a class="button small" href="#/race/${race.race_id}">Standings</a>`;
  if (stage === "starting" || stage === "playing") {
    return html`<a class="button small primary" href="#/race/${race.race_id}">Back to the table</a>
      ${stage === "playing" && html`<${Resign} race=${race} />`}`;
  }
  // A lobby that others have joined is theirs too, so it is left and not cancelled.
  const closes = race.hosting && race.players.length === 0;
  return html`<a class="button small" href="#/race/${race.race_id}">Open</a>
    <${ActionButton} look="button small" action=${() => post(`${path}/${closes ? "cancel" : "leave"}`)}>
      ${closes ? (race.invited.length ? "Withdraw" : "Close") : "Leave"}
    <//>`;
}

/** @param {{race: InboxRace}} props */
function Resign({ race }) {
  const [asking, ask] = useState(false);
  const [run] = useAction();
  return html`<${ActionButton} look="button small" action=${() => ask(true)}>Resign<//>
    ${
      asking &&
      html`<${Confirm} title="Resign this game?" confirm="Resign" cancel="Keep it"
        text="Your result will stand at the cards that are home. ${policyOf(race).resignWarning}"
        onConfirm=${() => run(() => resignAfterQueue(race.race_id))} onClose=${() => ask(false)} />`
    }`;
}
