/** Starts the game, and picks the page that the URL names. */

import { checkSession, followSession } from "./account/current.js";
import { hideSignInCodes } from "./account/sign-in.js";
import { banMessage } from "./api/ban.js";
import { session } from "./api/session.js";
import { loadSite } from "./api/site.js";
import { loadVariants } from "./api/variants.js";
import { CardArt } from "./cards/art.js";
import { callAttention, reportLosses, reportRefusals } from "./inbox/attention.js";
import { followInbox } from "./inbox/inbox.js";
import { Tray } from "./inbox/tray.js";
import { guardButtons } from "./input-guards.js";
import { startOutbox } from "./live/outbox.js";
import { HomePage } from "./pages/home.js";
import { route } from "./router.js";
import { Store } from "./store.js";
import { openDialogs } from "./ui/dialog.js";
import { useResource, useStore, useTitle } from "./ui/hooks.js";
import { NameDialog } from "./ui/identity.js";
import { announce, currentToast } from "./ui/messages.js";
import { Shell } from "./ui/shell.js";
import { Empty, Failure, HomeLink, Loading, whenLoaded } from "./ui/states.js";
import { html, render, useLayoutEffect, useRef } from "./view.js";

/** A page whose code is fetched when it is first opened, which keeps the first load small.
 * @template Module @param {() => Promise<Module>} load @param {keyof Module} name */
function onDemand(load, name) {
  const code = new Store(/** @type {{module?: Module, error?: Error}} */ ({}));
  const preload = () =>
    load().then(
      (module) => code.set({ module }),
      () => code.set({ error: new Error("Check your connection and try again.") }),
    );
  /** @param {object} props */
  function LoadedPage(props) {
    const { module, error } = useStore(code);
    useLayoutEffect(() => void (module ? focusMain() : preload()), [module]);
    if (module) return html`<${module[name]} ...${props} />`;
    // A browser remembers a failed import until the page is loaded again.
    return html`<${Shell}>
      ${error ? html`<${Failure} whole error=${error} retry=${() => location.reload()} />` : html`<${Loading} />`}
    <//>`;
  }
  return Object.assign(LoadedPage, { preload });
}

/** As after a real page load, a screen reader starts again from the top. */
const focusMain = () => document.querySelector("main")?.focus({ preventScroll: true });

const RacePage = onDemand(() => import("./race/race-page.js"), "RacePage");
// No game's clock may run while its table downloads. So a player has the table from the start,
// and a newcomer gets it while they are asked for a name.
const loadEssentials = () =>
  Promise.all([loadVariants(), loadSite(), checkSession(), session.value && RacePage.preload()]);
for (const source of [openDialogs, session]) source.subscribe(RacePage.preload);

const BannedPage = onDemand(() => import("./pages/banned.js"), "BannedPage");

/** Each page gets the rest of the path as `args`. */
const PAGES = new Map(
  Object.entries({
    "": HomePage,
    account: onDemand(() => import("./pages/account.js"), "AccountPage"),
    club: onDemand(() => import("./clubs/club-page.js"), "ClubPage"),
    clubs: onDemand(() => import("./clubs/clubs-page.js"), "ClubsPage"),
    daily: onDemand(() => import("./pages/leaderboards.js"), "DailyPage"),
    leaderboards: onDemand(() => import("./pages/leaderboards.js"), "LeaderboardPage"),
    learn: onDemand(() => import("./guide/guide-page.js"), "GuidePage"),
    moderation: onDemand(() => import("./moderation/console-page.js"), "ConsolePage"),
    new: onDemand(() => import("./pages/new-race.js"), "NewRacePage"),
    player: onDemand(() => import("./pages/profile.js"), "ProfilePage"),
    race: RacePage,
    replay: onDemand(() => import("./replay/replay-page.js"), "ReplayPage"),
    rules: onDemand(() => import("./pages/rules.js"), "RulesPage"),
    solution: onDemand(() => import("./replay/solution-page.js"), "SolutionPage"),
    "sign-in": onDemand(() => import("./account/link-page.js"), "SignInLinkPage"),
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
  if (useStore(banMessage)) return html`<${BannedPage} />`;
  return html`<${PAGES.get(name) ?? NotFound} key=${address} args=${args} query=${query} />`;
}

function Toast() {
  const text = useStore(currentToast);
  const popover = useRef(/** @type {HTMLElement | null} */ (null));
  const dialogs = useStore(openDialogs);
  useLayoutEffect(() => {
    // Reopen the popover, so that it is above any dialog that has opened since.
    popover.current?.togglePopover(false);
    popover.current?.togglePopover(true);
  }, [text, dialogs]);
  useLayoutEffect(() => {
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
    startOutbox();
  }, []);
  return useStore(openDialogs).length ? null : html`<${Tray} />`;
}

function App() {
  const games = useResource(loadEssentials, []);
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

guardButtons([route, openDialogs]);
hideSignInCodes();
followSession();
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
