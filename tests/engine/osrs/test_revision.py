import pytest

from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.osrs.revision import revision_of

OLD = {
    (2, 6): b"\x4e\0\1\2\0",
    (2, 12): b"\x0e\0\1\0\1\x10\0\0\0\x09\0",
    (5, 0): bytes(16384),
    (7, 0): bytes(18),
    (9, 0): bytes(12),
}
CHANGES = {
    "202 to 208": {(7, 1): bytes(21) + b"\xff\xfe"},
    "209 to 219": {(5, 0): bytes(32768)},
    "220 to 225": {(2, 6): b"\x4e\0\1\2\x63\0"},
    "226 to 228": {(2, 12): b"\x0d\0\1\0\1\x0f\0\0\0\x09\0"},
    "229": {(22, 0): b"clip"},
    "230 to 232": {(24, 6): b"tree"},
    "233 to 236": {(9, 0): bytes(7)},
    "237 or later": {},
}


@pytest.mark.parametrize("revision", ["before 202", *CHANGES])
def test_each_change_of_format_is_told(tmp_path, revision):
    groups = dict(OLD)
    for name in list(CHANGES)[: ["before 202", *CHANGES].index(revision)]:
        groups |= CHANGES[name]
    names = {} if revision == "237 or later" else {(5, 0): "m50_50"}
    cache = Cache.create(tmp_path, [GroupWrite(*at, {0: data}, names.get(at)) for at, data in groups.items()])
    assert revision_of(cache) == revision


def test_a_cache_with_nothing_to_tell_by(tmp_path):
    assert revision_of(Cache.create(tmp_path, [GroupWrite(4, 0, {0: b"sound"})])) == "unknown"
