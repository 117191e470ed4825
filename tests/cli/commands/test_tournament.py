import csv
import json
import re
import shutil
import sys
import time
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest
from filelock import FileLock

from eights_arena.tournament import notices, table_deals
from eights_arena.tournament.progress_file import DealResult
from eights_cli.main import main
from eights_protocol.game.rules import Rules
from tests.support.bots import TRUST_IF_NEEDED, program, write
from tests.support.processes import EIGHTS, Running, eights

FIRST = "choose = lambda view: view.legal[0]"
FLAKY = "import random\nchoose = lambda view: view.legal[random.random() < 0.02 and 99]"
QUICK = ["--rules", "deckhand", "--matches", "10", *TRUST_IF_NEEDED]


@pytest.fixture
def without_sample_pages(monkeypatch):
    """They take longer than a short tournament does."""
    monkeypatch.setattr("eights_cli.commands.tournament.save_sample_pages", lambda *_: {})


def tournament(*words, out="out"):
    return main(["tournament", *QUICK, *words, "--out", out, "--jobs", "0", "--trust-entries"])


def results(out="out"):
    return json.loads(Path(out, "results.json").read_bytes())


def matches(out="out"):
    with Path(out, "matches.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def seated(row):
    return [name for heading, name in row.items() if heading.startswith("seat_")]


def scores_of(name, out="out"):
    return [(row["score_1"], row["score_2"]) for row in matches(out) if name in seated(row)]


def published(out):
    names = "index.html", "crosstable.csv", "matches.csv", "results.json"
    files = [Path(out, name) for name in names]
    return {file.name: file.read_bytes() for file in [*files, *Path(out, "records").iterdir()]}


def test_a_folder_becomes_a_ranking_with_logs_and_records_and_without_its_broken_entries(capsys):
    write("in/ada.py", f"print('hello', __import__('os').path.abspath('x'))\n{FIRST}")
    write("in/flaky.py", FLAKY)
    write("in/typo.py", "def choose(view)")
    write("in/cy/command.txt", program("in/cy/run.py").replace("in/cy/", ""))
    done = eights("tournament", "in", "normal", "--out", "out", "--seed", 1, "--jobs", 1, *QUICK)
    assert done.returncode == 0, done.stderr
    assert "typo.py did not play: it raised SyntaxError" in done.stdout

    bots = {bot["name"]: bot for bot in results()["bots"]}
    assert {name: bot["matches"] for name, bot in bots.items()} == dict.fromkeys(
        ["ada.py", "cy", "flaky.py", "normal"], 30
    )
    assert list(bots["flaky.py"]["forfeit_reasons"]) == ["it raised IndexError"]
    assert "hello x" in Path("out", bots["ada.py"]["log"]).read_text()
    log = Path("out", bots["flaky.py"]["log"]).read_text()
    assert log.count("IndexError") == bots["flaky.py"]["forfeits"]
    assert str(Path.cwd()) not in log
    [broken] = results()["broken"]
    assert 'File "typo.py", line 1' in Path("out", broken["log"]).read_text()
    table = results()["crosstable"]
    assert table[0][0] is None
    assert table[0][1] + table[1][0] == pytest.approx(1)

    main(["replay", f"out/{bots['flaky.py']['records']['forfeit']}"])
    assert "flaky.py forfeits the match: it raised IndexError" in capsys.readouterr().out
    page = Path("out/index.html").read_text(encoding="utf-8")
    links = re.findall(r'(?:href|src)="([^"]*)"', page)
    assert len(links) > 10
    assert "File &quot;typo.py&quot;, line 1" in page  # Nobody needs the log for that.
    assert [link for link in links if not Path("out", link).is_file()] == []
    assert str(Path.cwd()) not in page


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file names")
def test_names_and_reasons_stay_text_in_every_format():
    names = ['<img src=x onerror="go()">.py', "=1+1.py", 'a,"b" 八 &amp;.py', "[red]x.py"]
    for name in names:
        write(f"in/{name}", FIRST)
    write("in/@bad.py", "choose = lambda view: '<script>'")
    assert tournament("in") == 0
    assert sorted(bot["name"] for bot in results()["bots"]) == sorted(names)

    with Path("out/crosstable.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert len({len(row) for row in rows}) == 1
    assert {row[1] for row in rows[1:]} == {names[0], "'=1+1.py", *names[2:], "'@bad.py"}
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)
    assert {row["seat_1"] for row in matches()} == {names[0], "'=1+1.py", *names[2:]}
    assert not any(cell.startswith("=") for row in matches() for cell in row.values())

    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = texts.append
    parser.feed(Path("out/index.html").read_text(encoding="utf-8"))
    assert {name.removesuffix(".py") for name in names} <= set(texts)
    assert not {"img", "script", "onerror"} & set(tags)


def test_a_run_that_was_cut_short_in_mid_line_carries_on_to_the_same_files(capsys):
    write("in/flaky.py", FLAKY)
    entries = "in", "easy", "random", "normal"
    tournament(*entries)
    whole, progress = published("out"), Path("out/progress.jsonl")
    lines = progress.read_bytes().splitlines()
    progress.write_bytes(b"\n".join(lines[:6])[:-20])
    Path("out/results.json").unlink()
    tournament(*entries)
    assert "Carrying on after 20 of 60 matches" in capsys.readouterr().err
    assert published("out") == whole


@pytest.mark.slow
def test_a_run_that_is_killed_carries_on_to_the_same_files_with_any_jobs():
    write("in/flaky.py", FLAKY)
    write("in/ada.py", FIRST)
    words = ["tournament", "in", "easy", "normal", "--seed", 1, "--matches", 100]
    words += [*TRUST_IF_NEEDED, "--out"]
    progress = Path("killed/progress.jsonl")
    with Running([*EIGHTS, *words, "killed", "--jobs", 1]) as killed:
        killed.expect("Playing")
        while b'"deals"' not in progress.read_bytes():
            time.sleep(0.01)
    assert not Path("killed/index.html").exists()
    assert "Carrying on" in eights(*words, "killed", "--jobs", 2).stderr
    eights(*words, "whole", "--jobs", 0)
    assert published("killed") == published("whole")


def test_slow_matches_are_saved_a_few_at_a_time_and_give_the_same_files(monkeypatch):
    write("in/flaky.py", FLAKY)
    words = "in", "easy", "random", "--seed", "1"
    tournament(*words, out="quick")
    monkeypatch.setattr(table_deals, "TASK_SECONDS", 0)
    tournament(*words, out="slow")
    assert len(Path("slow/progress.jsonl").read_bytes().splitlines()) == 3 + 3 * 5
    assert published("slow") == published("quick")


def test_the_organiser_hears_once_of_a_bot_that_forfeits_or_is_slow(capsys, monkeypatch):
    write("in/flaky.py", FLAKY)
    tournament("in", "easy", "random", "--seed", "1")
    news = capsys.readouterr().err
    assert news.count("flaky.py has lost a match because it raised IndexError") == 1
    assert "thinks for" not in news
    monkeypatch.setattr(notices, "SLOW_MINUTES", 0)
    tournament("in", "easy", "random", out="slow")
    assert capsys.readouterr().err.count("flaky.py thinks for 0.0 s a match, so its 20 ") == 1


def test_a_long_run_says_how_far_it_is_even_without_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(notices, "PROGRESS_SECONDS", 0)
    tournament("easy", "normal", "random")
    assert re.findall(r"Played (\d+) of 30", capsys.readouterr().err) == ["10", "20", "30"]


def test_a_mended_entry_plays_its_own_matches_again_and_no_others(capsys):
    write("in/ada.py", FLAKY)
    tournament("in", "easy", "normal")
    write("in/ada.py", FIRST)
    tournament("in", "easy", "normal")
    assert "Carrying on after 10 of 30 matches" in capsys.readouterr().err
    assert [bot["forfeits"] for bot in results()["bots"]] == [0, 0, 0]


@pytest.mark.parametrize("mode", [[], ["--mixed"]])
@pytest.mark.usefixtures("without_sample_pages")
def test_a_late_or_changed_entry_gets_fresh_cards_and_the_run_can_be_repeated(mode, capsys):
    words, late = ["easy", "normal", "random", *mode, "--seed", "1"], []
    for out in "out", "twin":
        tournament(*words, out=out)
    assert published("out") == published("twin")
    for code in FIRST, f"{FIRST}  # It knows the secret of its first version.":
        write("in/ada.py", code)
        for out in "out", "twin":
            tournament("in", *words, out=out)
            late.append(tuple(scores_of("ada.py", out)))
    assert len(set(late)) == 4
    assert capsys.readouterr().err.count("a fresh secret: ada.py\n") == 4
    assert tournament("in", *words[:-2], "--repeat", "out", out="again") == 0
    assert (results("again"), matches("again")) == (results(), matches())


@pytest.mark.parametrize("given_up", [False, True])
@pytest.mark.usefixtures("without_sample_pages")
def test_a_published_secret_serves_none_of_the_deals_of_a_larger_run(given_up):
    words = "easy", "random", "--seed", "1"
    tournament(*words, "--matches", "20", out="foreseen")
    if given_up:
        plan = Path("foreseen/progress.jsonl").read_text().splitlines()[:2]
        first = json.loads(Path("foreseen/progress.jsonl").read_text().splitlines()[-1])
        first |= {"deals": first["deals"][:1], "samples": []}
        write("out/progress.jsonl", "\n".join([*plan, json.dumps(first)]))
    tournament(*words)
    tournament(*words, "--matches", "20")
    assert matches()[:10] == matches("foreseen")[:10]
    assert matches()[10:] != matches("foreseen")[10:]
    tournament(*words, "--matches", "20", "--repeat", "out", out="again")
    assert matches("again") == matches()


@pytest.mark.usefixtures("without_sample_pages")
def test_a_second_run_keeps_the_number_of_matches_and_the_word_that_they_were_unconfined(capsys):
    write("ada/bot.py", FIRST)
    tournament("ada", "easy")
    news = capsys.readouterr().err
    assert "Entries are not confined" in news
    assert "Each bot in ada is an entry" in news
    Path("out/records/easy-win.json").unlink()
    options = "--out=out", "--rules=deckhand", "--jobs=0", *TRUST_IF_NEEDED
    assert main(["tournament", "ada", "easy", *options]) == 0
    assert "All 10 matches have been played" in capsys.readouterr().err
    assert not results()["confined"]
    assert "not confined" in Path("out/index.html").read_text(encoding="utf-8")
    assert Path("out/records/easy-win.json").exists()


@pytest.mark.usefixtures("without_sample_pages")
def test_nothing_published_has_a_typed_path_and_a_bot_that_asks_for_input_is_told(monkeypatch):
    monkeypatch.setattr("eights_arena.matches.trials.TRIES_TO_FINISH", 1)
    bots = {"flaky.py": FLAKY, "typo.py": "def", "asks.py": "choose = lambda view: input()"}
    for name, code in bots.items():
        write(f"private/{name}", code)
    paths = [str(Path("private", name).absolute()) for name in bots]
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    main(["tournament", *paths, "easy", "random", *QUICK, "--out=out", "--jobs=1"])
    for file in filter(Path.is_file, Path("out").rglob("*")):
        assert "private" not in f"{file} {file.read_text(encoding='utf-8')}"
    assert results()["broken"][1]["reason"].startswith("it called input(), but nobody types")


@pytest.mark.usefixtures("without_sample_pages")
def test_a_folder_of_scripts_that_2_0_finished_does_not_play_again_until_one_is_renamed(capsys):
    write("in/ada/bot.py", FIRST)
    tournament("in", "easy")
    as_2_0_left_it(lines=2)
    tournament("in", "easy")
    assert "All 10 matches" in capsys.readouterr().err
    Path("in/ada/bot.py").rename("in/ada/main.py")
    tournament("in", "easy")
    assert "a fresh secret: ada" in capsys.readouterr().err


def as_2_0_left_it(lines):
    """Keeps that many lines of the progress in `out`, in the format of 2.0.0."""
    progress = Path("out/progress.jsonl")
    settings, _, _, *pairs = map(json.loads, progress.read_bytes().splitlines())
    del settings["mixed"]
    for pair in pairs:
        del pair["confined"]
        pair["pair"][1::2] = [version[:16] for version in pair["pair"][1::2]]
        pair["deals"] = [[deal, shares[0], lost] for deal, shares, lost, _ in pair["deals"]]
    progress.write_text("\n".join(map(json.dumps, [settings, *pairs][:lines])))


@pytest.mark.usefixtures("without_sample_pages")
def test_a_run_that_2_0_began_carries_on_with_its_seed_which_serves_no_latecomer():
    words = "easy", "normal", "random", "--seed", "1"
    tournament(*words)
    whole, rows = results(), matches()
    as_2_0_left_it(lines=2)
    Path("out/results.json").unlink()
    tournament(*words)
    assert results() == whole | {"confined": False}
    assert list(map(seated, matches())) == list(map(seated, rows))
    assert {row["winner"] + row["score_1"] for row in matches()[:10]} == {""}
    assert matches()[10:] == rows[10:]

    tournament(*words, "hard")
    tournament(*words, "hard", out="seeded")
    assert scores_of("hard") != scores_of("hard", "seeded")
    tournament(*words, "hard", "--repeat", "out", out="again")
    assert results("again")["crosstable"] == results()["crosstable"]


@pytest.mark.parametrize(
    ("options", "seats", "tables"),
    [("--seats 3", 3, 4), ("--seats 6", 4, 1), ("--set partners=true", 4, 1)],
)
@pytest.mark.usefixtures("without_sample_pages")
def test_mixed_tables_give_every_entry_every_seat_and_a_row_for_each_match(options, seats, tables):
    write("in/flaky.py", FLAKY)
    words = "in", "easy", "random", "normal", "--mixed", "--seed", "1", "--matches", "36"
    assert tournament(*words, *options.split()) == 0
    rows, bots = matches(), {bot["name"]: bot for bot in results()["bots"]}
    assert (results()["seats"], results()["tables"]) == (seats, tables)
    assert len(rows) == results()["matches"]
    assert {len(set(seated(row))) for row in rows} == {seats}
    assert set(Counter(p for row in rows for p in enumerate(seated(row))).values()) == {36 // seats}

    sides, won = 2 if "partners" in options else 1, Counter()
    for row in rows:
        winners = row["winner"].split(" & ")
        won.update(dict.fromkeys(winners, sides / len(winners)))
        if row["forfeit"]:
            assert (row["forfeit"], row["reason"]) == ("flaky.py", "it raised IndexError")
            assert len(winners) == seats - sides
    assert sum(bool(row["forfeit"]) for row in rows) == bots["flaky.py"]["forfeits"] > 0
    for name, bot in bots.items():
        assert (bot["matches"], bot["win_rate"]) == (36, pytest.approx(won[name] / 36, abs=1e-4))
    if sides == 2:
        assert len({frozenset(seated(row)[::2]) for row in rows}) == 6


@pytest.mark.usefixtures("without_sample_pages")
def test_drawn_tables_carry_on_after_a_kill_and_mostly_stay_for_a_latecomer(capsys):
    words = *["easy", "random"] * 5, "--mixed", "--seats", "3"
    tournament(*words)
    whole, progress = published("out"), Path("out/progress.jsonl")
    progress.write_bytes(b"\n".join(progress.read_bytes().splitlines()[:10])[:-20])
    tournament(*words)
    assert "Carrying on after 15 of 90 matches" in capsys.readouterr().err
    assert published("out") == whole
    tournament("normal", *words)
    assert int(re.search(r"after (\d+) of 132 ", capsys.readouterr().err)[1]) > 45
    tournament("normal", *words, "--repeat", "out", out="again")
    assert matches("again") == matches()


@pytest.mark.parametrize(
    ("words", "out", "advice"),
    [
        ("easy", "new", "at least two entries"),
        ("easy hrad", "new", "did you mean hard?"),
        ("siet easy", "new", "nor is there a folder of that name (did you mean site?)"),
        ("all.zip", "new", "but found 1; if that holds several, unzip it"),
        ("in easy", "new", "fewer than two entries work"),
        ("in easy", "in", "a folder apart from the entries"),
        ("easy normal", "site", "site already has index.html"),
        ("easy normal", "site/index.html", "cannot keep the results"),
        ("easy normal --seed 2 --move-time 1", "out", "begun with --seed 1, --move-time 5; give"),
        ("easy normal --mixed", "new", "--mixed needs 3 entries that work, but only 2 do"),
        ("easy normal hard --mixed --seats 2", "new", "--mixed needs 3 or more --seats"),
        ("easy normal hard --mixed", "out", "begun with no --mixed, --seats 2; give"),
        ("easy normal --repeat site", "new", "site has no progress.jsonl"),
        ("easy normal --repeat out --seats 3", "new", "--seats 2; give the same options to repeat"),
        ("easy normal --set jokers=1", "out", "begun with the rules deckhand; give"),
    ],
)
def test_a_mistake_gets_advice_and_overwrites_nothing(words, out, advice, capsys):
    write("in/typo.py", "def")
    write("site/index.html", "mine")
    write("all.zip", "")
    tournament("easy", "normal", "--seed", "1")
    before = published("out")
    assert tournament(*words.split(), out=out) == 1
    assert advice in capsys.readouterr().err.splitlines()[-1]
    assert (published("out"), Path("site/index.html").read_text()) == (before, "mine")


def test_the_options_may_change_while_nothing_has_been_played():
    write("in/typo.py", "def")
    assert tournament("in", "easy") == 1
    assert tournament("in", "easy", "normal", "--start-time", "60") == 0
    assert results()["limits"]["start_seconds"] == 60
    assert Path("out/logs/typo.py.log").read_text().count("SyntaxError") == 1


def test_two_runs_cannot_share_a_folder(capsys):
    with FileLock("out/.lock"):
        assert tournament("easy", "normal") == 1
    assert "another tournament is running" in capsys.readouterr().err


@pytest.mark.parametrize(("was_published", "kept"), [(False, 30), (True, 10)])
@pytest.mark.usefixtures("without_sample_pages")
def test_a_seed_that_2_0_published_serves_no_entry_with_data(was_published, kept, capsys):
    write("in/ada/bot.py", FIRST)
    words = "in", "easy", "random"
    tournament(*words)
    as_2_0_left_it(lines=4)
    if not was_published:
        Path("out/results.json").unlink()
    for weights, expected in ("1", kept), ("1", 30), ("2", 10):
        write("in/ada/weights.json", weights)
        tournament(*words)
        news = capsys.readouterr().err
        assert ("All 30 matches" if expected == 30 else "after 10 of 30") in news
        assert ("a fresh secret: ada" in news) == (expected == 10)


@pytest.mark.parametrize("mode", [[], ["--mixed", "--seats", "3"]])
@pytest.mark.usefixtures("without_sample_pages")
def test_samples_against_a_removed_entry_are_replaced_and_no_result_changes(mode):
    write("in/flaky.py", FLAKY)
    words = "in", "easy", "random", *mode, "--seed", "1", "--matches", "18"
    tournament("normal", *words, "--matches", "54" if mode else "18")
    tournament(*words)
    tournament(*words, out="never")
    assert (results(), matches()) == (results("never"), matches("never"))
    for bot in results()["bots"]:
        for path in bot["records"].values():
            assert "normal" not in json.loads(Path("out", path).read_bytes())["players"]
    progress = Path("out/progress.jsonl").read_bytes()
    tournament(*words)
    assert Path("out/progress.jsonl").read_bytes() == progress


@pytest.mark.usefixtures("without_sample_pages")
def test_lost_samples_come_back_although_every_deal_has_a_forfeit():
    write("in/ada.py", "choose = lambda view: view.legal[99 * view.seat]")
    tournament("in", "easy", "--seed", "1")
    whole = published("out")
    assert {"ada.py-win.json", "ada.py-loss.json", "ada.py-forfeit.json"} <= set(whole)
    shutil.rmtree("out/records")
    tournament("in", "easy")
    assert published("out") == whole


@pytest.mark.usefixtures("without_sample_pages")
def test_lost_samples_come_back_from_deals_that_2_0_played():
    tournament("easy", "random", "--seed", "1", "--matches", "60")
    as_2_0_left_it(lines=2)
    shutil.rmtree("out/records")
    tournament("easy", "random", "--matches", "60")
    assert [list(bot["records"]) for bot in results()["bots"]] == [["win", "loss"]] * 2


@pytest.mark.usefixtures("without_sample_pages")
def test_a_log_begins_again_when_its_bots_code_changes():
    for name in ("ada", "bo"):
        write(f"in/{name}.py", f"print('first draft')\n{FIRST}")
    write("in/cy.py", "def choose(view)")
    command = ["tournament", *QUICK, "in", "--out", "out", "--jobs", "1"]
    assert main(command) == 0
    Path("out/logs/bo.py.log").write_text("kept\n")
    for name in ("ada", "cy"):
        write(f"in/{name}.py", f"print('mended')\n{FIRST}")
    assert main(command) == 0
    logs = [set(log.read_text().splitlines()) for log in sorted(Path("out/logs").iterdir())]
    assert logs == [{"mended"}, {"kept", "first draft"}, {"mended"}]
    Path("in/bo.py").unlink()
    Path("in/bo.py").mkdir()  # Its matches are kept while it cannot be run, and so is its log.
    assert main(command) == 0
    assert Path("out/logs/bo.py.log").read_text().startswith("kept")


def test_a_deal_that_2_0_kept_as_an_even_sum_can_give_both_kinds_of_sample():
    kinds = {each[1:] for each in table_deals.samples_in(Rules(), DealResult(0, (0.5, 0.5), []))}
    assert kinds == {(0, "win"), (0, "loss"), (1, "win"), (1, "loss")}


def test_a_run_that_ends_early_leaves_no_path_in_a_log(monkeypatch):
    write("Jo Doe/in/ada.py", "print(__import__('os').path.abspath('x'), flush=True); 1 / 0")
    write("Jo Doe/in/bo/command.txt", "missing.py")
    entries = str(Path("Jo Doe/in").absolute())
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert main(["tournament", entries, "easy", "--out", "out", "--jobs", "1", "--trust-entries"])
    logs = "".join(log.read_text() for log in sorted(Path("out/logs").iterdir()))
    assert logs.startswith("x\n")
    assert "Doe" not in logs
    assert "there is no file missing.py" in logs
