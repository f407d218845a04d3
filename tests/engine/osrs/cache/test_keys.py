import json

import pytest

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import find_key_file, read_key_file

WORDS = [1, -2, 3, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "document",
    [
        [{"mapsquare": 10295, "key": WORDS}, {"mapsquare": 1, "key": [0, 0, 0, 0]}],
        [{"mapsquare": None, "name": "l40_55", "key": WORDS}, {"mapsquare": None, "name": None, "key": WORDS}],
        [{"mapsquare": None, "name": None, "name_hash": -1153472937, "key": WORDS}],
        [{"region": 10295, "keys": [1, 2**32 - 2, 3, 4]}],
        [{"archive": 5, "group": 1, "name": "l40_55", "region": 10295, "keys": WORDS}],
        {"10295": WORDS},
    ],
)
def test_dialects(tmp_path, document, encoding):
    path = tmp_path / "keys.json"
    path.write_text(json.dumps(document, indent=1), encoding=encoding, newline="\r\n")
    assert read_key_file(path).keys == {10295: (1, -2, 3, 4)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "JSON file"),
        (b"\x80\x81\x82\x83\x84", "not Unicode"),
        (b"7", "expected a list"),
        (b"[[1, 2, 3, 4]]", "entry 1: expected an object"),
        (b'[{"region": 1, "keys": [1, 2, 3, 4]}, {"region": 2, "keys": [1]}]', "entry 2: .* four 32-bit"),
        (b'[{"region": 1, "keys": [1, 2, 3, 4294967296]}]', "four 32-bit"),
        (b'[{"region": 65536, "keys": [1, 2, 3, 4]}]', "region id from 0 to 65535, found 65536"),
        (b'[{"keys": [1, 2, 3, 4]}]', '"mapsquare" or "region"'),
        (b'{"lumbridge": [1, 2, 3, 4]}', "entry 'lumbridge'"),
        pytest.param(b"[" * 200_000, "nested over 100", id="deep"),
        pytest.param(b" " * (17 << 20), "too large", id="large"),
    ],
)
def test_bad_key_files_are_explained(tmp_path, text, message):
    path = tmp_path / "keys.json"
    path.write_bytes(text)
    with pytest.raises(TilewrightError, match=rf"keys\.json.*{message}"):
        read_key_file(path)


def test_comments_and_trailing_commas(tmp_path):
    path = tmp_path / "keys.json"
    path.write_bytes(b'[ // dumped\r\n{"mapsquare": 10295, /* l40_55 */ "key": [1, -2, 3, 4,],},\r\n]')
    assert read_key_file(path).keys == {10295: (1, -2, 3, 4)}


def test_a_missing_key_file(tmp_path):
    with pytest.raises(TilewrightError, match="Cannot read the key file"):
        read_key_file(tmp_path / "keys.json")


def test_the_nearest_and_most_usual_key_file_is_found(tmp_path):
    folder = tmp_path / "cache"
    folder.mkdir()
    (folder / "npcs.json").touch()
    assert find_key_file(folder) is None
    for better in (tmp_path / "xteas.json", folder / "XTEAS 201.json", folder / "keys.json", folder / "xteas.json"):
        better.touch()
        assert find_key_file(folder).samefile(better)
