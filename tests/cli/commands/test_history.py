import pytest

from eights_cli.main import main
from eights_protocol.game.record import read_record
from eights_protocol.game.replay import replay
from tests.support.rig import Rig


@pytest.fixture
def rig(data):
    """A running server with one match finished, one stopped in its second hand, and one live."""
    rig = Rig(data)
    rig.play(rig.gather("Ada", "Tom & <3", rules={"preset": "deckhand"}))
    [ada] = rig.gather("Ada", bots=["easy"], rules={"target": 9999})
    rig.play([ada], until=lambda: len(ada.events("dealt")) == 2)
    ada.do("stop")
    rig.gather("Cy", "Di")
    yield rig
    rig.store.close()


def test_history_lists_finished_matches_and_standings_while_the_server_runs(rig, capsys):
    assert main(["history"]) == 0
    matches, standings = capsys.readouterr().out.split("\nStandings")
    _, first, second = matches.splitlines()
    assert ("Tom & <3" in first, "stopped early" in second) == (True, True)
    played = {line[23:]: int(line.split()[1]) for line in standings.splitlines()[2:]}
    assert played == {"Ada": 2, "Tom & <3": 1, "house bots (easy)": 1}


def test_an_export_replays_and_shows_no_unfinished_hand(rig, capsys):
    main(["history", "--export", "2"])
    replayed = replay(read_record(capsys.readouterr().out))
    assert [bool(hand.winners or hand.blocked) for hand in replayed.hands] == [True]
    assert replayed.winners


def test_every_record_can_be_exported_at_once(rig, tmp_path):
    assert main(["history", "--export-all", str(tmp_path / "records")]) == 0
    assert main(["replay", *map(str, (tmp_path / "records").iterdir())]) == 0
    assert len(list((tmp_path / "records").iterdir())) == 2


def test_a_damaged_solo_game_is_named_and_hides_nothing_else(rig, data, capsys):
    (data / "solo/x").mkdir(parents=True)
    (data / "solo/x/eights.db").write_text("junk" * 100)
    assert main(["history"]) == 1
    output = capsys.readouterr()
    assert ("damaged" in output.err, "Tom & <3" in output.out) == (True, True)


def test_with_no_games_history_says_so_and_makes_nothing(data, capsys):
    assert main(["history"]) == 0
    assert main(["history", "--export", "1"]) == 1
    assert "No finished matches" in capsys.readouterr().out
    assert not data.exists()
