/** ISO weeks and months as the API writes them, all in UTC. */

const DAY_MS = 86_400_000;

/** @param {number} ms */
const dayAt = (ms) => new Date(ms).toISOString().slice(0, 10);

/** @param {string} period Such as 2026-W52 or 2026-12. @param {number} by */
export function shiftPeriod(period, by) {
  const [year, number] = period.split(/-W?/).map(Number);
  if (!period.includes("W")) return dayAt(Date.UTC(year, number - 1 + by)).slice(0, 7);
  // 4 January is always in week 1, and a week belongs to the year of its Thursday.
  const fourth = new Date(Date.UTC(year, 0, 4));
  const toThursday = 3 - ((fourth.getUTCDay() + 6) % 7);
  const thursday = new Date(fourth.getTime() + (toThursday + (number - 1 + by) * 7) * DAY_MS);
  const itsYear = thursday.getUTCFullYear();
  const week = Math.floor((thursday.getTime() - Date.UTC(itsYear, 0, 1)) / DAY_MS / 7) + 1;
  return `${itsYear}-W${String(week).padStart(2, "0")}`;
}

/** @param {string} period */
export function periodName(period) {
  const [year, week] = period.split("-W");
  if (week) return `Week ${Number(week)} of ${year}`;
  return new Date(period).toLocaleDateString("en-GB", {
    month: "long",
    year: "numeric",
    timeZone: "UTC",
  });
}
