"""For a JavaScript bot's tests: reads `make_view`'s arguments and prints the view, as JSON."""

import sys

from msgspec import DecodeError, json

from eights_arena.javascript.views import view_as_json
from eights_protocol.errors import EightsError
from eights_protocol.game.position_from_text import make_view

if __name__ == "__main__":
    try:
        view = make_view(**json.decode(sys.stdin.buffer.read()))
    except (EightsError, DecodeError, TypeError) as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(json.encode(view_as_json(view), enc_hook=str.__str__))
