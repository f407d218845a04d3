import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from support.block_maps import STONE, block_map
from support.real_data import facts, real
from support.tiny_cache import TinyCache
from support.tiny_world import EAST, FLAG, OAK, PLACED, opened, tiny, world  # noqa: F401
from tilewright import engine
from tilewright.engine import Animated, Label, Line, Look, Npc, Placement, Spawned, Tile, TilewrightError, make_mesh
from tilewright.engine.progress import progress, showing_progress

# ruff: noqa: F811
MESH = make_mesh(np.eye(3), [(0, 1, 2)])


@dataclass
class Drift:
    speed: float = 1.0
    way: tuple = (0, 0, 1)


def test_objects_and_tiles_are_read_as_arrays(world):
    objects = world.columns(Placement)[Placement]
    names = "id", "x", "y", "plane", "shape", "rotation"
    assert sorted(zip(*(getattr(objects, name).tolist() for name in names), strict=True)) == sorted(PLACED)
    flags = world.columns(Placement, Animated, box=(3200, 3200, 3264, 3264))
    assert (flags[Placement].id.tolist(), flags[Animated].sequence.tolist()) == ([FLAG], [0])
    assert flags.entities == [world.objects(id=FLAG)[0].entity]
    with world.edit("Paint"):
        world.flags[2, 3264, 3201] = 5
    tiles = world.columns(Tile, box=(3262, 3200, 3266, 3202))
    assert len(tiles) == 4 * 4 * 2 and tiles[Tile].index[tiles[Tile].flags == 5].tolist() == [[2, 3264, 3201]]
    assert tiles.entities[5].get(Tile).index == tuple(tiles[Tile].index[5])
    with pytest.raises(ValueError, match="read-only"):
        objects.x[0] = 1
    with pytest.raises(TilewrightError, match="cannot be assigned"):
        objects.x = 1


def test_columns_and_entities_see_each_others_changes(world):
    crowd = world.spawn_many(MESH, [(3200 + n, 3200, 0) for n in range(5)], Drift())
    (oak,) = world.objects(id=OAK, region=EAST)
    oak.entity.add(Drift(3))
    crowd.entities[1].get(Drift).speed = 2
    crowd.entities[4].despawn()
    with world.columns(Look, Drift) as (look, drift):
        look.position += drift.way * drift.speed[:, None]
        drift.speed *= 10
    assert crowd[Look].position[:4, 2].tolist() == [1, 2, 1, 1] and oak.entity.look.position == (0, 0, 3)
    assert [each.speed for _, (each,) in world.query(Drift)] == [10, 20, 10, 10, 30]
    assert [entity for entity, _ in world.query(Drift, box=(3202, 3200, 3265, 3264))] == [
        *crowd.entities[2:4],
        oak.entity,
    ]
    newcomer = world.spawn(None, (1, 2, 3))
    crowd[Look].position = 9, 9, 9
    assert newcomer.look.position == (1, 2, 3) and len(world.columns(Spawned)) == 5 and not world.modified


def test_a_block_that_fails_changes_no_look(world):
    crowd = world.spawn_many(MESH, np.ones((3, 3)))
    with pytest.raises(ZeroDivisionError), crowd as (look,):
        look.scale[:] = 2
        raise ZeroDivisionError
    with pytest.raises(TilewrightError, match="three numbers"), crowd as (look,):
        look.position[1] = np.nan
    assert crowd[Look].scale.tolist() == [1, 1, 1] and (crowd[Look].position == 1).all()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.spawn(999), "no object 999"),
        (lambda world: world.spawn(Npc(3)), "no NPC 3"),
        (lambda world: world.spawn("oak"), "an object's id"),
        (lambda world: world.spawn([1]), "cannot be shown"),
        (lambda world: world.spawn(OAK, animation=77), "no animation 77"),
        (lambda world: world.spawn(MESH, animation="run"), "no animation 'run'"),
        (lambda world: world.spawn(MESH, (1, 2)), "three numbers"),
        (lambda world: world.spawn(MESH, (1, 2, 3), Drift), r"Use Drift\(\)"),
        (lambda world: world.spawn(MESH, colour=1), 'no "colour"'),
        (lambda world: world.spawn(MESH, tint=0.5), "0xRRGGBBAA"),
        (lambda world: world.spawn_many(MESH, (1, 2, 3)), "list of points"),
        (lambda world: world.spawn_many(make_mesh(np.eye(3), [(0, 1, 2)] * 800), np.ones((90_000, 3))), "triangles"),
        (lambda world: world.objects()[0].entity.despawn(), "part of the map"),
        (lambda world: world.entity((0, 1, 1)), "no object or tile"),
        (lambda world: world.entity(None), "no object or tile"),
        (lambda world: world.query("Tile"), "classes of component"),
        (lambda world: world.set_ambience(daylight=2), "0 to 1"),
        (lambda world: Line([(0, 0)]), "three numbers"),
        (lambda world: make_mesh(np.eye(3), [(0, 1, 3)]), "does not exist"),
        (lambda world: engine.current_world(), "No world is current"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(world, call, words):
    with pytest.raises(TilewrightError, match=words):
        call(world)
    assert not world.query(Spawned)


def test_what_a_module_made_can_be_taken_away(tmp_path):
    with block_map(tmp_path) as level:
        other = {"__name__": "other", "level": level}
        exec("kept = level.spawn('stone'); level.entity((1, 1, 1)).look.scale = 3", other)
        mine, tile = level.spawn(STONE), level.entity((0, 0, 0))
        tile.look.visible = False
        other["kept"].add(Drift())
        tile.add(Label("Mine"))
        level.entities.drop_made_by(__name__.__eq__)
        assert [entity for entity, _ in level.query(Spawned)] == [other["kept"]] and mine.components == ()
        assert tile.look.visible and level.entity((1, 1, 1)).look.scale == 3
        assert not level.query(Drift) and not level.query(Label)


def test_objects_read_without_their_terrain_can_still_be_edited(opened):
    tiny = TinyCache()
    tiny.box_object()
    for number in range(30):
        tiny.region(12800 + number, key=(1, 2, 3, 4))
        tiny.place(0, 3200 + number, 64 * number)
    world = opened(tiny)
    objects = world.objects()
    assert [(obj.x, obj.y) for obj in objects] == [(3200 + n, 64 * n) for n in range(30)] and not world.store.chunks
    with world.edit("Remove"):
        world.remove(objects[7])
    assert world.objects() == objects[:7] + objects[8:]
    with pytest.raises(AttributeError):
        objects[0].x = 1


def test_all_objects_of_a_real_cache_are_counted_as_by_an_independent_reader():
    with engine.open_world(real("rev1")) as world:
        objects = world.columns(Placement)[Placement]
        counts = np.bincount(objects.x.astype(int) >> 6 << 8 | objects.y >> 6, minlength=1 << 16)
    expected = {int(region): each["object_count"] for region, each in facts("rev1")["regions"].items()}
    assert {region: counts[region] for region in expected} == expected != {}
    assert counts.sum() == facts("rev1")["totals"]["objects"]


def test_progress_shows_only_where_it_is_wanted(capsys, monkeypatch):
    monkeypatch.setattr(sys.modules["tilewright.engine.progress"], "UNSEEN", 0)
    assert list(progress("abc")) == list("abc") and capsys.readouterr() == ("", "")
    with showing_progress():
        list(progress("abc", "Letters"))
    out, err = capsys.readouterr()
    assert out == "" and err.endswith(f"\rLetters [{'#' * 30}] 3/3\n")


def test_none_of_it_loads_gl_a_window_or_imgui(world, tmp_path):
    block_map(tmp_path / "level").close()
    script = """
import sys
from tilewright.engine import *
from tilewright.engine import tools
for path in sys.argv[1:]:
    with open_world(path) as world:
        world.spawn(1, (1, 1, 1), Label("a"), Line([(0, 0, 0), (1, 1, 1)])).look.tint = 255
        world.spawn_many(make_mesh([(0, 0, 0), (0, 1, 0), (1, 0, 0)], [(0, 1, 2)]), [(0, 0, 0)])
        world.columns(Placement)[Look].visible = False
print(*(name for name in sys.modules if name.startswith(("pyglet", "imgui"))))
"""
    command = [sys.executable, "-P", "-c", script, world.path, tmp_path / "level"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == ""
