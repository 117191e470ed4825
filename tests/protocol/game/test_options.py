import pytest
from msgspec import structs

from eights_protocol.game.errors import BadRules
from eights_protocol.game.options import CHOICES, read_rules, spell_option
from eights_protocol.game.rules import PRESETS, Rules


def refusal(changes, players=None):
    with pytest.raises(BadRules) as refused:
        read_rules(changes, players=players)
    return str(refused.value)


def test_the_default_is_classic():
    assert read_rules({}) == PRESETS["classic"]


def test_changes_apply_to_the_named_preset_wherever_it_stands():
    expected = structs.replace(PRESETS["deckhand"], target=50)
    assert read_rules({"target": 50, "preset": "deckhand"}) == expected


def test_changes_apply_to_the_given_rules_unless_they_name_a_preset():
    base = Rules(specials=True)
    assert read_rules({"target": 50}, base).specials
    assert not read_rules({"preset": "classic"}, base).specials


@pytest.mark.parametrize("name", ["draw_limit", "Draw-Limit", " DRAW LIMIT "])
def test_an_option_is_named_in_any_case_with_any_separator(name):
    assert read_rules({name: 3}).draw_limit == 3


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("hand_size", "auto", None),
        ("target", "None", None),
        ("games", "ENDLESS", None),
        ("draw_limit", "unlimited", None),
        ("specials", "on", True),
        ("specials", "Yes", True),
        ("specials", "True", True),
        ("specials", "off", False),
        ("specials", "no", False),
        ("decks", "2", 2),
        ("target", " 250 ", 250),
        ("target", "10,000", 10_000),
        ("scoring", "Penalty", "penalty"),
    ],
)
def test_a_value_is_read_as_people_type_it(name, typed, meant):
    assert getattr(read_rules({name: typed}), name) == meant


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_options_read_back_as_they_are_spelt(preset):
    assert read_rules({name: spell_option(preset, name) for name in CHOICES}) == preset


def test_every_option_has_its_choices():
    assert tuple(CHOICES) == Rules.__struct_fields__


def test_an_unknown_option_is_named_with_the_nearest_and_the_rest():
    message = refusal({"specails": "on"})
    assert message.startswith("there is no option 'specails' (did you mean specials?)")
    assert message.endswith(", ".join(CHOICES))


def test_an_unknown_value_is_named_with_the_nearest_and_the_rest():
    assert refusal({"scoring": "penality"}) == (
        "scoring cannot be 'penality' (did you mean penalty?); "
        "it is winner, penalty, hollywood or countdown"
    )


@pytest.mark.parametrize("name", ["hand_size", "decks", "draw_limit", "target", "games"])
@pytest.mark.parametrize("value", [0, "-1", 1.5, True])
def test_a_number_must_be_whole_and_at_least_one(name, value):
    assert refusal({name: value}).startswith(f"{name} cannot be {value!r}; it is ")


@pytest.mark.parametrize(
    ("name", "value"),
    [("target", 10_001), ("decks", 3), ("specials", None), ("specials", 2), ("preset", "none")],
)
def test_a_value_outside_an_options_choices_is_refused(name, value):
    assert refusal({name: value}).startswith(f"{name} cannot be {value!r}")


@pytest.mark.parametrize("value", ["\udcff", 16**5000, [1]], ids=["stray byte", "huge", "list"])
def test_a_value_that_cannot_be_shown_is_still_refused_in_words(value):
    assert refusal({"target": value}).endswith("it is a number from 1 to 10000 or none")


def test_an_option_given_twice_is_refused():
    assert refusal({"target": 50, "Target": 60}) == "target is given twice"


@pytest.mark.parametrize("players", [1, 9])
def test_a_match_has_two_to_eight_players(players):
    assert refusal({}, players) == f"a match needs 2 to 8 players, not {players}"


@pytest.mark.parametrize("players", [2, 3, 6])
def test_partners_need_exactly_four_players(players):
    assert refusal({"partners": True}, players).endswith(f"exactly four players, not {players}")


def test_hollywood_scoring_needs_a_target():
    assert "needs a target" in refusal({"preset": "hollywood", "target": "none"})


@pytest.mark.parametrize(("players", "decks", "most"), [(2, 1, 21), (8, 1, 5), (6, 2, 14)])
def test_the_deal_must_leave_ten_cards_a_deck(players, decks, most):
    assert read_rules({"hand_size": most, "decks": decks}, players=players).hand_size == most
    message = refusal({"hand_size": most + 1, "decks": decks}, players)
    assert f"fewer than {10 * decks} cards" in message
    assert message.endswith(f"it can be 1 to {most}")
