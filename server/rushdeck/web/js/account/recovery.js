/** Making a recovery code. */

import { hasCode, post } from "../api/http.js";
import { session } from "../api/session.js";
import { site } from "../api/site.js";
import { shareable } from "../router.js";
import { Field, Form } from "../ui/forms.js";
import { html, useState } from "../view.js";
import { Secret, saveFile } from "./secret.js";
import { usedCodeOf } from "./used-code.js";

/** @param {string} code */
function saveCode(code) {
  const lines = [
    `${site.value.name}: recovery code for ${session.value?.player.name}`,
    code,
    `It works once. Enter it at ${shareable("#/account")}`,
  ];
  saveFile(new Blob([`${lines.join("\n\n")}\n`], { type: "text/plain" }), "recovery-code.txt");
}

/** @param {{needsPassword?: boolean, replaces?: boolean, onMade: () => void}} props */
export function RecoveryCode({ needsPassword, replaces, onMade }) {
  const [code, setCode] = useState("");
  /** @param {Record<string, string>} values */
  const make = async ({ current_password }) => {
    const made = await post("me/recovery-code", { current_password }).catch((error) => {
      if (!replaces || !hasCode(error, "unreachable")) throw error;
      throw new Error("No answer came, and your old code may have ended. Try again for a new one.");
    });
    setCode(made.code);
    usedCodeOf.set(null);
    onMade();
  };
  if (code) {
    return html`<p role="status">Keep this outside the browser: it is shown only now. Anybody who has it can take your account.</p>
      <${Secret} text=${code} what="Code">
        <button class="button primary" onClick=${() => saveCode(code)}>Save as a file</button>
      <//>`;
  }
  return html`<${Form} submit=${replaces ? "Replace my code" : "Show my code"} onSubmit=${make}>
    <p>A recovery code signs you in once, on any device, with no password. ${replaces && "The one that you have now will stop working."}</p>
    ${needsPassword && html`<${Field} label="Your password" name="current_password" type="password" required autocomplete="current-password" />`}
  <//>`;
}
