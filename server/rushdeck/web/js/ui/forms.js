/** Form controls. */

import { variants } from "../api/variants.js";
import { shareable } from "../router.js";
import { html, useId, useState } from "../view.js";
import { copy } from "./clipboard.js";
import { useAction } from "./hooks.js";
import { Icon } from "./icons.js";

/** @import { Children } from "../view.js" */

/** A choice among a few options, as radio buttons.
 * @param {{label: string, options: [string, string][], value: string, showLabel?: boolean,
 *   onChange: (value: string) => void}} props */
export function Choice({ label, options, value, showLabel, onChange }) {
  const name = useId();
  return html`<div class="field">
    ${showLabel && html`<span aria-hidden="true">${label}</span>`}
    <div class="segments" role="radiogroup" aria-label=${label}>
      ${options.map(
        ([id, text]) => html`<label>
          <input type="radio" name=${name} checked=${id === value} onChange=${() => onChange(id)} />
          ${text}
        </label>`,
      )}
    </div>
  </div>`;
}

/** @param {{value: string, showLabel?: boolean, onChange: (id: string) => void}} props */
export const GameChoice = (props) =>
  html`<${Choice} label="Game" options=${variants.map(({ id, name }) => [id, name])} ...${props} />`;

/** Links to a few pages, as tabs. @param {{label: string, links: [string, string, boolean][]}} props */
export const Tabs = ({ label, links }) => html`
  <nav class="segments" aria-label=${label}>
    ${links.map(
      ([href, text, current]) =>
        html`<a href=${href} aria-current=${current && "page"}>${text}</a>`,
    )}
  </nav>`;

/** @param {{label: string, hint?: string} & Record<string, unknown>} props */
export function Field({ label, hint, ...input }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <input id=${id} aria-describedby=${hint && `${id}-hint`} ...${input} />
    ${hint && html`<small id="${id}-hint">${hint}</small>`}
  </div>`;
}

/** A choice among many options.
 * @param {{label: string, hint?: string, options: string[][], value: string,
 *   onChange: (value: string) => void}} props */
export function Select({ label, hint, options, value, onChange }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <select id=${id} value=${value} aria-describedby=${hint && `${id}-hint`}
      onChange=${(/** @type {{currentTarget: HTMLSelectElement}} */ event) => onChange(event.currentTarget.value)}>
      ${options.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
    </select>
    ${hint && html`<small id="${id}-hint">${hint}</small>`}
  </div>`;
}

/** A link to send to others. @param {{hash: string, label?: string, copied?: string}} props */
export function InviteLink({
  hash,
  label = "Invite link",
  copied = "Link copied. Send it to a friend.",
}) {
  const id = useId();
  const link = shareable(hash);
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  /** @param {FocusEvent & {currentTarget: HTMLInputElement}} event */
  const selectAll = (event) => event.currentTarget.select();
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <div class="invitation">
      <input id=${id} readonly value=${link} onFocus=${selectAll} />
      <button class="button" onClick=${() => copy(link, copied)}>
        <${Icon} name="link" />Copy link
      </button>
    </div>
    ${local && html`<small>This address works only on this computer. For others, open the game by its network address.</small>`}
  </div>`;
}

/** @param {{label: string, hint: string} & Record<string, unknown>} props */
export const Toggle = ({ label, hint, ...input }) => html`
  <label class="toggle">
    <input type="checkbox" ...${input} />
    <span>${label}<small>${hint}</small></span>
  </label>`;

/** A form that shows the server's error inline, and keeps what was typed.
 * @param {{submit: string, children: Children,
 *   onSubmit: (values: Record<string, string>, form: HTMLFormElement) => unknown}} props */
export function Form({ submit, onSubmit, children }) {
  const [problem, setProblem] = useState("");
  const [run, busy] = useAction(setProblem);
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const send = (event) => {
    event.preventDefault();
    const form = event.currentTarget;
    const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    setProblem("");
    run(() => onSubmit(Object.fromEntries(values), form));
  };
  return html`<form class="stack" onSubmit=${send}>
    ${children}
    ${problem && html`<p class="problem" role="alert">${problem}</p>`}
    <button class="button primary" aria-busy=${busy}>${submit}</button>
  </form>`;
}
