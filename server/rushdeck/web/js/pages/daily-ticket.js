/** One game's challenge of the day, and where the player stands with it. */

import { get, hasCode } from "../api/http.js";
import { session } from "../api/session.js";
import { attemptDaily, practise } from "../api/start.js";
import { inbox } from "../inbox/inbox.js";
import { policyOf } from "../race/kinds.js";
import { capitalise, plural, resultTime, roughly } from "../ui/format.js";
import { useResource, useStore } from "../ui/hooks.js";
import { tagline } from "../ui/how-to-play.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { html, useEffect } from "../view.js";
import { useDailyRank } from "./daily-rank.js";

const REFRESH_MS = 60_000;

/** @param {Daily} daily */
function facts({ difficulty, entries, closes_at }) {
  const left = roughly(Date.parse(closes_at) - Date.now());
  return [
    difficulty && capitalise(difficulty),
    entries && plural(entries, "player"),
    `${left} left`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {unknown} error */
function whyMissing(error) {
  if (!error) return "Today's deal";
  return hasCode(error, "unreachable")
    ? "The server cannot be reached."
    : "Today's deal is not ready yet.";
}

/** @param {{rules: Rules, streak?: number}} props */
export function DailyTicket({ rules, streak }) {
  const playerId = useStore(session)?.player.id;
  /** @type {import("../ui/hooks.js").Resource<Daily>} */
  const daily = useResource(() => get(`daily/${rules.id}/today`), [playerId], REFRESH_MS);
  const { data, error } = daily;
  // An attempt can begin or end on another device, or be resigned from this page.
  const races = useStore(inbox);
  const isUnderWay = races?.some((race) => race.variant === rules.id && policyOf(race).isDaily);
  const shownUnderWay = data && ["waiting", "running"].includes(data.attempt?.status ?? "");
  const isStale = races && data && isUnderWay !== shownUnderWay;
  useEffect(() => void (isStale && daily.reload()), [isStale]);
  // An inbox that arrives shows that the connection is back.
  useEffect(() => void (error && daily.reload()), [races]);
  const [run, busy] = usePlayerAction();
  const result = data?.attempt?.status === "finished" && data.attempt.seats[0];
  const rank = useDailyRank(data?.attempt);
  const untried = !data?.attempt;
  return html`<article class="ticket felt ${sceneClass(rules)}">
    <${Scenery} rules=${rules} />
    <p class="eyebrow">Daily challenge</p>
    ${Boolean(streak) && html`<p class="streak"><${Icon} name="flame" />${streak}-day streak</p>`}
    <h2>${rules.name}</h2>
    <p>${result ? `You placed ${plural(result.foundation, "card")} in ${resultTime(result.time_ms)}.` : tagline(rules)}
      ${rank && html` That is <b>${rank}</b> so far.`}</p>
    <p class="ticket-facts">${data ? facts(data) : whyMissing(error)}</p>
    ${untried && html`<p><b>You get one attempt a day.</b></p>`}
    <div class="buttons">
      ${
        result
          ? html`<a class="button light" href="#/daily/${rules.id}/today?around=me">See where you stand</a>`
          : html`<button class="button primary" aria-busy=${busy}
              onClick=${() => run(() => attemptDaily(rules.id))}>
              ${data?.attempt ? "Resume today's deal" : "Play today's deal"}<${Icon} name="arrow" />
            </button>`
      }
      ${
        untried &&
        html`<button class="link" aria-busy=${busy}
          onClick=${() => run(() => practise({ variant: rules.id }))}>Practise first</button>`
      }
    </div>
  </article>`;
}
