/** The ways back into an account that need no password. */

import { ActionButton } from "../ui/action-button.js";
import { Dialog, DialogButton } from "../ui/dialog.js";
import { dateOf } from "../ui/format.js";
import { html, useState } from "../view.js";
import { AnotherDevice } from "./another-device.js";
import { checkSession } from "./current.js";
import { RecoveryCode } from "./recovery.js";

/** @param {{onClose?: () => void}} props */
function AnotherDeviceButton({ onClose }) {
  const [open, setOpen] = useState(false);
  const close = () => {
    setOpen(false);
    onClose?.();
  };
  return html`<${ActionButton} action=${() => setOpen(true)}>Play on another device<//>
    ${open && html`<${Dialog} title="Play on another device" look="wide" onClose=${close}><${AnotherDevice} /><//>`}`;
}

export const FirstWayIn = () => html`
  <${RecoveryCode} onMade=${checkSession} />
  <${AnotherDeviceButton} />
  <a class="link centred" href="#/account?password">Set a password</a>`;

/** @param {Account} account */
function recoveryState({ recovery_code_at, recovered, has_password, service }) {
  if (recovery_code_at) return `You have a recovery code from ${dateOf(recovery_code_at)}.`;
  if (recovered) return "Your recovery code is used up. Get a new one.";
  if (service) return `You sign in through ${service}.`;
  return has_password
    ? "You have no recovery code, which would replace a forgotten password."
    : "Only this browser knows your name, and it may forget. A recovery code brings you back.";
}

/** @param {{account: Account, onChange: () => void}} props */
export function WaysIn({ account, onChange }) {
  const replaces = Boolean(account.recovery_code_at);
  const needsPassword = account.has_password && !account.recovered;
  const draw = () =>
    html`<${RecoveryCode} replaces=${replaces} needsPassword=${needsPassword} onMade=${onChange} />`;
  return html`<section class="panel stack">
    <h2>Keep your account</h2>
    <p>${recoveryState(account)}</p>
    <div class="buttons fill">
      <${DialogButton} look=${replaces || account.service ? "button" : "button primary"} title="Recovery code" draw=${draw}>
        ${replaces ? "Replace recovery code" : "Get a recovery code"}
      <//>
      <${AnotherDeviceButton} onClose=${onChange} />
    </div>
  </section>`;
}
