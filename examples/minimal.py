"""The smallest bot: it makes its first legal move.

Measure it with `eights arena minimal.py random`. `python minimal.py HOST` plays on a server.
"""

import sys

from eights_client import Move, View, play


def choose(view: View) -> Move:
    return view.legal[0]


if __name__ == "__main__":
    play(choose, sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1", bots=["normal"])
