// Calls a JavaScript bot. It answers as python_host.py does, and views.py makes its messages.

import { createHash } from "node:crypto";
import { writeSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { inspect } from "node:util";

import { loadAfresh } from "./loading.mjs";

/**
 * @typedef {{choose: Function, onEvent?: Function, onResult?: Function}} Bot
 * @typedef {{events: {kind: string}[], facts: object | null, result: object | null}} News
 */

const MAX_REPORT_LENGTH = 16_000; // Characters, so that the answer stays within the limit for a line.
const OUR_FOLDER = new URL(".", import.meta.url).href;
const COMMONJS_NAME =
  /^ReferenceError: (require|module|exports|__dirname|__filename) is not defined/;
const MODULE_ADVICE = "in an ES module; use import, export and import.meta instead";

/** A failure that is told in our own words, without a stack. */
class Mistake extends Error {}

class View {
  /** `console.log(view)` gives a line to each fact, where it would give hundreds in all. */
  [inspect.custom]() {
    const lines = Object.entries(this).map(([name, fact]) => `  ${name}: ${JSON.stringify(fact)}`);
    return ["View", ...lines.map((line) => line.replace(/^(.{96}).{5,}/, "$1 ..."))].join("\n");
  }
}

class Host {
  name = "";
  /** @type {Bot | undefined} */
  bot;
  hasFailed = false; // It then hears only the result.
  /** @type {object | undefined} */
  failure; // Kept until a line is to be answered.
  rules = {};
  /** @type {object[]} */
  history = [];

  /** @param {string} file */
  constructor(file) {
    this.file = file;
  }

  /** @param {any} message */
  async take(message) {
    const isAsked = message.facts?.legal.length > 0; // Read now, since a bot may empty that list.
    let move;
    try {
      if (message.type === "news") move = await this.hear(message, isAsked);
      else if (message.type === "rules") this.rules = message.rules;
      else if (message.type === "load") await this.load(message);
    } catch (error) {
      this.hasFailed = true;
      this.failure ??= describeFailure(this.name, error);
    }
    if (isAsked || message.type === "load" || message.type === "flush") {
      const done = { type: "done", hears_events: Boolean(this.bot?.onEvent) };
      writeSync(1, `${move ?? JSON.stringify(this.failure ?? done)}\n`);
      this.failure = undefined;
    }
  }

  /** @param {{name: string, seed: number | null}} message */
  async load({ name, seed }) {
    [this.name, this.bot, this.hasFailed] = [name, undefined, false];
    if (seed !== null) seedRandom(seed);
    this.bot = findBot(await loadAfresh(this.file), basename(this.file));
  }

  /**
   * @param {News} news
   * @param {boolean} isAsked
   */
  async hear({ events, facts, result }, isAsked) {
    if (events[0]?.kind === "dealt") this.history = [];
    this.history.push(...events);
    const view = Object.assign(new View(), facts, {
      rules: this.rules,
      history: [...this.history],
    });
    if (this.bot?.onEvent && !this.hasFailed) {
      for (const event of events) await this.bot.onEvent(event, view);
    }
    if (result) await this.bot?.onResult?.(result);
    if (!isAsked || this.hasFailed) return undefined;
    const move = await this.bot?.choose(view);
    // Python judges whatever looks like a move, since it can say why one is illegal.
    if (typeof move === "string" && /^[\w:+! ]{1,20}$/.test(move)) return move;
    const shown = inspect(move, { breakLength: Infinity, compact: true }).slice(0, 80);
    throw new Mistake(`returned ${shown}: choose must return one move from view.legal`);
  }
}

/**
 * `choose` is a named export, the default one, or a method of a default object or class.
 * @param {any} exported
 * @param {string} file
 * @returns {Bot}
 */
function findBot(exported, file) {
  const given = exported.default?.prototype?.choose ? new exported.default() : exported.default;
  const home = [exported, given].find((one) => typeof one?.choose === "function");
  const choose = home ? home.choose.bind(home) : given;
  if (typeof choose !== "function") {
    const others = Object.keys(exported).filter((name) => !["default", "choose"].includes(name));
    const only = others.length ? `, only ${others.slice(0, 5).join(", ")}` : "";
    throw new Mistake(
      `cannot be loaded: ${file} exports no choose${only}; write \`export function choose(view)\`, ` +
        "or `module.exports = { choose }` in a file that uses require",
    );
  }
  const hook = (/** @type {string[]} */ ...names) =>
    [home, exported].flatMap((one) => names.map((name) => one?.[name]?.bind(one))).find(Boolean);
  return { choose, onEvent: hook("on_event", "onEvent"), onResult: hook("on_result", "onResult") };
}

/**
 * @param {string} name
 * @param {unknown} error
 */
function describeFailure(name, error) {
  const isMistake = error instanceof Mistake;
  const kind = error instanceof Error ? error.name : "an exception";
  const summary = `${name} ${isMistake ? error.message : `raised ${kind}`}`;
  const report = isMistake ? summary : `${name} failed:\n${authorsStack(error)}`;
  return { type: "failed", summary: sendable(summary), report: sendable(report) };
}

/**
 * The stack without the frames of our own code and of Node's. It adds advice as Node's loader does.
 * @param {unknown} error
 */
function authorsStack(error) {
  const text = error instanceof Error ? String(error.stack) : inspect(error);
  const advised = text.replace(COMMONJS_NAME, `$& ${MODULE_ADVICE}`);
  return advised.replace(/\n +at .*/g, (/** @type {string} */ frame) =>
    frame.includes(OUR_FOLDER) || /[( ]node:|<anonymous>\)|\(index /.test(frame) ? "" : frame,
  );
}

/**
 * Python refuses a lone surrogate in JSON.
 * @param {string} text
 */
function sendable(text) {
  return text.slice(0, MAX_REPORT_LENGTH).replace(/\p{Surrogate}/gu, "?");
}

/** The state of an sfc32 generator. JavaScript's own cannot be seeded. */
const state = new Uint32Array(4);

function random() {
  const sum = (state[0] + state[1] + state[3]++) >>> 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
  return sum / 2 ** 32;
}

/** @param {number} seed */
function seedRandom(seed) {
  createHash("sha256").update(String(seed)).digest().copy(new Uint8Array(state.buffer));
  Math.random = random;
}

// From here on the bot sees no arguments, and whatever it prints goes to standard error.
const host = new Host(process.argv.pop());
Object.defineProperty(process, "stdout", { value: process.stderr });
syncBuiltinESMExports();
for await (const line of createInterface({ input: process.stdin })) {
  await host.take(JSON.parse(line));
}
