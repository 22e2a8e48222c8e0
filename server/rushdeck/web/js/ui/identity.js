/** The sign-up and sign-in dialog. It opens when a visitor first plays, and suggests a name. */

import { post } from "../api/http.js";
import { session } from "../api/session.js";
import { Store } from "../store.js";
import { html, useState } from "../view.js";
import { Dialog } from "./dialog.js";
import { Field, Form } from "./forms.js";
import { useAction, useStore } from "./hooks.js";

const ADJECTIVES = "Lucky Swift Dusty Bold Golden Sly Wild Quiet Nimble Rusty Canny Keen".split(
  " ",
);
const ANIMALS = "Coyote Magpie Badger Bobcat Falcon Mustang Otter Raven Marten Bison Fox Elk".split(
  " ",
);

/** @param {string[]} words */
const pickRandom = (words) => words[Math.floor(Math.random() * words.length)];
const suggestName = () =>
  `${pickRandom(ADJECTIVES)} ${pickRandom(ANIMALS)} ${10 + Math.floor(Math.random() * 990)}`;

/** While the dialog is open: what to call when it closes. */
const asking = new Store(/** @type {(() => void) | null} */ (null));

/** Like `useAction`, but first makes sure that there is a player.
 * @returns {ReturnType<typeof useAction>} */
export function usePlayerAction() {
  const [run, busy] = useAction();
  return [(action) => run(() => asPlayer(action)), busy];
}

/** @param {() => unknown} action */
export async function asPlayer(action) {
  if (!session.value) await new Promise((resolve) => asking.set(() => resolve(null)));
  if (session.value) await action();
}

export function NameDialog() {
  const done = useStore(asking);
  if (!done) return null;
  const close = () => {
    asking.set(null);
    done();
  };
  return html`<${SignUpDialog} onClose=${close} />`;
}

/** @param {{onClose: () => void}} props */
function SignUpDialog({ onClose }) {
  const [suggestion] = useState(suggestName);
  const [returning, setReturning] = useState(false);
  /** @param {Record<string, string>} values */
  const signUp = async ({ name }) => {
    session.set(await post("players", { name }));
    onClose();
  };
  /** @param {FocusEvent & {currentTarget: HTMLInputElement}} event */
  const selectSuggestion = ({ currentTarget: input }) =>
    input.value === suggestion && input.select();
  return html`<${Dialog} title=${returning ? "Welcome back" : "What shall we call you?"} onClose=${onClose}>
    ${
      returning
        ? html`<${SignInForm} onDone=${onClose} />`
        : html`<${Form} submit="Deal me in" onSubmit=${signUp}>
            <${Field} label="Your name" name="name" defaultValue=${suggestion} required
              autofocus=${matchMedia("(pointer: fine)").matches}
              autocomplete="nickname" onFocus=${selectSuggestion}
              hint="Rivals and leaderboards show it. You can change it later." />
          <//>`
    }
    <button class="link" onClick=${() => setReturning(!returning)}>
      ${returning ? "I am new here" : "I have a name and a password"}
    </button>
  <//>`;
}

/** @param {{onDone: () => void}} props */
export function SignInForm({ onDone }) {
  /** @param {Record<string, string>} values */
  const signIn = async ({ name, password }) => {
    const device = /iPhone|iPad|Android|Windows|Mac|Linux/.exec(navigator.userAgent)?.[0];
    const label = device ? `Browser on ${device}` : "Browser";
    session.set(await post("tokens", { name, password, label }));
    onDone();
  };
  return html`<${Form} submit="Sign in" onSubmit=${signIn}>
    <${Field} label="Name" name="name" required autocomplete="username" />
    <${Field} label="Password" name="password" type="password" required autocomplete="current-password" />
  <//>`;
}
