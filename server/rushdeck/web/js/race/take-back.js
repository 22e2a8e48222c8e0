/** Takes a seat back once the window that took it over has gone. */

import { useStore } from "../ui/hooks.js";
import { tabHidden } from "../ui/tab.js";
import { useEffect } from "../view.js";

const POLL_MS = 2000;

/** @param {import("../live/live-race.js").LiveRace} live */
export function useTakeBack(live) {
  const hidden = useStore(tabHidden);
  const isOver = () => live.race?.status === "finished" || live.race?.status === "cancelled";
  // A hidden tab waits until it is looked at, so that it never takes a game from one in view.
  const waiting = live.connection === "taken_over" && !hidden && !isOver();
  useEffect(() => {
    if (!waiting) return;
    const check = () =>
      live.refresh().then(
        () => live.connection !== "taken_over" || isOver() || live.seat?.connected || live.open(),
        // The next check tries again.
        () => undefined,
      );
    const timer = setInterval(check, POLL_MS);
    return () => clearInterval(timer);
  }, [live, waiting]);
}
