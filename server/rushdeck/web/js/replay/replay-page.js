/** `#/replay/{id}`, with `?seat=` to put a seat first, or `?line=` for a solver's win. */

import { getWithRetry } from "../api/http.js";
import { session } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { standings } from "../live/standings.js";
import { raceDate, raceLabel } from "../race/kinds.js";
import { RoundLink } from "../race/round.js";
import { redirect } from "../router.js";
import { DEAL_VERSION, deal } from "../rules/deal.js";
import { ordinal } from "../ui/format.js";
import { Tabs } from "../ui/forms.js";
import { useResource, useTitle } from "../ui/hooks.js";
import { PlayerName } from "../ui/player.js";
import { Shell } from "../ui/shell.js";
import { Loading, whenLoaded } from "../ui/states.js";
import { html, useMemo, useState } from "../view.js";
import { AnalysisPanel, turningPointOf, useAnalysis } from "./analysis.js";
import { Proof } from "./proof.js";
import { fromBoards, fromLine, fromSeed } from "./timeline.js";
import { Viewer } from "./viewer.js";

/** @import { Timeline } from "./timeline.js" */
/** @typedef {{replay: Replay, timelineOf: (seat: number) => Timeline}} Loaded */

/** @param {string} id @param {AbortSignal} signal @param {() => void} onWait
 * @returns {Promise<Loaded>} */
async function load(id, signal, onWait) {
  /** @param {string} path */
  const get = (path) => getWithRetry(path, signal, onWait);
  const path = `races/${encodeURIComponent(id)}/replay`;
  /** @type {Replay} */
  const replay = await get(path);
  const rules = rulesOf(replay.variant);
  const { seed, seats } = replay;
  if (replay.deal_version !== DEAL_VERSION)
    throw new Error("This replay needs a newer page. Reload it.");
  if (seed === null) {
    const [{ seat, events }] = seats;
    const own = await fromBoards(
      rules,
      events,
      async (n) => (await get(`${path}/${seat}/${n}`)).board,
    );
    return { replay, timelineOf: () => own };
  }
  // A race may have a hundred seats, so compute a timeline only when it is shown.
  /** @type {Record<number, Timeline>} */
  const timelines = {};
  /** @param {number} seat */
  const timelineOf = (seat) => {
    timelines[seat] ??= fromSeed(
      rules,
      seed,
      seats.find((each) => each.seat === seat)?.events ?? [],
    );
    return timelines[seat];
  };
  return { replay, timelineOf };
}

/** @param {{args: string[], query: URLSearchParams}} props */
export function ReplayPage({ args: [id = "none"], query }) {
  useTitle("Replay");
  const [waited, setWaited] = useState(false);
  const loaded = useResource((signal) => load(id, signal, () => setWaited(true)), []);
  if (waited && !loaded.data && !loaded.error) {
    return html`<${Shell} width="wide"><${Loading} label="The server is busy. Waiting for a turn" /><//>`;
  }
  return html`<${Shell} width="wide">
    ${whenLoaded(loaded, (data) => html`<${Review} ...${data} query=${query} />`, { whole: true })}
  <//>`;
}

/** Two seats: those asked for, then the viewer's own, then the best.
 * @param {Race} race @param {URLSearchParams} query */
function seatsToShow(race, query) {
  const ranked = standings(race);
  const asked = query
    .getAll("seat")
    .flatMap((number) => ranked.filter(({ seat }) => String(seat) === number));
  const own = ranked.filter(({ player }) => player.id === session.value?.player.id);
  // One seat may be asked for twice, or choosing for one pane could change the other.
  const rest = [...new Set([...own, ...ranked])].filter((seat) => !asked.includes(seat));
  return [...asked, ...rest].slice(0, Math.min(ranked.length, 2));
}

/** @param {Loaded & {query: URLSearchParams}} props */
function Review({ replay, timelineOf, query }) {
  const { race, seed, solution } = replay;
  const rules = rulesOf(race.variant);
  const analysis = useAnalysis(replay);
  // A move to show once the page is at `address`, which a link reaches only after its click.
  const [focus, setFocus] = useState(
    /** @type {{address: string, pane: number, n: number} | null} */ (null),
  );
  const shown = seatsToShow(race, query).map((seat) => ({ seat, timeline: timelineOf(seat.seat) }));
  /** @param {(number | string)[]} seats */
  const addressOf = (seats) => `#/replay/${race.id}?${seats.map((n) => `seat=${n}`).join("&")}`;
  const here = addressOf(shown.map(({ seat }) => seat.seat));
  /** @param {number | string | null} seat */
  const resultOf = (seat) =>
    analysis.data?.seats.find((each) => String(each.seat) === String(seat));

  const wanted = query.get("line");
  const missed = resultOf(wanted);
  const line = useMemo(() => {
    if (wanted === "solution" && seed && solution) {
      return { name: "The solution", timeline: fromLine(rules, deal(rules, seed), solution) };
    }
    if (!missed?.line || missed.last_winnable_n === null) return null;
    const start = timelineOf(missed.seat).positions[missed.last_winnable_n];
    return {
      name: `The win after move ${missed.last_winnable_n}`,
      timeline: fromLine(rules, start, missed.line),
    };
  }, [wanted, missed]);

  /** @param {number} pane @param {string} number */
  const choose = (pane, number) =>
    redirect(addressOf(shown.map(({ seat }, i) => (i === pane ? number : seat.seat))));
  const panes = line
    ? [{ ...line, title: html`<span class="player">${line.name}</span>` }]
    : shown.map(({ seat, timeline }, pane) => ({
        name: seat.player.name,
        title: html`<${SeatTitle} race=${race} seat=${seat} onChoose=${choose.bind(null, pane)} />`,
        timeline,
        turningPoint: turningPointOf(resultOf(seat.seat)),
      }));
  /** @param {number} pane @param {number} n */
  const showMove = (pane, n) => {
    if (line) redirect(here);
    setFocus({ address: here, pane, n });
  };
  /** @param {number} seat */
  const linkToWin = (seat) => {
    const href = `${here}&line=${seat}`;
    return { href, onClick: () => setFocus({ address: href, pane: 0, n: 0 }) };
  };
  const address = line ? `${here}&line=${wanted}` : here;
  const views = [
    [here, "The race", !line],
    [`${here}&line=solution`, "The solution", Boolean(line) && !missed],
  ];
  return html`
    <div class="section-head replay-head">
      <div>
        <h1>${rules.name}</h1>
        <p class="muted">${race.tournament_id ? html`<${RoundLink} race=${race} />` : raceLabel(race)} · ${raceDate(race)} · <a href="#/race/${race.id}">Results</a></p>
      </div>
      <${Proof} rules=${rules} replay=${replay} />
      ${(solution || line) && html`<${Tabs} label="Replay" links=${solution ? views : views.slice(0, 1)} />`}
    </div>
    <${Viewer} rules=${rules} panes=${panes} focus=${focus?.address === address ? focus : null}>
      <${AnalysisPanel} replay=${replay} analysis=${analysis} shown=${shown} onShow=${showMove} linkToWin=${linkToWin} />
    <//>`;
}

/** @param {{race: Race, seat: Seat, onChoose: (seat: string) => void}} props */
function SeatTitle({ race, seat, onChoose }) {
  if (race.seats.length <= 2)
    return html`<${PlayerName} player=${seat.player} kind=${seat.kind} />`;
  return html`<select aria-label="Seat to show" value=${seat.seat}
    onChange=${(/** @type {{currentTarget: HTMLSelectElement}} */ event) => onChoose(event.currentTarget.value)}>
    ${standings(race).map((each) => html`<option value=${each.seat}>${each.foundation ? `${ordinal(each.rank)} · ` : ""}${each.player.name}</option>`)}
  </select>`;
}
