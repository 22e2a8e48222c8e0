/** A player's record: figures for each game, their rating history, and their races. */

import { get } from "../api/http.js";
import { session } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { ConsoleLink } from "../players/console-link.js";
import { PlayerActions } from "../players/player-actions.js";
import { raceDate, raceLabel } from "../race/kinds.js";
import { Chart } from "../ui/chart.js";
import { dateOf, ordinal, plural, resultTime } from "../ui/format.js";
import { useResource, useStore, useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { usePaged } from "../ui/paged.js";
import { Avatar, Names } from "../ui/player.js";
import { Shell } from "../ui/shell.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html } from "../view.js";

const REFRESH_MS = 15_000;

/** @param {{args: string[]}} props */
export function ProfilePage({ args: [id = ""] }) {
  const own = useStore(session)?.player.id === id;
  /** @type {import("../ui/hooks.js").Resource<Profile>} */
  const profile = useResource(() => get(`players/${encodeURIComponent(id)}`), [own], REFRESH_MS);
  useTitle(profile.data?.player.name ?? "Player");
  /** @param {Profile} profile */
  const draw = ({ player, created_at, variants, online, current_race }) => html`
    <div class="section-head">
      <div class="profile-head">
        <${Avatar} player=${player} online=${online} />
        <div>
          <h1><bdi>${player.name}</bdi></h1>
          <p class="muted">${online && html`<b class="gain">Online</b> · `}${player.bot ? "A bot, playing" : "Playing"} since ${dateOf(created_at)}</p>
        </div>
      </div>
      ${
        own
          ? html`<div class="buttons">
              <a class="button" href="#/account"><${Icon} name="user" />Account</a>
              <${ConsoleLink} player=${player} />
            </div>`
          : html`<${PlayerActions} player=${player} currentRace=${current_race} />`
      }
    </div>
    <div class="pair">${variants.map((record) => html`<${GameRecord} id=${player.id} record=${record} />`)}</div>
    <section class="stack"><h2>Races</h2><${History} id=${player.id} own=${own} /></section>`;
  return html`<${Shell}>${whenLoaded(profile, draw, { whole: true })}<//>`;
}

/** @param {{id: string, record: VariantProfile}} props */
function GameRecord({ id, record: { variant, games, wins, firsts, best_time, streak, rating } }) {
  const figures = [
    [rating?.provisional ? "Rating, provisional" : "Rating", rating?.rating ?? "–"],
    ["Best time", best_time ? html`<${BestTime} id=${id} best=${best_time} />` : "–"],
    [`Streak, best ${streak.best}`, streak.current],
    ["Games", games],
    ["Cleared", wins],
    ["First places", firsts],
  ];
  return html`<section class="panel stack">
    <h2>${rulesOf(variant).name}</h2>
    <dl class="figures">${figures.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
    ${
      rating
        ? html`<${RatingChart} id=${id} variant=${variant} />`
        : html`<p class="chart-blank">A rating comes with the first quick match.</p>`
    }
  </section>`;
}

/** @param {{id: string, best: NonNullable<VariantProfile["best_time"]>}} props */
function BestTime({ id, best: { time_ms, race_id, seat, sealed } }) {
  if (sealed && id !== session.value?.player.id) return resultTime(time_ms);
  return html`<a href="#/replay/${race_id}?seat=${seat}">${resultTime(time_ms)}</a>`;
}

/** @param {{id: string, variant: string}} props */
function RatingChart({ id, variant }) {
  /** @type {import("../ui/hooks.js").Resource<{points: {at: string, rating: number}[]}>} */
  const history = useResource(() => get(`players/${id}/ratings/${variant}`, { limit: 200 }), []);
  return whenLoaded(history, ({ points: newestFirst }) => {
    const points = newestFirst.toReversed();
    const [first, last] = [points[0], newestFirst[0]];
    if (!first) return null;
    const ratings = points.map(({ rating }) => rating);
    const yRange = [
      Math.floor(Math.min(...ratings) / 50 - 0.2) * 50,
      Math.ceil(Math.max(...ratings) / 50 + 0.2) * 50,
    ];
    const line = (ratings.length > 1 ? ratings : [first.rating, first.rating]).map((rating, i) => [
      i,
      rating,
    ]);
    return html`<${Chart} lines=${[line]} xRange=${[0, line.length - 1]} yRange=${yRange}
      label="Rating over ${plural(points.length, "race")}, from ${first.rating} to ${last.rating}"
      xLabels=${[dateOf(first.at), dateOf(last.at)]} marks=${[{ x: line.length - 1, y: last.rating, line: 0 }]} />`;
  });
}

/** @param {{id: string, own: boolean}} props */
function History({ id, own }) {
  /** @type {(cursor: string | null) => Promise<{races: Race[], next: string | null}>} */
  const load = (cursor) => get(`players/${id}/races`, { cursor, limit: 20 });
  const list = usePaged(load, [own], (pages) => {
    const races = pages.flatMap((page) => page.races).filter((race) => race.status !== "cancelled");
    if (races.length)
      return html`<ul>${races.map((race) => html`<${PastRace} race=${race} id=${id} />`)}</ul>`;
    return html`<${Empty} title="No races yet"
      text=${own ? "Your games will be kept here, each with its replay." : "Only public races are shown."} />`;
  });
  return html`<div class="panel flush">${list}</div>`;
}

/** @param {{race: Race, id: string}} props */
function PastRace({ race, id }) {
  const seat = race.seats.find((each) => each.player.id === id && each.kind !== "ghost");
  const rivals = race.seats.filter((each) => each !== seat);
  const anyCards = race.seats.some(({ foundation }) => foundation > 0);
  const ranked = rivals.length && seat?.rank && anyCards ? `${ordinal(seat.rank)} · ` : "";
  const place = seat?.struck ? "struck off · " : ranked;
  return html`<li><a class="row" href="#/race/${race.id}">
    <span class="row-main">
      <b>${raceLabel(race)}${rivals.length > 0 && html` against <${Names} players=${rivals.map(({ player }) => player)} />`}</b>
      <small>${rulesOf(race.variant).name} · ${raceDate(race)}</small>
    </span>
    ${
      race.status === "finished" && seat
        ? html`<span class="row-end"><b>${place}${plural(seat.foundation, "card")}</b><small>${resultTime(seat.time_ms)}</small></span>`
        : html`<span class="tag">${race.status === "running" ? "under way" : "waiting"}</span>`
    }
    <${Icon} name="forward" />
  </a></li>`;
}
