/** `#/tournament/{id}`, with `/edit`, `/commentary` and `/overlay` under it. */

import { useOnScreen } from "../inbox/notices.js";
import { useGoToTable, useLiveRound } from "../race/round.js";
import { momentOf } from "../ui/format.js";
import { InviteLink } from "../ui/forms.js";
import { useTitle } from "../ui/hooks.js";
import { announce } from "../ui/messages.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html, useEffect, useRef } from "../view.js";
import { Banner } from "./banner.js";
import { CommentaryView } from "./commentary.js";
import { EditTournament } from "./editor.js";
import { Entrants } from "./entrants.js";
import { EvidencePanel } from "./evidence.js";
import { OrganiserPanel } from "./organiser.js";
import { Overlay } from "./overlay.js";
import { hasBegun, isOver } from "./phase.js";
import { Podium } from "./podium.js";
import { About, Schedule } from "./schedule.js";
import { StandingsPanel } from "./standings.js";
import { useTournament } from "./use-tournament.js";

/** @import { View } from "./use-tournament.js" */

/** @param {{args: string[], query: URLSearchParams}} props */
export function TournamentPage({ args: [id = "none", part], query }) {
  const { resource, act, now } = useTournament(id);
  useTitle(resource.data?.name ?? "Tournament");
  const Part = part === "edit" ? EditTournament : part === "commentary" ? CommentaryView : Overview;
  const content = whenLoaded(
    resource,
    (tournament) => html`<${part === "overlay" ? Overlay : Part}
      tournament=${tournament} act=${act} now=${now} query=${query} />`,
    { whole: true },
  );
  if (part === "overlay") return html`<main class="overlay" tabindex="-1">${content}</main>`;
  return html`<${Shell} width=${part === "edit" ? "narrow" : part === "commentary" ? "wide" : undefined}>
    ${resource.data && resource.error && html`<p class="callout" role="status">Reconnecting. This page may be behind.</p>`}
    ${content}
  <//>`;
}

/** Takes an entrant to the table of a live round that opens while they are here. One who has come
 * back from that table is left in peace. @param {Tournament} tournament */
function useSeating({ id, games, rounds }) {
  const known = useRef(games.map(({ race_id }) => race_id));
  // The inbox is the first to know. Polling covers for it when its socket is down.
  const pushed = useLiveRound(id);
  const polled = games.find(({ round, ended }) => !ended && !rounds[round - 1].window_s);
  const raceId = pushed?.race_id ?? polled?.race_id;
  useGoToTable(raceId && !known.current.includes(raceId) ? raceId : null);
}

/** @param {View} view */
function Overview(view) {
  const { tournament } = view;
  useSeating(tournament);
  useOnScreen(tournament.id);
  const invites = !isOver(tournament);
  const link = html`<section class="panel">
    <${InviteLink} hash="#/tournament/${tournament.id}" label=${tournament.club ? "Link for the club's members" : "Link for friends"} />
  </section>`;
  // Until somebody else has joined, sending the link is what the organiser has come for.
  const linkFirst = tournament.can_organise && tournament.entrants <= (tournament.entry ? 1 : 0);
  return html`
    <${Banner} ...${view} />
    ${invites && linkFirst && link}
    <${Announcements} announcements=${tournament.announcements} />
    ${tournament.status === "finished" && html`<${Podium} tournament=${tournament} />`}
    ${tournament.can_organise && !isOver(tournament) && html`<${OrganiserPanel} ...${view} />`}
    <div class="columns">
      <div class="stack">
        ${hasBegun(tournament) && html`<${StandingsPanel} ...${view} />`}
        ${tournament.can_organise && html`<${EvidencePanel} ...${view} />`}
        <${Entrants} ...${view} />
      </div>
      <div class="stack">
        <${Schedule} tournament=${tournament} />
        ${invites && !linkFirst && link}
        <${About} ...${view} />
      </div>
    </div>`;
}

/** @param {{announcements: Tournament["announcements"]}} props */
function Announcements({ announcements: [latest, ...earlier] }) {
  const seen = useRef(latest?.at);
  useEffect(() => {
    if (latest && latest.at !== seen.current) announce(`The organiser says: ${latest.text}`);
  }, [latest?.at]);
  if (!latest) return null;
  /** @param {typeof latest} announcement */
  const line = ({ text, at }) =>
    html`<p><small>From the organiser · ${momentOf(at)}</small><bdi>${text}</bdi></p>`;
  return html`<section class="callout announcements" aria-label="Announcements">
    ${line(latest)}
    ${earlier.length > 0 && html`<details><summary>${earlier.length} earlier</summary>${earlier.map(line)}</details>`}
  </section>`;
}
