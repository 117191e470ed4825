"""A JavaScript file that exports `choose`. Those tests that start Node.js are slow ones."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from eights_arena import Limits
from eights_arena.entrants.sources import JavaScriptCode, Program, read_bot
from eights_arena.javascript.views import view_as_json
from eights_arena.processes.bot_log import BotLog
from eights_arena.processes.bot_process import MIB, BotProcess
from eights_arena.processes.watchdog import Watchdog
from eights_client import Rules, View
from eights_client.views import make_view
from eights_protocol.game.rules import PRESETS
from tests.arena.playing import play_apart
from tests.support.bots import write
from tests.support.processes import EIGHTS, Running, eights

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
slow = pytest.mark.slow

LAST = "(view) => view.legal.at(-1)"


def records(*specs, **options):
    outcomes = play_apart(*specs, **options)
    assert [outcome.forfeit for outcome in outcomes if outcome.forfeit] == []
    return [outcome.record for outcome in outcomes]


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("export const choose = () => 1; // It needs no stdin.", JavaScriptCode),
        ("/* Not stdin. */ exports.choose = require('./brain');", JavaScriptCode),
        ("export const choose = () => 1;//stdin", JavaScriptCode),
        ("export const choose = () => console.log('I need no stdin');", JavaScriptCode),
        ("import { stdin } from 'node:process';\nexport function choose() {}", Program),
        ("exports.lines = require('fs').createReadStream('/dev/stdin');", Program),
        ("function choose(view) {}", JavaScriptCode),
        ("export function choose() {}\nprocess.stdin.on('data', choose);", Program),
        ("exports.choose = require('fs').readSync(0, buffer);", Program),
        ("require('./loop.js')(function choose() {});", Program),
        ("import { run } from './loop.js';\nexport function choose() {}\nrun(choose);", Program),
    ],
)
@pytest.mark.parametrize("spec", ["mine.js", "node mine.js"])
def test_a_script_that_reads_its_input_stays_a_program(spec, code, kind):
    write("loop.js", "process.stdin")
    write("mine.js", code)
    assert type(read_bot(spec)) is kind


def test_its_view_has_every_fact_of_a_python_view():
    view = make_view("KH 2C 9H 8S", top="5H", others="9S 4D", moves="KH draw KC", draws="KC")
    facts = view_as_json(view)
    questions = {"of", "sample", "roles", "is_wild", "can_finish_on"}
    assert {name for name in vars(View) if name[0] != "_"} - questions < facts.keys()
    assert [set(cards) for cards in facts["lacks"]] == list(view.lacks)
    assert [set(cards) for cards in facts["possible"][1]] == list(view.possible[1])
    assert set(facts["playable"]["8S:D"][1]) == view.playable(view.legal[2], 1)
    assert facts["wild_cards"][1] == ["8C", "8D", "8H", "8S"]


@slow
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.mjs", f"export const choose = {LAST};"),
        ("a.js", f"export const choose = await Promise.resolve({LAST});"),
        ("a.js", f"\ufeffexport default {LAST};"),
        ("a.js", f"export default {{ pick: {LAST}, choose(view) {{ return this.pick(view); }} }};"),
        ("a.js", "export default class { choose(view) { return view.legal.pop(); } }"),
        ("a.js", f"#!/usr/bin/env node\nmodule.exports = {{ choose: {LAST} }};"),
        ("a.cjs", f"module.exports = {LAST};"),
        ("a.js", "exports.choose = require('./common').pick;"),
        ("a.js", "export { pick as choose } from './parts/module.js';"),
        ("a.mjs", "import { pick } from './common.js'; export { pick as choose };"),
        ("a.mjs", "export { pick as choose } from 'package';"),
        ("a.mjs", "export default async (v) => (await import('./parts/module.js')).pick(v);"),
        ("a b#.mjs", "export default (v) => new Promise((f) => setTimeout(f, 0, v.legal.pop()));"),
        ("a.mjs", "export default (view) => view.legal.at(-1).toLowerCase();"),
        (
            "a.mjs",
            "import { parseArgs } from 'node:util'; import { stdout } from 'node:process';\n"
            "parseArgs({}); console.log('draw');\n"
            "export default (v) => (console.log(v), stdout.write('pass\\n'), v.legal.at(-1));",
        ),
    ],
)
def test_it_plays_however_it_is_written(name, code):
    write("common.js", f"exports.pick = {LAST};")
    write("parts/module.js", "import '../common.js';\nexport { pick } from '../common.js';")
    write("node_modules/package/index.js", f"exports.pick = {LAST};")
    write("last.py", "choose = lambda view: view.legal[-1]")
    write(name, code)
    assert records(name, "easy") == records("last.py", "easy")


@slow
@pytest.mark.parametrize(
    ("name", "code", "reason", "told"),
    [
        ("a.mjs", "\nexport default (view) => view.no.card;", "raised TypeError", "a.mjs:2:"),
        ("a.js", "\nexports.choose = async () => oops;", "raised ReferenceError", "a.js:2:"),
        ("a.mjs", "export default () => { throw 'up\\ud800'; };", "raised an exception", "up"),
        ("a.mjs", "export function choose() {\n  1 +;\n}", "raised SyntaxError", "a.mjs:2\n  1 +;"),
        ("a.js", "function choose() {\n  1 +;\n}", "raised SyntaxError", "a.js:2\n  1 +;"),
        ("a.mjs", "export * from './no.mjs';", "raised Error", "no.mjs"),
        ("a.mjs", "export * from './no';", "raised Error", "./no, but the name needs its ending"),
        ("a.js", "export default require('fs');", "raised ReferenceError", "module; use import"),
        ("a.mjs", "module.exports = {};", "raised ReferenceError", "module; use import"),
        ("a.mjs", "export const chose = 1;", "cannot be loaded", "no choose, only chose;"),
        ("a.mjs", "export function choose() {}", "returned undefined: choose must", "legal "),
        ("a.mjs", "export default () => '{\\n';", "returned '{\\n': choose must", "legal "),
        ("a.mjs", "export default () => 'XX:S';", "returned 'XX:S': ", "legal "),
        ("a.js", "function choose() {}", "cannot be loaded: a.js exports no choose", "export f"),
        ("a.js", "require('fs');", "exited with status 0 before its first move", "export f"),
    ],
)
def test_a_failure_names_its_cause_and_the_authors_line(name, code, reason, told):
    write(name, code)
    for outcome in play_apart(name, "easy"):
        assert outcome.forfeit.reason.startswith(f"it {reason}")
        assert told in outcome.forfeit.report
        assert "host.mjs" not in outcome.forfeit.report
        assert "node:" not in outcome.forfeit.report


@slow
def test_a_printed_view_has_a_short_line_for_each_fact(capfd):
    write("a.mjs", "export default (view) => (console.log(view), view.legal[0]);")
    records("a.mjs", "easy")
    lines = capfd.readouterr().err.split("View\n")[1].splitlines()
    assert {line.split(":")[0].strip() for line in lines} == set(
        view_as_json(make_view("2C", "5C"))
    )
    assert max(map(len, lines)) == 100


@slow
def test_a_seed_repeats_its_luck():
    write("a.mjs", "export default ({ legal }) => legal[Math.floor(Math.random() * legal.length)];")
    write("first.mjs", "export default ({ legal }) => legal[0];")
    once, again, first = (
        records(bot, "easy", matches=6) for bot in ("a.mjs", "a.mjs", "first.mjs")
    )
    assert once == again != first


@slow
def test_each_match_starts_afresh_and_so_do_the_files_beside_it():
    write("module.mjs", "export const results = [];")
    write("common.cjs", "exports.results = [];")
    write(
        "a.mjs",
        "import * as a from './module.mjs'; import b from './common.cjs'; const own = [];\n"
        "const lists = [a.results, b.results, own];\n"
        "export const onResult = (result) => lists.forEach((list) => list.push(result));\n"
        "export const choose = (view) => (lists.flat().length ? 'remembers' : view.legal[0]);",
    )
    assert len(records("a.mjs", "easy", matches=6)) == 6


@slow
def test_the_copies_of_earlier_matches_do_not_add_up_to_the_memory_limit():
    write("a.mjs", "const table = new Array(30_000).fill(0.5); export default () => table;")
    with closing(Watchdog()) as watchdog:
        process = BotProcess("a", read_bot("a.mjs"), Limits(), watchdog, BotLog())
        for seed in range(1_500):
            process.load(seed)
        assert process.bytes_used() < 200 * MIB  # The copies take 340.
        process.stop()


@slow
@pytest.mark.parametrize("rules", [PRESETS["pesten"], Rules(scoring="knockout", target=30)])
@pytest.mark.parametrize("hook", ["on_event", "unused"])
def test_it_is_told_all_that_a_python_bot_is(rules, hook):
    write(
        "a.mjs",
        "import { appendFileSync } from 'node:fs';\n"
        "const note = (...all) => appendFileSync('js', JSON.stringify(all) + '\\n');\n"
        f"export const {hook} = note, on_result = ({{ won, scores }}) => note(won, scores);\n"
        "export const choose = (view) => (note(view), view.legal[0]);",
    )
    write(
        "a.py",
        "from msgspec.json import encode\n"
        "from eights_arena.javascript.views import view_as_json\n"
        "def note(*all):\n"
        "    with open('py', 'ab') as file: file.write(encode(all, enc_hook=str) + b'\\n')\n"
        f"{hook} = lambda event, view: note(event, view_as_json(view))\n"
        "on_result = lambda result: note(result.won, result.scores)\n"
        "def choose(view):\n"
        "    note(facts := view_as_json(view))\n"
        "    assert tuple(map(frozenset, facts['lacks'])) == view.lacks\n"
        "    return view.legal[0]",
    )
    for bot in "a.mjs", "a.py":
        records(bot, "easy", "normal", rules=rules, matches=3)
    js, py = (list(map(json.loads, Path(name).read_text().splitlines())) for name in ("js", "py"))
    assert js
    assert js == py


@slow
def test_it_plays_at_a_table_and_in_solo_play(served):
    write("a.js", f"export const choose = {LAST}, onResult = () => console.log('Good game');")
    done = eights("bot", "a.js", served.address, "--bots", "easy", "--matches", 2)
    assert (done.stdout.count("Good game"), done.stderr) == (2, "")
    with Running([*EIGHTS, "play", "--bots", "a.js", "--pace", 0, "--seed", 1]) as solo:
        solo.type("draw")  # Whoever leads, the bot then has a turn.
        solo.type("pass")
        solo.expect(r"a (plays|draws)")
    assert "failed" not in solo.output


@slow
def test_the_arena_says_at_once_that_it_cannot_be_loaded():
    write("a.mjs", "export function chose() {}")
    done = eights("arena", "a.mjs", "easy")
    assert (done.returncode, done.stdout, done.stderr.count("exports no choose")) == (1, "", 1)
