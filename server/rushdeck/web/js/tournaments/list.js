import { get } from "../api/http.js";
import { TournamentRows } from "../pages/home-tournaments.js";
import { Choice } from "../ui/forms.js";
import { usePaged } from "../ui/paged.js";
import { Empty } from "../ui/states.js";
import { html, useState } from "../view.js";

const TIMES = [
  ["coming", "Now and next"],
  ["over", "Finished"],
];

/** @param {{title: string, query: object, empty: string}} props */
export function TournamentList({ title, query, empty }) {
  const [time, setTime] = useState("coming");
  const over = time === "over";
  /** @type {(cursor: string | null) => Promise<{tournaments: TournamentSummary[], next: string | null}>} */
  const load = (cursor) => get("tournaments", { ...query, over, cursor, limit: 10 });
  const list = usePaged(load, [query, over], (pages) => {
    const tournaments = pages.flatMap((page) => page.tournaments);
    return tournaments.length
      ? html`<${TournamentRows} tournaments=${tournaments} />`
      : html`<${Empty} icon="trophy" title=${over ? "None has finished" : "None is coming up"} text=${empty} />`;
  });
  return html`<section class="panel flush" aria-label=${title}>
    <div class="section-head panel-head">
      <h2>${title}</h2>
      <${Choice} label="Show" options=${TIMES} value=${time} onChange=${setTime} />
    </div>
    ${list}
  </section>`;
}
