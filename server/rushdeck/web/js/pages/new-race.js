/** The form that creates a custom race. */

import { openLobby, practise } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { capitalise } from "../ui/format.js";
import { Choice, Field, Form, GameChoice, Toggle } from "../ui/forms.js";
import { useTitle } from "../ui/hooks.js";
import { asPlayer } from "../ui/identity.js";
import { Shell } from "../ui/shell.js";
import { html, useState } from "../view.js";

const DIFFICULTIES = ["any", "easy", "medium", "hard"].map((id) => [id, capitalise(id)]);

/** @param {{query: URLSearchParams}} props */
export function NewRacePage({ query }) {
  useTitle("Custom race");
  const [variant, setVariant] = useState(rulesOf(preferences.value.variant).id);
  const [difficulty, setDifficulty] = useState("any");
  /** @param {Record<string, string>} values */
  const create = ({ title, seats, minutes, seed, listed, open }) => {
    const settings = {
      variant,
      ...(title.trim() && { title: title.trim() }),
      seats: Number(seats),
      time_limit_s: Number(minutes) * 60,
      listed: Boolean(listed),
      open: Boolean(open),
      ...(seed.trim() ? { seed: seed.trim() } : difficulty !== "any" && { difficulty }),
    };
    return asPlayer(() => (settings.seats === 1 ? practise : openLobby)(settings));
  };
  return html`<${Shell} width="narrow">
    <h1>Custom race</h1>
    <div class="panel">
      <${Form} submit="Create the race" onSubmit=${create}>
        <${GameChoice} showLabel value=${variant} onChange=${setVariant} />
        <div class="pair">
          <${Field} label="Seats" name="seats" type="number" min="1" max="100" defaultValue="4" required />
          <${Field} label="Minutes" name="minutes" type="number" min="1" max="120" defaultValue="30" required />
        </div>
        <${Choice} label="Difficulty" showLabel options=${DIFFICULTIES} value=${difficulty}
          onChange=${setDifficulty} />
        <${Field} label="Title (optional)" name="title" maxlength="60" autocomplete="off"
          hint="Invitations and the public list show it." />
        <${Field} label="Seed (optional)" name="seed" autocomplete="off" autocapitalize="off"
          hint="The same seed always gives the same deal, whatever the difficulty. It may not be winnable, and it sets no record." />
        <${Toggle} label="List it publicly" name="listed" defaultChecked=${query.has("listed")}
          hint="Anybody can find it on the front page. Otherwise only the link leads to it." />
        <${Toggle} label="Open cards" name="open"
          hint="Spectators see every table as it is played. Rivals could too, so this is for showing." />
      <//>
    </div>
  <//>`;
}
