/** The server at a glance. */

import { rulesOf } from "../api/variants.js";
import { html } from "../view.js";

/** @param {{title: string, figures: [string, number, string?][]}} props */
const Figures = ({ title, figures }) => html`
  <section class="panel stack" aria-label=${title}>
    <h2>${title}</h2>
    <dl class="figures">${figures.map(([name, count, href]) => {
      const text = count.toLocaleString("en-GB");
      return html`<div><dt>${name}</dt>
        <dd>${href ? html`<a href=${href} aria-label="${name}: ${text}">${text}</a>` : text}</dd></div>`;
    })}</dl>
  </section>`;

/** @param {{counts: Overview}} props */
export const AtAGlance = ({ counts }) => html`
  <div class="pair console-overview">
    <${Figures} title="Now" figures=${[
      ["Online", counts.online, "#/moderation/players?only=online"],
      ["Races running", counts.races_running],
      ["Races waiting", counts.races_waiting],
      ["Players", counts.players, "#/moderation/players"],
      ["Banned", counts.banned, "#/moderation/players?only=banned"],
    ]} />
    <${Figures} title="Waiting for a moderator" figures=${[
      ["Reports", counts.open_reports, "#/moderation/reports"],
      ["Evidence", counts.open_evidence, "#/moderation/evidence"],
    ]} />
    ${counts.variants.map(
      (game) =>
        html`<${Figures} title="${rulesOf(game.variant).name} today" figures=${[
          ["Daily results", game.daily_results, `#/daily/${game.variant}/today`],
          ["Of those, flagged", game.flagged],
          ["Races finished", game.races],
          ["Deals in the pool", game.pool],
        ]} />`,
    )}
  </div>`;
