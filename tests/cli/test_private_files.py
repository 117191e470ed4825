import os

from eights_cli.private_files import write_private


def test_the_new_content_is_flushed_before_it_replaces_the_old(tmp_path, monkeypatch):
    path = tmp_path / "seat.json"
    write_private(path, "old")
    flushes = []

    def note(descriptor):
        flushes.append((os.fstat(descriptor).st_size, path.read_text()))

    monkeypatch.setattr(os, "fsync", note)
    write_private(path, "newer")
    assert flushes[0] == (len('"newer"'), '"old"')
    assert path.read_text() == '"newer"'
