/** What can be done in a lobby: by a visitor, an invited player, a seated one and the host. */

import { post } from "../api/http.js";
import { isMe } from "../api/session.js";
import { Answer } from "../inbox/answer.js";
import { PlayerPicker } from "../players/picker.js";
import { go } from "../router.js";
import { ActionButton } from "../ui/action-button.js";
import { Confirm, Dialog } from "../ui/dialog.js";
import { capitalise, roughly } from "../ui/format.js";
import { InviteLink } from "../ui/forms.js";
import { useAction, useTicks } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { asPlayer } from "../ui/identity.js";
import { html, useState } from "../view.js";
import { bars, otherDepartures, ownDeparture } from "./reasons.js";
import { SeatList } from "./seat-list.js";

const DEPARTURES_SHOWN = 3;

/** @param {Race} race @param {string} action @param {object} [body] */
const ask = (race, action, body) => () => asPlayer(() => post(`races/${race.id}/${action}`, body));

/** @param {{live: import("../live/live-race.js").LiveRace, race: Race}} props */
export function Seating({ live, race }) {
  const { seat } = live;
  const seated = seat !== null && !seat.invited;
  const hosting = seated && seat.seat === race.host;
  const free = race.capacity - race.seats.length;
  const accepted = race.seats.filter(({ invited }) => !invited);
  const barred = race.departed.some(({ player, reason }) => isMe(player) && bars(reason));
  const news = ownDeparture(race) ?? otherDepartures(race).slice(-DEPARTURES_SHOWN).join(" ");
  const leave = () => post(`races/${race.id}/leave`).then(() => go("#/"));
  // The main buttons are above the seats, where a long list cannot push them off a phone's screen.
  return html`
    ${news && html`<p class="callout" role="status">${news}</p>`}
    <div class="buttons fill">
      ${!seat && free > 0 && !barred && html`<${ActionButton} look="button primary" action=${ask(race, "join")}>Join the race<//>`}
      ${seat?.invited && html`<${Answer} id=${race.id} warned />`}
      ${seated && !seat.ready && html`<${ActionButton} look="button primary" action=${ask(race, "ready")}>I'm ready<//>`}
      ${hosting && accepted.length > 1 && html`<${ActionButton} action=${ask(race, "start")}>Start now<//>`}
    </div>
    <${SeatList} race=${race} own=${seat} />
    ${seated && free > 0 && html`<${InviteLink} hash="#/race/${race.id}" />`}
    ${hosting && free > 0 && html`<${FillSeats} race=${race} />`}
    <div class="buttons fill">
      ${seated && (!hosting || accepted.length > 1) && html`<${ActionButton} action=${leave}>Leave<//>`}
      ${hosting && html`<${Cancel} race=${race} />`}
    </div>
    <p class="footnote">
      ${!seat && !free ? "Every seat is taken. Stay to watch." : "The countdown begins when every seat is taken and ready."}
      ${hosting && accepted.length > 1 && accepted.length < race.seats.length && " Starting now leaves out those who have not answered."}
      ${race.off_list && " It is off the public list while its host is away."}
      <${Closing} live=${live} race=${race} />
    </p>`;
}

/** @param {{live: import("../live/live-race.js").LiveRace, race: Race}} props */
function Closing({ live, race: { closes_at } }) {
  useTicks(10_000);
  if (!closes_at) return null;
  return ` This lobby closes in ${roughly(Date.parse(closes_at) - live.now())} if it has not started.`;
}

/** @param {{race: Race}} props */
function Cancel({ race }) {
  const [asking, setAsking] = useState(false);
  const [run] = useAction();
  const cancel = () => post(`races/${race.id}/cancel`).then(() => go("#/"));
  const others = race.seats.filter(({ kind, seat }) => kind === "player" && seat !== race.host);
  const joined = others.some(({ invited }) => !invited);
  return html`
    <${ActionButton} action=${joined ? () => setAsking(true) : cancel}>
      ${others.length && !joined ? "Withdraw" : "Cancel the race"}
    <//>
    ${
      asking &&
      html`<${Confirm} title="Cancel this race?" confirm="Cancel it" cancel="Keep it"
        text="The lobby closes for everybody in it. If you leave instead, they can race without you."
        onConfirm=${() => run(cancel)} onClose=${() => setAsking(false)} />`
    }`;
}

/** @param {{race: Race}} props */
function FillSeats({ race }) {
  const [picking, setPicking] = useState(false);
  /** @param {Player[]} players */
  const invite = async (players) => {
    await post(`races/${race.id}/invite`, { players: players.map(({ id }) => id) });
    setPicking(false);
  };
  return html`
    <button class="button" onClick=${() => setPicking(true)}><${Icon} name="friends" />Invite by name</button>
    <div class="add-bot" role="group" aria-label="Add a bot">
      <span>Or add a bot</span>
      ${["easy", "medium", "hard"].map(
        (strength) =>
          html`<${ActionButton} look="button small" action=${ask(race, "bots", { strength })}>${capitalise(strength)}<//>`,
      )}
    </div>
    ${
      picking &&
      html`<${Dialog} title="Invite players" onClose=${() => setPicking(false)}>
        <${PlayerPicker} verb="Invite" most=${race.capacity - race.seats.length} onSubmit=${invite}
          except=${race.seats.filter(({ kind }) => kind === "player").map(({ player }) => player.id)} />
      <//>`
    }`;
}
