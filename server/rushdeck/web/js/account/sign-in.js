/** Signing in, by password or by code. Whoever played here before is kept. */

import { post, send } from "../api/http.js";
import { session, switchSession } from "../api/session.js";
import { site } from "../api/site.js";
import { route } from "../router.js";
import { savedStore } from "../store.js";
import { Field, Form } from "../ui/forms.js";
import { toast } from "../ui/messages.js";
import { html, useState } from "../view.js";
import { noteIfRecovered } from "./used-code.js";

/** With it, this browser can use a code again if the answer was lost, even after a reload. */
const retryKey = savedStore("retry-key", "");

/** @param {{code: string} | {name: string, password: string}} proof
 * @returns {Promise<Credentials>} */
export async function requestToken(proof) {
  const device = /iPhone|iPad|Android|Windows|Mac|Linux/.exec(navigator.userAgent)?.[0];
  const label = device ? `Browser on ${device}` : "Browser";
  if (!("code" in proof)) return post("tokens", { ...proof, label });
  if (!retryKey.value) retryKey.set(crypto.getRandomValues(new Uint32Array(8)).join("-"));
  const credentials = await post("tokens", { ...proof, label, retry_key: retryKey.value });
  retryKey.set("");
  noteIfRecovered(credentials);
  return credentials;
}

/** @param {Credentials} credentials */
export function playAs(credentials) {
  switchSession(credentials);
  toast(`You are signed in as ${credentials.player.name}.`);
}

/** Revokes a token that this browser does not want. @param {Credentials} unwanted */
export async function discard({ token }) {
  /** @type {{tokens: TokenInfo[]}} */
  const { tokens } = await (await send("GET", "me/tokens", undefined, token)).json();
  await send("DELETE", `me/tokens/${tokens.find(({ current }) => current)?.id}`, undefined, token);
}

/** Takes a link's code out of the address bar and the history. The route still has it. */
export function hideSignInCodes() {
  const hide = () => {
    const rest = new URLSearchParams(route.value.query);
    if (route.value.path[0] !== "sign-in" || !rest.has("code")) return;
    rest.delete("code");
    history.replaceState(null, "", `#/sign-in?${rest}`);
  };
  route.subscribe(hide);
  hide();
}

/** @param {{onDone: () => void}} props */
export function SignInForm({ onDone }) {
  const [byCode, setByCode] = useState(false);
  const [current] = useState(session.value?.player);
  /** @param {Record<string, string>} values */
  const signIn = async ({ name, password, code }) => {
    const proof = byCode ? { code: /code=([\w-]+)/.exec(code)?.[1] ?? code } : { name, password };
    playAs(await requestToken(proof));
    onDone();
  };
  return html`<div class="stack">
    ${current && html`<${StaysHere} player=${current} />`}
    <${Form} key=${byCode} submit="Sign in" onSubmit=${signIn}>
      ${
        byCode
          ? html`<${Field} label="Code" name="code" required autocomplete="off" autocapitalize="none" spellcheck=${false}
              hint="Your recovery code, or a sign-in code from Account on a device that is signed in." />`
          : html`<div class="stack credentials">
              <${Field} label="Name" name="name" required autocomplete="username" />
              <${Field} label="Password" name="password" type="password" required autocomplete="current-password" />
            </div>`
      }
    <//>
    <button class="link" onClick=${() => setByCode(!byCode)}>
      ${byCode ? "Use a name and a password" : "No password, or forgot it? Use a code"}
    </button>
  </div>`;
}

/** @param {{player: Player}} props */
export const StaysHere = ({ player }) =>
  html`<p><b><bdi>${player.name}</bdi></b> stays in this browser. You can switch back under Account.</p>`;

export function ClosedToSignUp() {
  const { name, contact } = site.value;
  return html`<p class="muted">
    <bdi>${name}</bdi> is closed to sign-up. If you have an account on the site that sent you here, follow its link to play.
    ${contact && html` To ask for one: <${ContactLink} />`}
  </p>`;
}

export function ContactLink() {
  const { contact } = site.value;
  if (!contact) return null;
  const href = /^https?:\/\//.test(contact) ? contact : `mailto:${contact}`;
  return html`<a class="contact" href=${href}>${contact}</a>`;
}
