"""The codes that people read out and type: a table's, and one that links a device."""

import secrets

LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # No vowels, so no words.


def random_code(length: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(length))
