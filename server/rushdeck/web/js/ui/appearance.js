import { CardFace } from "../cards/card.js";
import { prefer, preferences } from "../preferences.js";
import { html } from "../view.js";
import { chime } from "./chime.js";
import { Choice, Toggle } from "./forms.js";
import { useStore } from "./hooks.js";

const THEMES = [
  ["auto", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export function Appearance() {
  const { theme, fourColours, tableMuted } = useStore(preferences);
  return html`<div class="stack">
    <${Choice} label="Theme" showLabel options=${THEMES} value=${theme}
      onChange=${(/** @type {string} */ theme) => prefer({ theme })} />
    <${Toggle} label="Four-colour cards" checked=${fourColours}
      hint="Hearts and diamonds stay warm, spades and clubs stay cool."
      onChange=${() => prefer({ fourColours: !fourColours })} />
    <div class="card-row">
      ${["KS", "QH", "JC", "AD"].map((card) => html`<${CardFace} card=${card} cut="small" />`)}
    </div>
    <${Toggle} label="Sounds at the table" checked=${!tableMuted}
      onChange=${() => prefer({ tableMuted: !tableMuted })} />
    <${SoundToggle} />
  </div>`;
}

export function SoundToggle() {
  const { sound } = useStore(preferences);
  const toggle = () => {
    prefer({ sound: !sound });
    if (!sound) chime();
  };
  return html`<${Toggle} label="Sound in the background" checked=${Boolean(sound)} onChange=${toggle}
    hint="A chime for an invitation or a start, while this tab is out of sight." />`;
}
