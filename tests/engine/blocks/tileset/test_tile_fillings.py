import numpy as np
import pytest

from tilewright.engine.blocks.sides import ALL_SIDES, BACK, BOTTOM, FRONT, LEFT, RIGHT, TOP

WALL = ((-0.5, -0.5, -0.1), (0.5, 0.5, 0.1))


def by_cell(filling, column):
    values = getattr(filling, column).tolist()
    return {tuple(cell): value for cell, value in zip(filling.cells.tolist(), values, strict=True) if value}


def derived(folder, *boxes, **keys):
    folder.boxes("m.obj", *boxes)
    return folder.piece({"model": "m.obj", "opaqueSides": "auto", **keys})


def test_listed_sides_turn_clockwise(folder):
    piece = folder.piece({"cube": True, "opaqueSides": ["FRONT", "TOP"]})
    for turns, side in enumerate((FRONT, RIGHT, BACK, LEFT)):
        assert piece.filling(turns).closed.tolist() == piece.filling(turns).hides.tolist() == [side | TOP]


@pytest.mark.parametrize(
    ("boxes", "closed", "hides"),
    [
        ([((-0.5, -0.5, -0.5), (0.5, 0.5, 0.5))], ALL_SIDES, ALL_SIDES),
        ([((-0.49, -0.49, -0.5), (0.49, 0.49, 0.5))], ALL_SIDES, 0),
        ([WALL], FRONT, 0),
        ([((-0.5, -0.5, 0), (0.5, 0.5, 0.2))], BACK, 0),
        ([((0.4, -0.5, -0.5), (0.5, 0.5, 0.5))], RIGHT, RIGHT),
        ([((-0.5, -0.55, -0.5), (0.5, -0.45, 0.5))], BOTTOM, 0),
        ([((-0.5, -0.5, -0.5), (0.5, 0, 0.5))], BOTTOM, BOTTOM),
        (
            [((-0.5, -0.5, 0), (-0.2, 0.5, 0.1)), ((0.2, -0.5, 0), (0.5, 0.5, 0.1)), ((-0.5, 0.2, 0), (0.5, 0.5, 0.1))],
            0,
            0,
        ),
    ],
)
def test_sides_are_derived_from_geometry(folder, boxes, closed, hides):
    filling = derived(folder, *boxes).filling(0)
    assert (filling.closed.tolist(), filling.hides.tolist()) == ([closed], [hides])


def test_glass_closes_nothing(folder):
    assert not derived(folder, WALL, alpha=True, color={"a": 0.5}).filling(0).closed.any()


def test_a_wall_on_a_boundary_closes_that_boundary_from_its_own_cell(folder):
    piece = derived(folder, WALL)
    faces = {FRONT: (0, 0, -0.5), RIGHT: (0.5, 0, 0), BACK: (0, 0, 0.5), LEFT: (-0.5, 0, 0)}
    for turns, (side, offset) in enumerate(faces.items()):
        for facing in (turns, turns + 2):
            assert by_cell(piece.filling(facing, offset), "closed") == {(0, 0, 0): side}
    assert by_cell(piece.filling(0, (0, 0, 1.3)), "closed") == {(0, 0, 1): BACK}
    straddling = piece.filling(0, (0.5, 0, 0))
    assert by_cell(straddling, "solid").keys() == {(0, 0, 0), (1, 0, 0)}
    assert not straddling.closed.any()


def test_a_lamp_shines_from_the_side_of_the_wall_that_it_is_on(folder):
    torch = derived(folder, ((-0.05, 0, 0), (0.05, 0.3, 0.15)), light=9)
    assert by_cell(torch.filling(0, (0, 0, -0.5)), "light") == {(0, 0, 0): 9}
    assert by_cell(torch.filling(2, (0, 0, -0.5)), "light") == {(0, 0, -1): 9}


@pytest.mark.parametrize("sides", ["auto", []])
def test_a_tree_shades_and_can_be_walked_under(folder, sides):
    trunk, crown = ((0.98, -0.5, 0.98), (1.01, 2.5, 1.01)), ((-0.5, 2.5, -0.5), (2.5, 5.5, 2.5))
    tree = derived(folder, trunk, crown, footprint={"x": 3, "y": 6, "z": 3}, opaqueSides=sides, light=5)
    filling = tree.filling(1)
    assert len(filling.cells) == 54
    crown_cells = {(-z, y, x) for x in range(3) for y in (3, 4, 5) for z in range(3)}
    assert by_cell(filling, "solid").keys() == crown_cells | {(-1, y, 1) for y in range(3)}
    shading = by_cell(filling, "closed" if sides else "translucency")
    assert {(x, z) for x, _, z in shading} == {(x, z) for x, _, z in crown_cells}
    assert shading.keys() <= crown_cells
    assert by_cell(filling, "light") == {(-1, 4, 1): 5}


def test_a_large_cube_is_a_box_around_its_root(folder):
    piece = folder.piece({"cube": True, "footprint": {"x": 3}, "root": {"x": 1}, "opaqueSides": ["ALL"]})
    assert (piece.cube, piece.footprint) == (None, ((-1, 0, 0), (2, 1, 1)))
    assert np.abs(piece.mesh.positions).max(axis=0).tolist() == [1.5, 0.5, 0.5]
    ring = ALL_SIDES - LEFT - RIGHT
    assert by_cell(piece.filling(0), "hides") == {(-1, 0, 0): ring | LEFT, (0, 0, 0): ring, (1, 0, 0): ring | RIGHT}


def test_a_derived_footprint_ignores_small_overhangs(folder):
    assert derived(folder, ((-0.7, -0.6, -1), (0.7, 1.6, 0.5)), footprint="auto").footprint == ((0, 0, -1), (1, 2, 1))


def test_a_huge_model_is_refused_as_a_tile_and_harmless_as_an_object(folder):
    assert len(derived(folder, ((-900, -0.5, -900), (900, 0, 900))).filling(0, (0, 0, 0)).cells) <= 129**2
    assert "64 cells" in folder.tileset({"model": "m.obj", "footprint": "auto"}).piece("m").problem


@pytest.mark.parametrize(
    ("boxes", "turns"),
    [
        ([WALL], 0),
        ([((-0.5, -0.5, -0.5), (-0.4, 0.5, 0.5))], 2),
        ([((-0.5, -0.5, -0.5), (-0.4, 0.5, 0.5)), ((-0.5, -0.5, -0.5), (0.5, 0.5, -0.4))], 1),
    ],
)
def test_mirror_turns(folder, boxes, turns):
    assert derived(folder, *boxes).mirror_turns == turns


def test_a_cube_with_one_side_mirrors_by_a_half_turn(folder):
    assert folder.piece({"cube": True, "faces": ["LEFT"]}).mirror_turns == 2
