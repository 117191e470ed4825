"""What a class sees of a tournament: its title, its winner and its sample matches."""

import json
import re
from pathlib import Path

import pytest

from eights_web.views import replay as views
from tests.cli.commands.test_tournament import FIRST, FLAKY, tournament
from tests.support.bots import write


def page():
    return Path("out/index.html").read_text("utf-8")


def winner():
    return re.search("<header>.*</header>", page(), re.DOTALL)[0]


def data_of(path):
    return json.loads(re.search('id="data">(.*?)</script>', path.read_text("utf-8"))[1])


def sample_pages():
    return {path: path.stat().st_ino for path in Path("out/records").glob("*.html")}


def test_each_sample_is_linked_and_opens_from_its_bots_side_near_its_end():
    write("in/flaky.py", FLAKY)
    tournament("in", "easy", "random", "--seed", "1", "--seats", "3")
    records = list(Path("out/records").glob("*.json"))
    assert Path("out/records/flaky.py-forfeit.json") in records
    for record in records:
        name, kind = record.stem.rsplit("-", 1)
        assert f'href="records/{record.stem}.html"' in page()
        data = data_of(record.with_suffix(".html"))
        side = data["replay"]["side"]
        assert data["replay"]["players"][side].startswith(name.removesuffix(".py"))
        assert {reel.split("/")[0] for reel in data["reels"]} == {"all", str(side)}
        assert -data["showing"]["start"] == (
            4 if kind == "forfeit" else data["replay"]["moves"][-1]
        )
        if kind == "forfeit":
            assert side == json.loads(record.read_bytes())["forfeit"]["seat"]


def test_no_entry_is_the_rival_in_every_sample():
    tournament("easy", "normal", "random", "--seed", "1")
    tables = {frozenset(data_of(path)["replay"]["players"]) for path in sample_pages()}
    assert len(tables) == 3


def test_the_title_is_text_and_is_kept_until_another_is_given():
    tournament("easy", "normal", "--title", "9b </script>\n& co")
    before = sample_pages()
    tournament("easy", "normal")
    assert "<title>9b &lt;/script&gt; &amp; co</title>" in page()
    assert sample_pages() == before  # None was written again.
    assert {data_of(path)["showing"]["title"] for path in before} == {"9b </script> & co"}
    tournament("easy", "normal", "--title", "")
    assert "<title>Crazy Eights tournament</title>" in page()
    assert {data_of(path)["showing"]["title"] for path in before} == {"Crazy Eights tournament"}


def test_house_bots_take_no_place_or_medal_from_an_entry(capsys):
    write("in/ada.py", FIRST)
    write("in/bo.py", "choose = lambda view: max(view.legal, key='draw'.__eq__)")
    tournament("in", "normal", "--seed", "1", "--set", "free_draw=on")
    rows = re.findall(r'"prize-(\d?)">(\d?)<.*?>(\w+)</bdi>.*"places">(.*?)<', page())
    house, (medal, place, first, possible), (*_, second, _) = rows
    assert (house, medal, place, possible) == (("", "", "normal", ""), "1", "1", "1")
    assert {first, second} == {"ada", "bo"}
    assert f">{first}</bdi></h3>" in winner()
    assert f'href="records/{first}.py-' in winner()
    assert f"{first}\u2069 is first" in page()
    assert '<th title="normal">3</th>' in page()
    assert f"{first}.py is first, by more than luck." in capsys.readouterr().out


def test_a_narrow_lead_may_be_luck(capsys):
    tournament("random", "normal", "--seed", "1")
    assert re.search(r"is first, but that may be luck: \w+ could be", capsys.readouterr().out)


def test_equal_entries_share_first_place(capsys):
    for name in ("ada", "bo"):
        write(f"in/{name}.py", FIRST)
    tournament("in", "--seed", "1")
    assert "ada.py and bo.py share first place." in capsys.readouterr().out
    assert "2 winners" in winner()


def test_a_lone_entry_is_placed_among_the_house_bots():
    write("in/ada.py", "choose = lambda view: max(view.legal, key='draw'.__eq__)")
    tournament("in", "normal", "--seed", "1", "--set", "free_draw=on")
    assert ">normal</bdi></h3>" in winner()
    assert '"prize-2">2<' in page()


def test_long_names_that_begin_alike_are_told_apart_in_the_viewer():
    for student in ("Ada", "Bo"):
        write(f"in/Computing 101, third homework, handed in by {student}_submission_file.py", FIRST)
    tournament("in", "--seed", "1")
    first, second = sorted(data_of(min(sample_pages()))["replay"]["players"])
    assert "Ada" in first
    assert "Bo" in second


@pytest.mark.parametrize("trouble", ["damaged", "too long"])
def test_a_sample_that_cannot_be_shown_costs_only_its_link(trouble, capsys, monkeypatch):
    tournament("easy", "normal", "--seed", "1")
    record = Path("out/records/normal-win.json")
    if trouble == "damaged":
        record.write_text(record.read_text().replace('"moves":[', '"moves":["pass",'))
    else:
        monkeypatch.setattr(views, "MAX_HANDS", 0)
    assert tournament("easy", "normal") == 0
    assert "The page leaves out a win of normal" in capsys.readouterr().err
    assert "normal-win" not in page()
