/** A club's league table, for a month, a year or all time. */

import { get } from "../api/http.js";
import { isMe } from "../api/session.js";
import { Rank } from "../pages/entries.js";
import { periodName, shiftPeriod } from "../pages/periods.js";
import { plural } from "../ui/format.js";
import { Choice } from "../ui/forms.js";
import { Icon } from "../ui/icons.js";
import { usePaged } from "../ui/paged.js";
import { PlayerName } from "../ui/player.js";
import { Empty } from "../ui/states.js";
import { html, useState } from "../view.js";

const SPANS = [
  ["month", "Month"],
  ["year", "Year"],
  ["all", "All time"],
];

/** @param {{club: Club}} props */
export function League({ club }) {
  const [{ span, back }, show] = useState({ span: "month", back: 0 });
  // The server says which month and year it is, and earlier ones are counted from that.
  const [current, setCurrent] = useState(/** @type {Record<string, string>} */ ({}));
  const latest = span === "all" ? undefined : current[span];
  const period = !latest
    ? span
    : span === "year"
      ? String(Number(latest) - back)
      : shiftPeriod(latest, -back);
  /** @param {string | null} cursor @returns {Promise<LeagueTable>} */
  const load = async (cursor) => {
    const query = { period: back ? period : span, cursor, limit: 25 };
    const page = await get(`clubs/${club.id}/standings`, query);
    if (!back) setCurrent((known) => ({ ...known, [span]: page.period }));
    return page;
  };
  const table = usePaged(load, [span, back], (pages) => {
    const entries = pages.flatMap((page) => page.entries);
    if (!entries.length) {
      return html`<${Empty} icon="trophy" title="No points yet"
        text="Members' points are added up here as each of the club's tournaments finishes." />`;
    }
    return html`<table class="board">
      <caption>${plural(pages[0].total, "member")}</caption>
      <thead><tr>${["#", "Player", "Played", "Wins", "Points"].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${entries.map(
        ({
          rank,
          player,
          tournaments,
          wins,
          points,
        }) => html`<tr class=${isMe(player) ? "mine" : ""}>
          <td><${Rank} rank=${rank} /></td>
          <th scope="row"><${PlayerName} link player=${player} you=${isMe(player)} /></th>
          <td>${tournaments}</td><td>${wins}</td><td><b>${points}</b></td>
        </tr>`,
      )}</tbody>
    </table>`;
  });
  /** @param {string} label @param {string} icon @param {number} to */
  const step = (label, icon, to) => html`<button class="icon-button" aria-label=${label}
    aria-disabled=${to < 0} onClick=${() => to >= 0 && show({ span, back: to })}><${Icon} name=${icon} /></button>`;
  return html`<section class="panel flush" aria-label="League table">
    <div class="section-head panel-head">
      <h2>League table</h2>
      <${Choice} label="Period" options=${SPANS} value=${span} onChange=${(/** @type {string} */ span) => show({ span, back: 0 })} />
    </div>
    ${
      latest &&
      html`<div class="panel-note"><div class="stepper">
        ${step("Earlier", "back", back + 1)}<b>${span === "year" ? period : periodName(period)}</b>${step("Later", "forward", back - 1)}
      </div></div>`
    }
    ${table}
  </section>`;
}
