/** A tournament as its form holds it: the presets, and the changes that touch several fields. No DOM. */

import { momentOf } from "../ui/format.js";

export const MINUTE_S = 60;
export const HOUR_S = 3600;
export const DAY_S = 86_400;

export const localZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** An instant as a `datetime-local` field writes it. @param {string | null} instant */
export function toLocal(instant) {
  if (!instant) return "";
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Null while the field is empty or half typed. @param {string} text */
export const fromLocal = (text) => (/^2\d{3}-/.test(text) ? new Date(text).toISOString() : null);

/** The next time that the local clock shows this hour, with time left to fill in the form.
 * @param {number} hour @param {number} nowMs */
export function nextAt(hour, nowMs) {
  const date = new Date(nowMs);
  date.setHours(hour, 0, 0, 0);
  while (date.getTime() < nowMs + 15 * 60_000) date.setDate(date.getDate() + 1);
  return date.toISOString();
}

/** @param {number} minutes @param {number | null} [qualify] @returns {NewRound} */
const live = (minutes, qualify = null) => ({
  opens_at: null,
  window_s: null,
  time_limit_s: minutes * MINUTE_S,
  qualify,
});
const allDay = () => ({ ...live(30), window_s: DAY_S });

/** @typedef {{title: string, icon: string, text: string, name: string, hour: number,
 *   rounds: NewRound[], break_s: number | null, drop_worst?: number, every?: "day"}} Preset */

/** @type {Record<string, Preset>} */
export const PRESETS = {
  evening: {
    title: "Live evening",
    icon: "bolt",
    text: "Three rounds, all at the table together.",
    name: "Solitaire night",
    hour: 19,
    rounds: [live(15), live(15), live(15)],
    break_s: 3 * MINUTE_S,
  },
  week: {
    title: "A week of deals",
    icon: "calendar",
    text: "One a day, played when you like.",
    name: "Seven deals",
    hour: 8,
    rounds: Array.from({ length: 7 }, allDay),
    break_s: 0,
    drop_worst: 1,
  },
  knockout: {
    title: "Knockout",
    icon: "trophy",
    text: "Live. Eight go on, then four, then two.",
    name: "The knockout",
    hour: 19,
    rounds: [live(10, 8), live(10, 4), live(10, 2), live(15)],
    break_s: 3 * MINUTE_S,
  },
  daily: {
    title: "Private daily",
    icon: "redeal",
    text: "A new deal every day, for a club.",
    name: "Our daily",
    hour: 6,
    rounds: [allDay()],
    break_s: null,
    every: "day",
  },
};

/** Moves the first round, and with it every round that has a time. Windows with no break get times
 * back to back. With null, the organiser starts it, and so it cannot repeat.
 * @param {NewTournament} plan @param {string | null} start @returns {NewTournament} */
export function withStart(plan, start) {
  if (!start)
    return { ...plan, repeat: null, rounds: plan.rounds.map((r) => ({ ...r, opens_at: null })) };
  const before = plan.rounds[0].opens_at;
  const shiftMs = before ? Date.parse(start) - Date.parse(before) : 0;
  let followsAt = Date.parse(start);
  const rounds = plan.rounds.map((round) => {
    const at = round.opens_at ? Date.parse(round.opens_at) + shiftMs : followsAt;
    followsAt = at && round.window_s && plan.break_s === 0 ? at + round.window_s * 1000 : 0;
    return { ...round, opens_at: at ? new Date(at).toISOString() : null };
  });
  return { ...plan, rounds };
}

/** @param {Preset} preset @param {number} nowMs
 * @param {Pick<NewTournament, "variant" | "club"> & Partial<NewTournament>} kept */
export function fromPreset({ name, hour, rounds, break_s, drop_worst = 0, every }, nowMs, kept) {
  const repeat = every ? { every, time_zone: localZone() } : null;
  const plan = { name, rounds, break_s, drop_worst, repeat, listed: false, approval: false };
  return withStart({ ...plan, ...kept }, nextAt(hour, nowMs));
}

/** A tournament's settings, with the rounds that have yet to open.
 * @param {Tournament} tournament @returns {NewTournament} */
export function planOf(tournament) {
  const { name, variant, break_s, drop_worst, listed, approval, club, repeat } = tournament;
  const rounds = tournament.rounds
    .filter(({ status }) => status === "scheduled")
    .map(({ planned_at: opens_at, window_s, time_limit_s, qualify }) => ({
      opens_at,
      window_s,
      time_limit_s,
      qualify,
    }));
  return { name, variant, rounds, break_s, drop_worst, listed, approval, club, repeat };
}

/** Only what was changed, so that another organiser's edits stand.
 * @param {NewTournament} before @param {NewTournament} after @param {number} firstRound */
export function changesOf(before, after, firstRound) {
  const old = new Map(Object.entries(before));
  const changes = Object.fromEntries(
    Object.entries(after).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(old.get(key)),
    ),
  );
  return changes.rounds ? { ...changes, first_round: firstRound } : changes;
}

/** The server's refusal of a plan, in the form's own terms and in local time. @param {string} message */
export const inFormTerms = (message) =>
  message
    .replace(/^[a-z_.]+: /, "")
    .replace("needs opens_at on", "needs a set time for")
    .replace("opens_at", "opening time")
    .replace("variant, drop_worst and repeat", "game, the rounds left out and the repeat")
    .replace(/(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d) UTC/, (_, day, time) =>
      momentOf(`${day}T${time}Z`),
    );
