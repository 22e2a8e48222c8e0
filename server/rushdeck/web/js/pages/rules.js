import { practise } from "../api/start.js";
import { rulesOf, variants } from "../api/variants.js";
import { LESSONS } from "../guide/lessons.js";
import { Tabs } from "../ui/forms.js";
import { useTitle } from "../ui/hooks.js";
import { HowToPlay } from "../ui/how-to-play.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { Shell } from "../ui/shell.js";
import { html } from "../view.js";

/** @param {{args: string[]}} props */
export function RulesPage({ args: [variant] }) {
  const rules = rulesOf(variant);
  useTitle(`How to play ${rules.name}`);
  const [run, busy] = usePlayerAction();
  return html`<${Shell}>
    <div class="section-head">
      <h1>How to play</h1>
      <${Tabs} label="Game" links=${variants.map(({ id, name }) => [`#/rules/${id}`, name, id === rules.id])} />
    </div>
    <div class="panel stack">
      ${LESSONS[rules.id] && html`<div class="buttons"><a class="button" href="#/learn/${rules.id}"><${Icon} name="bulb" />Learn it in a short guided game</a></div>`}
      <${HowToPlay} rules=${rules} />
      <div class="buttons">
        <button class="button primary" aria-busy=${busy}
          onClick=${() => run(() => practise({ variant: rules.id }))}>Practise ${rules.name}</button>
      </div>
    </div>
  <//>`;
}
