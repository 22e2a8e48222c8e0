/** Numbers, times and results in words. */

/** @param {number} value */
const twoDigits = (value) => String(value).padStart(2, "0");

/** 4:07, or 1:04:07. @param {number} ms */
export function clock(ms) {
  const seconds = Math.max(Math.floor(ms / 1000), 0);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds % 60)}`;
}

/** 4:07.3, where a tenth may decide a rank. @param {number} ms */
export const resultTime = (ms) => `${clock(ms)}.${Math.floor(ms / 100) % 10}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 60) return `${seconds} s`;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = [
    hours && `${hours} h`,
    minutes && `${minutes} min`,
    seconds % 60 && `${seconds % 60} s`,
  ];
  return parts.filter(Boolean).join(" ");
}

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd" };

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${SUFFIXES[ORDINALS.select(rank)] ?? "th"}`;

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Formats a daily's date, in UTC whatever the local time zone. @param {string} day */
export const dayName = (day) =>
  new Date(day).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** @param {string} instant */
export const dateOf = (instant) =>
  new Date(instant).toLocaleDateString("en-GB", { dateStyle: "medium" });

/** As `dateOf`, for a daily's date, which is the same everywhere. @param {string} day */
export const shortDayName = (day) =>
  new Date(day).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** A weekday and a time, for something due within the week. @param {string} instant */
export const timeOf = (instant) =>
  new Date(instant).toLocaleString("en-GB", {
    weekday: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

/** A date and a time, in the browser's time zone. @param {string | number} instant */
export function momentOf(instant) {
  const date = new Date(instant);
  return date.toLocaleString("en-GB", {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    hour: "2-digit",
    minute: "2-digit",
  });
}

/** Like `duration`, but in days and hours once it is a day or more. @param {number} seconds */
export function span(seconds) {
  if (seconds < 86_400) return duration(seconds);
  const hours = Math.floor(seconds / 3600) % 24;
  return plural(Math.floor(seconds / 86_400), "day") + (hours ? ` ${hours} h` : "");
}

/** A span to the nearest minute, or to the nearest hour once it is long. @param {number} ms */
export function roughly(ms) {
  const minutes = Math.max(Math.ceil(ms / 60_000), 1);
  return duration(60 * (minutes > 90 ? Math.round(minutes / 60) * 60 : minutes));
}

/** Keeps a right-to-left name from reordering the rest of a plain string. @param {string} name */
export const isolate = (name) => `\u2068${name}\u2069`;

/** @type {Record<SeatStatus, string>} */
const STATUS_WORDS = {
  waiting: "Waiting",
  playing: "Playing",
  won: "Cleared",
  lost: "Out of moves",
  resigned: "Resigned",
  timed_out: "Out of time",
};

/** @type {Record<string, string>} */
const ENDED_BY = {
  claim: "Ended while away",
  absence: "Went away",
  forfeit: "Forfeited",
  removal: "Removed",
};

/** @param {{status: SeatStatus, ended_by?: string | null}} seat */
export const statusOf = ({ status, ended_by }) => ENDED_BY[ended_by ?? ""] ?? STATUS_WORDS[status];

/** A seat's number of moves. Its `n` also counts a resignation or a timeout.
 * @param {Pick<Seat, "n" | "status">} seat */
export const movesOf = ({ n, status }) =>
  plural(status === "resigned" || status === "timed_out" ? n - 1 : n, "move");
