/** Signing in, and looking after an account. */

import { get, send } from "../api/http.js";
import { session } from "../api/session.js";
import { Privacy } from "../players/privacy.js";
import { go } from "../router.js";
import { Confirm } from "../ui/dialog.js";
import { dateOf } from "../ui/format.js";
import { Field, Form } from "../ui/forms.js";
import { useAction, useResource, useStore, useTitle } from "../ui/hooks.js";
import { SignInForm } from "../ui/identity.js";
import { toast } from "../ui/messages.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html, useState } from "../view.js";

export function AccountPage() {
  const credentials = useStore(session);
  useTitle(credentials ? "Account" : "Sign in");
  if (credentials) return html`<${Shell} width="narrow"><h1>Account</h1><${Settings} /><//>`;
  return html`<${Shell} width="narrow">
    <h1>Sign in</h1>
    <div class="panel"><${SignInForm} onDone=${() => go("#/")} /></div>
    <p class="footnote">New here? You need no account: <a href="#/">pick a game</a>, and set a password later if you like.</p>
  <//>`;
}

/** @returns {Promise<Account & {tokens: TokenInfo[]}>} */
async function loadAccount() {
  const [account, { tokens }] = await Promise.all([get("me"), get("me/tokens")]);
  return { ...account, tokens };
}

function Settings() {
  const account = useResource(loadAccount, []);
  return whenLoaded(
    account,
    ({ player, has_password, tokens, ...privacy }) => html`
      <${Password} name=${player.name} isSet=${has_password} onChange=${account.reload} />
      <section class="panel stack">
        <h2>Name</h2>
        <${Form} submit="Change name" onSubmit=${rename}>
          <${Field} label="Your name" name="name" defaultValue=${player.name} required />
        <//>
      </section>
      <${Privacy} saved=${privacy} />
      <${Devices} tokens=${tokens} hasPassword=${has_password} onChange=${account.reload} />
      <${OwnData} />`,
  );
}

/** @param {Record<string, string>} values */
async function rename({ name }) {
  const { player } = await (await send("PATCH", "me", { name })).json();
  if (session.value) session.set({ ...session.value, player });
  toast("Your name is changed.");
}

/** @param {{name: string, isSet: boolean, onChange: () => void}} props */
function Password({ name, isSet, onChange }) {
  /** @param {Record<string, string>} values @param {HTMLFormElement} form */
  const save = async ({ password, current_password }, form) => {
    await send("PUT", "me/password", { password, current_password });
    form.reset();
    toast("Your password is saved.");
    onChange();
  };
  return html`<section class="panel stack">
    <h2>Password</h2>
    ${!isSet && html`<p>Your name lives only in this browser. Set a password to keep it, and to play on other devices.</p>`}
    <${Form} submit=${isSet ? "Change password" : "Set password"} onSubmit=${save}>
      <input hidden autocomplete="username" value=${name} />
      ${isSet && html`<${Field} label="Current password" name="current_password" type="password" required autocomplete="current-password" />`}
      <${Field} label="New password" name="password" type="password" required minlength="8"
        autocomplete="new-password" hint="At least 8 characters. A lost one cannot be sent to you." />
    <//>
  </section>`;
}

/** @param {{tokens: TokenInfo[], hasPassword: boolean, onChange: () => void}} props */
function Devices({ tokens, hasPassword, onChange }) {
  const [run] = useAction();
  const [warning, setWarning] = useState(/** @type {TokenInfo | null} */ (null));
  /** @param {TokenInfo} token */
  const signOut = (token) =>
    run(async () => {
      await send("DELETE", `me/tokens/${token.id}`);
      if (token.current) session.set(null);
      else onChange();
    });
  return html`<section class="panel flush">
    <h2 class="panel-head">Devices</h2>
    <ul>${tokens.map(
      (token) => html`<li class="row">
        <span class="row-main">
          <b><bdi>${token.current ? "This browser" : (token.label ?? "First device")}</bdi></b>
          <small>Since ${dateOf(token.created_at)}</small>
        </span>
        <button class="button small"
          onClick=${() => (token.current && !hasPassword ? setWarning(token) : signOut(token))}>Sign out</button>
      </li>`,
    )}</ul>
    ${
      warning &&
      html`<${Confirm} title="Sign out without a password?" confirm="Sign out for good" cancel="Stay"
        text="You could never sign in to this name again."
        onConfirm=${() => signOut(warning)} onClose=${() => setWarning(null)} />`
    }
  </section>`;
}

async function download() {
  const href = URL.createObjectURL(await (await send("GET", "me/export")).blob());
  Object.assign(document.createElement("a"), { href, download: "rushdeck.ndjson" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function deleteAccount() {
  await send("DELETE", "me");
  session.set(null);
  toast("Your account is deleted.");
  go("#/");
}

function OwnData() {
  const [run, busy] = useAction();
  const [deleting, setDeleting] = useState(false);
  return html`<section class="panel stack">
    <h2>Your data</h2>
    <div class="buttons">
      <button class="button" aria-busy=${busy} onClick=${() => run(download)}>Download everything</button>
      <button class="button danger" onClick=${() => setDeleting(true)}>Delete my account</button>
    </div>
    ${
      deleting &&
      html`<${Confirm} title="Delete your account?" confirm="Delete it" cancel="Keep it"
        text="Your name, ratings and places on the leaderboards go. This cannot be taken back."
        onConfirm=${() => run(deleteAccount)} onClose=${() => setDeleting(false)} />`
    }
  </section>`;
}
