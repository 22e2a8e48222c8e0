/** The buttons that act, and the dialogs in which they ask for a reason. */

import { send } from "../api/http.js";
import { Store } from "../store.js";
import { ActionButton } from "../ui/action-button.js";
import { ConfirmButton, DialogButton } from "../ui/dialog.js";
import { isolate } from "../ui/format.js";
import { Field, Form, Select } from "../ui/forms.js";
import { toast } from "../ui/messages.js";
import { html, useState } from "../view.js";

/** @import { Children } from "../view.js" */

const DAY_S = 86_400;
const BAN_LENGTHS = [
  [String(DAY_S), "A day"],
  [String(7 * DAY_S), "A week"],
  [String(30 * DAY_S), "30 days"],
  [String(365 * DAY_S), "A year"],
  ["", "For good"],
];

/** Counts this tab's actions, so that whatever is on show loads again after each. */
export const changes = new Store(0);

/** @param {string} done @param {string} method @param {string} path @param {object} [body] */
async function act(done, method, path, body) {
  await send(method, `moderation/${path}`, body);
  toast(done);
  changes.set(changes.value + 1);
}

/** @param {{verb: string, title: string, look?: string, hint?: string, children: Children,
 *   onSubmit: (values: Record<string, string>) => Promise<void>}} props */
function WithReason({ verb, title, look = "button small", hint, onSubmit, children }) {
  /** @param {() => void} close */
  const draw = (close) => html`<${Form} submit=${verb}
    onSubmit=${(/** @type {Record<string, string>} */ values) => onSubmit(values).then(close)}>
    ${children}
    <${Field} label="Reason" name="reason" required maxlength="500" autocomplete="off"
      hint=${hint ?? "It goes in the log, and in the player's own data."} />
  <//>`;
  return html`<${DialogButton} look=${look} title=${title} draw=${draw}>${verb}<//>`;
}

/** @param {{player: Player, race_id: string, seat: number}} props */
export const Strike = ({ player, race_id, seat }) => html`
  <${WithReason} verb="Strike" title="Strike the result of ${isolate(player.name)}?" look="button small danger"
    onSubmit=${(/** @type {{reason: string}} */ { reason }) => act("The result is struck.", "POST", "strikes", { race_id, seat, reason })}>
    <p>It leaves the leaderboards, ranks last, and counts for no rating. You can undo this.</p>
  <//>`;

/** @param {{race_id: string, seat: number, label?: string}} props */
export const Unstrike = ({ race_id, seat, label = "Undo the strike" }) => html`
  <${ConfirmButton} look="button small" tone="primary" title="Put the result back?" confirm="Put it back"
    text="It returns to the leaderboards, and counts for ratings again."
    action=${() => act("The result is back.", "DELETE", `strikes/${race_id}/${seat}`)}>${label}<//>`;

/** @param {{player: Player, verb?: string}} props */
export function Ban({ player, verb = "Ban" }) {
  const [length, setLength] = useState(BAN_LENGTHS[1][0]);
  /** @param {Record<string, string>} values */
  const ban = ({ reason }) =>
    act(`${isolate(player.name)} is banned.`, "POST", "bans", {
      player: player.id,
      reason,
      duration_s: Number(length) || null,
    });
  return html`<${WithReason} verb=${verb} title="Ban ${isolate(player.name)}?" onSubmit=${ban}
    hint="The player is shown this.">
    <p>Their games are resigned, and they leave their tournaments. Their name and results are hidden until the ban ends.</p>
    <${Select} label="For how long" options=${BAN_LENGTHS} value=${length} onChange=${setLength} />
  <//>`;
}

/** @param {{player: Player, label?: string}} props */
export const Unban = ({ player, label = "Lift the ban" }) => html`
  <${ConfirmButton} look="button small" tone="primary" title="Lift the ban on ${isolate(player.name)}?"
    confirm="Lift it" text="They can play again, and their results return to the leaderboards."
    action=${() => act("The ban is lifted.", "DELETE", `bans/${player.id}`)}>${label}<//>`;

/** @param {Player} player @param {string} name @param {string} reason */
const rename = (player, name, reason) =>
  act(`They are now ${isolate(name)}.`, "POST", "renames", { player: player.id, name, reason });

/** @param {{player: Player}} props */
export const Rename = ({ player }) => html`
  <${WithReason} verb="Rename" title="Rename ${isolate(player.name)}?"
    onSubmit=${(/** @type {{name: string, reason: string}} */ { name, reason }) => rename(player, name, reason)}>
    <${Field} label="New name" name="name" defaultValue="Player ${player.id.slice(0, 6)}" required
      autocomplete="off" hint="They sign in by it, and may choose any other but the old one." />
  <//>`;

/** @param {{player: Player, name: string}} props */
export const UndoRename = ({ player, name }) => html`
  <${ConfirmButton} look="button small" tone="primary" title="Give the name back?" confirm="Give it back"
    text="${isolate(player.name)} becomes ${isolate(name)} again."
    action=${() => rename(player, name, "The rename was undone.")}>Undo<//>`;

/** @param {{path: string, what: string}} props */
export const Dismiss = ({ path, what }) => html`
  <${ActionButton} look="button small"
    action=${() => act(`The ${what} is dismissed.`, "POST", `${path}/dismiss`)}>Dismiss the ${what}<//>`;
