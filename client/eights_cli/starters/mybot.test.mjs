// Tries the bot on positions that you type. Run it with `node --test mybot.test.mjs`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";

import { choose } from "./mybot.mjs";

// The game itself makes the view. On another computer, activate the game's environment first.
function makeView(hand, position) {
  const python = ["/path/to/python"].find(existsSync) ?? "python";
  const input = JSON.stringify({ hand, ...position });
  return JSON.parse(execFileSync(python, ["-Pm", "eights_arena.javascript.make_view"], { input }));
}

test("it saves its eight", () => {
  assert.equal(choose(makeView("8C 9H KS", { top: "5H" })), "9H");
});

test("it names its longest suit", () => {
  assert.equal(choose(makeView("8C 2S 4S KD", { top: "5H", others: [2, 6] })), "8C:S");
});

test("it passes a debt on", () => {
  assert.equal(choose(makeView("7S 10H KD", { top: "7H", debt: 2, rules: "mau-mau" })), "7S");
});
