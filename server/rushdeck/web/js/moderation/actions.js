/** The buttons that act, and the dialogs in which they ask for a reason. */

import { get, send } from "../api/http.js";
import { Store } from "../store.js";
import { ConfirmButton, DialogButton } from "../ui/dialog.js";
import { isolate, momentOf } from "../ui/format.js";
import { Field, Form, Select } from "../ui/forms.js";
import { toast } from "../ui/messages.js";
import { html, useState } from "../view.js";

/** @import { Children } from "../view.js" */

const DAY_S = 86_400;
const A_WEEK = String(7 * DAY_S);
const FOR_GOOD = "";
const BAN_LENGTHS = [
  [String(DAY_S), "A day"],
  [A_WEEK, "A week"],
  [String(30 * DAY_S), "30 days"],
  [String(365 * DAY_S), "A year"],
  [FOR_GOOD, "For good"],
];

/** Counts this tab's actions, so that whatever is on show loads again after each. */
export const changes = new Store(0);

export const refresh = () => changes.set(changes.value + 1);

/** @param {string} done @param {string} method @param {string} path @param {object} [body] */
async function act(done, method, path, body) {
  // After a failure too: the page may be behind, or only the answer may have been lost.
  await send(method, `moderation/${path}`, body).finally(refresh);
  toast(done);
}

/** @param {{verb: string, title: string, look?: string, hint?: string, reason?: string | null,
 *   children: Children, onSubmit: (values: Record<string, string>) => Promise<void>}} props */
function WithReason({ verb, title, look = "button small", hint, reason, onSubmit, children }) {
  /** @param {() => void} close */
  const draw = (close) => html`<${Form} submit=${verb}
    onSubmit=${(/** @type {Record<string, string>} */ values) => onSubmit(values).then(close)}>
    ${children}
    <${Field} label="Reason" name="reason" required maxlength="500" autocomplete="off"
      defaultValue=${reason} hint=${hint ?? "It goes in the log, and in the player's own data."} />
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

/** @param {{ban: NonNullable<PlayerRecord["ban"]>, children?: Children}} props */
export const BanTerms = ({ ban, children }) => html`<div class="callout ban-terms">
  <p><b>Banned ${ban.ends_at ? `until ${momentOf(ban.ends_at)}` : "for good"}.</b> <bdi>${ban.reason}</bdi></p>
  ${children}
</div>`;

/** @param {{record: PlayerRecord}} props */
export function Ban({ record: { player, ban } }) {
  const [chosen, choose] = useState(/** @type {string | null} */ (null));
  const length = chosen ?? (ban && !ban.ends_at ? FOR_GOOD : A_WEEK);
  /** @param {Record<string, string>} values */
  const submit = async ({ reason }) => {
    // A ban replaces the last one, which another moderator may have made since this page loaded.
    const latest = await get(`moderation/players/${player.id}`).finally(refresh);
    if (JSON.stringify(latest.ban) !== JSON.stringify(ban))
      throw new Error("Their ban has just changed. Send this again if you still mean it.");
    const body = { player: player.id, reason, duration_s: Number(length) || null };
    await act(`${isolate(player.name)} is banned.`, "POST", "bans", body);
  };
  return html`<${WithReason} verb=${ban ? "Change the ban" : "Ban"} title="Ban ${isolate(player.name)}?"
    onSubmit=${submit} reason=${ban?.reason} hint="The player is shown this.">
    ${
      ban
        ? html`<${BanTerms} ban=${ban} />`
        : html`<p>Their name and results are hidden until the ban ends. Their games in progress, tournament entries and scheduled tournaments are lost for good, and any club that they own passes on.</p>`
    }
    <${Select} label="For how long, from now" options=${BAN_LENGTHS} value=${length} onChange=${choose} />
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

/** It asks first, as the next case moves up to where a second tap would land.
 * @param {{path: string, what: string, player: Player}} props */
export const Dismiss = ({ path, what, player }) => html`
  <${ConfirmButton} look="button small" tone="primary" confirm="Dismiss"
    title="Dismiss the ${what} about ${isolate(player.name)}?"
    text="It leaves the queue with no action, and cannot be put back."
    action=${() => act(`The ${what} is dismissed.`, "POST", `${path}/dismiss`)}>Dismiss the ${what}<//>`;
