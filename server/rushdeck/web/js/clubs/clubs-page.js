/** `#/clubs`: the player's clubs, and the form that makes one. */

import { post } from "../api/http.js";
import { useOwnClubs } from "../api/tournaments.js";
import { go } from "../router.js";
import { capitalise, plural } from "../ui/format.js";
import { Field, Form } from "../ui/forms.js";
import { useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { asPlayer } from "../ui/identity.js";
import { Shell } from "../ui/shell.js";
import { Empty, whenLoaded } from "../ui/states.js";
import { html } from "../view.js";

/** @param {Club} club */
const row = ({ id, name, members, role }) => html`<li key=${id}><a class="row" href="#/club/${id}">
  <span class="row-icon"><${Icon} name="shield" /></span>
  <span class="row-main"><b><bdi>${name}</bdi></b><small>${capitalise(role ?? "")} · ${plural(members, "member")}</small></span>
  <${Icon} name="forward" />
</a></li>`;

export function ClubsPage() {
  useTitle("Clubs");
  const clubs = useOwnClubs();
  /** @param {Record<string, string>} values */
  const create = ({ name }) =>
    asPlayer(async () => go(`#/club/${(await post("clubs", { name })).id}`));
  return html`<${Shell} width="narrow">
    <h1>Clubs</h1>
    <section class="panel flush" aria-label="Your clubs">
      ${whenLoaded(clubs, (all) =>
        all.length
          ? html`<ul>${all.map(row)}</ul>`
          : html`<${Empty} icon="shield" title="You are in no club yet"
              text="To join one, ask its owner for the invite link. Or start your own." />`,
      )}
    </section>
    <section class="panel stack">
      <h2>Start a club</h2>
      <p class="muted">A club has its own tournaments, a league table, and its own view of every leaderboard. Only members see them.</p>
      <${Form} submit="Create the club" onSubmit=${create}>
        <${Field} label="Club name" name="name" required maxlength="60" autocomplete="off" />
      <//>
    </section>
  <//>`;
}
