/** The server's variants, which test_modules.py passes in, and the game vectors. */

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

export const variants = JSON.parse(process.argv[2]);

export const gamesOf = (rules) =>
  gunzipSync(readFileSync(new URL(`../../data/${rules.id}.jsonl.gz`, import.meta.url)))
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** What the server would send of a position. */
export const boardOf = ({ tableau, foundations, waste, stock, pass, canUndo }) => ({
  tableau: tableau.map(({ down, up }) => ({ down: down.length, up })),
  foundations,
  waste,
  stock: stock.length,
  pass,
  can_undo: canUndo,
});
