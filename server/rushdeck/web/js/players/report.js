/** Reporting a result or a name to the moderators. */

import { post } from "../api/http.js";
import { isMe, session } from "../api/session.js";
import { DialogButton } from "../ui/dialog.js";
import { Choice, Field, Form, Select } from "../ui/forms.js";
import { useStore } from "../ui/hooks.js";
import { toast } from "../ui/messages.js";
import { isBanned, isDeleted } from "../ui/player.js";
import { html, useState } from "../view.js";

/** @typedef {{player: Player, race_id?: string | null}} Subject Without a race, only a name. */

const ABOUT = [
  ["result", "The result"],
  ["name", "The name"],
];

/** Without what the server tidies. @param {string} reason */
const bare = (reason) => reason.normalize().replace(/\s/g, "");

/** A visitor who has never played gets none. @param {{subjects: Subject[], look?: string}} props */
export function ReportButton({ subjects, look = "link report" }) {
  const others = subjects.filter(
    ({ player }) => !isMe(player) && !isDeleted(player) && !isBanned(player),
  );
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
  // Among several, nobody is chosen at first, or a board's leader would be reported by mistake.
  const [id, choose] = useState(subjects.length === 1 ? subjects[0].player.id : "");
  const subject = subjects.find(({ player }) => player.id === id);
  const hasResult = Boolean((subject ?? subjects[0]).race_id);
  const [about, setAbout] = useState("result");
  const isResult = hasResult && about === "result";
  /** @param {Record<string, string>} values */
  const report = async ({ reason }) => {
    if (!subject) throw new Error("Choose the player.");
    const race_id = isResult ? subject.race_id : null;
    const kept = await post("reports", { player: id, race_id, reason });
    onDone();
    toast(
      bare(kept.reason) === bare(reason)
        ? "Thank you. The moderators have your report."
        : "You have reported this before. The moderators have your first report.",
    );
  };
  const players = subjects.map(({ player }) => [player.id, player.name]);
  return html`<${Form} submit="Send the report" onSubmit=${report}>
    <${Select} label="Player" value=${subject ? id : ""} onChange=${choose}
      options=${subject ? players : [["", "Choose a player"], ...players]} />
    ${hasResult && html`<${Choice} label="About" options=${ABOUT} value=${about} onChange=${setAbout} />`}
    <${Field} label="What is wrong with the ${isResult ? "result" : "name"}?" name="reason"
      required maxlength="500" autocomplete="off" hint="Only moderators see this, and who sent it." />
  <//>`;
}
