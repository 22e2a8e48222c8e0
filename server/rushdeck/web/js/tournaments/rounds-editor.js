/** The fields of each round that has yet to open. */

import { ActionButton } from "../ui/action-button.js";
import { span } from "../ui/format.js";
import { Field, Select } from "../ui/forms.js";
import { Icon } from "../ui/icons.js";
import { html, useLayoutEffect, useState } from "../view.js";
import { DAY_S, fromLocal, HOUR_S, MINUTE_S, toLocal } from "./plan.js";

/** @typedef {{currentTarget: HTMLInputElement}} Typed */

const MAX_ROUNDS = 50;
const WINDOWS_S = [
  ...[15, 30, 45].map((minutes) => minutes * MINUTE_S),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR_S),
  ...[1, 2, 3, 5, 7, 14, 28].map((days) => days * DAY_S),
];
const LIMITS_S = [1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 45, 60, 90, 120].map((m) => m * MINUTE_S);

/** A choice of durations, which also offers one that was set through the API.
 * @param {{label: string, hint?: string, none?: string, choices: number[], value: number | null,
 *   word?: (seconds: number) => string, onChange: (seconds: number | null) => void}} props */
export function SpanSelect({ none, choices, value, word = span, onChange, ...field }) {
  const all = [...new Set([...choices, value ?? choices[0]])].sort((a, b) => a - b);
  const options = [...(none ? [["", none]] : []), ...all.map((s) => [String(s), word(s)])];
  return html`<${Select} ...${field} options=${options} value=${String(value ?? "")}
    onChange=${(/** @type {string} */ text) => onChange(text ? Number(text) : null)} />`;
}

/** A local date and time. It keeps its own text, since a half-typed year is no instant.
 * @param {{value: string | null, onChange: (instant: string | null) => void}
 *   & Record<string, unknown>} props */
export function TimeField({ value, onChange, ...field }) {
  const [text, setText] = useState(toLocal(value));
  useLayoutEffect(() => {
    if (fromLocal(text) !== value) setText(toLocal(value));
  }, [value]);
  /** @param {Typed} event */
  const onInput = ({ currentTarget: input }) => {
    setText(input.value);
    onChange(fromLocal(input.value));
  };
  return html`<${Field} type="datetime-local" min="2000-01-01T00:00" max="2999-01-01T00:00"
    value=${text} onInput=${onInput} ...${field} />`;
}

/** @param {{rounds: NewRound[], first: number, onChange: (rounds: NewRound[]) => void}} props
 * `first` is the number of the first of them. */
export function RoundsEditor({ rounds, first, onChange }) {
  /** @param {NewRound[]} rest */
  const withoutLastCut = (rest) =>
    rest.map((round, i) => (i === rest.length - 1 ? { ...round, qualify: null } : round));
  const add = () => {
    const { window_s = null, time_limit_s = 15 * MINUTE_S } = rounds.at(-1) ?? {};
    onChange([...rounds, { opens_at: null, window_s, time_limit_s, qualify: null }]);
  };
  /** @param {NewRound} round @param {number} index */
  const fields = (round, index) => {
    /** @param {keyof NewRound} key */
    const set = (key) => (/** @type {unknown} */ value) =>
      onChange(rounds.with(index, { ...round, [key]: value }));
    const number = first + index;
    return html`<fieldset key=${index} class="round-fields">
      <legend>Round ${number}</legend>
      ${
        (rounds.length > 1 || first > 1) &&
        html`<${ActionButton} look="icon-button" aria-label="Remove round ${number}"
          action=${() => onChange(withoutLastCut(rounds.toSpliced(index, 1)))}><${Icon} name="close" /><//>`
      }
      <${SpanSelect} label="Played" none="Live, all at once" choices=${WINDOWS_S} value=${round.window_s}
        word=${(/** @type {number} */ s) => `Within ${span(s)}`} onChange=${set("window_s")} />
      <${SpanSelect} label="Time limit" choices=${LIMITS_S} value=${round.time_limit_s} onChange=${set("time_limit_s")} />
      <${TimeField} label="Opens (optional)" value=${round.opens_at} onChange=${set("opens_at")} />
      ${
        index < rounds.length - 1 &&
        html`<${Field} label="How many go on" type="number" min="1" max="10000" placeholder="All"
          value=${round.qualify ?? ""}
          onInput=${(/** @type {Typed} */ event) => set("qualify")(Number(event.currentTarget.value) || null)} />`
      }
    </fieldset>`;
  };
  return html`${rounds.map(fields)}
    ${first + rounds.length <= MAX_ROUNDS && html`<button type="button" class="button" onClick=${add}><${Icon} name="plus" />Add a round</button>`}`;
}
