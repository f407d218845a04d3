import json
import random
import re

import pytest

from support.tilemap_data import facts, sample
from tilewright.engine import TilewrightError, loose_json
from tilewright.engine.loose_json import parse_json, read_json

SCALARS = [None, True, 0, -7, 1 << 70, 2.5, -1e-9, "", "7", "Grün 树 🌲", 'a\\b "c"\n', "// x", "/* x */", "[1, ]"]


def random_value(chance, depth):
    if not depth or chance.random() < 0.3:
        return chance.choice(SCALARS)
    items = [random_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return items if chance.random() < 0.5 else {str(chance.choice(SCALARS)): item for item in items}


def parse(text):
    return parse_json(text.encode(), "tiles.json")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{a: dir/pot.g3dj}", {"a": "dir/pot.g3dj"}),
        ("{a:dir/p.g3dj,b:2}", {"a": "dir/p.g3dj", "b": 2}),
        ("{a: hello world }", {"a": "hello world"}),
        ("{a: x:y, b: AA+/w==}", {"a": "x:y", "b": "AA+/w=="}),
        ("{a: x// note\n}", {"a": "x"}),
        ("{a: 'x'}", {"a": "'x'"}),
        ("{a: 1\nb: [2\n-3\n]\nc: [{}\n{}]}", {"a": 1, "b": [2, -3], "c": [{}, {}]}),
        ("{a: [1, 2,],}", {"a": [1, 2]}),
        ("[1 2]", ["1 2"]),
        ('// one\n[1, /* two */ 2 /* three */, "// text"] // four', [1, 2, "// text"]),
        ('["a\nb"]', ["a\nb"]),
        ("[.5, 1., +1, 1e3, 007]", [0.5, 1.0, 1, 1000.0, 7]),
        ("{a:}", {"a": ""}),
        ("{a: 1, a: 2}", {"a": 2}),
        ("[0x10, 1.0f, True, true, null]", ["0x10", "1.0f", "True", True, None]),
        ("[NaN, Infinity]", ["NaN", "Infinity"]),
        (
            r'["models\pots\tall.obj", "C:\users\\me", models\a.obj]',
            [r"models\pots\tall.obj", r"C:\users\me", r"models\a.obj"],
        ),
    ],
)
def test_libgdx_forms(text, value):
    assert repr(parse(text)) == repr(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1,,2]", "line 1, column 4: expected an item"),
        ("{\n  # note\n  a: 1}", "line 2, column 3: # does not start a comment"),
        ("{}\nmore", "line 2, column 1: there is text after the end"),
        ('{"a": [1,\r\n2', "line 1, column 7: this bracket is never closed"),
        ('{"a": "b}', "line 1, column 7: this text is never closed"),
        ('{"a": "b" "c": 1}', "line 1, column 11: expected a comma"),
        ("{/* note", "line 1, column 2: this comment is never closed"),
        ("", "line 1, column 1: expected {"),
    ],
)
def test_mistakes_are_placed(text, message):
    with pytest.raises(TilewrightError) as error:
        parse(text)
    assert str(error.value).startswith(f"tiles.json, {message}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " // note\r\n", "/* note */"])
def test_a_file_as_saved_gives_the_clean_result(encoding, line_end):
    chance = random.Random(encoding + line_end)
    value = [random_value(chance, 4) for _ in range(50)]
    text = re.sub(r"\n *[]}]", r",\g<0>", json.dumps(value, indent=1, ensure_ascii=False))
    assert parse_json(text.replace("\n", line_end).encode(encoding), "a.json") == value


def test_strict_json_never_meets_the_slow_parser(monkeypatch):
    monkeypatch.delattr(loose_json, "_Parser")
    assert parse('\ufeff{"a":\r\n[1, "é"]}') == {"a": [1, "é"]}


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}"), ("{a:", "}")])
def test_nesting_stops_at_100(opening, closing):
    assert repr(parse(opening * 100 + "1" + closing * 100)).count(closing) == 100
    for depth in 101, 100_000:
        with pytest.raises(TilewrightError, match="nested over 100 deep"):
            parse(opening * depth + "1" + closing * depth)


def test_text_in_another_encoding_is_placed():
    with pytest.raises(TilewrightError, match=r"line 2, column 4.*Save the file as UTF-8"):
        parse_json('[\n"Grün"]'.encode("cp1252"), "a.json")


def test_any_text_gives_a_value_or_a_placed_error():
    chance = random.Random(1)
    for _ in range(3000):
        try:
            assert isinstance(parse("[" + "".join(chance.choices('{}[]]:,"\\/*#\n -1e.au', k=8))), list)
        except TilewrightError as error:
            assert str(error).startswith("tiles.json, line ")


def test_the_authors_own_files():
    saved = read_json(sample("author-saves/small.map.json"))
    sides = [saved[f"chunk{side}"] * saved[f"{side.lower()}InChunks"] for side in ("Width", "Height", "Depth")]
    assert sides == facts("author-saves")["small.map.json"]["size"]
    assert len(saved["chunks"]) == 6
    assert [type(read_json(path)) for path in sample("author-tiles3").glob("*.tilemesh")] == [dict] * 9
