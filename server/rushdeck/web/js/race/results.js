/** How a race came out, and what to do next. */

import { practise, quickMatch, rematch } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { standings } from "../live/standings.js";
import { Flag, Rank } from "../pages/entries.js";
import { prefersStillness } from "../preferences.js";
import { shareable } from "../router.js";
import { CELEBRATION_MS } from "../table/celebrate.js";
import { share } from "../ui/clipboard.js";
import { Dialog } from "../ui/dialog.js";
import { ordinal, plural, resultTime, STATUS_WORDS } from "../ui/format.js";
import { useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { PlayerName } from "../ui/player.js";
import { Shell } from "../ui/shell.js";
import { html, useEffect, useState } from "../view.js";
import { RaceBanner } from "./lobby.js";
import { shareText } from "./share-text.js";

/** @typedef {{race: Race, seat: Seat | null}} Props */

/** @param {Race} race @param {Seat | null} seat */
function headline(race, seat) {
  if (!seat) return "Final standings";
  if (race.status !== "finished" || race.seats.length === 1) {
    return seat.status === "won" ? "Every card home!" : `${plural(seat.foundation, "card")} home`;
  }
  if (seat.rank !== 1) return `You came ${ordinal(seat.rank ?? race.seats.length)}`;
  return race.seats.filter(({ rank }) => rank === 1).length > 1
    ? "A dead heat"
    : "You won the race!";
}

/** Over the table, once a win has had its moment. @param {Props & {onClose: () => void}} props */
export function ResultSheet({ race, seat, onClose }) {
  const [due, setDue] = useState(
    seat?.status !== "won" || prefersStillness() || celebrated.has(race.id),
  );
  useEffect(() => {
    celebrated.add(race.id);
    const timer = setTimeout(() => setDue(true), CELEBRATION_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!due) return null;
  return html`<${Dialog} title=${headline(race, seat)} onClose=${onClose}>
    <${Results} race=${race} seat=${seat} />
  <//>`;
}

/** The races whose result has been shown before. @type {Set<string>} */
const celebrated = new Set();

/** @param {Props} props */
export function ResultsPage({ race, seat }) {
  useTitle("Results");
  return html`<${Shell} width="narrow">
    <${RaceBanner} race=${race} />
    <section class="panel stack"><h2>${headline(race, seat)}</h2><${Results} race=${race} seat=${seat} /></section>
  <//>`;
}

/** @param {Props} props */
function Results({ race, seat }) {
  const playing = race.seats.filter(({ status }) => status === "playing").length;
  return html`
    <ol class="standings">
      ${standings(race).map(
        (each) => html`<li key=${each.seat} class=${each.seat === seat?.seat ? "mine" : ""}>
          ${race.seats.length > 1 && html`<${Rank} rank=${each.rank} />`}
          <span class="row-main">
            <${PlayerName} link player=${each.player} kind=${each.kind} you=${each.seat === seat?.seat} />
            <small>
              ${STATUS_WORDS[each.status]} · ${plural(each.n, "move")}${each.struck && " · struck off"}
              <${RatingChange} rating=${each.rating} /> <${Flag} flagged=${each.flagged} />
            </small>
          </span>
          <span class="row-end"><b>${each.foundation}</b><small>${resultTime(each.time_ms)}</small></span>
        </li>`,
      )}
    </ol>
    ${playing > 0 && html`<p class="muted">${playing} still playing. The replay and a rematch open when the race ends.</p>`}
    ${race.outage && html`<p class="muted">The server was down for part of this race, so it is not rated.</p>`}
    <${NextSteps} race=${race} seat=${seat} />`;
}

/** @param {{rating: Seat["rating"]}} props */
function RatingChange({ rating }) {
  if (!rating) return null;
  const change = rating.after - rating.before;
  return html` · Rating ${rating.after}${rating.provisional && "?"}${" "}
    <b class=${change < 0 ? "loss" : "gain"}>${change < 0 ? "−" : "+"}${Math.abs(change)}</b>`;
}

/** @param {Props} props */
function NextSteps({ race, seat }) {
  const [run, busy] = usePlayerAction();
  const { variant } = race;
  const finished = race.status === "finished";
  const board = `#/daily/${variant}/${race.day}`;
  /** @param {string} text @param {() => unknown} start */
  const primary = (text, start) =>
    html`<button class="button primary" aria-busy=${busy} onClick=${() => run(start)}>${text}</button>`;

  let next = null;
  if (race.kind === "daily") {
    next = html`<a class="button primary" href="${board}?around=me">See the leaderboard</a>`;
  } else if (seat && race.seats.length === 1) {
    next = primary("Deal again", () => practise({ variant }));
  } else if (seat && finished && race.seats.every(({ kind }) => kind !== "ghost")) {
    next = primary(race.rematch ? "Accept the rematch" : "Rematch", () => rematch(race));
  }
  const link = shareable(race.kind === "daily" ? board : `#/race/${race.id}`);
  const shareResult = () =>
    seat && share(shareText(race, seat, rulesOf(variant).name, link), "Result copied.");
  return html`
    <div class="buttons fill">
      ${next}
      ${seat && race.kind === "match" && html`<button class="button" onClick=${() => run(() => quickMatch(variant))}>New rival</button>`}
    </div>
    <div class="buttons fill">
      ${finished && html`<a class="button" href="#/replay/${race.id}"><${Icon} name="play" />Replay</a>`}
      ${seat && finished && html`<button class="button" onClick=${shareResult}><${Icon} name="share" />Share</button>`}
      <a class="button" href="#/">Home</a>
    </div>`;
}
