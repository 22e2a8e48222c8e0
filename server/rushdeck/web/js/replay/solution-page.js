/** `#/solution/{game}/{day}`: a past daily's solution, played out. */

import { ApiError, get } from "../api/http.js";
import { rulesOf } from "../api/variants.js";
import { commitment, deal } from "../rules/deal.js";
import { dayName } from "../ui/format.js";
import { useResource, useTitle } from "../ui/hooks.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html } from "../view.js";
import { fromLine } from "./timeline.js";
import { Viewer } from "./viewer.js";

const THE_DEAL = { pane: 0, n: 0 };

/** @param {Rules} rules @param {string} day */
async function load(rules, day) {
  /** @type {Daily} */
  const daily = await get(`daily/${rules.id}/${day}`);
  const { seed, solution } = daily;
  if (!seed || !solution)
    throw new ApiError("sealed", "The solution opens once the day's last attempt has ended.");
  if (commitment(rules, seed) !== daily.commitment)
    throw new Error("This browser hashed the day's seed and did not get its commitment.");
  return { day: daily.day, timeline: fromLine(rules, deal(rules, seed), solution) };
}

/** @param {{args: string[]}} props */
export function SolutionPage({ args: [variant, wanted = "today"] }) {
  useTitle("The solution");
  const rules = rulesOf(variant);
  const loaded = useResource(() => load(rules, wanted), []);
  /** @param {Awaited<ReturnType<typeof load>>} solved */
  const draw = ({ day, timeline }) => html`
    <div class="section-head replay-head">
      <div>
        <h1>${rules.name}</h1>
        <p class="muted">Daily challenge · ${dayName(day)} · <a href="#/daily/${rules.id}/${day}">Leaderboard</a></p>
      </div>
    </div>
    <${Viewer} rules=${rules} focus=${THE_DEAL}
      panes=${[{ name: "The solution", title: html`<span class="player">The solution</span>`, timeline }]} />`;
  return html`<${Shell} width="wide">${whenLoaded(loaded, draw, { whole: true })}<//>`;
}
