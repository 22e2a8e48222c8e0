/** Signing in, and looking after an account. */

import { checkSession } from "../account/current.js";
import { Devices, OtherPlayers } from "../account/devices.js";
import { saveFile } from "../account/secret.js";
import { ClosedToSignUp, SignInForm } from "../account/sign-in.js";
import { WaysIn } from "../account/ways-in.js";
import { get, send } from "../api/http.js";
import { forgetSession, session } from "../api/session.js";
import { site } from "../api/site.js";
import { Privacy } from "../players/privacy.js";
import { go, route } from "../router.js";
import { Confirm } from "../ui/dialog.js";
import { Field, Form } from "../ui/forms.js";
import { useAction, useResource, useStore, useTitle } from "../ui/hooks.js";
import { toast } from "../ui/messages.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html, useState } from "../view.js";
import { bringIntoView } from "./entries.js";

export function AccountPage() {
  const credentials = useStore(session);
  useTitle(credentials ? "Account" : "Sign in");
  if (credentials) {
    return html`<${Shell} width="narrow"><h1>Account</h1><${Settings} key=${credentials.token} /><//>`;
  }
  return html`<${Shell} width="narrow">
    <h1>Sign in</h1>
    <div class="panel"><${SignInForm} onDone=${leaveUnlessRecovered} /></div>
    <${OtherPlayers} />
    ${
      site.value.sign_up_open
        ? html`<p class="footnote">New here? You need no account: <a href="#/">pick a game</a>, and set a password later if you like.</p>`
        : html`<${ClosedToSignUp} />`
    }
  <//>`;
}

/** A player who has used their recovery code stays, to get another. */
async function leaveUnlessRecovered() {
  const account = await get("me").catch(() => null);
  if (!account?.recovered && route.value.path[0] === "account") go("#/");
}

/** @returns {Promise<{account: Account, tokens: TokenInfo[]}>} */
async function loadAccount() {
  const [account, { tokens }] = await Promise.all([get("me"), get("me/tokens"), checkSession()]);
  return { account, tokens };
}

function Settings() {
  const loaded = useResource(loadAccount, []);
  return whenLoaded(
    loaded,
    ({ account, tokens }) => html`
      <${WaysIn} account=${account} onChange=${loaded.reload} />
      <${OtherPlayers} />
      <${Password} account=${account} onChange=${loaded.reload} />
      <section class="panel stack">
        <h2>Name</h2>
        <${Form} submit="Change name" onSubmit=${rename}>
          <${Field} label="Your name" name="name" defaultValue=${account.player.name} required />
        <//>
      </section>
      <${Privacy} saved=${account} />
      <${Devices} account=${account} tokens=${tokens} onChange=${loaded.reload} />
      <${OwnData} />`,
  );
}

/** @param {Record<string, string>} values */
async function rename({ name }) {
  const { player } = await (await send("PATCH", "me", { name })).json();
  if (session.value) session.set({ ...session.value, player });
  toast("Your name is changed.");
}

/** @param {{account: Account, onChange: () => void}} props */
function Password({ account, onChange }) {
  const { player, has_password, recovered } = account;
  const [endedCode, setEndedCode] = useState(false);
  /** @param {Record<string, string>} values @param {HTMLFormElement} form */
  const save = async ({ password, current_password }, form) => {
    /** @type {Account} */
    const saved = await (await send("PUT", "me/password", { password, current_password })).json();
    form.reset();
    setEndedCode(Boolean(account.recovery_code_at && !saved.recovery_code_at));
    toast("Your password is saved.");
    onChange();
  };
  const wasAskedFor = route.value.query.has("password");
  return html`<section class="panel stack" ref=${wasAskedFor ? bringIntoView : undefined}>
    <h2>Password</h2>
    ${!has_password && html`<p>With a password, you can sign in by name on any device.</p>`}
    ${has_password && recovered && html`<p>You came in with a recovery code, so you need not know the old one.</p>`}
    <${Form} submit=${has_password ? "Change password" : "Set password"} onSubmit=${save}>
      <input hidden autocomplete="username" value=${player.name} />
      ${has_password && !recovered && html`<${Field} label="Current password" name="current_password" type="password" required autocomplete="current-password" />`}
      <${Field} label="New password" name="password" type="password" required minlength="8"
        autocomplete="new-password" hint="At least 8 characters. Your other devices will be signed out." />
    <//>
    ${
      endedCode &&
      !account.recovery_code_at &&
      html`<p class="problem" role="alert">Your recovery code was made under another sign-in, so it has ended too. Get a new one above.</p>`
    }
  </section>`;
}

const download = async () =>
  saveFile(await (await send("GET", "me/export")).blob(), "rushdeck.ndjson");

async function deleteAccount() {
  await send("DELETE", "me");
  forgetSession();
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
