/** The form that makes a tournament from a preset, or edits what has not begun. */

import { create } from "../api/create.js";
import { patch, post } from "../api/http.js";
import { useOwnClubs } from "../api/tournaments.js";
import { rulesOf } from "../api/variants.js";
import { preferences } from "../preferences.js";
import { redirect } from "../router.js";
import { plural, span } from "../ui/format.js";
import { Choice, Field, Form, GameChoice, Select, Toggle } from "../ui/forms.js";
import { useTitle } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { asPlayer } from "../ui/identity.js";
import { toast } from "../ui/messages.js";
import { Empty } from "../ui/states.js";
import { html, useState } from "../view.js";
import { isOver, nextRound } from "./phase.js";
import {
  changesOf,
  fromPreset,
  inFormTerms,
  localZone,
  nextAt,
  PRESETS,
  planOf,
  withStart,
} from "./plan.js";
import { RoundsEditor, SpanSelect, TimeField } from "./rounds-editor.js";
import { termsOf, whenItOpens } from "./schedule.js";

/** @typedef {{plan: NewTournament, setPlan: (plan: NewTournament) => void, first: number}} Props
 * `first` is the number of the first round that can be changed. */
/** @typedef {import("./rounds-editor.js").Typed} Typed */

const BREAKS_S = [0, 1, 2, 3, 5, 10, 15, 30, 60, 1440].map((minutes) => minutes * 60);
const REPEATS = [
  ["", "Never"],
  ["day", "Daily"],
  ["week", "Weekly"],
];

/** @param {Error} error @returns {never} */
function reword(error) {
  error.message = inFormTerms(error.message);
  throw error;
}

/** @param {{query: URLSearchParams}} props */
export function NewTournamentForm({ query }) {
  useTitle("New tournament");
  const asked = query.get("preset") ?? "";
  const [preset, setPreset] = useState(Object.hasOwn(PRESETS, asked) ? asked : "evening");
  const [plan, setPlan] = useState(() =>
    fromPreset(PRESETS[preset], Date.now(), {
      variant: rulesOf(preferences.value.variant).id,
      club: query.get("club"),
    }),
  );
  const [plays, setPlays] = useState(true);
  const clubs = useOwnClubs().data?.filter(({ role }) => role !== "member") ?? [];
  /** @param {string} id */
  const choose = (id) => {
    const { name, variant, club, listed, approval } = plan;
    const typed = name !== PRESETS[preset].name && { name };
    setPlan(fromPreset(PRESETS[id], Date.now(), { variant, club, listed, approval, ...typed }));
    setPreset(id);
  };
  const submit = async () => {
    const id = await create("tournaments", plan, (made) => made.id).catch(reword);
    // It exists now, so a failure here must not invite a second try at the form.
    if (plays) await post(`tournaments/${id}/join`).catch((error) => toast(error.message));
    redirect(`#/tournament/${id}`);
  };
  const props = { plan, setPlan, first: 1 };
  return html`<h1>New tournament</h1>
    <div class="panel">
      <${Form} submit="Create the tournament" onSubmit=${() => asPlayer(submit)}>
        <div class="presets" role="radiogroup" aria-label="Format">
          ${Object.entries(PRESETS).map(
            ([id, { icon, title, text }]) => html`<label>
              <input type="radio" name="preset" checked=${id === preset} onChange=${() => choose(id)} />
              <b><${Icon} name=${icon} />${title}</b><small>${text}</small>
            </label>`,
          )}
        </div>
        <${Basics} ...${props} />
        ${
          clubs.length > 0 &&
          html`<${Select} label="Who can enter" value=${plan.club ?? ""}
            options=${[["", "Anybody with the link"], ...clubs.map(({ id, name }) => [id, `Members of ${name}`])]}
            onChange=${(/** @type {string} */ id) => setPlan({ ...plan, club: id || null, listed: plan.listed && !id })} />`
        }
        <${Toggle} label="I am playing too" hint="An organiser sees no card early, and needs no seat."
          checked=${plays} onChange=${() => setPlays(!plays)} />
        <${Outline} plan=${plan} />
        <details class="more-settings">
          <summary>Change the rounds and other details</summary>
          <div class="stack"><${Details} ...${props} /></div>
        </details>
      <//>
    </div>`;
}

/** @param {import("./use-tournament.js").View} view */
export function EditTournament({ tournament }) {
  // As it was when the form opened. If a round opens meanwhile, the server refuses new rounds.
  const [{ before, first }] = useState(() => ({
    before: planOf(tournament),
    first: nextRound(tournament)?.round ?? tournament.rounds.length + 1,
  }));
  const [plan, setPlan] = useState(before);
  const here = `#/tournament/${tournament.id}`;
  const back = html`<a class="button" href=${here}>Back to the tournament</a>`;
  if (!tournament.can_organise || isOver(tournament)) {
    const text = isOver(tournament)
      ? "This tournament is over."
      : "Only its organiser can edit it.";
    return html`<${Empty} whole icon="lock" title="Nothing to edit" text=${text}>${back}<//>`;
  }
  const save = async () => {
    await patch(`tournaments/${tournament.id}`, changesOf(before, plan, first)).catch(reword);
    redirect(here);
  };
  const props = { plan, setPlan, first };
  return html`<h1>Edit the tournament</h1>
    <div class="panel stack">
      ${first > 1 && html`<p class="callout">Rounds that have opened stay as they are, and so do the game, the rounds left out and the repeat.</p>`}
      <${Form} submit="Save the changes" onSubmit=${save}><${Basics} ...${props} /><${Details} ...${props} /><//>
      ${back}
    </div>`;
}

/** @param {Props} props */
function Basics({ plan, setPlan, first }) {
  const start = plan.rounds[0]?.opens_at;
  const starts = [
    ["timed", "At a set time"],
    ["manual", "When I say"],
  ];
  return html`
    <${Field} label="Name" required maxlength="60" autocomplete="off" value=${plan.name}
      onInput=${(/** @type {Typed} */ event) => setPlan({ ...plan, name: event.currentTarget.value })} />
    ${
      first === 1 &&
      html`<${GameChoice} showLabel value=${plan.variant} onChange=${(/** @type {string} */ variant) => setPlan({ ...plan, variant })} />
        <${Choice} label="It starts" showLabel options=${starts} value=${start ? "timed" : "manual"}
          onChange=${(/** @type {string} */ id) => setPlan(withStart(plan, id === "timed" ? nextAt(19, Date.now()) : null))} />
        ${
          start &&
          html`<${TimeField} label="Start" required value=${start}
            hint="In your time zone, ${localZone()}. Everybody sees it in their own."
            onChange=${(/** @type {string | null} */ at) => at && setPlan(withStart(plan, at))} />`
        }`
    }`;
}

/** What the form will make, so that the details need not be opened. @param {{plan: NewTournament}} props */
const Outline = ({ plan: { rounds, break_s, drop_worst, repeat } }) => html`
  <ul class="outline" aria-label="Rounds">
    ${rounds.map(
      (round, i) =>
        html`<li><b>${i + 1}. ${whenItOpens(i + 1, round.opens_at, break_s)}</b> <small>${termsOf(round)}</small></li>`,
    )}
    ${drop_worst > 0 && html`<li>The best ${plural(rounds.length - drop_worst, "round")} of ${rounds.length} will count.</li>`}
    ${repeat && html`<li>It repeats every ${repeat.every}.</li>`}
  </ul>`;

/** @param {Props} props */
function Details({ plan, setPlan, first }) {
  /** @param {Partial<NewTournament>} fields */
  const change = (fields) => setPlan({ ...plan, ...fields });
  const zone = plan.repeat?.time_zone ?? localZone();
  const count = plan.rounds.length;
  const drops = plan.rounds.map((_, n) => [
    String(n),
    n ? `The worst ${plural(n, "round")}` : "None",
  ]);
  /** @param {NewRound[]} rounds */
  const setRounds = (rounds) =>
    change({ rounds, drop_worst: Math.min(plan.drop_worst, first + rounds.length - 2) });
  return html`
    <${RoundsEditor} rounds=${plan.rounds} first=${first} onChange=${setRounds} />
    ${
      first + count > 2 &&
      html`<${SpanSelect} label="A round with no time of its own opens" none="When I say" choices=${BREAKS_S}
        word=${(/** @type {number} */ s) => `${s ? span(s) : "Straight"} after the one before`}
        value=${plan.break_s} onChange=${(/** @type {number | null} */ break_s) => change({ break_s })} />`
    }
    ${
      first === 1 &&
      count > 1 &&
      html`<${Select} label="Leave out of each entrant's total" options=${drops} value=${String(plan.drop_worst)}
        onChange=${(/** @type {string} */ n) => change({ drop_worst: Number(n) })} />`
    }
    ${
      first === 1 &&
      html`<${Select} label="Repeat" options=${REPEATS} value=${plan.repeat?.every ?? ""}
      hint="At the same time by the clock in ${zone}, summer and winter. The first round needs a set time."
      onChange=${(/** @type {"" | Repeat["every"]} */ every) => change({ repeat: every ? { every, time_zone: zone } : null })} />`
    }
    ${
      !plan.club &&
      html`<${Toggle} label="List it publicly" checked=${plan.listed} onChange=${() => change({ listed: !plan.listed })}
        hint="Anybody can find it on the front page. Otherwise only the link leads to it." />`
    }
    <${Toggle} label="Approve each entrant" checked=${plan.approval} onChange=${() => change({ approval: !plan.approval })}
      hint="Nobody can then scout a deal under a second name." />`;
}
