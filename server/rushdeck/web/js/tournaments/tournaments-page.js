/** `#/tournaments`, which lists them, and `#/tournaments/new`. */

import { session } from "../api/session.js";
import { TournamentWays } from "../pages/home-tournaments.js";
import { useStore, useTitle } from "../ui/hooks.js";
import { Shell } from "../ui/shell.js";
import { html } from "../view.js";
import { NewTournamentForm } from "./editor.js";
import { TournamentList } from "./list.js";

/** @param {{args: string[], query: URLSearchParams}} props */
export const TournamentsPage = ({ args: [part], query }) =>
  part === "new"
    ? html`<${Shell} width="narrow"><${NewTournamentForm} query=${query} /><//>`
    : html`<${Shell}><${Lists} /><//>`;

function Lists() {
  useTitle("Tournaments");
  const me = useStore(session)?.player.id;
  return html`<h1>Tournaments</h1>
    <${TournamentWays} />
    ${
      me &&
      html`<${TournamentList} key=${me} title="Yours" query=${{ mine: true }}
        empty="Those that you run or enter come here." />`
    }
    <${TournamentList} title="Open to all" query=${{}} empty="A tournament that is listed publicly comes here." />`;
}
