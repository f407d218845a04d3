"""Houses and walls, judged by the collision layer, by their models' edges and by the real buildings of revision 1."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from support.real_data import real
from support.tiny_world import rows, state
from support.village import COTTAGE, INN, MEADOW, reachable, tiles_of, village, village_folder
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.osrs.scene.meshes.library import Library, MeshRequest
from tilewright.engine.osrs.tools.building import build_house
from tilewright.engine.osrs.tools.building_walls import add_door, add_window, build_wall
from tilewright.engine.osrs.tools.roofs import Roof
from tilewright.engine.osrs.tools.style import Storey, Style
from tilewright.engine.osrs.tools.style_picking import pick_style, style_near

__all__ = ["village", "village_folder"]

X, Y = MEADOW
ROOM = (X, Y, X + 6, Y + 5)
NEW, FAR = 20 << 8 | 20, 20 * 64
TOWNS = {"Lumbridge": (3231, 3238), "Varrock": (3202, 3434), "Falador": (2958, 3388), "Al Kharid": (3287, 3190)}


@pytest.fixture(scope="module")
def rev1():
    with open_world(real("rev1")) as world:
        yield world


@pytest.fixture
def editing(village):
    with village.edit("Test"):
        village.create_region(NEW, 200)
        yield village


def around(world, room, **filters):
    return world.objects(box=(room[0] - 1, room[1] - 1, room[2] + 1, room[3] + 1), **filters)


def open_doors(world, room, door):
    doors = around(world, room, id=door)
    for each in doors:
        world.remove(each)
    return len(doors)


def roof_heights(world, room, plane):
    """For each corner, the height of the roof on each of the tiles that meet there."""
    library, found = Library(world.files.cache, world.definitions), {}
    for piece in (each for each in world.objects(box=room, plane=plane) if 12 <= each.shape <= 17):
        library.load([request := MeshRequest(piece.id, piece.shape, piece.rotation, -1)])
        mesh = library.meshes[request]
        x, down, z = mesh.vertices[:, np.unique(mesh.part.surface.model.faces)]
        for east, north in np.ndindex(2, 2):
            if (near := np.hypot(x + 64 - 128 * east, z + 64 - 128 * north) < 6).any():
                tiles = found.setdefault((piece.x + east, piece.y + north), {})
                tiles[east, north] = max(tiles.get((east, north), 0), -down[near].min())
    return found


def assert_roof_closed(world, rooms, plane):
    box = (*np.min(rooms, 0)[:2].tolist(), *np.max(rooms, 0)[2:].tolist())
    pieces = {(each.x, each.y) for each in world.objects(box=box, plane=plane) if 12 <= each.shape <= 17}
    assert pieces == {tile for tile in tiles_of(*rooms) if world.flags[plane - 1, *tile] & 4}
    assert max(np.ptp([*heights.values()]) for heights in roof_heights(world, box, plane).values()) <= 4


@pytest.mark.parametrize("outside", [False, True])
def test_any_house_is_closed_except_at_its_door(editing, outside):
    style, dice = replace(pick_style(editing, *INN), outside=outside), random.Random(1)
    for _ in range(12):
        x, y = FAR + 28, FAR + 28
        reaches = [[dice.randint(1, 6) for _ in range(4)] for _ in range(dice.randint(1, 3))]
        rooms = [(x - west, y - south, x + east, y + north) for west, south, east, north in reaches]
        editing.begin_edit("One house")
        build_house(editing, rooms, style, storeys=2)
        assert reachable(editing, (x, y)) == reachable(editing, (x, y), plane=1) == tiles_of(*rooms)
        assert_roof_closed(editing, rooms, 2)
        walls = [each for each in editing.objects(region=NEW) if each.shape <= 3]
        assert len({(each.x, each.y, each.plane) for each in walls}) == len(walls), "a tile shows only one wall"
        assert open_doors(editing, (x - 7, y - 7, x + 7, y + 7), style.door) == 1
        assert reachable(editing, (x, y)) is None
        editing.cancel_edit()


@pytest.mark.parametrize("town", TOWNS)
@pytest.mark.parametrize("cut", [0, 1, 2])
def test_real_styles_give_closed_houses(rev1, town, cut):
    style, rooms = pick_style(rev1, *TOWNS[town]), [(FAR + 26, FAR + 26, FAR + 33, FAR + 37)]
    rooms += [(FAR + 30, FAR + 32, FAR + 39, FAR + 37)]
    rev1.begin_edit("Test")
    try:
        rev1.create_region(NEW, 200)
        build_house(rev1, rooms, style, cut=cut)
        inside = reachable(rev1, (FAR + 29, FAR + 30))
        assert inside <= tiles_of(*rooms) and len(tiles_of(*rooms) - inside) == 5 * cut * (cut + 1) // 2
        if town == "Al Kharid":
            assert {rev1.overlays[1, *tile] for tile in inside} == {8}
        else:
            assert_roof_closed(rev1, rooms, 1)
        assert open_doors(rev1, (FAR + 26, FAR + 26, FAR + 39, FAR + 37), style.door) == 1
        assert reachable(rev1, (FAR + 29, FAR + 30)) is None
    finally:
        rev1.cancel_edit()


def test_a_roof_with_no_inner_corner_is_closed_by_crossed_slopes(rev1):
    style = replace(pick_style(rev1, *TOWNS["Lumbridge"]), roof=Roof((1605,), (1605,), 1792))
    rooms = [(3160, 3220, 3166, 3230), (3160, 3223, 3172, 3227)]
    rev1.preview(lambda: build_house(rev1, rooms, style))
    assert_roof_closed(rev1, rooms, 1)
    rev1.drop_preview()


def test_an_archway_is_no_window(editing):
    style = pick_style(editing, *COTTAGE)
    editing.definitions.objects[style.ground.window].walk_mode = 0
    assert pick_style(editing, *COTTAGE).ground.window is None


def test_a_house_is_stored_as_the_general_store_of_lumbridge_is(rev1):
    room = (3208, 3242, 3215, 3252)

    def upstairs():
        return [row for row in rows(around(rev1, room, plane=1)) if row[4] in (0, 1, 2, 3, 9)]

    def corners_of_roof():
        return [row for row in rows(around(rev1, room, plane=2)) if row[4] in (13, 14, 19)]

    before = upstairs(), corners_of_roof()
    rev1.preview(lambda: build_house(rev1, [room], pick_style(rev1, 3211, 3246), storeys=2, cut=2))
    after = upstairs(), corners_of_roof()
    rev1.drop_preview()
    assert after == before and len(before[0]) == 38


def test_the_ground_is_levelled_across_a_border_and_undo_restores_it(village):
    room, box = (3260, 3260, 3268, 3267), (3250, 3250, 3280, 3280)
    before = state(village, box)
    assert np.ptp(village.heights[0, 3260:3269, 3260:3268]) > 0
    with village.edit("House"):
        build_house(village, [room], pick_style(village, *INN), storeys=2)
    heights = village.heights[:3, 3259:3270, 3259:3269]
    assert (heights == heights[0, 0, 0] + np.array([0, 240, 480])[:, None, None]).all()
    assert (village.flags[:3, 3260:3268, 3260:3267] == np.array([4, 4, 0])[:, None, None]).all()
    assert reachable(village, (3263, 3263)) == tiles_of(room)
    village.undo()
    assert state(village, box) == before


def test_a_wing_gives_the_same_house_and_keeps_doors_and_furniture(editing):
    style, wing = pick_style(editing, *COTTAGE), (X + 4, Y + 2, X + 10, Y + 5)
    whole = (X, Y, X + 10, Y + 5)
    editing.place(editing.objects(name="oak", region=13106)[0].id, X + 2, Y - 2)  # it reaches the doorstep
    editing.preview(lambda: build_house(editing, [ROOM, wing], style, door=False, windows=False))
    expected = rows(around(editing, whole))
    editing.drop_preview()
    build_house(editing, [ROOM], style, storeys=2, door=False)
    add_door(editing, X, Y + 2, 0, style)
    barrel = editing.place(editing.objects(name="barrel")[0].id, X + 1, Y + 1)
    build_house(editing, [ROOM, wing], style, windows=False)
    expected[expected.index((style.ground.wall, X, Y + 2, 0, 0, 0))] = (style.door, X, Y + 2, 0, 0, 0)
    assert rows(around(editing, whole)) == sorted(expected + rows([barrel]))
    assert not editing.objects(box=(X, Y - 2, X + 6, Y), name="oak")
    assert (editing.overlays[1, X : X + 6, Y : Y + 5] == -1).all()


@pytest.mark.parametrize("backward", [False, True])
@pytest.mark.parametrize("outside", [False, True])
def test_runs_drawn_either_way_join_with_corner_pieces(editing, backward, outside):
    style = replace(pick_style(editing, *INN), outside=outside)
    corners = [(X, Y), (X, Y + 5), (X + 6, Y + 5), (X + 6, Y)]
    for side in range(4):
        ends = corners[side - 1], corners[side]
        build_wall(editing, *(ends[::-1] if backward and side % 2 == 0 else ends), style)
    assert reachable(editing, (X + 2, Y + 2)) == tiles_of(ROOM)
    found = Counter(each.shape for each in around(editing, ROOM, id=style.ground.wall))
    assert found == ({0: 22, 3: 4} if outside != backward else {0: 14, 2: 4})
    add_door(editing, X + 2, Y, 3, style)
    before = state(editing)
    build_wall(editing, corners[0], corners[3], style)
    assert state(editing) == before


def test_a_diagonal_closes_a_triangle_and_a_wall_without_one_takes_steps(editing):
    hedge = editing.objects(name="hedge")[0].id
    for x, wall, diagonals in ((FAR + 22, pick_style(editing, *INN).ground.wall, 5), (FAR + 34, hedge, 0)):
        y, style = FAR + 30, Style(Storey(wall), outside=False)
        for start, end in (((x, y), (x + 5, y + 5)), ((x + 5, y + 5), (x + 5, y)), ((x + 5, y), (x, y))):
            build_wall(editing, start, end, style)
        inside = reachable(editing, (x + 4, y))
        assert len(inside) == 10 and inside <= tiles_of((x, y, x + 5, y + 5))
        assert len(editing.objects(region=NEW, id=wall, shape=9)) == diagonals


def test_styles_are_read_from_the_nearest_house_or_from_a_fence(village):
    inn, cottage = pick_style(village, *INN), style_near(village, *COTTAGE)
    assert inn.upper.wall == cottage.ground.wall != inn.ground.wall
    assert [village.name_of(each) for each in (inn.door, inn.ground.window)] == ["Door", "Window"]
    assert [village.name_of(each.roof.tiers[0]) for each in (inn, cottage)] == ["Tiled roof", "Thatched roof"]
    assert style_near(village, FAR, FAR).roof is not None
    gate, fence = village.objects(name="gate")[0], village.objects(name="fence")[0]
    style = pick_style(village, gate.x, gate.y, fence.id)
    assert (style.ground.wall, style.door, style.roof) == (fence.id, gate.id, None)


def test_a_window_may_be_a_decoration_on_both_faces(editing):
    arch, wall = editing.objects(name="arched window")[0].id, pick_style(editing, *INN).ground.wall
    style = Style(Storey(wall, arch), outside=False)
    build_wall(editing, (X, Y), (X, Y + 3), style)
    add_window(editing, X, Y + 1, 0, style)
    assert rows(around(editing, ROOM, id=arch)) == [(arch, X - 1, Y + 1, 0, 4, 2), (arch, X, Y + 1, 0, 5, 0)]
    add_door(editing, X - 1, Y + 1, 2, style)  # this style has none, so it is a gap
    assert [(each.id, each.y) for each in around(editing, ROOM) if each.shape < 9] == [(wall, Y), (wall, Y + 2)]


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda world, style: build_house(world, [(FAR + 60, FAR + 4, FAR + 66, FAR + 9)], style), "does not exist"),
        (lambda world, style: build_house(world, [ROOM], style, storeys=3, plane=1), "1 to 2 storeys"),
        (lambda world, style: build_house(world, [(X, Y, X + 1, Y + 5)], style), "at least 2"),
        (lambda world, style: build_house(world, [(0, 0, 9000, 9000)], style), "at most 128"),
        (lambda world, style: build_house(world, [ROOM], replace(style, door=99999)), "no object 99999"),
        (lambda world, style: build_house(world, [ROOM], Style(Storey(99999))), "not a wall"),
        (lambda world, style: build_wall(world, (X, Y), (X + 2, Y + 5), style), "45"),
        (lambda world, style: build_wall(world, (FAR + 60, FAR + 4), (FAR + 70, FAR + 4), style), "does not exist"),
        (lambda world, style: add_door(world, X, Y, 0, style), "no straight wall"),
        (lambda world, _: pick_style(world, X + 4, Y + 4), "no building"),
    ],
)
def test_what_cannot_be_built_is_refused_whole(editing, work, words):
    boxes = (FAR, FAR, FAR + 64, FAR + 64), (X - 8, Y - 8, X + 16, Y + 16)
    before = [state(editing, box) for box in boxes]
    with pytest.raises(TilewrightError, match=words):
        work(editing, pick_style(editing, *INN))
    assert [state(editing, box) for box in boxes] == before
