/** Results with signs of cheating. */

import { isMe } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { momentOf, plural, resultTime } from "../ui/format.js";
import { Tabs } from "../ui/forms.js";
import { html, useState } from "../view.js";
import { Dismiss } from "./actions.js";
import { List, PlayerLink, reviewLink, Tags } from "./lists.js";

const MOVES_SHOWN = 12;

/** @param {{query: URLSearchParams}} props */
export function EvidenceQueue({ query }) {
  const reviewed = query.has("reviewed");
  const links = [
    ["#/moderation/evidence", "Waiting", !reviewed],
    ["#/moderation/evidence?reviewed", "Reviewed", reviewed],
  ];
  return html`
    <div class="section-head">
      <p class="muted">Evidence is a reason to look, and no verdict.</p>
      <${Tabs} label="Evidence" links=${links} />
    </div>
    <${EvidenceList} filter=${{ reviewed }} empty=${reviewed ? "None has been reviewed" : "No evidence is waiting"} />`;
}

/** @param {Record<string, unknown>} props */
export function EvidenceList(props) {
  /** @param {Evidence} entry */
  const row = (entry) => html`<li key=${reviewLink(entry)} class="row">
    <div class="row-main">
      <b><${PlayerLink} player=${entry.player} />
        <${Tags} tags=${{ sealed: entry.sealed, struck: entry.struck, reviewed: entry.reviewed }} /></b>
      <small>${rulesOf(entry.variant).name}${entry.round && ` · Round ${entry.round}`} · ${plural(entry.foundation, "card")} in ${resultTime(entry.time_ms)} · ${momentOf(entry.ended_at)}</small>
      ${entry.signals.map(({ message }) => html`<p class="reason">${message}</p>`)}
    </div>
    <div class="buttons"><a class="button small primary" href=${reviewLink(entry)}>Review</a></div>
  </li>`;
  return html`<${List} path="evidence" field="entries" row=${row} ...${props} />`;
}

/** @param {{evidence: Evidence, onShow: (n: number) => void}} props */
export const Signals = ({ evidence, onShow }) => html`
  <section class="panel stack" aria-label="Evidence">
    <h2>Evidence<${Tags} tags=${{ reviewed: evidence.reviewed }} /></h2>
    ${evidence.signals.map((signal) => html`<${OneSignal} signal=${signal} onShow=${onShow} />`)}
    ${
      !evidence.reviewed &&
      !isMe(evidence.player) &&
      html`<div class="buttons"><${Dismiss} path="evidence/${evidence.race_id}/${evidence.seat}" what="evidence" player=${evidence.player} /></div>`
    }
  </section>`;

/** @param {{signal: Signal, onShow: (n: number) => void}} props */
function OneSignal({ signal: { message, moves, other }, onShow }) {
  const [most, setMost] = useState(MOVES_SHOWN);
  return html`<div class="reason">
    <p>${message}</p>
    ${other && html`<a href=${reviewLink(other)}>The earlier attempt, by <bdi>${other.player.name}</bdi></a>`}
    <div class="move-links">
      ${moves.slice(0, most).map((n) => html`<button aria-label="Show move ${n}" onClick=${() => onShow(n)}>${n}</button>`)}
      ${moves.length > most && html`<button onClick=${() => setMost(Infinity)}>${moves.length - most} more</button>`}
    </div>
  </div>`;
}
