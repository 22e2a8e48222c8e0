/** A tournament's standings, a page at a time, and one entrant's results. */

import { get, hasCode } from "../api/http.js";
import { isMe, session } from "../api/session.js";
import { CsvLink } from "../pages/csv-link.js";
import { bringIntoView, Flag, Rank } from "../pages/entries.js";
import { ActionButton } from "../ui/action-button.js";
import { Dialog } from "../ui/dialog.js";
import { isolate, ordinal, plural, resultTime, statusOf } from "../ui/format.js";
import { Choice } from "../ui/forms.js";
import { useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { usePolledPage } from "../ui/polling.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html, useState } from "../view.js";
import { Kick } from "./entrants.js";
import { isOver, progressOf } from "./phase.js";
import { IDLE_MS, LIVE_MS } from "./use-tournament.js";

/** @import { View } from "./use-tournament.js" */

const PAGE_SIZE = 25;
/** The latest rounds get a column each. An entrant's dialog has them all. */
const ROUND_COLUMNS = 5;

/** @param {Tournament} tournament
 * @param {{limit: number, around?: string | null, liveMs?: number}} options */
export function useStandings(tournament, { limit, around, liveMs = LIVE_MS }) {
  const path = `tournaments/${tournament.id}/standings`;
  /** @param {string | null} cursor @returns {Promise<Standings & {absent?: boolean}>} */
  const load = (cursor) =>
    get(path, { cursor, limit, around: cursor ? null : around }).catch(async (error) => {
      if (!around || !hasCode(error, "not_found")) throw error;
      return { ...(await get(path, { limit })), absent: true };
    });
  return usePolledPage(
    load,
    [path, limit, around],
    ({ live_round }) => (live_round ? liveMs : IDLE_MS),
    `${progressOf(tournament)} ${tournament.entrants}`,
  );
}

/** @param {{race_id: string, seat: number}} game */
export const replayOf = ({ race_id, seat }) => `#/replay/${race_id}?seat=${seat}`;

/** @param {Tournament} tournament @param {Player} player @param {RoundResult} result */
function canReplay({ rounds }, player, { round, status }) {
  const { seed, window_s } = rounds[round - 1] ?? {};
  return Boolean(
    seed || (window_s && isMe(player) && status !== "playing" && status !== "waiting"),
  );
}

/** @param {View} view */
export function StandingsPanel(view) {
  const { tournament } = view;
  const me = useStore(session)?.player.id;
  const [shown, show] = useState("top");
  const around = shown === "me" ? me : null;
  const [page, pager] = useStandings(tournament, { limit: PAGE_SIZE, around });
  const [chosen, choose] = useState(/** @type {Standing | null} */ (null));
  const live = page.data?.live_round;
  const findable = tournament.entry && (around || (page.data?.total ?? 0) > PAGE_SIZE);
  const views = [
    ["top", "Top"],
    ["me", "Find me"],
  ];
  // The dialog stays open, and as it was, if its entrant slips off the page.
  const current = page.data?.entries.find(({ player }) => player.id === chosen?.player.id);
  return html`<section class="panel flush" aria-label="Standings">
    <div class="section-head panel-head">
      <h2>${tournament.status === "finished" ? "Final standings" : "Standings"}</h2>
      ${findable && html`<${Choice} label="Show" options=${views} value=${shown} onChange=${show} />`}
    </div>
    ${live && html`<p class="panel-note footnote">Round ${live} is being played, so its points may yet change. Its replays open when it is over.</p>`}
    ${page.data?.absent && html`<p class="panel-note">You are not in the standings, so here is their top.</p>`}
    ${whenLoaded(page, (standings) =>
      standings.entries.length
        ? html`<${Table} tournament=${tournament} standings=${standings} sought=${around} onChoose=${choose} />`
        : html`<${Empty} icon="trophy" title="No results yet" />`,
    )}
    ${pager}
    ${
      chosen &&
      html`<${Dialog} title=${isolate(chosen.player.name)} onClose=${() => choose(null)}>
        <${Results} ...${view} standing=${current ?? chosen} onStrike=${page.reload} onKick=${() => {
          choose(null);
          page.reload();
        }} />
      <//>`
    }
  </section>`;
}

/** @param {{tournament: Tournament, standings: Standings, sought?: string | null,
 *   onChoose: (standing: Standing) => void}} props */
function Table({ tournament, standings: { entries, total }, sought, onChoose }) {
  const single = tournament.rounds.length === 1;
  const numbers = tournament.rounds
    .filter(({ status }) => !single && (status === "running" || status === "finished"))
    .map(({ round }) => round)
    .slice(-ROUND_COLUMNS);
  /** A narrow screen keeps the last three. @param {number} index */
  const width = (index) => (index < numbers.length - 3 ? "roomy" : "");
  /** @param {Player} player @param {RoundResult | undefined} result @param {string | number} [text] */
  const cell = (player, result, text = result?.points) => {
    if (!result) return "–";
    const value = result.dropped || result.struck ? html`<s>${text}</s>` : text;
    return canReplay(tournament, player, result)
      ? html`<a href=${replayOf(result)} title="Replay of round ${result.round}">${value}</a>`
      : html`<span class=${result.status === "playing" ? "playing" : ""}>${value}</span>`;
  };
  /** @param {Standing} standing */
  const row = (standing) => {
    const { player, rounds, out_after, withdrawn } = standing;
    /** @param {number} number */
    const resultOf = (number) => rounds.find(({ round }) => round === number);
    return html`<tr key=${player.id} class=${isMe(player) ? "mine" : ""}
      ref=${player.id === sought ? bringIntoView : undefined}>
      <td><${Rank} rank=${standing.rank} scored=${standing.points > 0} /></td>
      <th scope="row"><span class="player">
        <${PlayerName} link player=${player} you=${isMe(player)} />
        <${Flag} flagged=${rounds.some(({ flagged }) => flagged)} />
        ${(out_after || withdrawn) && html`<span class="tag">${withdrawn ? "left" : "out"}</span>`}
      </span></th>
      ${numbers.map((number, i) => html`<td class="part ${width(i)}">${cell(player, resultOf(number))}</td>`)}
      ${
        single &&
        html`<td class="part">${cell(player, rounds[0], rounds[0]?.foundation)}</td>
          <td class="part roomy">${standing.foundation ? resultTime(standing.time_ms) : "–"}</td>`
      }
      <td><b>${standing.points}</b></td>
      <td><${ActionButton} look="icon-button" aria-label="Results of ${player.name}"
        action=${() => onChoose(standing)}><${Icon} name="more" /><//></td>
    </tr>`;
  };
  return html`<table class="board scores">
    <caption>
      ${plural(total, "player")} ·${" "}
      <${CsvLink} path="tournaments/${tournament.id}/standings.csv" needsToken=${Boolean(tournament.club)} />
    </caption>
    <thead><tr>
      <th scope="col">#</th><th scope="col">Player</th>
      ${numbers.map((number, i) => html`<th scope="col" class=${width(i)} aria-label="Round ${number}">R${number}</th>`)}
      ${single && html`<th scope="col">Cards</th><th scope="col" class="roomy">Time</th>`}
      <th scope="col">Points</th>
      <th scope="col"><span class="visually-hidden">Results</span></th>
    </tr></thead>
    <tbody>${entries.map(row)}</tbody>
  </table>`;
}

/** @param {View & {standing: Standing, onStrike: () => void, onKick: () => void}} props */
function Results({ tournament, act, standing, onStrike, onKick }) {
  const { player, rank, points, foundation, time_ms, out_after, withdrawn } = standing;
  /** @param {RoundResult} result */
  const row = (result) => {
    const { round, struck, dropped } = result;
    const strike = () =>
      act("strike", { player: player.id, round, struck: !struck }).then(onStrike);
    return html`<li key=${round} class="row wraps">
      <span class="row-main">
        <b>Round ${round}: ${plural(result.points, "point")}${" "}
          ${(struck || dropped) && html`<span class="tag">${struck ? "struck" : "dropped"}</span> `}
          <${Flag} flagged=${result.flagged} /></b>
        <small>${statusOf(result)} · ${plural(result.foundation, "card")}${result.foundation > 0 && ` in ${resultTime(result.time_ms)}`}</small>
      </span>
      ${canReplay(tournament, player, result) && html`<a class="icon-button" href=${replayOf(result)} aria-label="Replay of round ${round}"><${Icon} name="play" /></a>`}
      ${
        tournament.can_organise &&
        html`<${ActionButton} look="button small" action=${strike}>
          ${struck ? "Undo the strike" : "Strike"}<span class="visually-hidden"> in round ${round}</span>
        <//>`
      }
    </li>`;
  };
  return html`
    <p>
      ${ordinal(rank)} with ${plural(points, "point")}, and ${plural(foundation, "card")} in ${resultTime(time_ms)}.
      ${out_after && ` Out after round ${out_after}.`}${withdrawn && " Has withdrawn."}
    </p>
    <ul class="flush plain-rows">${standing.rounds.map(row)}</ul>
    ${
      tournament.can_organise &&
      !isOver(tournament) &&
      html`<${Kick} player=${player} act=${act} onDone=${onKick}>Remove from the tournament<//>`
    }`;
}
