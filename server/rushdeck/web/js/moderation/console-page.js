/** `#/moderation`, with `/reports`, `/evidence`, `/players` and `/log`, and the pages of one
 * `/player/{id}` and one `/result/{race}/{seat}`. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { useResource, useStore, useTitle } from "../ui/hooks.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html, useLayoutEffect } from "../view.js";
import { changes } from "./actions.js";
import { EvidenceQueue } from "./evidence.js";
import { AuditLog } from "./log.js";
import { AtAGlance } from "./overview.js";
import { PlayerFile } from "./player-file.js";
import { PlayerSearch } from "./player-search.js";
import { ReportQueue } from "./reports.js";
import { ResultReview } from "./result-review.js";

const REFRESH_MS = 15_000;
const STYLES = new URL("../../css/moderation.css", import.meta.url).href;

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
  const overview = useResource(() => get("moderation/overview"), [me], REFRESH_MS);
  useLayoutEffect(() => changes.subscribe(overview.reload), []);
  /** @param {Overview} counts */
  const draw = (counts) => html`
    <${Sections} view=${view} counts=${counts} />
    <${VIEWS.get(view) ?? AtAGlance} args=${args} query=${query} counts=${counts} />`;
  return html`<${Shell} width=${view === "result" ? "wide" : undefined}>
    <link rel="stylesheet" href=${STYLES} />
    ${whenLoaded(overview, draw, { whole: true })}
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
