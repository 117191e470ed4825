import pytest
from msgspec import structs

from eights_protocol.messages.replies import Chat
from eights_web.page_state import PageState
from eights_web.views.motions import motions
from eights_web.views.play import play_view
from tests.client.positions import LaidOutHand, after_wins, cards

OTHERS = ("2D AH 9C 9S", "KS QS JS")


@pytest.mark.parametrize(
    ("held", "rules", "moves", "signs"),
    [
        ("5H 6C 7C", {}, "5H", []),
        ("2H 6C 7C", {"pickup": "twos:2"}, "2H", [("debt", 1, "2 to draw!")]),
        ("2H 6C 7C", {"pickup": "twos:2", "stacking": True}, "2H 2D", [("debt", 2, "4 to draw!")]),
        ("2H 6C 7C", {"pickup": "twos:2"}, "2H draw", [("paid", 1, "Drawn")]),
        (
            "2H 6C 7C",
            {"pickup": "twos:2", "cancel": "aces"},
            "2H AH",
            [("cancel", 1, "Cancelled!")],
        ),
        ("QH 6C 7C", {"skip": "queens"}, "QH", [("skip", 1, "Skipped")]),
        ("JH 6C 7C", {"reverse": "jacks"}, "JH", [("reverse", 0, "Reverse!")]),
        ("5H 6C", {"last_card_call": 2}, "5H", [("penalty", 0, "No call!")]),
        ("5H 6C", {"last_card_call": 2}, "5H!", [("last", 0, "Last card!")]),
        ("5H 6C", {}, "5H", [("last", 0, "Last card!")]),
        ("5H 5C", {"sets": True}, "5H+", []),
        ("2H", {"pickup": "twos:2"}, "2H", []),
    ],
)
def test_an_event_shows_at_the_seat_that_it_concerns(held, rules, moves, signs):
    game = LaidOutHand(held, *OTHERS, **rules)
    for move in moves.split():
        game.play(move)
    shown = [each for each in motions(game.progress) if "text" in each]
    assert [(each["kind"], each["seat"], each["text"]) for each in shown] == signs


def test_chat_shows_at_a_seat_only_if_its_speaker_has_one():
    page = PageState(str, is_screen=False, order="suit")
    page.take_table(LaidOutHand("5H").table)
    assert page.take_message(Chat("West", 1, "👏", 1))["said"] == {"seat": 1, "text": "👏"}
    assert "said" not in page.take_message(Chat("Di", None, "👏", 2))


def test_a_seat_shows_its_score_and_its_partner_and_no_card_unless_asked():
    game = LaidOutHand("5H", *OTHERS, "3C", partners=True)
    seats = play_view(game.table, after_wins(game, (1, 30)), "suit")["seats"]
    assert [seat["score"] for seat in seats[:2]] == ["0 points", "30 points"]
    assert [seat["notes"] for seat in seats] == [[], [], ["partner"], []]
    assert not any("shown" in seat for seat in seats)
    watched = structs.replace(game.table, seat=None)
    seats = play_view(watched, game.progress, "rank", face_up=[cards("9S 2D")] * 4)["seats"]
    assert seats[0]["notes"] == ["with North"]
    assert [card["id"] for card in seats[3]["shown"]] == ["2D", "9S"]


def test_a_seat_in_countdown_shows_its_level_for_a_score():
    game = LaidOutHand("5H 6H", preset="countdown", levels=(8, 3))
    seats = play_view(game.table, game.progress, "suit")["seats"]
    shown = [(seat["score"], seat["notes"]) for seat in seats]
    assert shown == [("level 8", ["eights wild"]), ("level 3", [])]


def test_a_wild_card_that_names_its_own_suit_still_shows_it():
    game = LaidOutHand("8C 5H 6H")
    assert play_view(game.table, game.play("8C:C"), "suit")["is_suit_named"]


def test_no_wild_card_counts_as_held_in_its_suit_even_if_it_cannot_be_played():
    rules = {"wild": "twos and eights", "pickup": "twos:2", "stacking": True}
    game = LaidOutHand("2H 2C 8S 5S 6C", "2D 9C 9S", **rules)
    for move in ("2H:D", "2D:C"):
        game.play(move)
    hand = play_view(game.table, game.progress, "dealt")["hand"]
    held = {way["suit"]: way["detail"] for card in hand for way in card["ways"]}
    assert held == {"C": "1 held", "D": "0 held", "H": "0 held", "S": "1 held"}
