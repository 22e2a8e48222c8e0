/** How a race came out, and what to do next. */

import { KeepAccountOffer } from "../account/offer.js";
import { practise, quickMatch, raceBot } from "../api/start.js";
import { rulesOf } from "../api/variants.js";
import { standings } from "../live/standings.js";
import { useDailyRank } from "../pages/daily-rank.js";
import { Flag, Rank } from "../pages/entries.js";
import { ReportSeat } from "../players/report.js";
import { shareable } from "../router.js";
import { share } from "../ui/clipboard.js";
import { Dialog } from "../ui/dialog.js";
import { movesOf, ordinal, plural, resultTime, statusOf } from "../ui/format.js";
import { useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePlayerAction } from "../ui/identity.js";
import { PlayerName } from "../ui/player.js";
import { Shell } from "../ui/shell.js";
import { html } from "../view.js";
import { Claim } from "./claim.js";
import { policyOf } from "./kinds.js";
import { RaceBanner } from "./lobby.js";
import { ownDeparture, whyUnrated } from "./reasons.js";
import { Rematch } from "./rematch.js";
import { AfterRound } from "./round.js";
import { shareText } from "./share-text.js";

/** @typedef {{live: import("../live/live-race.js").LiveRace, race: Race, seat: Seat | null}} Props */

/** Whether this seat won outright. For the first to clear the deal, that is known before the end.
 * @param {Race} race @param {Seat | null} seat */
function beatEverybody(race, seat) {
  // A round's table may be only a part of its field.
  if (race.tournament_id) return false;
  const [first, second] = standings(race);
  const settled = race.status === "finished" || seat?.status === "won";
  return settled && first?.seat === seat?.seat && first.foundation > 0 && second?.rank > 1;
}

/** @param {Race} race @param {Seat | null} seat */
function headline(race, seat) {
  if (!seat) return race.tournament_id ? "Results at this table" : "Final standings";
  if (seat.struck) return "Your result was struck off";
  if (seat.ended_by === "forfeit") return "You forfeited this round";
  if (beatEverybody(race, seat)) return "You won the race!";
  if (race.status !== "finished" || race.seats.length === 1 || race.tournament_id) {
    return seat.status === "won" ? "Every card home!" : `${plural(seat.foundation, "card")} home`;
  }
  if (seat.rank === 1 && !seat.foundation) return "No winner";
  return seat.rank === 1 ? "A dead heat" : `You came ${ordinal(seat.rank ?? race.seats.length)}`;
}

/** The results, in a dialog over the table. @param {Props & {onClose: () => void}} props */
export function ResultSheet({ live, race, seat, onClose }) {
  const triumph = seat?.status === "won" || beatEverybody(race, seat);
  return html`<${Dialog} title=${headline(race, seat)} look=${triumph ? "triumph" : undefined} onClose=${onClose}>
    <${Results} live=${live} race=${race} seat=${seat} />
  <//>`;
}

/** @param {Props} props */
export function ResultsPage({ live, race, seat }) {
  useTitle("Results");
  return html`<${Shell} width="narrow">
    <${RaceBanner} race=${race} />
    <section class="panel stack"><h2>${headline(race, seat)}</h2><${Results} live=${live} race=${race} seat=${seat} /></section>
  <//>`;
}

/** @param {Props} props */
function Results({ live, race, seat }) {
  const playing = race.seats.filter(({ status }) => status === "playing").length;
  const anyCards = race.seats.some(({ foundation }) => foundation > 0);
  const dailyRank = useDailyRank(seat && policyOf(race).isDaily ? race : null);
  const notes = [
    ownDeparture(race),
    seat?.ended_by === "claim" && "You were away, so a rival who had finished ended your game.",
    seat?.ended_by === "forfeit" &&
      "You made no move in the first two minutes, so it scores no points.",
    seat?.ended_by === "removal" &&
      race.tournament_id &&
      "You are no longer in this tournament, so your game was ended.",
    race.outage && race.unrated_reason !== "outage" && "The server was down for part of this race.",
    whyUnrated(race),
    race.hinted && "Played with hints, so it sets no record.",
  ];
  return html`<div class="outcome">
    <div class="stack">
      ${dailyRank && html`<p class="daily-rank" role="status">You are <b>${dailyRank}</b> on the day's leaderboard${!race.seed && ", so far"}.</p>`}
      <ol class="standings">
        ${standings(race).map(
          (each) => html`<li key=${each.seat} class=${each.seat === seat?.seat ? "mine" : ""}>
            ${race.seats.length > 1 && anyCards && html`<${Rank} rank=${each.rank} scored=${each.foundation > 0} />`}
            <span class="row-main">
              <${PlayerName} link player=${each.player} kind=${each.kind} you=${each.seat === seat?.seat} />
              <small>
                ${statusOf(each)} · ${movesOf(each)}${each.struck && " · struck off"}
                ${" "}<${Flag} flagged=${each.flagged} />
              </small>
              <${RatingChange} rating=${each.rating} />
            </span>
            <span class="row-end"><b>${each.foundation}</b><small>${each.foundation ? resultTime(each.time_ms) : "–"}</small></span>
          </li>`,
        )}
      </ol>
      ${playing > 0 && html`<p class="muted">${playing} still playing. ${!race.tournament_id && "The replay and a rematch open when the race ends."}</p>`}
      ${seat && playing > 0 && html`<${Claim} live=${live} race=${race} />`}
      ${notes.map((note) => note && html`<p class="muted">${note}</p>`)}
    </div>
    <div class="stack">
      <${race.tournament_id ? AfterRound : NextSteps} race=${race} seat=${seat} />
      ${seat && (race.rated || policyOf(race).leaderboardLink(race)) && html`<${KeepAccountOffer} player=${seat.player} />`}
      <${ReportSeat} race=${race} />
    </div>
  </div>`;
}

/** @param {{rating: Seat["rating"]}} props */
function RatingChange({ rating }) {
  if (!rating) return null;
  const change = rating.after - rating.before;
  return html`<small>${rating.provisional ? "Provisional rating" : "Rating"} ${rating.after}${" "}
    <b class=${change < 0 ? "loss" : "gain"}>${change < 0 ? "−" : "+"}${Math.abs(change)}</b></small>`;
}

/** @param {Omit<Props, "live">} props */
function NextSteps({ race, seat }) {
  const [run, busy] = usePlayerAction();
  const { variant, time_limit_s, open, listed, title, chosen_difficulty: difficulty } = race;
  const settings = { time_limit_s, open, listed, title, difficulty };
  const finished = race.status === "finished";
  // While a daily is sealed, only its own player can replay an attempt.
  const replayable = finished && Boolean(race.seed || seat);
  const strength = race.seats.find((each) => each.strength)?.strength;
  const policy = policyOf(race);
  const leaderboard = policy.leaderboardLink(race);
  /** @param {string} text @param {() => unknown} start */
  const primary = (text, start) =>
    html`<button class="button primary" aria-busy=${busy} onClick=${() => run(start)}>${text}</button>`;

  let next = null;
  if (leaderboard) {
    next = html`<a class="button primary" href="${leaderboard}${seat ? "?around=me" : ""}">See the leaderboard</a>`;
  } else if (seat && race.seats.length === 1) {
    next = primary("Deal again", () => practise({ variant, ...settings }));
  } else if (seat && finished && race.seats.every(({ kind }) => kind !== "ghost")) {
    next = html`<${Rematch} race=${race} />`;
  } else if (seat && strength && race.open) {
    // In an open race the bot plays on in real time, so offer a new race without waiting for it.
    next = primary("Race another bot", () => raceBot(variant, strength, settings));
  }
  const link = shareable(leaderboard ?? `#/race/${race.id}`);
  const shareResult = () =>
    seat && share(shareText(race, seat, rulesOf(variant).name, link), "Result copied.");
  return html`
    <div class="buttons fill">
      ${next}
      ${seat && policy.searchesForRival && html`<button class="button" onClick=${() => run(() => quickMatch(variant))}>New rival</button>`}
    </div>
    <div class="buttons fill">
      ${replayable && html`<a class="button" href="#/replay/${race.id}"><${Icon} name="play" />Replay</a>`}
      ${seat && finished && html`<button class="button" onClick=${shareResult}><${Icon} name="share" />Share</button>`}
      <a class="button" href="#/">Home</a>
    </div>`;
}
