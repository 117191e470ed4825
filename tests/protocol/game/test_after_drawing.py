from tests.protocol.game.positions import legal, play, position


def choosing(held, stock, **options):
    return play(position(held, "KS", stock=stock, after_draw="choose", **options), "draw")


def test_with_choose_only_the_drawn_card_may_be_played_or_else_kept():
    assert legal(choosing("5H 9C", "6H 2C", free_draw=True, draw_limit=1)) == {"6H", "pass"}


def test_with_choose_drawing_goes_on_until_a_card_fits():
    hand = choosing("9C", "2C 6H 3C")
    assert legal(hand) == {"draw"}
    assert legal(play(hand, "draw")) == {"6H", "pass"}


def test_a_card_that_was_kept_cannot_be_played_after_another_draw():
    assert legal(play(choosing("9C", "6H 2C 3C", free_draw=True), "draw")) == {"draw"}


def test_the_drawn_card_may_begin_a_set():
    assert legal(play(choosing("6C 9C", "6H", sets=True), "6H+")) == {"6C"}


def test_a_pass_while_holding_a_playable_card_does_not_count_towards_a_block():
    assert not play(choosing("5H 9C", "2C", free_draw=True), "pass pass").over


def test_with_end_the_draw_that_reaches_the_limit_ends_the_turn():
    hand = position("9C", "KS", stock="2C 6H 3C", after_draw="end", draw_limit=2)
    assert [play(hand, "draw").turn for _ in range(2)] == [0, 1]
