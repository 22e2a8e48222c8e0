/** The head of a tournament's page: what it is, its countdown, and the viewer's next step. */

import { isMe, session } from "../api/session.js";
import { attemptRound } from "../api/tournaments.js";
import { rulesOf } from "../api/variants.js";
import { ActionButton } from "../ui/action-button.js";
import { clock, duration, plural, span } from "../ui/format.js";
import { useStore, useTicks } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { asPlayer } from "../ui/identity.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { html } from "../view.js";
import { headlineOf, stepOf } from "./phase.js";

/** @import { View } from "./use-tournament.js" */

/** @param {Pick<View, "tournament" | "now">} view */
export function Headline({ tournament, now }) {
  useTicks(250);
  const { text, until } = headlineOf(tournament);
  const seconds = Math.max(Math.ceil((Date.parse(until ?? "") - now()) / 1000), 0);
  return html`<p class="headline">
    <span>${text}</span>${" "}
    ${until && html`<b role="timer">${seconds < 86_400 ? clock(seconds * 1000) : span(seconds)}</b>`}
  </p>`;
}

/** @param {View} view */
export function Banner(view) {
  const { tournament } = view;
  const { id, name, club, club_name, organiser, previous, next, current } = tournament;
  // Not "the next one", which beside a round would be taken for the next round.
  const period = tournament.repeat?.every ?? "time";
  const rules = rulesOf(tournament.variant);
  const step = stepOf(tournament, useStore(session)?.player.id);
  const commentates = tournament.commentators.some(({ player, active }) => active && isMe(player));
  const facts = [
    rules.name,
    plural(tournament.rounds.length, "round"),
    plural(tournament.entrants, "entrant"),
  ];
  const limitS = step.play && tournament.rounds[step.play - 1].time_limit_s;
  const note = limitS
    ? `You get one attempt, of up to ${duration(limitS)}. Your clock starts when you press.`
    : step.note;
  return html`<section class="ticket banner event felt ${sceneClass(rules)}">
    <${Scenery} rules=${rules} />
    <p class="eyebrow">${club ? html`<a href="#/club/${club}"><bdi>${club_name}</bdi></a>` : "Tournament"}</p>
    <h1><bdi>${name}</bdi></h1>
    <p class="ticket-facts">${facts.join(" · ")} · by <bdi>${organiser.name}</bdi></p>
    <${Headline} ...${view} />
    <p class="event-note" role="status">${note}</p>
    <div class="buttons">
      <${StepButton} ...${view} step=${step} />
      ${commentates && html`<a class="button primary" href="#/tournament/${id}/commentary"><${Icon} name="eye" />Watch the boards</a>`}
      ${current && html`<a class="button primary" href="#/tournament/${current}">Go to the current one<${Icon} name="arrow" /></a>`}
      ${previous && html`<a class="button light" href="#/tournament/${previous}"><${Icon} name="back" />The ${period} before</a>`}
      ${next && next !== current && html`<a class="button light" href="#/tournament/${next}">The ${period} after<${Icon} name="forward" /></a>`}
    </div>
  </section>`;
}

/** @param {View & {step: import("./phase.js").Step}} props */
function StepButton({ tournament, act, step: { raceId, play, join } }) {
  const arrow = html`<${Icon} name="arrow" />`;
  if (raceId)
    return html`<a class="button primary" href="#/race/${raceId}">Go to your table${arrow}</a>`;
  if (!play && !join) return null;
  const enter = async () => {
    if (join) await act("join");
    if (play) await attemptRound(tournament.id, play);
  };
  const round = tournament.rounds.length > 1 ? `round ${play}` : "the deal";
  const joinText = tournament.approval ? "Ask to join" : "Join the tournament";
  return html`<${ActionButton} look="button primary" action=${() => asPlayer(enter)}>
    ${play ? html`Play ${round}${arrow}` : joinText}
  <//>`;
}
