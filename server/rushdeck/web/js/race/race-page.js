/** `#/race/{id}`: one address for a race's whole life, for its players and its spectators. */

import { checkSession } from "../account/current.js";
import { session } from "../api/session.js";
import { useOnScreen } from "../inbox/notices.js";
import { LiveRace } from "../live/live-race.js";
import { redirect } from "../router.js";
import { useObservable, useStore } from "../ui/hooks.js";
import { Shell } from "../ui/shell.js";
import { Empty, HomeLink, Loading } from "../ui/states.js";
import { html, useEffect, useLayoutEffect, useMemo, useRef } from "../view.js";
import { Lobby } from "./lobby.js";
import { PlayScreen } from "./play-screen.js";
import { whyCancelled } from "./reasons.js";
import { ResultsPage } from "./results.js";
import { RoundCalledOff } from "./round.js";
import { endSearch } from "./search.js";
import { Spectating } from "./spectating.js";
import { useTakeBack } from "./take-back.js";

/** @param {{args: string[]}} props */
export function RacePage({ args: [id = "none"] }) {
  const live = useObservable(useMemo(() => new LiveRace(id), [id]));
  const token = useStore(session)?.token;
  const { race, seat, connection } = live;

  // A socket is authenticated as one player, so reopen it when the token changes.
  useLayoutEffect(() => {
    live.open();
    return () => live.close();
  }, [live, token]);
  useLayoutEffect(() => () => void endSearch(id, live), [live]);
  useTakeBack(live);
  useOnScreen(id);
  useEffect(() => {
    if (connection === "unauthorized") checkSession();
  }, [connection]);
  useEffect(() => {
    if (race?.moved_to) redirect(`#/race/${race.moved_to}`);
  }, [race?.moved_to]);

  // A player who was seated stays at the table for the result. Later visitors get the results page.
  const wasSeated = useRef(false);
  const started = race?.status === "running" || (race?.status === "waiting" && race.starts_at);
  if (seat && started) wasSeated.current = true;

  if (!race || race.moved_to)
    return html`<${Shell}><${RaceUnavailable} connection=${connection} /><//>`;
  if (race.status === "cancelled" && race.tournament_id)
    return html`<${Shell}><${RoundCalledOff} race=${race} /><//>`;
  if (race.status === "cancelled") {
    return html`<${Shell}>
      <${Empty} whole title="This lobby has closed" text=${whyCancelled(race)}>
        <${HomeLink} />
      <//>
    <//>`;
  }
  if (seat && wasSeated.current)
    return html`<${PlayScreen} live=${live} race=${race} seat=${seat} />`;
  if (race.status === "finished")
    return html`<${ResultsPage} live=${live} race=${race} seat=${seat} />`;
  return html`<${started ? Spectating : Lobby} live=${live} race=${race} />`;
}

/** @param {{connection: import("../live/socket.js").Connection}} props */
function RaceUnavailable({ connection }) {
  if (connection === "no_race") {
    return html`<${Empty} whole icon="warning" title="No such race" text="Check that you have the whole link.">
      <${HomeLink} />
    <//>`;
  }
  if (connection === "refused") {
    return html`<${Empty} whole icon="warning" title="The server refused this page"
      text="It does not take connections from this address. Tell whoever runs it." />`;
  }
  return html`<${Loading} label=${connection === "reconnecting" ? "Still trying to reach the server" : "Finding the table"} />`;
}
