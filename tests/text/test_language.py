"""Everything that this package words, read in the made-up language."""

from itertools import product
from random import Random

import pytest
from msgspec import structs

from eights_protocol.game.cards import DRAW, PASS, Move, shuffler
from eights_protocol.game.match import Match
from eights_protocol.game.record.replay import Replayer
from eights_protocol.game.rules import PRESETS, Rules
from eights_protocol.game.rules.parsing import read_rules
from eights_protocol.language import reading, worded
from eights_protocol.messages.local_match import LocalMatch, local_table
from eights_protocol.messages.replies import Device, Standing, Standings
from eights_text import guide, review, standings
from eights_text.devices import describe_device, link_warning
from eights_text.match.position import describe_position
from eights_text.match.scores import describe_scores, draw_scores
from eights_text.match.transcript import tell_match
from eights_text.player_names import PlayerNames
from eights_text.reporter import Reporter
from eights_text.rules import explain_rules, rule_changes, rules_in_brief
from eights_text.table.actions import actions_at
from eights_text.table.description import seat_notes
from eights_text.table.waiting import table_status
from tests.support.made_up_language import untranslated
from tests.support.made_up_review import MISTAKE, REVIEW
from tests.support.replays import random_record
from tests.text.test_guide import every_way, lessons

NAMES = ("Ann", "Bo", "Cy", "Di")
CHANGES = [
    {"partners": True, "specials": True, "sets": True, "last_card_call": 2, "answer_skip": True},
    {"scoring": "places", "hands": 2, "runs": True, "jokers": 2, "draw_limit": 2},
    {"scoring": "knockout", "target": 30, "reshuffle": False},
    {"scoring": "wins", "target": 2, "hands": 3, "pickup": "black jacks=5, QS=3", "cancel": "JH"},
]
GAMES = [*PRESETS.values(), *map(read_rules, CHANGES)]


@pytest.fixture(autouse=True)
def in_made_up(made_up):
    with reading(made_up):
        yield


def english_in(texts):
    text = "\n".join(map(worded, texts))
    assert text.strip()
    return untranslated(text, *NAMES, guide.OPPONENT_NAME)


def test_the_rules_of_every_game():
    told = [text for rules in GAMES for text in explain_rules(rules, 4, turn_clock=30)]
    told += [
        text
        for rules in GAMES
        for text in (rules_in_brief(rules), *rule_changes(rules, Rules(), 4))
    ]
    assert english_in(told) == []


@pytest.mark.parametrize("rules", GAMES)
def test_a_match_as_it_is_played(rules):
    luck, table = Random(1), local_table(rules, NAMES, 0)
    game, reporter = LocalMatch(Match(rules, 4, 0, shuffler(luck)), table), Reporter()
    told = []
    for _ in range(200):
        narration = reporter.take_progress(game.progress, "suit")
        told += [*narration.turns, describe_position(table, game.progress.position)]
        if not (legal := game.match.hand.legal):
            break
        game.play(luck.choice([move for move in legal if move.card] or legal))
    end, names = game.progress if game.match.over else game.stop(), PlayerNames.at(table)
    told += [reporter.take_progress(end, "suit").outcome, *describe_scores(names, end)]
    assert english_in([*told, *draw_scores(names, end, 60)]) == []


def test_a_transcript():
    record = random_record(PRESETS["hollywood"], NAMES[:2], most_hands=3)
    _heading, *told = tell_match(Replayer(record))  # The heading has the rules as they are typed.
    assert english_in(told) == []


def test_every_action_and_its_refusal():
    told, table = [], local_table(Rules(), NAMES, 0, (None, None, "easy", "random"))
    for state, seat, paused in product(("waiting", "playing", "over"), (0, 1, None), (True, False)):
        table = structs.replace(table, state=state, seat=seat, host=0, paused=paused, code="7")
        told += [table_status(table), link_warning("Ann", table)]
        told += [note for each in range(4) for note in seat_notes(table, each)]
        for action in actions_at(table, None):
            told += [action.label, action.question, action.why_not]
    assert english_in(told) == []


def test_the_guide():
    told = [lesson.text for way in every_way() for lesson in lessons(way)]
    assert english_in([*told, guide.OFFER, guide.GOAL, guide.CLOSING]) == []


def test_reviews():
    told = []
    for played, own, hands in product(("8S:C", "2H+", "2H!", DRAW, PASS), (True, False), (1, 3)):
        mistake = structs.replace(MISTAKE, played=Move(played), proved=own)
        reviews = [structs.replace(REVIEW, mistakes=(mistake,), rules=Rules(sets=True))] * hands
        told += review.describe_review(reviews, own=own, of_last_match=True)
        told += [review.nudge_in_words(mistake)]
        told += [review.second_try_in_words(mistake, DRAW, 0.2, is_sure=own)]
    assert english_in(told) == []


def test_standings_and_devices():
    rows = Standing("Ann", 3, 2, 4.0, True), Standing("Bo", 2, 1, 1.0, False, you=True)
    table = Standings(rows, players=3, matches=3)
    told = [standings.tally_line(table), standings.head_to_head_line(table)]
    told += [*standings.standings_lines(table), describe_device(Device("browser", False, 9000, 3))]
    assert english_in(told) == []
