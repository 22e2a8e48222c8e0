/** Searching the players. */

import { redirect } from "../router.js";
import { dateOf, plural } from "../ui/format.js";
import { Field, Select } from "../ui/forms.js";
import { Icon } from "../ui/icons.js";
import { PlayerName } from "../ui/player.js";
import { html, useLayoutEffect, useState } from "../view.js";
import { List, Tags } from "./lists.js";

const TYPING_PAUSE_MS = 250;
const GROUPS = [
  ["", "Everybody"],
  ["online", "Online"],
  ["reported", "Reported"],
  ["flagged", "Flagged"],
  ["banned", "Banned"],
  ["moderators", "Moderators"],
];

/** @param {PlayerRecord} record */
export const tagsOf = ({ online, moderator, ban, flagged, open_reports }) => ({
  online,
  moderator,
  banned: ban,
  [`${flagged} flagged`]: flagged,
  [plural(open_reports, "open report")]: open_reports,
});

/** @param {{query: URLSearchParams}} props */
export function PlayerSearch({ query }) {
  const only = query.get("only") ?? "";
  // The search is kept with this history entry, so Back returns to it. An address would be tidied.
  const [name, setName] = useState(/** @type {string} */ (history.state?.name ?? ""));
  const [typed, setTyped] = useState(name);
  useLayoutEffect(() => history.replaceState({ name }, ""), [name, only]);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setName(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  /** @param {PlayerRecord} record */
  const row = (record) => html`<li><a class="row" href="#/moderation/player/${record.player.id}">
    <span class="row-main">
      <${PlayerName} player=${record.player} />
      <small>Since ${dateOf(record.created_at)}<${Tags} tags=${tagsOf(record)} /></small>
    </span>
    <${Icon} name="forward" />
  </a></li>`;
  return html`
    <div class="console-search" role="search">
      <${Field} label="Name or id" type="search" value=${typed} autocomplete="off"
        onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => setTyped(event.currentTarget.value)} />
      <${Select} label="Among" options=${GROUPS} value=${only}
        onChange=${(/** @type {string} */ group) => redirect(`#/moderation/players?only=${group}`)} />
    </div>
    <${List} path="players" field="players" filter=${{ name, only: only || null }} row=${row} empty="Nobody matches" />`;
}
