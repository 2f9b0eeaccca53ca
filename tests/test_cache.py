import sqlite3
from contextlib import closing

import pytest

from glosslink.features.encoder.cache import Cache


@pytest.mark.parametrize("damage", ["x'0000'", "substr(value, 2)", "'text'", "NULL"])
def test_a_damaged_value_is_made_again_once(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    asked = []

    def encode(texts):
        asked.extend(texts)
        return [text.encode() for text in texts]

    Cache("a").vectors(["ab", "cd"], encode)
    with closing(sqlite3.connect(tmp_path / "glosslink/a.sqlite")) as db, db:
        db.execute(f"UPDATE kept SET value = {damage} WHERE value = ?", (b"ab",))
    for _ in range(2):
        assert Cache("a").vectors(["ab", "cd"], encode) == [b"ab", b"cd"]
    assert asked == ["ab", "cd", "ab"]
