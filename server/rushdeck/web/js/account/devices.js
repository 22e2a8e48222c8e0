/** The player's tokens, and the other players whom this browser knows. */

import { hasCode, post, send } from "../api/http.js";
import { forgetSession, otherPlayers, session } from "../api/session.js";
import { ActionButton } from "../ui/action-button.js";
import { ConfirmButton, DialogButton } from "../ui/dialog.js";
import { dateOf, isolate } from "../ui/format.js";
import { Field, Form } from "../ui/forms.js";
import { useStore } from "../ui/hooks.js";
import { html, useState } from "../view.js";
import { Secret } from "./secret.js";
import { discard, playAs, SignInForm } from "./sign-in.js";

/** @param {{account: Account, tokens: TokenInfo[], onChange: () => void}} props */
export function Devices({ account, tokens, onChange }) {
  /** @param {TokenInfo} token */
  const button = ({ id, current, scope }) => {
    const revoke = () => send("DELETE", `me/tokens/${id}`).then(current ? forgetSession : onChange);
    if (!current || account.has_password || account.service) {
      return html`<${ActionButton} look="button small" action=${revoke}>${scope === "read" ? "Revoke" : "Sign out"}<//>`;
    }
    const [confirm, text] = account.recovery_code_at
      ? ["Sign out", "You will need your recovery code to sign in again."]
      : tokens.some((other) => !other.current && other.scope === "full")
        ? ["Sign out", "Only your other devices could sign you in again."]
        : ["Sign out for good", "You could never sign in to this name again."];
    return html`<${ConfirmButton} look="button small" title="Sign out without a password?" text=${text}
      confirm=${confirm} cancel="Stay" action=${revoke}>Sign out<//>`;
  };
  return html`<section class="panel flush">
    <h2 class="panel-head">Devices</h2>
    <ul>
      ${tokens.map(
        (token) => html`<li key=${token.id} class="row">
          <span class="row-main">
            <b><bdi>${token.current ? "This browser" : (token.label ?? "Unnamed device")}</bdi></b>
            <small>${token.scope === "read" ? "Read-only, since" : "Since"} ${dateOf(token.created_at)}</small>
          </span>
          ${button(token)}
        </li>`,
      )}
      <li class="row">
        <span class="row-main"><small>For a stream's overlay or an announcer</small></span>
        <${DialogButton} look="button small" title="Read-only token"
          draw=${() => html`<${ReadToken} onMade=${onChange} />`}>Read-only token<//>
      </li>
    </ul>
  </section>`;
}

/** @param {{onMade: () => void}} props */
function ReadToken({ onMade }) {
  const [token, setToken] = useState("");
  /** @param {Record<string, string>} values */
  const make = async ({ label }) => {
    setToken((await post("me/tokens", { scope: "read", label })).token);
    onMade();
  };
  if (token)
    return html`<p role="status">It is shown only now.</p><${Secret} text=${token} what="Token" />`;
  return html`<${Form} submit="Make the token" onSubmit=${make}>
    <p>A program that has it sees what you see, your cards included, and can change nothing.</p>
    <${Field} label="What it is for" name="label" required maxlength="64" defaultValue="Overlay" />
  <//>`;
}

/** @param {Credentials} other */
async function forget(other) {
  await discard(other).catch((error) => {
    if (!hasCode(error, "unauthorized") && !hasCode(error, "banned")) throw error;
  });
  otherPlayers.set(otherPlayers.value.filter(({ token }) => token !== other.token));
}

export function OtherPlayers() {
  const others = useStore(otherPlayers);
  if (!others.length && !session.value) return null;
  return html`<section class="panel flush">
    <h2 class="panel-head">Other players</h2>
    <ul>
      ${others.map(
        (other) => html`<li key=${other.player.id} class="row">
          <span class="row-main"><b><bdi>${other.player.name}</bdi></b></span>
          <${ActionButton} look="button small" aria-label="Switch to ${other.player.name}"
            action=${() => playAs(other)}>Switch<//>
          <${ConfirmButton} look="button small" aria-label="Forget ${other.player.name}"
            title="Forget ${isolate(other.player.name)}?" confirm="Forget" cancel="Keep"
            text="That signs them out of this browser. Without a password, a recovery code or another device, nobody could sign in to that name again."
            action=${() => forget(other)}>Forget<//>
        </li>`,
      )}
      ${
        session.value &&
        html`<li class="row">
          <span class="row-main"><small>Already have an account?</small></span>
          <${DialogButton} look="button small" title="Welcome back"
            draw=${(/** @type {() => void} */ close) => html`<${SignInForm} onDone=${close} />`}>Sign in<//>
        </li>`
      }
    </ul>
  </section>`;
}
