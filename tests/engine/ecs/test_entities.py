"""Tiles and objects as entities whose components are live views."""

from dataclasses import dataclass

import esper
import pytest

from support.tiny_world import FLAG, OAK, PLACED, rows
from tilewright.engine import Animated, Placement, Tile, TilewrightError


@dataclass
class Note:
    text: str


def test_a_query_covers_objects_that_nobody_has_asked_for(world):
    assert rows(placement for _, (placement,) in world.query(Placement)) == sorted(PLACED)
    ((entity, (placement, animated)),) = world.query(Placement, Animated)
    assert (placement.id, placement.name, animated.sequence) == (FLAG, "Flag", 0)
    assert entity == world.objects(id=FLAG)[0].entity


def test_a_box_excludes_its_upper_bounds(world):
    world.query(Placement)
    assert [placement.x for _, (placement,) in world.query(Placement, box=(3263, 3220, 3264, 3221))] == [3263]
    world.query(Tile, box=(3260, 3200, 3270, 3202))
    tiles = [tile.index for _, (tile,) in world.query(Tile, box=(3263, 3199, 3265, 3201))]
    assert sorted(tiles) == [(plane, x, 3200) for plane in range(4) for x in (3263, 3264)]
    assert world.query(Tile, box=(3263, 3200, 3263, 3201)) == []


def test_a_tile_is_a_live_view(world):
    tile = next(tile for _, (tile,) in world.query(Tile, box=(3210, 3210, 3211, 3211)) if tile.index[0] == 0)
    with pytest.raises(TilewrightError, match="inside an edit"):
        tile["heights"] = 480
    with world.edit("Raise"):
        tile["heights"] += 80
    assert world.heights[0, 3210, 3210] == 480
    world.undo()
    assert tile["heights"] == 400


def test_a_handle_follows_its_object_into_another_region_and_back(world):
    (oak,) = world.objects(shape=11)
    placement = oak.entity.get(Placement)
    with world.edit("Move"):
        placement.x, placement.y = 3300, 3301
    assert (oak.x, placement.x) == (3263, 3300)
    assert world.objects(region=13107)[0].entity == oak.entity
    world.undo()
    assert (placement.x, placement.y) == (3263, 3220)
    assert rows(world.objects()) == sorted(PLACED)


@pytest.mark.parametrize(
    ("column", "value"), [("x", 3100), ("x", 70000), ("x", None), ("rotation", 4), ("plane", -1), ("id", 99)]
)
def test_a_placement_refuses_what_cannot_be_stored(world, column, value):
    placement = world.objects()[0].entity.get(Placement)
    with world.edit("Bad"), pytest.raises(TilewrightError):
        setattr(placement, column, value)
    assert rows(world.objects()) == sorted(PLACED)


def test_undo_brings_an_entity_back_with_its_own_components(world):
    (flag,) = world.objects(id=FLAG)
    entity = flag.entity
    placement = entity.get(Placement)
    entity.add(Note("mine"))
    with world.edit("Remove"):
        world.remove(flag)
    assert world.query(Placement, Note) == world.query(Animated) == []
    with pytest.raises(TilewrightError, match="has been removed"):
        _ = placement.x
    world.undo()
    assert [(found, note) for found, (_, note) in world.query(Animated, Note)] == [(entity, Note("mine"))]
    assert placement.x == 3230


def test_a_handle_that_was_undone_is_never_given_to_another_object(world):
    with world.edit("First"):
        first = world.place(OAK, 3201, 3201).entity
    world.undo()
    with world.edit("Second"):
        second = world.place(OAK, 3202, 3202).entity
    assert first.get(Placement) is None
    assert second.get(Placement).x == 3202


def test_another_id_changes_whether_it_is_animated(world):
    entity = world.objects(id=OAK)[0].entity
    with world.edit("Swap"):
        entity.get(Placement).id = FLAG
    assert entity.get(Animated).sequence == 0
    world.undo()
    assert entity.get(Animated) is None


def test_two_worlds_keep_their_entities_apart(world, opened):
    current, other = esper.current_world, opened(world.path)
    world.objects()[0].entity.add(Note("mine"))
    assert other.objects()[0].entity.get(Note) is None
    other.close()
    assert [note for _, (note,) in world.query(Note)] == [Note("mine")]
    assert esper.current_world == current
    assert other.entities.name not in esper.list_worlds()


def test_too_large_a_query_is_refused(tiny, opened):
    for region in range(62):
        tiny.region(region)
    with pytest.raises(TilewrightError, match=f"{66 * 4 * 64 * 64:,} entities"):
        opened(tiny).query(Tile)


@pytest.mark.parametrize("value", [3230.7, "3231", None, 1 << 70])
def test_a_column_takes_whole_numbers_only(world, value):
    placement = world.objects(id=FLAG)[0].entity.get(Placement)
    with world.edit("Move"), pytest.raises(TilewrightError, match="An object's x"):
        placement.x = value
    assert placement.x == 3230


def test_an_unknown_layer_lists_the_layers(world):
    tile = world.entities.of_tile((0, 3200, 3200)).get(Tile)
    with pytest.raises(TilewrightError, match=r"no layer 'nope'.*heights, underlays"):
        tile["nope"]
    with world.edit("Write"), pytest.raises(TilewrightError, match="no layer 'nope'"):
        tile["nope"] = 1


def test_the_entities_of_a_closed_world_raise_and_leave_no_esper_world(world):
    flag = world.objects(id=FLAG)[0]
    entity, placement = flag.entity, flag.entity.get(Placement)
    with world.entities.current(), world.entities.current():
        world.close()
    uses = lambda: entity.get(Placement), lambda: entity.add(Note("")), lambda: flag.entity, lambda: placement.x
    for use in uses:
        with pytest.raises(TilewrightError, match="has been closed"):
            use()
    assert world.entities.name not in esper.list_worlds()
