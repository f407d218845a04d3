import json

import pytest

from support.building_site import new_site
from support.tiny_world import opened, tiny, world  # noqa: F401
from tilewright.engine import ChangedOnDiskError, Colour, TilewrightError, open_world
from tilewright.engine.world.box import Box

# ruff: noqa: F811
FILE = "tilewright-markers.json"
PROPERTIES = {"say": 'é "hi"\n', "count": 1, "speed": 1.0, "boss": True, "glow": Colour("#FF8000")}


@pytest.fixture
def level(tmp_path):
    with new_site(tmp_path / "site") as level:
        yield level


@pytest.fixture(params=["world", "level"])
def either(request):
    return request.getfixturevalue(request.param)


def add(world, *args, **options):
    with world.edit("Add"):
        return world.markers.add(*args, **options)


def test_markers_are_named_changed_removed_and_undone(either):
    markers = either.markers
    first, second = (add(either, "spawn", (1, 2, 3), properties={"n": 1}) for _ in range(2))
    assert [marker.name for marker in markers] == ["Spawn", "Spawn 2"]
    with either.edit("Change"):
        markers.change("Spawn 2", name="A gate", kind="zone", size=(2, 2, 1), rotation=-1)
        markers.remove(first)
    assert [(m.name, m.kind, m.at, m.size, m.rotation) for m in markers] == [
        ("A gate", "zone", (1, 2, 3), (2, 2, 1), 3)
    ]
    either.undo()
    assert list(markers) == [first, second]
    with either.edit("Retype"):
        markers.change(first, properties={"n": True})
    assert markers["Spawn"].properties["n"] is True
    with pytest.raises(TilewrightError, match='Did you mean "Spawn"'):
        markers["spwn"]
    with pytest.raises(TilewrightError, match="inside an edit"):
        markers.remove(first)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"kind": "door"}, "not a kind"),
        ({"at": (1, 2)}, "three whole numbers"),
        ({"at": (1.5, 2, 0)}, "three whole numbers"),
        ({"at": (-1, 2, 0)}, "outside the world"),
        ({"size": (1, 1, 99)}, "outside the world"),
        ({"size": (0, 1, 1)}, "at least 1"),
        ({"name": " "}, "cannot be a name"),
        ({"name": "a\nb"}, "cannot be a name"),
        ({"name": "Spawn"}, "already a marker"),
        ({"npc": 3}, "cannot have the NPC"),
        ({"colour": 3}, 'no "colour"'),
        *(({"properties": {"a": value}}, "cannot hold") for value in (None, [], float("nan"), 10**5000, "\ud800")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_stored_is_refused(level, changes, words):
    before = [add(level, kind, (1, 1, 1)) for kind in ("spawn", "zone")]
    with pytest.raises(TilewrightError, match=words), level.edit("Bad"):
        level.markers.change("Zone", **changes)
    assert list(level.markers) == before


def test_markers_are_saved_one_to_a_line_with_their_types(either):
    zone = add(either, "zone", (1, 2, 0), (3, 2, 1), name="Yard", properties=PROPERTIES)
    spawn = add(either, "spawn", (4, 4, 1), name="Guard", rotation=1, npc=0)
    either.save()
    text = (either.path / FILE if either.path.is_dir() else either.path).read_text("utf-8")
    entries = [
        {"name": "Guard", "kind": "spawn", "at": [4, 4, 1], "rotation": 1, "npc": 0},
        {"name": "Yard", "kind": "zone", "at": [1, 2, 0], "size": [3, 2, 1]}
        | {"properties": PROPERTIES | {"glow": {"colour": "#ff8000ff"}}},
    ]
    assert [json.loads(line.rstrip(",")) for line in text.splitlines() if '"kind"' in line] == entries
    assert json.loads(text)["markers"] == entries
    with open_world(either.path) as again:
        assert list(again.markers) == [spawn, zone] and not again.modified
        assert [type(each) for each in again.markers["Yard"].properties.values()] == [bool, int, Colour, str, float]


def test_the_file_is_written_only_if_there_are_or_were_markers(world, tmp_path):
    world.save()
    world.save_as(tmp_path / "bare")
    assert not list(tmp_path.rglob(FILE))
    marker = add(world, "spawn", (3200, 3200, 0))
    world.save_as(tmp_path / "copy")
    assert list(tmp_path.rglob(FILE)) == [tmp_path / "copy" / FILE]
    with open_world(tmp_path / "copy") as copy:
        assert list(copy.markers) == [marker]
    world.undo()
    world.save()
    assert json.loads((world.path / FILE).read_text())["markers"] == []


def test_a_file_changed_on_disk_stops_the_whole_save_until_overwritten(world):
    with world.edit("Both"):
        world.markers.add("spawn", (3200, 3200, 0))
        world.underlays[0, 3200, 3200] = 9
    (world.path / FILE).write_text("theirs")
    before = {path: path.read_bytes() for path in world.path.iterdir()}
    with pytest.raises(ChangedOnDiskError):
        world.save()
    assert {path: path.read_bytes() for path in world.path.iterdir()} == before and world.modified
    world.save(overwrite=True)
    assert "Spawn" in (world.path / FILE).read_text()


def listing(entries, version=1):
    return f'{{"format": "tilewright-markers", "version": {version}, "markers": [{entries}]}}'


GOOD = '{"name": "A", "kind": "spawn", "at": [1, 1, 0]}'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (listing(GOOD)[:-9], "never closed"),
        (listing('{"new": 1}', 2), "version 2"),
        (listing(f"{GOOD}, {GOOD}"), "Two markers"),
        (listing(GOOD.replace("0]", "4]")), "outside"),
        (listing(GOOD.replace("}", ', "properties": {"a": {"colour": "red"}}}')), "not a colour"),
        ("[]", "object"),
    ],
)
def test_a_damaged_file_costs_only_the_markers_and_is_kept(tiny, opened, tmp_path, text, words):
    (tiny.write(tmp_path / "cache") / FILE).write_text(text)
    world = opened(tmp_path / "cache")
    (warning,) = world.warnings
    assert FILE in warning and words in warning and not world.markers
    with world.edit("Paint"):
        world.underlays[0, 3200, 3200] = 9
    world.save()
    assert (world.path / FILE).read_text() == text
    add(world, "zone", (1, 1, 0))
    world.save()
    assert (world.path / "tilewright-markers.unreadable.json").read_text() == text and not world.warnings


def test_a_file_as_people_edit_it_is_read(tiny, opened, tmp_path):
    text = listing(f"// the first\r\n{GOOD},\r\n")
    (tiny.write(tmp_path / "cache") / FILE).write_bytes(text.encode("utf-8-sig"))
    assert [marker.at for marker in opened(tmp_path / "cache").markers] == [(1, 1, 0)]


def test_markers_follow_a_resize(level):
    before = [add(level, "spawn", (0, 0, 0)), add(level, "zone", (1, 0, 4), (5, 2, 5))]
    with level.edit("Resize"):
        level.resize((12, 6, 8), shift=(-2, 1, 0))
    assert [(marker.name, marker.at, marker.size) for marker in level.markers] == [("Zone", (0, 1, 4), (4, 2, 4))]
    level.undo()
    assert list(level.markers) == before


def test_an_edit_of_markers_knows_where_it_was(world):
    add(world, "zone", (3200, 3210, 1), (3, 2, 1))
    assert world.box_of_edit(world.history.last) == Box((1, 3200, 3210), (2, 3203, 3212))
