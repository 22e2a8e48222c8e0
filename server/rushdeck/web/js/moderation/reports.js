/** Open reports. */

import { isMe } from "../api/session.js";
import { momentOf, plural } from "../ui/format.js";
import { html } from "../view.js";
import { Dismiss, Rename } from "./actions.js";
import { AboutYou, List, PlayerLink, reviewLink } from "./lists.js";

export const ReportQueue = () => html`<${Reports} empty="No report is waiting" />`;

/** `inReview` is for the page that has the result already.
 * @param {{inReview?: boolean} & Record<string, unknown>} props */
export function Reports({ inReview, ...list }) {
  /** @param {MergedReport} report */
  const row = (report) => html`<li key=${report.id} class="row">
    <div class="row-main">
      <b>${report.race_id ? "A result of " : "The name of "}<${PlayerLink} player=${report.player} />
        ${" "}<span class="tag">${plural(report.count, "report")}</span></b>
      ${report.name && report.name !== report.player.name && html`<small>It was <bdi>${report.name}</bdi> then.</small>`}
      ${report.reasons.map(
        ({ reporter, reason, at }) => html`<p class="reason"><bdi>${reason}</bdi>
          <small><${PlayerLink} player=${reporter} /> · ${momentOf(at)}</small></p>`,
      )}
    </div>
    <div class="buttons">
      ${report.name && !isMe(report.player) && html`<${Rename} player=${report.player} />`}
      ${report.race_id && !inReview && html`<a class="button small primary" href=${reviewLink(report)}>Review</a>`}
      ${
        isMe(report.player)
          ? html`<${AboutYou} />`
          : html`<${Dismiss} path="reports/${report.id}" what="report" player=${report.player} />`
      }
    </div>
  </li>`;
  return html`<${List} path="reports" field="reports" row=${row} ...${list} />`;
}
