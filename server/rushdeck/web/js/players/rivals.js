/** The front page's recent rivals, each with a challenge to the game that they last raced. */

import { get } from "../api/http.js";
import { rulesOf } from "../api/variants.js";
import { dateOf } from "../ui/format.js";
import { useResource } from "../ui/hooks.js";
import { Avatar } from "../ui/player.js";
import { html } from "../view.js";
import { ChallengeOne } from "./challenge.js";

const REFRESH_MS = 30_000;
const RIVALS_SHOWN = 6;

export function Rivals() {
  /** @type {import("../ui/hooks.js").Resource<{rivals: Rival[]}>} */
  const { data } = useResource(() => get("me/rivals"), [], REFRESH_MS);
  if (!data?.rivals.length) return null;
  return html`<section class="stack">
    <h2>Recent rivals</h2>
    <ul class="rival-list">
      ${data.rivals.slice(0, RIVALS_SHOWN).map(
        ({ player, online, variant, finished_at }) => html`<li key=${player.id} class="panel row">
          <${Avatar} player=${player} online=${online} />
          <span class="row-main">
            <b><a href="#/player/${player.id}"><bdi>${player.name}</bdi></a></b>
            <small>${online ? "Online" : dateOf(finished_at)} · ${rulesOf(variant).name}</small>
          </span>
          <${ChallengeOne} player=${player} variant=${variant} look="button small" />
        </li>`,
      )}
    </ul>
  </section>`;
}
