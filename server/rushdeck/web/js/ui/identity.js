/** The sign-up and sign-in dialog. It opens when a visitor first plays, and suggests a name. */

import { ClosedToSignUp, SignInForm } from "../account/sign-in.js";
import { WhySignedOut } from "../account/signed-out.js";
import { post } from "../api/http.js";
import { session, signedOutName, switchSession } from "../api/session.js";
import { site } from "../api/site.js";
import { route } from "../router.js";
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

function stopAsking() {
  const done = asking.value;
  asking.set(null);
  done?.();
}

// What the visitor wanted on one page must not start on another, where a link may sign them in.
route.subscribe(stopAsking);

export const NameDialog = () => useStore(asking) && html`<${SignUpDialog} onClose=${stopAsking} />`;

/** @param {{onClose: () => void}} props */
function SignUpDialog({ onClose }) {
  const [suggestion] = useState(suggestName);
  const { sign_up_open } = site.value;
  const [lost] = useState(signedOutName.value);
  const [returning, setReturning] = useState(Boolean(lost));
  /** @param {Record<string, string>} values */
  const signUp = async ({ name }) => {
    switchSession(await post("players", { name }));
    onClose();
  };
  /** @param {FocusEvent & {currentTarget: HTMLInputElement}} event */
  const selectSuggestion = ({ currentTarget: input }) =>
    input.value === suggestion && input.select();
  if (!sign_up_open) {
    return html`<${Dialog} title="Sign in to play" onClose=${onClose}>
      <${ClosedToSignUp} /><${SignInForm} onDone=${onClose} />
    <//>`;
  }
  return html`<${Dialog} title=${returning ? "Welcome back" : "What shall we call you?"} onClose=${onClose}>
    ${
      returning
        ? html`${lost && html`<${WhySignedOut} name=${lost} />`}<${SignInForm} onDone=${onClose} />`
        : html`<${Form} submit="Deal me in" onSubmit=${signUp}>
            <${Field} label="Your name" name="name" defaultValue=${suggestion} required
              autofocus=${matchMedia("(pointer: fine)").matches}
              autocomplete="nickname" onFocus=${selectSuggestion}
              hint="Rivals and leaderboards show it. You can change it later." />
          <//>`
    }
    <button class="link" onClick=${() => setReturning(!returning)}>
      ${returning ? "I am new here" : "I have played here before"}
    </button>
  <//>`;
}
