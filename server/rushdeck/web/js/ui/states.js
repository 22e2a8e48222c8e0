/** A page's loading, empty and error states. */

import { SignInForm } from "../account/sign-in.js";
import { hasCode } from "../api/http.js";
import { session } from "../api/session.js";
import { html } from "../view.js";
import { DialogButton } from "./dialog.js";
import { Icon } from "./icons.js";
import { messageOf } from "./messages.js";

/** @import { Children } from "../view.js" */

/** @param {{label?: string}} props */
export const Loading = ({ label = "Loading" }) => html`
  <div class="state" role="status">
    <span class="shuffle" aria-hidden="true"><i /><i /><i /></span>
    <p>${label}…</p>
  </div>`;

/** @param {{icon?: string, title: string, text?: string, whole?: boolean, children?: Children}} props
 * `whole` means that it is the page's only content. */
export const Empty = ({ icon = "card", title, text, whole, children }) => html`
  <div class="state">
    <span class="state-icon"><${Icon} name=${icon} /></span>
    ${whole ? html`<h1>${title}</h1>` : html`<p class="state-title">${title}</p>`}
    ${text && html`<p>${text}</p>`}
    ${children}
  </div>`;

export const HomeLink = () => html`<a class="button" href="#/">Back to the games</a>`;

/** @param {{error: unknown, retry: () => void, whole?: boolean}} props */
export function Failure({ error, retry, whole }) {
  const missing = hasCode(error, "not_found");
  const sealed = hasCode(error, "sealed");
  const barred = hasCode(error, "forbidden") || hasCode(error, "unauthorized");
  const refusal = missing ? "Nothing here" : sealed ? "Still sealed" : barred && "Not open to you";
  return html`<div role="alert">
    <${Empty} icon=${sealed || barred ? "lock" : "warning"} title=${refusal || "That did not load"}
      text=${messageOf(error)} whole=${whole}>
      ${
        barred &&
        html`<${DialogButton} look=${session.value ? "button" : "button primary"} title="Welcome back"
          draw=${() => html`<${SignInForm} onDone=${retry} />`}>${session.value ? "Sign in as another player" : "Sign in"}<//>`
      }
      ${
        refusal
          ? html`<${HomeLink} />`
          : html`<button type="button" class="button" onClick=${retry}>Try again</button>`
      }
    <//>
  </div>`;
}

/** Draws a resource once it is there.
 * @template T @param {import("./hooks.js").Resource<T>} resource
 * @param {(data: T) => Children} draw @param {{whole?: boolean}} [options] */
export function whenLoaded({ data, error, reload }, draw, { whole } = {}) {
  if (data !== undefined) return draw(data);
  return error
    ? html`<${Failure} error=${error} retry=${reload} whole=${whole} />`
    : html`<${Loading} />`;
}
