/** A leaderboard's rows, from the top or around the player. */

import { get, hasCode } from "../api/http.js";
import { session } from "../api/session.js";
import { ReportButton } from "../players/report.js";
import { redirect, route } from "../router.js";
import { plural, resultTime } from "../ui/format.js";
import { Choice, Toggle } from "../ui/forms.js";
import { useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePaged } from "../ui/paged.js";
import { PlayerName } from "../ui/player.js";
import { Empty } from "../ui/states.js";
import { html, useRef } from "../view.js";
import { boardChoice, withChoice } from "./board-choice.js";

/** @typedef {{entries: Entry[], next: string | null, total: number, period?: string,
 *   earlier?: string | null, later?: string | null, absent?: boolean}} Page */
/** @typedef {[string, (entry: Entry) => string | number | undefined]} Column */

const SEALED = "This daily's replays are still sealed.";
const OUTAGE = "The server was down for part of this game, while its clock ran.";

/** @type {Record<string, Column>} */
export const COLUMNS = {
  cards: ["Cards", (entry) => entry.foundation],
  time: ["Time", (entry) => resultTime(entry.time_ms ?? 0)],
  days: ["Days", (entry) => entry.days?.length],
  rating: ["Rating", (entry) => entry.rating],
  races: ["Races", (entry) => entry.races],
};

/** A result that scored nothing gets no medal. @param {{rank: number, scored?: boolean}} props */
export const Rank = ({ rank, scored = true }) =>
  html`<span class="rank ${scored ? `rank-${rank}` : ""}">${rank}</span>`;

/** A `ref` for the row that was asked for. It scrolls there once, as the row appears.
 * @param {Element | null} row */
export const bringIntoView = (row) => row?.scrollIntoView({ block: "center" });

/** @param {{flagged?: boolean}} props */
export const Flag = ({ flagged }) =>
  flagged && html`<span class="tag warn" title="Played faster than people can">flagged</span>`;

/**
 * @param {object} props
 * @param {string} props.path
 * @param {Column[]} props.columns
 * @param {boolean} props.replays Whether the rows are single games, which have replays.
 * @param {boolean} [props.flags] Whether its results can be flagged.
 * @param {string} props.empty
 * @param {(page: Page) => import("../view.js").Children} props.heading
 */
export function Entries({ path, columns, replays, flags = true, empty, heading }) {
  const me = useStore(session)?.player.id;
  const { path: here, query } = useStore(route);
  const choice = boardChoice();
  const view = choice.bots ? "bots" : me && query.has("around") ? "me" : "top";
  const views = [["top", "Top"], ...(me ? [["me", "Around me"]] : []), ["bots", "Bots"]];
  /** @param {string} id @param {boolean} hidesFlagged */
  const show = (id, hidesFlagged) =>
    redirect(
      withChoice(`#/${here.join("/")}`, {
        around: id === "me" ? "me" : null,
        bots: id === "bots" ? "true" : null,
        flagged: hidesFlagged ? "false" : null,
      }),
    );
  const hidesFlagged = Boolean(choice.flagged);
  const whyEmpty = choice.bots
    ? "Programs that sign up as bots are ranked here, apart from people."
    : flags && hidesFlagged
      ? "Flagged results are left out, and there are no others."
      : choice.club
        ? "No member of this club is on this board."
        : empty;

  /** @param {string | null} cursor @returns {Promise<Page>} */
  const load = (cursor) => {
    const around = view === "me" && !cursor ? me : null;
    return get(path, { cursor, around, ...choice, limit: 25 }).catch(async (error) => {
      if (!around || !hasCode(error, "not_found")) throw error;
      return { ...(await get(path, { ...choice, limit: 25 })), absent: true };
    });
  };

  /** @param {Entry} entry */
  const replayOf = ({ player, race_id, seat, sealed }) =>
    sealed && player.id !== me
      ? html`<span class="icon-button sealed" role="img" aria-label=${SEALED}><${Icon} name="lock" /></span>`
      : html`<a class="icon-button" href="#/replay/${race_id}?seat=${seat ?? 0}"
          aria-label="Replay of ${player.name}"><${Icon} name="play" /></a>`;
  /** @param {Entry} entry */
  const row = (
    entry,
  ) => html`<tr key=${entry.player.id} class=${entry.player.id === me ? "mine" : ""}
    ref=${view === "me" && entry.player.id === me ? bringIntoView : undefined}>
    <td><${Rank} rank=${entry.rank} scored=${entry.foundation !== 0} /></td>
    <th scope="row"><span class="player">
      <${PlayerName} link player=${entry.player} you=${entry.player.id === me} />
      <${Flag} flagged=${entry.flagged} />
      ${entry.outage && html`<span class="tag" title=${OUTAGE}>outage</span>`}
    </span></th>
    ${columns.map(([, value]) => html`<td>${value(entry)}</td>`)}
    ${replays && html`<td>${replayOf(entry)}</td>`}
  </tr>`;

  // The heading stays while another view loads, and so does the focus in it.
  const latest = useRef(/** @type {Page | null} */ (null));
  const board = usePaged(load, [path, view, me, hidesFlagged, choice.club], (pages) => {
    const [first] = pages;
    latest.current = first;
    const entries = pages.flatMap((page) => page.entries);
    return html`
      ${first.absent && first.total > 0 && html`<p class="panel-note">You are not on this board, so here is its top.</p>`}
      ${
        first.entries.length
          ? html`<table class="board">
              <caption>${plural(first.total, view === "bots" ? "bot" : "player")}</caption>
              <thead><tr>
                <th scope="col">#</th><th scope="col">Player</th>
                ${columns.map(([name]) => html`<th scope="col">${name}</th>`)}
                ${replays && html`<th scope="col"><span class="visually-hidden">Replay</span></th>`}
              </tr></thead>
              <tbody>${entries.map(row)}</tbody>
            </table>
            ${entries.some(({ outage }) => outage) && html`<p class="panel-note footnote"><span class="tag">outage</span> ${OUTAGE}</p>`}
            <${ReportButton} subjects=${flags ? entries : entries.map(({ player }) => ({ player }))} />`
          : html`<${Empty} icon="trophy" title="Nobody here yet" text=${whyEmpty}>
              <a class="button" href="#/">Go and play</a>
            <//>`
      }`;
  });
  return html`<div class="panel flush">
    ${
      latest.current &&
      html`<div class="section-head panel-head">
        ${heading(latest.current)}
        <${Choice} label="Show" options=${views} value=${view}
          onChange=${(/** @type {string} */ id) => show(id, hidesFlagged)} />
      </div>
      ${
        flags &&
        html`<div class="panel-note">
          <${Toggle} label="Leave out flagged results" hint="They were played faster than people can."
            checked=${hidesFlagged} onChange=${() => show(view, !hidesFlagged)} />
        </div>`
      }`
    }
    ${board}
  </div>`;
}
