/** All that a moderator knows of one player. */

import { get } from "../api/http.js";
import { rulesOf } from "../api/variants.js";
import { dateOf, momentOf, plural, resultTime, statusOf } from "../ui/format.js";
import { useStore } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { Avatar } from "../ui/player.js";
import { usePolled } from "../ui/polling.js";
import { whenLoaded } from "../ui/states.js";
import { html } from "../view.js";
import { Ban, BanTerms, changes, Rename, Unban } from "./actions.js";
import { EvidenceList } from "./evidence.js";
import { List, REFRESH_MS, reviewLink, Tags } from "./lists.js";
import { Actions } from "./log.js";
import { tagsOf } from "./player-search.js";
import { Reports } from "./reports.js";

/** @type {Record<string, string>} */
const KINDS = {
  match: "Quick match",
  daily: "Daily challenge",
  live_round: "Tournament round",
  window_round: "Tournament round",
};

/** @param {{args: string[]}} props */
export function PlayerFile({ args: [id = "none"] }) {
  const load = () => get(`moderation/players/${encodeURIComponent(id)}`);
  const file = usePolled(load, [], () => REFRESH_MS, useStore(changes));
  const filter = { player: id };
  return whenLoaded(
    file,
    (record) => html`
      <${Heading} record=${record} />
      <${Reports} title="Open reports" filter=${filter} />
      <${EvidenceList} title="Evidence" filter=${filter} />
      <${Actions} title="Log" filter=${filter} />
      <${List} title="Results" path="players/${id}/results" field="results" row=${resultRow} empty="No results yet" />`,
  );
}

/** @param {{record: PlayerRecord}} props */
function Heading({ record }) {
  const { player, ban, moderator, has_password, created_at, seen_at } = record;
  const who = player.bot ? "A bot" : has_password ? "A player" : "A guest";
  return html`
    <div class="section-head">
      <div class="profile-head">
        <${Avatar} player=${player} />
        <div>
          <h2><bdi>${player.name}</bdi></h2>
          <p class="muted">${who} since ${dateOf(created_at)}, last seen ${dateOf(seen_at)}<${Tags} tags=${tagsOf(record)} /></p>
        </div>
      </div>
      <div class="buttons">
        <a class="button small" href="#/player/${player.id}">Profile</a>
        ${!moderator && html`<${Rename} player=${player} /><${Ban} record=${record} />`}
      </div>
    </div>
    ${ban && html`<${BanTerms} ban=${ban}>${!moderator && html`<${Unban} player=${player} />`}<//>`}`;
}

/** @param {PlayerResult} result */
const resultRow = (result) => html`<li><a class="row" href=${reviewLink(result)}>
  <span class="row-main">
    <b>${KINDS[result.kind] ?? "Race"}<${Tags} tags=${{ flagged: result.flagged, struck: result.struck }} /></b>
    <small>${rulesOf(result.variant).name} · ${statusOf(result)} · ${momentOf(result.finished_at)}</small>
  </span>
  <span class="row-end"><b>${plural(result.foundation, "card")}</b><small>${resultTime(result.time_ms)}</small></span>
  <${Icon} name="forward" />
</a></li>`;
