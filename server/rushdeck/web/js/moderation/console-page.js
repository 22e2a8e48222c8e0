/** `#/moderation`, with `/reports`, `/evidence`, `/players` and `/log`, and the pages of one
 * `/player/{id}` and one `/result/{race}/{seat}`. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { useStore, useTitle } from "../ui/hooks.js";
import { messageOf } from "../ui/messages.js";
import { usePolled } from "../ui/polling.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html } from "../view.js";
import { changes, refresh } from "./actions.js";
import { EvidenceQueue } from "./evidence.js";
import { AuditLog } from "./log.js";
import { AtAGlance } from "./overview.js";
import { PlayerFile } from "./player-file.js";
import { PlayerSearch } from "./player-search.js";
import { ReportQueue } from "./reports.js";
import { ResultReview } from "./result-review.js";

const REFRESH_MS = 15_000;
const STYLES = new URL("../../css/moderation.css", import.meta.url).href;
document.head.append(
  Object.assign(document.createElement("link"), { rel: "stylesheet", href: STYLES }),
);

/** Each page of the console starts from the last one's counts, so that the tabs stay in view. */
let known = /** @type {{me?: string, counts?: Overview}} */ ({});

const VIEWS = new Map(
  Object.entries({
    reports: ReportQueue,
    evidence: EvidenceQueue,
    players: PlayerSearch,
    log: AuditLog,
    player: PlayerFile,
    result: ResultReview,
  }),
);

/** @param {{args: string[], query: URLSearchParams}} props */
export function ConsolePage({ args: [view = "", ...args], query }) {
  useTitle("Moderation");
  const me = useStore(session)?.player.id;
  const load = () => get("moderation/overview");
  const overview = usePolled(load, [me], () => REFRESH_MS, useStore(changes));
  const { data, error } = overview;
  if (data || error || known.me !== me) known = { me, counts: data };
  /** @param {Overview} counts */
  const draw = (counts) => html`
    <${Sections} view=${view} counts=${counts} />
    ${
      error &&
      html`<div class="callout" role="status">
        <p><b>This may be out of date.</b> ${messageOf(error)}</p>
        <button class="button small" onClick=${refresh}>Try again</button>
      </div>`
    }
    <${VIEWS.get(view) ?? AtAGlance} args=${args} query=${query} counts=${counts} />`;
  return html`<${Shell} width=${view === "result" ? "wide" : undefined}>
    ${whenLoaded({ ...overview, data: known.counts }, draw, { whole: true })}
  <//>`;
}

/** @param {{view: string, counts: Overview}} props */
function Sections({ view, counts }) {
  /** @param {string} path @param {string} text @param {number} [waiting] */
  const link = (path, text, waiting) =>
    html`<a href="#/moderation/${path}" aria-current=${path === view && "page"}>
      ${text}${Boolean(waiting) && html` <span class="tag warn">${waiting}</span>`}
    </a>`;
  return html`<div class="console-head">
    <h1>Moderation</h1>
    <nav class="underlined" aria-label="Moderation">
      ${link("", "Overview")} ${link("reports", "Reports", counts.open_reports)}
      ${link("evidence", "Evidence", counts.open_evidence)} ${link("players", "Players")}
      ${link("log", "Log")}
    </nav>
  </div>`;
}
