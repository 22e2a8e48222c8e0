// Works out a finished race's commitment and deal from its seed, with none of Rushdeck's code,
// and compares them with what the server published and dealt.
//
//   node examples/check_deal.mjs REPLAY_URL

import { deepStrictEqual } from "node:assert";
import { createHash } from "node:crypto";

const sha256 = (text) => createHash("sha256").update(text, "utf8").digest("hex");

function shuffle(variant, seed) {
  const cards = Array.from({ length: 104 }, (_, i) => ({
    card: "A23456789TJQK"[i % 13] + "CDHS"[Math.floor(i / 13) % 4],
    digest: sha256(`deal-v1:${variant}:${seed}:${i}`),
  }));
  return cards.sort((a, b) => (a.digest < b.digest ? -1 : 1)).map(({ card }) => card);
}

async function get(url) {
  const answer = await (await fetch(url)).json();
  if (answer.error) throw new Error(answer.error.message);
  return answer;
}

const replayUrl = process.argv[2];
const { variant, seed, commitment, seats } = await get(replayUrl);
const { variants } = await get(new URL("../../variants", replayUrl));
const rules = variants.find(({ id }) => id === variant);

deepStrictEqual(sha256(`commit-v1:${variant}:${seed}`), commitment, "The seed is another.");

const stock = shuffle(variant, seed);
const piles = rules.pile_sizes.map((size) => stock.splice(0, size));
const onShow = piles.map((pile) => {
  const down = rules.face_up === "top" ? pile.length - 1 : 0;
  return { down, up: pile.slice(down) };
});
const { board } = await get(`${replayUrl}/${seats[0].seat}/0`);
deepStrictEqual(board.tableau, onShow, "The server dealt other cards.");

for (const [number, pile] of piles.entries()) console.log(`t${number}: ${pile.join(" ")}`);
console.log(`stock: ${stock.join(" ")}`);
console.log("The commitment and the deal both follow from the seed.");
