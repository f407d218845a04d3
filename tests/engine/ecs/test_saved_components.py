import json
import random
from dataclasses import dataclass

import esper
import numpy as np
import pytest

from support.block_maps import block_map
from support.tiny_world import HOME, OAK, opened, tiny, world  # noqa: F401
from tilewright.engine import ChangedOnDiskError, Colour, Placement, Tile, TilewrightError, open_world, saved
from tilewright.engine.ecs.saving import Declared, forget

# ruff: noqa: F811
FILE = "tilewright-components.json"


@dataclass(frozen=True)
class Loot:
    gold: int = 0
    note: str = ""
    chance: float = 1.0
    glow: Colour = Colour("#ffffff")  # noqa: RUF009
    items: tuple[int, ...] = ()


@pytest.fixture(autouse=True)
def _declared(monkeypatch):
    monkeypatch.setattr(Declared, "classes", {})
    saved(Loot)


@pytest.fixture
def level(tmp_path):
    with block_map(tmp_path / "level", size=(80, 8, 16)) as level:
        yield level


@pytest.fixture(params=["world", "level"])
def either(request):
    return request.getfixturevalue(request.param)


def place(world, step=0):
    """Steps past 30 lie in another chunk."""
    return world.place(OAK, 3234 + step, 3202) if world.kind == "osrs" else world.place(1, 2 + step, 1, 2, (0.1, 0, 0))


def a_tile(world):
    return world.query(Tile, box=(3201, 3202, 3202, 3203) if world.kind == "osrs" else (70, 2, 3, 71, 3, 4))[0][0]


def gold_by_x(world):
    return sorted((placement.x, loot.gold) for _, (placement, loot) in world.query(Placement, Loot))


def test_they_are_edited_undone_saved_and_read_back(either):
    rich = Loot(np.int64(5), 'é "hi"\n', 2, Colour("#ff8000"), (1, 2))
    with either.edit("Fill"):
        chest, tile = place(either), a_tile(either)
    with pytest.raises(TilewrightError, match="inside an edit"):
        chest.entity.add(rich)
    with either.edit("Hide"):
        chest.entity.add(rich)
        tile.add(Loot(7))
    either.undo()
    assert either.query(Loot) == [] and tile.get(Loot) is None
    either.redo()
    with either.entities.current():
        assert sorted(loot.gold for _, loot in esper.get_component(Loot)) == [5, 7]
    either.save()
    with open_world(either.path) as again:
        assert [(p.x, loot) for _, (p, loot) in again.query(Placement, Loot)] == [(chest.x, rich)]
        assert [(t.index, loot) for _, (t, loot) in again.query(Tile, Loot)] == [(tile.get(Tile).index, Loot(7))]
        assert not again.modified
    file = either.path / FILE if either.kind == "osrs" else either.path
    entry = next(each for each in json.loads(file.read_text("utf-8"))["components"] if "object" in each)
    assert (entry["component"], entry["object"]["x"], entry["values"]["note"]) == ("Loot", chest.x, 'é "hi"\n')


def test_they_stay_with_their_objects_among_equal_ones_through_any_edits(either):
    luck, live, states = random.Random(3), {}, [{}]
    for step in range(150):
        with either.edit("Step"):
            entity, deed = luck.choice([*live, None]), luck.randrange(5)
            if entity is None or deed == 0:
                obj = place(either, luck.choice([0, 40]))
                live[obj.entity] = None
            elif deed == 1:
                either.remove_rows(np.array([entity.get(Placement).handle]))
                del live[entity]
            elif deed == 2:
                entity.get(Placement).x += 40 if entity.get(Placement).x in (2, 3234) else -40
            else:
                entity.add(Loot(step))
                live[entity] = Loot(step)
        states.append(dict(live))
        assert {each: each.get(Loot) for each in live} == live
    expected = sorted((each.get(Placement).x, loot.gold) for each, loot in live.items() if loot)
    either.save()
    with open_world(either.path) as again:
        assert gold_by_x(again) == expected != []
    for state in reversed(states):
        assert {each: loot for each, (loot,) in either.query(Loot)} == {k: v for k, v in state.items() if v}
        either.undo()


def test_data_outlives_its_plugin_and_a_changed_class(either, tmp_path):
    with either.edit("Fill"):
        chest = place(either)
        chest.entity.add(Loot(5))
    forget(Loot)
    assert chest.entity.get(Loot) is None
    with either.edit("Move"):
        chest.entity.get(Placement).x += 1
    either.save_as(copy := either.path.with_name("copy.map.json"))
    newer = saved(dataclass(frozen=True)(type("Loot", (), {"__annotations__": {"gold": int, "key": int}, "key": 3})))
    with open_world(copy) as again:
        assert [(p.x, loot) for _, (p, loot) in again.query(Placement, newer)] == [(chest.x + 1, newer(5, 3))]


def test_resizing_and_deleting_a_region_take_them_along(world, level):
    for each in (world, level):
        with each.edit("Fill"):
            a_tile(each).add(Loot(1))
            place(each).entity.add(Loot(2))
    with level.edit("Resize"):
        level.resize((90, 8, 16), (3, 0, 0))
    assert [tile.index for _, (tile, _) in level.query(Tile, Loot)] == [(73, 2, 3)] and gold_by_x(level) == [(5, 2)]
    with world.edit("Delete"):
        world.delete_region(HOME)
    assert not world.attachments.all
    world.undo()
    assert len(world.query(Loot)) == 2


def test_what_cannot_come_back_is_refused(level):
    with pytest.raises(TilewrightError, match="frozen=True"):
        saved(dataclass(type("Loose", (), {})))
    for bad in (Loot("many"), Loot(chance=float("nan")), Loot(note="\ud800"), Loot(gold=object())):
        with pytest.raises(TilewrightError, match="cannot be saved"), level.edit("Bad"):
            a_tile(level).add(bad)
    assert not level.modified


def test_the_file_beside_a_cache_reads_as_users_save_it_and_is_kept_when_broken(world, opened):
    with world.edit("Fill"):
        place(world).entity.add(Loot(5))
    world.save()
    clean = (file := world.path / FILE).read_bytes()
    file.write_bytes(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n\r\n"))
    assert gold_by_x(opened(world.path)) == [(3234, 5)]
    with world.edit("More"):
        a_tile(world).add(Loot())
    with pytest.raises(ChangedOnDiskError):
        world.save()
    file.write_bytes(broken := clean.replace(b'"shape"', b'"form"'))
    again = opened(world.path)
    assert FILE in again.warnings[0] and again.query(Loot) == []
    again.save()
    assert file.read_bytes() == broken


def test_a_project_holds_them(world, opened, tmp_path):
    with world.edit("Fill"):
        world.objects(id=OAK)[0].entity.add(Loot(5))
    world.save_as_project(tmp_path / "project")
    assert gold_by_x(opened(tmp_path / "project")) == [(3210, 5)]
