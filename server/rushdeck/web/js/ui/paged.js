/** A list that the API gives a page at a time. */

import { html, useState } from "../view.js";
import { useAction, useResource } from "./hooks.js";
import { whenLoaded } from "./states.js";

/**
 * @template {{next: string | null}} Page
 * @param {(cursor: string | null) => Promise<Page>} load
 * @param {unknown[]} keys
 * @param {(pages: Page[]) => import("../view.js").Children} draw
 */
export function usePaged(load, keys, draw) {
  const first = useResource(() => load(null), keys);
  const [later, setLater] = useState({ after: first.data, pages: /** @type {Page[]} */ ([]) });
  const [run, busy] = useAction();
  return whenLoaded(first, (page) => {
    const rest = later.after === page ? later.pages : [];
    const { next } = rest.at(-1) ?? page;
    const more = () =>
      run(async () => setLater({ after: page, pages: [...rest, await load(next)] }));
    return html`
      ${draw([page, ...rest])}
      ${next && html`<button class="button more" aria-busy=${busy} onClick=${more}>Show more</button>`}`;
  });
}
