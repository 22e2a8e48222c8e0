/** A tournament that stays fresh, with the server's clock and the requests that change it. */

import { get, send } from "../api/http.js";
import { session } from "../api/session.js";
import { tournamentNames } from "../api/tournaments.js";
import { inboxRounds } from "../inbox/inbox.js";
import { useStore } from "../ui/hooks.js";
import { usePolled } from "../ui/polling.js";
import { useEffect, useRef } from "../view.js";
import { headlineOf, isOver, runningRound } from "./phase.js";

// A hundred pages at this rate, with their standings, make about 40 requests per second.
export const LIVE_MS = 5000;
export const IDLE_MS = 30_000;
const SOONEST_MS = 1000;
/** The wait for each entrant, over which a whole field spreads its requests for the same news. */
const SPREAD_MS = 5;

/**
 * @typedef {object} View What each part of a tournament's page is given.
 * @property {Tournament} tournament
 * @property {() => number} now The server's clock.
 * @property {(action: string, body?: object, method?: string) => Promise<Tournament>} act
 */

/** Asks sooner when a round is about to open or close, or has just closed. @param {Tournament} tournament */
function waitMs(tournament) {
  if (isOver(tournament)) return IDLE_MS;
  const due = headlineOf(tournament).until ?? runningRound(tournament)?.closes_at;
  const leftMs = Date.parse(due ?? "") - Date.parse(tournament.now);
  return leftMs > -LIVE_MS ? Math.min(Math.max(leftMs, SOONEST_MS), LIVE_MS) : LIVE_MS;
}

/** An entrant's inbox tells of a change before the next poll would.
 * @param {string} id @param {import("../ui/hooks.js").Resource<Tournament>} resource */
function useInboxNews(id, { data, reload }) {
  const news = JSON.stringify(useStore(inboxRounds).filter((each) => each.tournament_id === id));
  useEffect(() => {
    if (!data) return;
    const timer = setTimeout(reload, Math.random() * Math.min(data.entrants * SPREAD_MS, LIVE_MS));
    return () => clearTimeout(timer);
  }, [news]);
}

/** @param {string} id */
export function useTournament(id) {
  const path = `tournaments/${encodeURIComponent(id)}`;
  const offsetMs = useRef(0);
  /** @param {Tournament} tournament */
  const received = (tournament) => {
    offsetMs.current = Date.parse(tournament.now) - Date.now();
    tournamentNames.set(tournament.id, tournament.name);
    return tournament;
  };
  const me = useStore(session)?.player.id;
  // A visitor who takes a name keeps the page in view while their own answer loads.
  const resource = usePolled(() => get(path).then(received), [id], waitMs, me);
  useInboxNews(id, resource);
  /** @type {View["act"]} */
  const act = async (action, body, method = "POST") => {
    try {
      const tournament = received(await (await send(method, `${path}/${action}`, body)).json());
      resource.set(tournament);
      return tournament;
    } catch (error) {
      // A refusal usually means that the page is behind.
      resource.reload();
      throw error;
    }
  };
  return { resource, act, now: () => Date.now() + offsetMs.current };
}
