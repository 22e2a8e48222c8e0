/** Who has entered, and for the organiser those who ask to, have withdrawn or were removed. */

import { get } from "../api/http.js";
import { isMe } from "../api/session.js";
import { ActionButton } from "../ui/action-button.js";
import { ConfirmButton } from "../ui/dialog.js";
import { isolate } from "../ui/format.js";
import { Choice } from "../ui/forms.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { usePolledPage } from "../ui/polling.js";
import { whenLoaded } from "../ui/states.js";
import { html, useState } from "../view.js";
import { hasBegun, isOver } from "./phase.js";
import { IDLE_MS } from "./use-tournament.js";

/** @import { View } from "./use-tournament.js" */

const PAGE_SIZE = 30;
const LISTS = [
  ["entered", "In"],
  ["withdrawn", "Withdrawn"],
  ["kicked", "Removed"],
];

/** @param {{player: Player, act: View["act"], onDone: () => void} & Record<string, unknown>} props */
export const Kick = ({ player, act, onDone, ...button }) => html`
  <${ConfirmButton} title="Remove ${isolate(player.name)}?" confirm="Remove"
    text="They leave the standings, and any game that they are playing ends. Only you can admit them again."
    action=${() => act("kick", { player: player.id }).then(onDone)} ...${button} />`;

/** @param {View} view */
export function Entrants(view) {
  const { tournament } = view;
  const [status, setStatus] = useState("entered");
  const [opened, setOpened] = useState(false);
  // Once there are standings they name everybody, so this list is fetched only on request.
  const folds = hasBegun(tournament);
  const open = opened || !folds;
  const manages = tournament.can_organise && !isOver(tournament);
  return html`<section class="panel flush" aria-label="Entrants">
    <div class="section-head panel-head">
      <h2>Entrants <span class="tag">${tournament.entrants}</span></h2>
      ${open && manages && html`<${Choice} label="Entrants" options=${LISTS} value=${status} onChange=${setStatus} />`}
      ${
        folds &&
        html`<button class="link" aria-expanded=${open} onClick=${() => setOpened(!open)}>
          ${open ? "Hide" : "Show"}<span class="visually-hidden"> the entrants</span>
        </button>`
      }
    </div>
    ${open && html`<${EntrantList} ...${view} status=${manages ? status : "entered"} />`}
  </section>`;
}

/** @param {View & {status: string}} props */
export function EntrantList({ tournament, act, status }) {
  /** @type {(cursor: string | null) => Promise<{entrants: Entrant[], next: string | null}>} */
  const load = (cursor) =>
    get(`tournaments/${tournament.id}/entrants`, { status, cursor, limit: PAGE_SIZE });
  const counts = `${tournament.entrants} ${tournament.pending}`;
  const [page, pager] = usePolledPage(load, [status], () => IDLE_MS, counts);
  const manages = tournament.can_organise && !isOver(tournament);
  /** @param {Entrant} entrant */
  const row = ({ player, out_after }) => html`<li key=${player.id}>
    <${PlayerName} link player=${player} you=${isMe(player)} />
    ${out_after && html`<span class="tag">out</span>`}
    ${
      manages &&
      (status === "pending" || status === "kicked") &&
      html`<${ActionButton} look="button small primary" aria-label="Admit ${player.name}"
        action=${() => act("admit", { player: player.id }).then(page.reload)}>Admit<//>`
    }
    ${
      manages &&
      status !== "kicked" &&
      html`<${Kick} look="icon-button" aria-label="Remove ${player.name}" player=${player} act=${act}
        onDone=${page.reload}><${Icon} name="close" /><//>`
    }
  </li>`;
  return html`
    ${whenLoaded(page, ({ entrants }) =>
      entrants.length
        ? html`<ul class="roster">${entrants.map(row)}</ul>`
        : html`<p class="panel-note">Nobody${status === "entered" && !isOver(tournament) ? " has joined yet" : ""}.</p>`,
    )}
    ${pager}`;
}
