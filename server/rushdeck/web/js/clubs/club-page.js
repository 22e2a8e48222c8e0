/** `#/club/{id}`. With `?invite=` it is the invite link. */

import { get, patch, post, send } from "../api/http.js";
import { session } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { go, redirect, route } from "../router.js";
import { TournamentList } from "../tournaments/list.js";
import { ActionButton } from "../ui/action-button.js";
import { ConfirmButton, DialogButton } from "../ui/dialog.js";
import { dateOf, plural } from "../ui/format.js";
import { Field, Form, InviteLink } from "../ui/forms.js";
import { useStore, useTitle } from "../ui/hooks.js";
import { asPlayer } from "../ui/identity.js";
import { toast } from "../ui/messages.js";
import { usePolled } from "../ui/polling.js";
import { Scenery, sceneClass } from "../ui/scenery.js";
import { Shell } from "../ui/shell.js";
import { whenLoaded } from "../ui/states.js";
import { html } from "../view.js";
import { League } from "./league.js";
import { Members } from "./members.js";

/** @typedef {{club: Club, onChange: (club: Club) => void}} Props */

const REFRESH_MS = 15_000;

/** @param {{args: string[], query: URLSearchParams}} props */
export function ClubPage({ args: [id = "none"], query }) {
  const code = query.get("invite");
  const me = useStore(session)?.player.id;
  const path = `clubs/${encodeURIComponent(id)}`;
  /** Takes the code out of a member's address, which they may copy. @param {Club} club */
  const received = (club) => {
    if (club.role && code && route.value.query === query) redirect(`#/club/${id}`);
    return club;
  };
  const resource = usePolled(
    () => get(path, { invite_code: code }).then(received),
    [],
    () => REFRESH_MS,
    `${me} ${code}`,
  );
  useTitle(resource.data?.name ?? "Club");
  const join = () => post(`${path}/join`, { invite_code: code }).then(received).then(resource.set);

  /** @param {Club} club */
  const draw = (club) => {
    if (club.role)
      return html`<${Inside} club=${club} onChange=${resource.set} reload=${resource.reload} />`;
    return html`<${Banner} club=${club} eyebrow="You are invited to a club">
      <p class="event-note">Its members play their own tournaments, and have a league table and leaderboards to themselves.</p>
      <div class="buttons"><${ActionButton} look="button primary" action=${() => asPlayer(join)}>Join the club<//></div>
    <//>`;
  };
  return html`<${Shell}>${whenLoaded(resource, draw, { whole: true })}<//>`;
}

/** @param {{club: Club, eyebrow: string, children: import("../view.js").Children}} props */
function Banner({ club, eyebrow, children }) {
  const rules = rulesOf(preferences.value.variant);
  return html`<section class="ticket banner event felt ${sceneClass(rules)}">
    <${Scenery} rules=${rules} />
    <p class="eyebrow">${eyebrow}</p>
    <h1><bdi>${club.name}</bdi></h1>
    <p class="ticket-facts">${plural(club.members, "member")} · since ${dateOf(club.created_at)}</p>
    ${children}
  </section>`;
}

/** @param {Props & {reload: () => void}} props */
function Inside({ club, onChange, reload }) {
  const { id, role } = club;
  const manages = role !== "member";
  const invitation = club.invite_code && html`<${Invitation} club=${club} onChange=${onChange} />`;
  return html`
    <${Banner} club=${club} eyebrow="Club">
      <div class="buttons">
        ${
          manages &&
          html`<a class="button primary" href="#/tournaments/new?club=${id}">New tournament</a>
            <a class="button light" href="#/tournaments/new?club=${id}&preset=daily">Private daily</a>`
        }
        <a class="button light" href="#/daily?club=${id}">Club leaderboards</a>
      </div>
    <//>
    ${club.members === 1 && invitation}
    <div class="columns">
      <div class="stack">
        <${TournamentList} title="Tournaments" query=${{ club: id }} empty="The owner and admins set up the club's tournaments." />
        <${League} club=${club} />
      </div>
      <div class="stack">
        ${club.members > 1 && invitation}
        <${Members} club=${club} onChange=${reload} />
        <div class="buttons fill">
          ${manages && html`<${Rename} club=${club} onChange=${onChange} />`}
          <${Leave} club=${club} />
        </div>
      </div>
    </div>`;
}

/** @param {Props} props */
function Invitation({ club: { id, invite_code }, onChange }) {
  const replace = async () => {
    onChange(await post(`clubs/${id}/invite-code`));
    toast("There is a new link. The old one no longer works.");
  };
  return html`<section class="panel stack">
    <${InviteLink} hash="#/club/${id}?invite=${invite_code}" />
    <p class="footnote">
      Anybody who has it can join.${" "}
      <${ConfirmButton} look="link" title="Replace the invite link?" confirm="Replace it"
        text="The old link stops working. Those who have joined stay." action=${replace}>Replace the link<//>
    </p>
  </section>`;
}

/** @param {Props} props */
function Rename({ club, onChange }) {
  /** @param {() => void} close */
  const form = (close) => html`
    <${Form} submit="Rename" onSubmit=${(/** @type {{name: string}} */ { name }) =>
      patch(`clubs/${club.id}`, { name }).then(onChange).then(close)}>
      <${Field} label="Club name" name="name" defaultValue=${club.name} required maxlength="60" autofocus autocomplete="off" />
    <//>`;
  return html`<${DialogButton} title="Rename the club" draw=${form}>Rename<//>`;
}

/** @param {{club: Club}} props */
function Leave({ club: { id, role, members } }) {
  const heir =
    role === "owner" ? " The longest-serving admin, or else member, becomes the owner." : "";
  const text =
    members === 1
      ? "You are its last member, so nobody will be able to open it again."
      : `You will need an invite link to come back.${heir}`;
  return html`<${ConfirmButton} title="Leave this club?" text=${text} confirm="Leave" cancel="Stay"
    action=${() => send("POST", `clubs/${id}/leave`).then(() => go("#/clubs"))}>Leave the club<//>`;
}
