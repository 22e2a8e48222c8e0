/** What the console's lists share. */

import { get } from "../api/http.js";
import { useStore } from "../ui/hooks.js";
import { isDeleted } from "../ui/player.js";
import { usePolledPage } from "../ui/polling.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html } from "../view.js";
import { changes } from "./actions.js";

/** @import { Children } from "../view.js" */

const PAGE_SIZE = 25;
export const REFRESH_MS = 30_000;

/**
 * One page of a list, which stays on that page when an action changes it.
 * @param {object} props
 * @param {string} props.path
 * @param {string} props.field The answer's field that holds the items.
 * @param {Record<string, string | boolean | null | undefined>} [props.filter]
 * @param {string} [props.title]
 * @param {string} [props.empty] Without it, an empty list shows nothing at all.
 * @param {(item: never, index: number, items: never[]) => Children} props.row
 */
export function List({ path, field, filter, title, empty, row }) {
  /** @type {(cursor: string | null) => Promise<{next: string | null} & Record<string, never[]>>} */
  const load = (cursor) => get(`moderation/${path}`, { ...filter, cursor, limit: PAGE_SIZE });
  const [page, pager] = usePolledPage(load, [path, filter], () => REFRESH_MS, useStore(changes));
  const items = page.data?.[field];
  if (!empty && !items?.length && !pager && !page.error) return null;
  const draw = () =>
    items?.length
      ? html`<ul>${items.map(row)}</ul>`
      : html`<${Empty} icon="shield" title=${empty} />`;
  return html`<section class="panel flush console-list" aria-label=${title}>
    ${title && html`<h2 class="panel-head">${title}</h2>`} ${whenLoaded(page, draw)} ${pager}
  </section>`;
}

/** @param {{player: Player}} props */
export const PlayerLink = ({ player }) =>
  isDeleted(player)
    ? player.name
    : html`<a href="#/moderation/player/${player.id}"><bdi>${player.name}</bdi></a>`;

export const AboutYou = () =>
  html`<p class="muted">This is about you, so another moderator decides.</p>`;

/** @param {{race_id: string | null, seat: number | null}} result */
export const reviewLink = ({ race_id, seat }) => `#/moderation/result/${race_id}/${seat ?? 0}`;

/** @param {{tags: Record<string, unknown>}} props Shows the keys whose values are true. */
export const Tags = ({ tags }) =>
  Object.keys(tags).map((text) => Boolean(tags[text]) && html` <span class="tag">${text}</span>`);
