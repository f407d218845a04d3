import json
import struct
import zipfile

import pytest

from support.tiny_world import HOME, KEY, NORTH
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
        [{"region": 10295.0, "keys": ["1", "-2", 3.0, 4]}],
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


def test_text_files_in_a_folder_in_a_zip_or_alone(tmp_path):
    folder = tmp_path / "keys"
    folder.mkdir()
    texts = {
        "10295.txt": b"\xef\xbb\xbf1\r\n-2\r\n3\r\n4\r\n\r\n",
        "7.txt": b"0\n0\n0\n0",
        "8.txt": b"",
        "read me.txt": b"?",
    }
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for name, text in texts.items():
            (folder / name).write_bytes(text)
            archive.writestr(f"keys/{name}", text)
    assert find_key_file(tmp_path / "cache") == folder
    for path in (folder, tmp_path / "download.zip", folder / "10295.txt"):
        keys, data = read_key_file(path)
        assert (keys, json.loads(data)) == ({10295: (1, -2, 3, 4)}, [{"mapsquare": 10295, "key": WORDS}])


@pytest.mark.parametrize(("id_bytes", "count"), [(2, 1), (4, 1), (2, 10), (4, 9)])  # the last two are 180 bytes
def test_binary_records(tmp_path, id_bytes, count):
    regions = range(10295, 10295 + count)
    (tmp_path / "keys.dat").write_bytes(
        b"".join(id_.to_bytes(id_bytes) + struct.pack(">4i", *WORDS) for id_ in regions)
    )
    assert read_key_file(tmp_path / "keys.dat").keys == dict.fromkeys(regions, (1, -2, 3, 4))


def test_a_binary_table(tmp_path):
    table = bytearray(128 * 128 * 16)
    struct.pack_into(">4i", table, (40 * 128 + 55) * 16, *WORDS)
    (tmp_path / "keys.bin").write_bytes(table)
    assert read_key_file(tmp_path / "keys.bin").keys == {10295: (1, -2, 3, 4)}


def test_an_object_of_keys_by_group_is_told_by_trying_them(tiny, tmp_path, opened):
    folder = tiny.write(tmp_path / "cache")
    (folder / "xteas.json").write_text(json.dumps({1: KEY, 5: KEY[::-1]}))
    assert opened(folder).files.keys == {HOME: KEY, NORTH: KEY[::-1]}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("keys.csv", b"region,key\n12850,1,2,3,4", "JSON file"),
        ("keys.dat", bytes(19), "expected records"),
        ("keys.dat", b"\xff" * 18, "expected records"),
        ("keys.zip", b"PK", "expected a whole zip"),
        ("12850.txt", b"1\n2\nthree\n4", "12850.txt: expected four lines"),
        ("70000.txt", b"1\n2\n3\n4", "expected a region id"),
    ],
)
def test_a_file_of_no_dialect_says_what_was_expected(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(TilewrightError, match=f"{name}.*{message}.*\n.*mapsquare.*12850.txt.*binary"):
        read_key_file(tmp_path / name)
