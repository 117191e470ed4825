import os
from pathlib import Path

from eights_arena.confinement import landlock
from eights_arena.confinement.scratch import MAX_COPY_BYTES, MAX_FILE_BYTES, confined_start
from eights_arena.entrants import Confinement
from tests.support.bots import NEEDS_LANDLOCK, write

pytestmark = NEEDS_LANDLOCK


def test_a_large_entry_is_copied_only_in_part_and_the_rest_is_linked():
    for name in "bot.py", *(f"cards/{number}" for number in range(1_100)):
        write(f"ada/{name}", "")
    for number in range(12):
        write(f"ada/a model/{number}", "x" * MAX_FILE_BYTES)
    os.mkfifo("ada/pipe")
    own, scratch = Path("ada").absolute(), Path("scratch").absolute()
    confinement = Confinement(landlock.abi_version(), (), (own,))
    with confined_start(scratch, confinement, ["bot"], own, {}) as options:
        copy = options["cwd"]
    linked = [path.name for path in sorted(copy.iterdir()) if path.is_symlink()]
    assert linked == ["cards", "pipe"]
    model = list((copy / "a model").iterdir())
    assert [path.stat().st_size for path in model] == [MAX_FILE_BYTES] * 12
    assert MAX_FILE_BYTES < sum(path.lstat().st_size for path in model) < MAX_COPY_BYTES
