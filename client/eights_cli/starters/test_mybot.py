"""Tries the bot on positions that you type. Run it with `python test_mybot.py`."""

import unittest

from mybot import choose

from eights_client.views import make_view


class TestChoose(unittest.TestCase):
    def test_it_saves_its_eight(self):
        self.assertEqual(choose(make_view("8C 9H KS", top="5H")), "9H")

    def test_it_names_its_longest_suit(self):
        self.assertEqual(choose(make_view("8C 2S 4S KD", top="5H", others=[2, 6])), "8C:S")

    def test_it_passes_a_debt_on(self):
        self.assertEqual(choose(make_view("7S 10H KD", top="7H", debt=2, rules="mau-mau")), "7S")


if __name__ == "__main__":
    unittest.main()
