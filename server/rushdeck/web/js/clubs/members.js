/** A club's members, and what its owner and admins can do about each. */

import { get, send } from "../api/http.js";
import { isMe } from "../api/session.js";
import { ActionButton } from "../ui/action-button.js";
import { ConfirmButton, DialogButton } from "../ui/dialog.js";
import { capitalise, dateOf, isolate } from "../ui/format.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { usePolledPage } from "../ui/polling.js";
import { whenLoaded } from "../ui/states.js";
import { html } from "../view.js";

const REFRESH_MS = 60_000;

/** @param {{club: Club, onChange: () => void}} props */
export function Members({ club, onChange }) {
  /** @type {(cursor: string | null) => Promise<{members: Member[], next: string | null}>} */
  const load = (cursor) => get(`clubs/${club.id}/members`, { cursor, limit: 30 });
  const [page, pager] = usePolledPage(load, [], () => REFRESH_MS, `${club.members} ${club.role}`);
  /** @param {Member} member */
  const row = (member) => {
    const { player, role } = member;
    const outranked = club.role === "owner" || (club.role === "admin" && role === "member");
    /** @param {() => void} close */
    const controls = (close) =>
      html`<${Controls} club=${club} member=${member} onDone=${() => {
        close();
        page.reload();
        onChange();
      }} />`;
    return html`<li key=${player.id}>
      <${PlayerName} link player=${player} you=${isMe(player)} />
      ${role !== "member" && html`<span class="tag warn">${role}</span>`}
      ${
        outranked &&
        !isMe(player) &&
        html`<${DialogButton} look="icon-button" aria-label="Manage ${player.name}"
          title=${isolate(player.name)} draw=${controls}><${Icon} name="more" /><//>`
      }
    </li>`;
  };
  return html`<section class="panel flush" aria-label="Members">
    <div class="panel-head"><h2>Members <span class="tag">${club.members}</span></h2></div>
    ${whenLoaded(page, ({ members }) => html`<ul class="roster">${members.map(row)}</ul>`)}
    ${pager}
  </section>`;
}

/** @param {{club: Club, member: Member, onDone: () => void}} props */
function Controls({ club, member: { player, role, joined_at }, onDone }) {
  const path = `clubs/${club.id}/members/${player.id}`;
  const name = isolate(player.name);
  /** @param {ClubRole} role */
  const give = (role) => () => send("PUT", path, { role }).then(onDone);
  return html`
    <p class="muted">${capitalise(role)}, joined ${dateOf(joined_at)}. Admins run tournaments, invite players and remove members.</p>
    ${
      club.role === "owner" &&
      html`<${ActionButton} action=${give(role === "admin" ? "member" : "admin")}>
          ${role === "admin" ? "Make an ordinary member" : "Make an admin"}
        <//>
        <${ConfirmButton} title="Hand the club to ${name}?" confirm="Hand it over" action=${give("owner")}
          text="You become an admin, and only they can give it back.">Make the owner<//>`
    }
    <${ConfirmButton} title="Remove ${name}?" confirm="Remove" action=${() => send("DELETE", path).then(onDone)}
      text="They lose sight of the club and its tournaments. To keep them out, replace the invite link too.">
      Remove from the club
    <//>`;
}
