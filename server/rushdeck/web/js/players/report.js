/** Reporting a result or a name to the moderators. */

import { post } from "../api/http.js";
import { isMe, session } from "../api/session.js";
import { DialogButton } from "../ui/dialog.js";
import { Choice, Field, Form, Select } from "../ui/forms.js";
import { useStore } from "../ui/hooks.js";
import { toast } from "../ui/messages.js";
import { html, useState } from "../view.js";

/** @typedef {{player: Player, race_id?: string | null}} Subject Without a race, only a name. */

const ABOUT = [
  ["result", "The result"],
  ["name", "The name"],
];

/** A visitor who has never played gets none. @param {{subjects: Subject[], look?: string}} props */
export function ReportButton({ subjects, look = "link report" }) {
  const others = subjects.filter(({ player }) => !isMe(player));
  if (!useStore(session) || !others.length) return null;
  /** @param {() => void} close */
  const draw = (close) => html`<${ReportForm} subjects=${others} onDone=${close} />`;
  return html`<${DialogButton} look=${look} title="Report to the moderators" draw=${draw}>
    ${others.some(({ race_id }) => race_id) ? "Report a result or a name" : "Report"}
  <//>`;
}

/** @param {{race: Race}} props */
export function ReportSeat({ race }) {
  const race_id = race.status === "finished" ? race.id : null;
  const people = race.seats.filter(({ kind }) => kind === "player");
  return html`<${ReportButton} subjects=${people.map(({ player }) => ({ player, race_id }))} />`;
}

/** @param {{subjects: Subject[], onDone: () => void}} props */
function ReportForm({ subjects, onDone }) {
  const [{ player, race_id }, choose] = useState(subjects[0]);
  const [about, setAbout] = useState("result");
  const isResult = Boolean(race_id) && about === "result";
  /** @param {Record<string, string>} values */
  const report = async ({ reason }) => {
    await post("reports", { player: player.id, race_id: isResult ? race_id : null, reason });
    onDone();
    toast("Thank you. A moderator will look at it.");
  };
  /** @param {string} id */
  const chooseById = (id) => choose(subjects.find((each) => each.player.id === id) ?? subjects[0]);
  return html`<${Form} submit="Send the report" onSubmit=${report}>
    <${Select} label="Player" value=${player.id} onChange=${chooseById}
      options=${subjects.map((each) => [each.player.id, each.player.name])} />
    ${race_id && html`<${Choice} label="About" options=${ABOUT} value=${about} onChange=${setAbout} />`}
    <${Field} label="What is wrong with the ${isResult ? "result" : "name"}?" name="reason"
      required maxlength="500" autocomplete="off" hint="Only moderators see this, and who sent it." />
  <//>`;
}
