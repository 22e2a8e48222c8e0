/** Starts the game, and picks the page that the URL names. */

import { loadVariants } from "./api/variants.js";
import { CardArt } from "./cards/art.js";
import { callAttention, reportLosses, reportRefusals } from "./inbox/attention.js";
import { followInbox } from "./inbox/inbox.js";
import { Tray } from "./inbox/tray.js";
import { AccountPage } from "./pages/account.js";
import { HomePage } from "./pages/home.js";
import { DailyPage, LeaderboardPage } from "./pages/leaderboards.js";
import { NewRacePage } from "./pages/new-race.js";
import { ProfilePage } from "./pages/profile.js";
import { RulesPage } from "./pages/rules.js";
import { RacePage } from "./race/race-page.js";
import { route } from "./router.js";
import { openDialogs } from "./ui/dialog.js";
import { useResource, useStore, useTitle } from "./ui/hooks.js";
import { NameDialog } from "./ui/identity.js";
import { announce, currentToast } from "./ui/messages.js";
import { Shell } from "./ui/shell.js";
import { Empty, Failure, HomeLink, Loading, whenLoaded } from "./ui/states.js";
import { html, render, useLayoutEffect, useRef } from "./view.js";

/** A page whose code is fetched when it is first opened, which keeps the first load small.
 * @template Module @param {() => Promise<Module>} load @param {keyof Module} name */
const onDemand = (load, name) => (/** @type {object} */ props) => {
  const { data, error } = useResource(load, []);
  useLayoutEffect(focusMain, [data]);
  if (data) return html`<${data[name]} ...${props} />`;
  // A browser remembers a failed import until the page is loaded again.
  const failure = new Error("Check your connection and try again.");
  return html`<${Shell}>
    ${error ? html`<${Failure} whole error=${failure} retry=${() => location.reload()} />` : html`<${Loading} />`}
  <//>`;
};

/** As after a real page load, a screen reader starts again from the top. */
const focusMain = () => document.querySelector("main")?.focus({ preventScroll: true });

/** Each page gets the rest of the path as `args`. */
const PAGES = new Map(
  Object.entries({
    "": HomePage,
    account: AccountPage,
    club: onDemand(() => import("./clubs/club-page.js"), "ClubPage"),
    clubs: onDemand(() => import("./clubs/clubs-page.js"), "ClubsPage"),
    daily: DailyPage,
    leaderboards: LeaderboardPage,
    new: NewRacePage,
    player: ProfilePage,
    race: RacePage,
    replay: onDemand(() => import("./replay/replay-page.js"), "ReplayPage"),
    rules: RulesPage,
    tournament: onDemand(() => import("./tournaments/tournament-page.js"), "TournamentPage"),
    tournaments: onDemand(() => import("./tournaments/tournaments-page.js"), "TournamentsPage"),
  }),
);

function NotFound() {
  useTitle("Not found");
  return html`<${Shell}>
    <${Empty} whole title="Nothing here" text="That link leads to no page."><${HomeLink} /><//>
  <//>`;
}

function Page() {
  const { path, query } = useStore(route);
  const [name = "", ...args] = path;
  const address = path.join("/");
  useLayoutEffect(() => {
    scrollTo(0, 0);
    focusMain();
  }, [address]);
  return html`<${PAGES.get(name) ?? NotFound} key=${address} args=${args} query=${query} />`;
}

function Toast() {
  const text = useStore(currentToast);
  const popover = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    // Reopen the popover, so that it is above any dialog that has opened since.
    popover.current?.togglePopover(false);
    popover.current?.togglePopover(true);
    if (text) announce(text);
  }, [text]);
  return html`<div ref=${popover} class="toasts" popover="manual">
    ${text && html`<p key=${text}>${text}</p>`}
  </div>`;
}

function Notifications() {
  useLayoutEffect(() => {
    callAttention();
    reportRefusals();
    reportLosses();
    followInbox();
  }, []);
  return useStore(openDialogs).length ? null : html`<${Tray} />`;
}

function App() {
  const games = useResource(loadVariants, []);
  // Retry, so that a page loaded while the server restarts recovers by itself.
  useLayoutEffect(() => {
    const retry = games.error ? setTimeout(games.reload, 3000) : 0;
    return () => clearTimeout(retry);
  }, [games.error]);
  return html`
    <${CardArt} />
    ${whenLoaded(games, () => html`<${Page} /><${Notifications} />`, { whole: true })}
    <${NameDialog} />
    <${Toast} />`;
}

// A held Enter would press a button again and again, and then answer any dialog that it opened.
addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLTextAreaElement;
  if (event.key === "Enter" && event.repeat && !typing) event.preventDefault();
});

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
