// A bot that reads messages on standard input and prints its moves. It needs no packages.
// Measure it with `eights arena "node stdio_bot.mjs" random`.

import { createInterface } from "node:readline";

// A move is "draw", "pass", or a card such as "7C". A wild card names a suit, as in "8H:S".
function merit(move, hand) {
  if (move === "draw" || move === "pass") return -100;
  const isWild = move.includes(":");
  const suit = isWild ? move[3] : move[1];
  return hand.filter((card) => card[1] === suit).length - (isWild ? 10 : 0);
}

let seat;
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "table") {
    seat = message.seat;
  } else if (message.legal?.length) {
    const { legal, hand } = message;
    console.log(legal.reduce((best, move) => (merit(move, hand) > merit(best, hand) ? move : best)));
  } else if (message.events?.at(-1)?.kind === "match_over" && process.argv.includes("--verbose")) {
    // Standard output is only for moves, so anything else goes to standard error.
    console.error(message.events.at(-1).winners.includes(seat) ? "won" : "lost");
  }
}
