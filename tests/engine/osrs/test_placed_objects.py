"""Placing, finding and removing objects, and searching the catalogue."""

import numpy as np
import pytest

from support.tiny_world import CRATE, EAST, HOME, NORTH, OAK, PLACED, SHORE, WALL, rows
from tilewright.engine import Placement, TilewrightError
from tilewright.engine.osrs.catalogue import CatalogueJob


def test_regions_are_sorted(world):
    assert world.regions == [HOME, NORTH, EAST, SHORE]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({}, [0, 1, 2, 3, 4, 5]),
        ({"region": HOME}, [0, 1, 3, 5]),
        ({"region": np.int64(SHORE)}, []),
        ({"name": "oAK"}, [0, 1, 2]),
        ({"name": "crate"}, []),
        ({"name": "null"}, [4]),
        ({"id": 0}, [0, 1, 2]),
        ({"id": 2**40}, []),
        ({"shape": 0}, [4]),
        ({"plane": 1}, [3]),
        ({"plane": 0, "box": (3210, 3210, 3264, 3221)}, [0, 1]),
        ({"box": (3263, 3220, 3265, 3221)}, [1, 2]),
        ({"box": (3263, 3220, 3265, 3221), "region": EAST}, [2]),
        ({"box": (-10, -10, 100_000, 3211)}, [0, 3]),
        ({"box": (3300, 3300, 3200, 3200)}, []),
    ],
)
def test_filters(world, filters, found):
    assert rows(world.objects(**filters)) == sorted(PLACED[number] for number in found)


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"region": 1}, "Region 1 does not exist"),
        ({"region": -1}, "does not exist"),
        ({"region": "12850"}, "region id must be a whole number"),
        ({"box": (1, 2, 3)}, "A box is"),
        ({"name": 1276}, "use id="),
        ({"id": "Oak"}, "id must be a whole number"),
        ({"shape": [10, 11]}, "shape must be a whole number"),
    ],
)
def test_bad_filters(world, filters, message):
    with pytest.raises(TilewrightError, match=message):
        world.objects(**filters)


def test_place_gives_the_object(world):
    with world.edit("Crate"):
        crate = world.place(np.int32(CRATE), 3327, 3264, plane=3, shape=22, rotation=1)
        plain = world.place(OAK, 3300, 3300)
    assert rows([crate, plain]) == [(OAK, 3300, 3300, 0, 10, 0), (CRATE, 3327, 3264, 3, 22, 1)]
    assert crate.name == "Oak crate"
    assert set(world.objects(region=SHORE)) == {crate, plain}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": 4}, "has no object 4"),
        ({"id": -1}, "id cannot be -1"),
        ({"id": "Oak"}, "whole number"),
        ({"x": 3199}, "Region 12594 does not exist"),
        ({"x": 3200 + 65536}, "x cannot be"),
        ({"y": 3200.5}, "whole number"),
        ({"plane": 4}, "0 to 3"),
        ({"shape": 23}, "0 to 22"),
        ({"rotation": 4}, "0 to 3"),
    ],
)
def test_bad_placements(world, changes, message):
    with world.edit("Bad"), pytest.raises(TilewrightError, match=message):
        world.place(**{"id": OAK, "x": 3200, "y": 3200} | changes)
    assert not world.modified


def test_both_need_an_edit(world):
    for change in (lambda: world.place(OAK, 3200, 3200), lambda: world.remove(world.objects()[0])):
        with pytest.raises(TilewrightError, match="inside an edit"):
            change()
    assert rows(world.objects()) == sorted(PLACED)


def test_equal_objects_are_counted(world, opened):
    with world.edit("Triplets"):
        twins = [world.place(*PLACED[0]) for _ in range(3)]
        world.remove(twins[1])
    world.save()
    assert opened(world.path).objects().count(twins[0]) == 3


def test_removing_while_walking_a_snapshot(world, opened):
    with world.edit("Clear"):
        for obj in world.objects():
            world.remove(obj)
    world.save()
    assert opened(world.path).objects() == []


def test_remove_refuses_what_is_not_in_the_world(world, opened):
    gone, kept, *_ = world.objects()
    with world.edit("Remove"):
        world.remove(gone)
        for wrong in (gone, opened(world.path).objects()[1], [kept], OAK):
            with pytest.raises(TilewrightError, match=r"not in this world|takes one object"):
                world.remove(wrong)
    assert len(world.objects()) == len(PLACED) - 1


@pytest.mark.parametrize("definition", [None, b"\xc8\x01\x02"])
def test_an_object_without_a_readable_definition_can_be_moved_and_is_saved(tiny, opened, definition):
    tiny.objects[WALL] = definition
    world = opened(tiny)
    (wall,) = world.objects(id=WALL)
    with world.edit("Move"):
        wall.entity.get(Placement).y = 3201
    world.save()
    assert wall.name == "null"
    assert rows(opened(world.path).objects(id=WALL)) == [(WALL, 3220, 3201, 0, 0, 1)]


def test_a_cache_without_definitions_lists_its_objects_with_a_warning(tiny, opened):
    tiny.objects.clear()
    world = opened(tiny)
    assert rows(world.objects()) == sorted(PLACED)
    (warning,) = world.warnings
    assert "no group 6 in index 2" in warning
    assert CatalogueJob(world.path)({}).search("oak").tolist() == []


@pytest.mark.parametrize(
    ("text", "shape", "found"),
    [
        ("", None, [0, 1, 3, 4, 6, 8, 2, 5]),
        (" OAK ", None, [0, 8, 1, 4]),
        ("crate oak", None, [1]),
        ("#3", None, [3]),
        ("2", None, [2, 6]),
        ("0 oak", None, [0]),
        ("3 oak", None, []),
        ("oak 3", None, []),
        ("ground decoration", None, [0, 1, 2, 3, 5, 8]),
        ("oak", 22, [0, 8, 1]),
        ("épée", None, [6]),
        ("9" * 30, None, []),
        (".*", None, []),
    ],
)
def test_catalogue_search(tiny, tmp_path, text, shape, found):
    tiny.object(name="Dead oak", models=(0,))
    tiny.object(models=(0,), shapes=(22,))
    tiny.object(name="Épée 2", models=(0,))
    tiny.object(name="Oak without a model")
    tiny.object(varp=0, states=(OAK, -1))
    catalogue = CatalogueJob(tiny.write(tmp_path / "cache"))({})
    assert catalogue.ids[catalogue.search(text, shape)].tolist() == found
