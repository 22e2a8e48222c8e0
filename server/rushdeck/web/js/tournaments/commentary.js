/** The commentators' view: the live boards of the leaders, and of the players in `?pin=`. */

import { get } from "../api/http.js";
import { isMe } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { Rank } from "../pages/entries.js";
import { redirect } from "../router.js";
import { undealt } from "../rules/deal.js";
import { fromBoard } from "../rules/position.js";
import { Table } from "../table/table.js";
import { movesOf, statusOf } from "../ui/format.js";
import { Choice } from "../ui/forms.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { usePolled } from "../ui/polling.js";
import { sceneClass } from "../ui/scenery.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html, useMemo } from "../view.js";
import { Headline } from "./banner.js";
import { progressOf, runningRound } from "./phase.js";
import { useStandings } from "./standings.js";
import { IDLE_MS } from "./use-tournament.js";

/** @typedef {import("./use-tournament.js").View & {query: URLSearchParams}} Props */

const POLL_MS = 900;
const COUNTS = [1, 2, 4, 8];

/** @param {Props} props */
export const CommentaryView = (props) =>
  props.tournament.commentators.some(({ player, active }) => active && isMe(player))
    ? html`<${Desk} ...${props} />`
    : html`<${Empty} whole icon="lock" title="For commentators only"
        text="The organiser names who may see the boards while they are played.">
        <a class="button" href="#/tournament/${props.tournament.id}">Back to the tournament</a>
      <//>`;

/** @param {Props} props */
function Desk({ tournament, now, query }) {
  const rules = rulesOf(tournament.variant);
  const here = `#/tournament/${tournament.id}`;
  const limit = COUNTS.find((count) => String(count) === query.get("boards")) ?? 4;
  const pins = (query.get("pin") ?? "").split(",").filter(Boolean).slice(-limit);
  /** @param {string | number} count @param {string[]} ids */
  const show = (count, ids) =>
    redirect(`${here}/commentary?boards=${count}${ids.length ? `&pin=${ids.join(",")}` : ""}`);
  /** @param {Player} player */
  const pin = ({ id, name }) => html`<button class="icon-button pin" aria-label="Pin ${name}"
    aria-pressed=${pins.includes(id)}
    onClick=${() => show(limit, pins.includes(id) ? pins.filter((other) => other !== id) : [...pins, id])}>
    <${Icon} name="pin" />
  </button>`;

  /** @type {import("../ui/polling.js").Polled<Commentary>} */
  const commentary = usePolled(
    () => get(`tournaments/${tournament.id}/commentary`, { players: pins.join(","), limit }),
    [],
    () => (runningRound(tournament) ? POLL_MS : IDLE_MS),
    `${progressOf(tournament)} ${limit} ${pins}`,
  );
  const [standings, pager] = useStandings(tournament, { limit: 20 });
  /** @param {Commentary} answer */
  const panes = ({ boards }) => {
    if (!boards.length)
      return html`<${Empty} icon="eye" title="No boards yet" text="They appear as entrants begin to play." />`;
    // By name, so that tables do not swap about as the lead changes.
    const steady = boards.toSorted((a, b) => a.player.name.localeCompare(b.player.name));
    return html`<div class="panes">${steady.map(
      (each) =>
        html`<${Pane} key="${each.race_id}:${each.seat}" rules=${rules} game=${each}>${pin(each.player)}<//>`,
    )}</div>`;
  };
  return html`
    <div class="section-head">
      <div class="desk-head">
        <h1><a href=${here}><bdi>${tournament.name}</bdi></a></h1>
        <${Headline} tournament=${tournament} now=${now} />
      </div>
      <div class="section-head ways-foot">
        <${Choice} label="Boards" showLabel options=${COUNTS.map((count) => [`${count}`, `${count}`])} value=${`${limit}`}
          onChange=${(/** @type {string} */ count) => show(count, pins)} />
      </div>
    </div>
    <div class="desk">
      <div>${whenLoaded(commentary, panes)}</div>
      <section class="panel flush" aria-label="Standings">
        <div class="panel-head"><h2>Standings</h2><small>Pinned players stay in view. The round's leaders fill the rest.</small></div>
        ${whenLoaded(
          standings,
          ({ entries }) =>
            html`<ul>${entries.map(
              ({ rank, player, points }) => html`<li key=${player.id} class="row">
              <${Rank} rank=${rank} /><span class="row-main"><${PlayerName} player=${player} /></span>
              <b>${points}</b>${pin(player)}
            </li>`,
            )}</ul>`,
        )}
        ${pager}
      </section>
    </div>
    <p class="footnote">Entrants could learn the deal from these boards. Delay a stream until the round is over.</p>`;
}

/** @param {{rules: Rules, game: CommentaryBoard, children: import("../view.js").Children}} props */
function Pane({ rules, game, children }) {
  const { player, board, n } = game;
  const position = useMemo(() => (board ? fromBoard(board) : undealt(rules)), [n, Boolean(board)]);
  return html`<section class="pane felt ${sceneClass(rules)}">
    <header><${PlayerName} player=${player} /><b>${game.foundation}</b></header>
    <div class="stage"><${Table} rules=${rules} position=${position} label="Table of ${player.name}" /></div>
    <footer><span>${statusOf(game)} · ${movesOf(game)}</span>${children}</footer>
  </section>`;
}
