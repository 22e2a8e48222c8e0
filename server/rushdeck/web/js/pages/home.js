/** The front page: the player's games, today's challenges, the ways to play, and public races. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { openLobby, practise, quickMatch, raceBot } from "../api/start.js";
import { rulesOf, variants } from "../api/variants.js";
import { CardFace } from "../cards/card.js";
import { OwnRaces } from "../inbox/own-races.js";
import { OwnRounds } from "../inbox/own-rounds.js";
import { ChallengeButton } from "../players/challenge.js";
import { Rivals } from "../players/rivals.js";
import { prefer, preferences } from "../preferences.js";
import { capitalise } from "../ui/format.js";
import { Choice, GameChoice } from "../ui/forms.js";
import { useResource, useStore, useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { Shell } from "../ui/shell.js";
import { html } from "../view.js";
import { DailyTicket } from "./daily-ticket.js";
import { HomeTournaments } from "./home-tournaments.js";
import { ListedRaces, Matches } from "./listed-races.js";

const STRENGTHS = ["easy", "medium", "hard"].map((id) => [id, capitalise(id)]);

export function HomePage() {
  useTitle("Competitive solitaire");
  const id = useStore(session)?.player.id;
  /** @type {import("../ui/hooks.js").Resource<Profile | null>} */
  const profile = useResource(async () => (id ? get(`players/${id}`) : null), [id]);
  const { learned, variant } = useStore(preferences);
  const isNew = !learned && (!id || profile.data?.variants.every(({ games }) => !games));
  /** @param {Rules} rules */
  const streakOf = (rules) =>
    profile.data?.variants.find((v) => v.variant === rules.id)?.streak.current;
  return html`<${Shell}>
    <section class="hero">
      <div>
        <h1>Solitaire is a <em>race</em> now.</h1>
        <p>One deal, the same for everyone. Most cards home wins.</p>
        ${isNew && html`<p><a href="#/learn/${rulesOf(variant).id}">New here? Learn it in a minute</a></p>`}
      </div>
      <div class="hero-fan" aria-hidden="true">
        ${["??", "AS", "JD", "QC", "KH"].map((card) => html`<${CardFace} card=${card} />`)}
      </div>
    </section>
    <${OwnRaces} />
    <${OwnRounds} />
    <section class="tickets" aria-label="Today's challenges">
      ${variants.map((rules) => html`<${DailyTicket} rules=${rules} streak=${streakOf(rules)} />`)}
    </section>
    <${StartOptions} />
    <${HomeTournaments} />
    ${id && html`<${Rivals} key=${id} />`}
    <${ListedRaces} />
    <${Matches} />
  <//>`;
}

function StartOptions() {
  const { variant: preferred, bot } = useStore(preferences);
  const variant = rulesOf(preferred).id;
  const [run, busy] = usePlayerAction();
  /** @param {string} icon @param {string} title @param {string} text @param {() => unknown} start */
  const way = (icon, title, text, start) => html`
    <button class="way" aria-busy=${busy} onClick=${() => run(start)}>
      <span class="way-icon"><${Icon} name=${icon} /></span>
      <b>${title}</b>
      <span>${text}</span>
    </button>`;
  return html`<section class="stack">
    <div class="section-head">
      <h2>Start a race</h2>
      <${GameChoice} value=${variant} onChange=${(/** @type {string} */ variant) => prefer({ variant })} />
    </div>
    <div class="ways">
      ${way("bolt", "Quick match", "Meet a rival for a rated race.", () => quickMatch(variant))}
      ${way("friends", "Race a friend", "Get a link to send them.", () => openLobby({ variant }))}
      ${way("bot", "Race a bot", `${capitalise(bot)}, and ready now.`, () => raceBot(variant, bot))}
      ${way("card", "Practice", "Just you and a fresh deal.", () => practise({ variant }))}
    </div>
    <div class="section-head ways-foot">
      <${ChallengeButton} />
      <a href="#/new">Set up a custom race: more seats, your own seed</a>
      <${Choice} label="Bot strength" showLabel options=${STRENGTHS} value=${bot}
        onChange=${(/** @type {string} */ bot) => prefer({ bot })} />
    </div>
  </section>`;
}
