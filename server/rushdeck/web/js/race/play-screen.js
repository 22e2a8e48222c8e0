/** The table with everything around it, from the countdown to the result. */

import { rulesOf } from "../api/variants.js";
import { prefersReducedMotion } from "../preferences.js";
import { undealt } from "../rules/deal.js";
import { CELEBRATION_MS } from "../table/celebrate.js";
import { Table } from "../table/table.js";
import { useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { announce } from "../ui/messages.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { html, useCallback, useEffect, useLayoutEffect, useMemo, useState } from "../view.js";
import { Actions } from "./actions.js";
import { useHint } from "./hint.js";
import { raceLabel } from "./kinds.js";
import { LosingMove, Notices, Tip, useFinisher } from "./notices.js";
import { ResultSheet } from "./results.js";
import { TournamentName, useNextTable } from "./round.js";
import { Clock, ConnectionState, Countdown, useTimeLimit } from "./status.js";
import { Tracks } from "./tracks.js";

/** @param {{live: import("../live/live-race.js").LiveRace, race: Race, seat: Seat}} props */
export function PlayScreen({ live, race, seat }) {
  const rules = rulesOf(race.variant);
  useTitle(race.status === "waiting" ? "Starting" : rules.name);

  // The first frame has every card in the stock, so that the deal can be seen.
  const deck = useMemo(() => undealt(rules), [rules]);
  const [dealt, setDealt] = useState(Boolean(live.game?.n));
  useLayoutEffect(() => setDealt(true), []);
  const position = (dealt && live.game?.position) || deck;

  const hint = useHint(live, race, position);
  const finisher = useFinisher(live);
  const playing = seat.status === "playing" && live.game !== null;
  const inControl = live.isPlayable && !finisher.running;
  useTimeLimit(live);
  const play = useCallback((/** @type {string} */ move) => live.play(move), [live]);
  const ended = seat.status !== "playing" && seat.status !== "waiting";
  const [showsResult, showResult] = useState(false);
  useEffect(() => {
    if (!ended) return;
    // Let the win animation finish before the result covers the table.
    const delayMs = seat.status === "won" && !prefersReducedMotion() ? CELEBRATION_MS : 0;
    const timer = setTimeout(() => showResult(true), delayMs);
    return () => clearTimeout(timer);
  }, [ended]);
  useEffect(() => {
    if (playing) announce("The cards are dealt. Press question mark for the keys.");
  }, [playing]);

  useNextTable(race);
  const tournament = race.tournament_id;
  return html`<main class="game felt ${sceneClass(rules)}" tabindex="-1"
    data-n=${live.game?.n} data-shown-n=${dealt && !live.game?.isPositionUnknown ? live.game?.shownN : undefined}>
    <header class="hud">
      <a class="icon-button" href=${tournament ? `#/tournament/${tournament}` : "#/"}
        aria-label=${tournament ? "Back to the tournament" : "Home"}><${Icon} name="back" /></a>
      <div class="hud-title">
        ${
          tournament
            ? html`<h1>${raceLabel(race)} · <${TournamentName} id=${tournament} /></h1><p>${rules.name}</p>`
            : html`<h1>${rules.name}</h1><p>${raceLabel(race)}</p>`
        }
      </div>
      <${Clock} live=${live} race=${race} />
      <${ConnectionState} live=${live} />
    </header>
    <div class="stage">
      <${Scenery} rules=${rules} />
      ${!ended && !live.game?.shownN && !hint.move && html`<${Tip} rules=${rules} race=${race} />`}
      <${Table} rules=${rules} position=${position} label="Your table" own suggestion=${hint.move} onMove=${inControl ? play : undefined} />
      ${race.status === "waiting" && html`<${Countdown} live=${live} race=${race} />`}
      ${(playing || (!ended && live.connection === "taken_over")) && html`<${Notices} live=${live} race=${race} finisher=${finisher} />`}
    </div>
    <div class="rivals"><${Tracks} race=${live.asShown(race)} own=${seat.seat} /></div>
    <${Actions} live=${live} race=${race} position=${position} inControl=${inControl} hint=${hint}
      onResults=${ended ? () => showResult(true) : undefined} />
    ${live.losingMove && html`<${LosingMove} live=${live} move=${live.losingMove} />`}
    ${showsResult && html`<${ResultSheet} live=${live} race=${race} seat=${seat} onClose=${() => showResult(false)} />`}
  </main>`;
}
