/** A tournament's rounds in local time, with their commitments, and its terms. */

import { rulesOf } from "../api/variants.js";
import { commitment } from "../rules/deal.js";
import { ConfirmButton, DialogButton } from "../ui/dialog.js";
import { capitalise, duration, momentOf, plural, span } from "../ui/format.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { html } from "../view.js";
import { isOver } from "./phase.js";
import { localZone } from "./plan.js";

/** @param {number} number @param {string | null} opensAt @param {number | null} breakS */
export function whenItOpens(number, opensAt, breakS) {
  if (opensAt) return momentOf(opensAt);
  if (number === 1 || breakS === null) return "When the organiser says";
  return `${breakS ? span(breakS) : "Straight"} after round ${number - 1}`;
}

/** @param {NewRound} round */
export const termsOf = ({ window_s, time_limit_s, qualify }) =>
  [
    window_s ? `Any time within ${span(window_s)}` : "Live",
    `${duration(time_limit_s)} limit`,
    qualify && `top ${qualify} go on`,
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {{tournament: Tournament}} props */
export const Schedule = ({ tournament }) => html`
  <section class="panel flush" aria-label="Schedule">
    <div class="section-head panel-head"><h2>Schedule</h2><small>Times in ${localZone()}</small></div>
    <ul>${tournament.rounds.map((round) => html`<${Row} key=${round.round} tournament=${tournament} round=${round} />`)}</ul>
  </section>`;

/** @param {{tournament: Tournament, round: Round}} props */
function Row({ tournament, round }) {
  const { round: number, status, is_open, closes_at, window_s } = round;
  const tag = status === "running" ? (is_open ? "now" : "ending") : status === "finished" && "over";
  const when = whenItOpens(number, round.opens_at ?? round.planned_at, tournament.break_s);
  return html`<li class="row ${status === "running" ? "mine" : ""}">
    <span class="row-icon ${status}"><span class="visually-hidden">Round </span>${number}</span>
    <span class="row-main">
      <b>${status === "cancelled" ? "Cancelled" : when} ${tag && html`<span class="tag ${status === "running" ? "warn" : ""}">${tag}</span>`}</b>
      <small>${termsOf(round)}${is_open && window_s && closes_at && ` · closes ${momentOf(closes_at)}`}</small>
    </span>
    ${
      round.commitment &&
      html`<${DialogButton} look="icon-button" aria-label="The deal of round ${number}"
        title="The deal of round ${number}" draw=${() => html`<${Deal} tournament=${tournament} round=${round} />`}>
        <${Icon} name=${round.seed ? "shield" : "lock"} />
      <//>`
    }
  </li>`;
}

/** @param {{tournament: Tournament, round: Round}} props */
function Deal({ tournament, round: { seed, difficulty, commitment: published } }) {
  const verdict = !seed
    ? html`<p>The deal is fixed by this commitment. Its seed is secret, from the organiser too, until the round is over.</p>`
    : commitment(rulesOf(tournament.variant), seed) === published
      ? html`<p>This browser hashed the seed, and got the commitment that was published before play.</p>`
      : html`<p class="problem">This browser hashed the seed and did not get the commitment. Do not trust this round.</p>`;
  return html`${verdict}
    <dl class="hashes">
      <dt>Commitment</dt><dd><code>${published}</code></dd>
      ${seed && html`<dt>Seed</dt><dd><code>${seed}</code></dd>`}
      ${difficulty && html`<dt>Difficulty</dt><dd>${capitalise(difficulty)}, and proven winnable</dd>`}
    </dl>
    ${seed && html`<p class="muted">To check every move of a finished tournament, give this page's address to <code>rushdeck verify</code>.</p>`}`;
}

/** @param {import("./use-tournament.js").View} view */
export function About({ tournament, act }) {
  const { id, drop_worst, repeat, commentators, entry } = tournament;
  const asked = entry?.status === "pending";
  const cuts = tournament.rounds.some(({ qualify }) => qualify)
    ? " At a cut, your place goes to the next player, and you cannot come back."
    : "";
  const canWithdraw = !isOver(tournament) && (asked || entry?.status === "entered");
  return html`<section class="panel stack about">
    <h2>How it works</h2>
    <p>
      Everybody plays the same deal, once. Most cards home wins a round, and then the faster time. Its
      winner gets 1000 points, and the others fewer by their place. No move, no points.
      ${drop_worst > 0 && ` Your worst ${drop_worst > 1 ? `${plural(drop_worst, "round")} are` : "round is"} left out.`}
      ${repeat && ` It repeats every ${repeat.every}, by the clock in ${repeat.time_zone}, and each one is joined afresh.`}
    </p>
    ${
      commentators.length > 0 &&
      html`<div class="field">
        <span>Commentators</span>
        <ul class="buttons">${commentators.map(
          ({ player, active }) => html`<li key=${player.id} class="player">
            <${PlayerName} link player=${player} />${!active && html`<span class="tag">former</span>`}
          </li>`,
        )}</ul>
        <small>They see every board as it is played, and can never enter.</small>
      </div>`
    }
    <div class="section-head footnote">
      <a href="#/rules/${tournament.variant}">The game's rules</a>
      <a href="#/tournament/${id}/overlay">Stream overlay</a>
      ${
        canWithdraw &&
        html`<${ConfirmButton} look="button small" title="Withdraw?" confirm="Withdraw" cancel="Stay in"
          text=${asked ? "The organiser will no longer see your request." : `A game that you are playing ends, and you get no seat in later rounds. The results that you have stay in the standings.${cuts}`}
          action=${() => act("withdraw")}>Withdraw<//>`
      }
    </div>
  </section>`;
}
