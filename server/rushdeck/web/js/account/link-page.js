/** Where a sign-in link lands: `#/sign-in?code=…&to=race/…`. */

import { hasCode } from "../api/http.js";
import { isMe, session } from "../api/session.js";
import { redirect } from "../router.js";
import { ActionButton } from "../ui/action-button.js";
import { guardInput } from "../ui/dialog.js";
import { useResource, useStore, useTitle } from "../ui/hooks.js";
import { Shell } from "../ui/shell.js";
import { Failure, Loading } from "../ui/states.js";
import { html } from "../view.js";
import { discard, playAs, requestToken, SignInForm, StaysHere } from "./sign-in.js";

/** @param {{query: URLSearchParams}} props */
export function SignInLinkPage({ query }) {
  useTitle("Sign in");
  const code = query.get("code");
  const goOn = () => redirect(`#/${(query.get("to") ?? "").replace(/^[#/]+/, "")}`);
  return html`<${Shell} width="narrow">
    ${code ? html`<${Redeem} key=${code} code=${code} goOn=${goOn} />` : html`<${WithoutCode} goOn=${goOn} />`}
  <//>`;
}

/** @param {{code: string, goOn: () => void}} props */
function Redeem({ code, goOn }) {
  const current = useStore(session)?.player;
  /** @param {Credentials} offered */
  const stay = (offered) => {
    discard(offered).catch(() => {}); // Nobody holds it, and it can be revoked under Account.
    goOn();
  };
  /** @param {Credentials} offered */
  const change = (offered) => {
    playAs(offered);
    goOn();
  };
  const { data, error, reload } = useResource(async (signal) => {
    const offered = await requestToken({ code });
    if (signal.aborted || (session.value && !isMe(offered.player))) return offered;
    (session.value ? stay : change)(offered);
  }, []);

  if (hasCode(error, "wrong_code")) return html`<${WithoutCode} isSpent goOn=${goOn} />`;
  if (error) return html`<${Failure} whole error=${error} retry=${reload} />`;
  if (!data) return html`<${Loading} label="Signing in" />`;
  return html`<h1>Play as <bdi>${data.player.name}</bdi>?</h1>
    <div class="panel stack" ref=${guardInput}>
      <p>This link signs you in as another player. Switch only if you asked for it, or came from a site that you trust.</p>
      ${current && html`<${StaysHere} player=${current} />`}
      <div class="buttons fill">
        <${ActionButton} action=${() => stay(data)}>Stay as I am<//>
        <${ActionButton} look="button primary" action=${() => change(data)}>Switch player<//>
      </div>
    </div>`;
}

/** @param {{isSpent?: boolean, goOn: () => void}} props */
function WithoutCode({ isSpent, goOn }) {
  const current = useStore(session)?.player;
  return html`<h1>${isSpent ? "This link no longer works" : "Sign in"}</h1>
    ${isSpent && html`<p>A sign-in link works once, for ten minutes. Get a new one where this one came from.</p>`}
    ${
      current &&
      html`<div class="callout">
        <p>You are signed in as <b><bdi>${current.name}</bdi></b>.</p>
        <${ActionButton} look="button small primary" action=${goOn}>Continue<//>
      </div>`
    }
    <div class="panel"><${SignInForm} onDone=${goOn} /></div>`;
}
