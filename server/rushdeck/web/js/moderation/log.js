/** The audit log, from which a strike, a ban or a rename can be undone. */

import { isMe } from "../api/session.js";
import { momentOf } from "../ui/format.js";
import { isDeleted } from "../ui/player.js";
import { html } from "../view.js";
import { Unban, UndoRename, Unstrike } from "./actions.js";
import { List, PlayerLink, reviewLink } from "./lists.js";

/** @type {Record<string, string>} Each is followed by the player's name, if there is one. */
const PHRASES = {
  strike: "struck a result of",
  unstrike: "put back a result of",
  ban: "banned",
  unban: "lifted the ban on",
  rename: "renamed",
  dismiss_report: "dismissed a report about",
  dismiss_evidence: "dismissed evidence about",
  open_sealed_replay: "opened a sealed replay",
  grant: "made a moderator of",
  revoke: "took moderation from",
  reset_password: "reset the password of",
  blocklist: "replaced the blocklist",
  rebuild: "began a rebuild",
  prune: "began to prune",
  create_service_key: "made a service key",
  revoke_service_key: "revoked a service key",
  sign_out_service: "signed out the players of a service",
};

export const AuditLog = () => html`<${Actions} empty="Nothing has been done yet" />`;

/** @param {Record<string, unknown>} props */
export function Actions(props) {
  /** @param {LoggedAction} entry @param {number} index @param {LoggedAction[]} page */
  const row = (entry, index, page) => {
    const { at, action, source, moderator, player, reason, old_name, new_name, ends_at } = entry;
    const by = source === "shell" ? "The operator" : "The server";
    return html`<li key=${entry.id} class="row">
      <div class="row-main">
        <b>${moderator ? html`<${PlayerLink} player=${moderator} />` : by} ${PHRASES[action] ?? action}
          ${player && html` <${PlayerLink} player=${player} />`}</b>
        <small>
          ${momentOf(at)}
          ${old_name && html` · from <bdi>${old_name}</bdi> to <bdi>${new_name}</bdi>`}
          ${action === "ban" && (ends_at ? ` · until ${momentOf(ends_at)}` : " · for good")}
          ${entry.race_id && html` · <a href=${reviewLink(entry)}>See the result</a>`}
        </small>
        ${reason && html`<p class="reason"><bdi>${reason}</bdi></p>`}
      </div>
      <div class="buttons">${!page.slice(0, index).some((later) => overrides(later, entry)) && undoOf(entry)}</div>
    </li>`;
  };
  return html`<${List} path="log" field="actions" row=${row} ...${props} />`;
}

/** @param {LoggedAction} later @param {LoggedAction} entry */
const overrides = (later, entry) =>
  [entry.action, `un${entry.action}`].includes(later.action) &&
  later.player?.id === entry.player?.id &&
  later.race_id === entry.race_id;

/** @param {LoggedAction} entry */
function undoOf({ action, player, race_id, seat, old_name, new_name }) {
  if (!player || isMe(player) || isDeleted(player)) return null;
  if (action === "strike")
    return html`<${Unstrike} race_id=${race_id} seat=${seat} label="Undo" />`;
  if (action === "ban") return html`<${Unban} player=${player} label="Undo" />`;
  // They may have chosen another name since, which the log does not show.
  return player.name === new_name && html`<${UndoRename} player=${player} name=${old_name} />`;
}
