"""Expected shapes and rotations are those that the game's own maps use."""

import pytest

from support.tiny_world import WALL, opened, tiny, world  # noqa: F401
from tilewright.engine.osrs.tools.snapping import face_beside, face_seen, wall_rotation

X, Y = 3263, 3240  # on the east rim of a region


@pytest.mark.parametrize(
    ("shape", "east", "north", "rotation"),
    [
        *((0, 0.1, 0.6, 0), (0, 0.4, 0.9, 1), (0, 0.9, 0.3, 2), (0, 0.7, 0.1, 3), (0, 0.5, 0.55, None)),
        *((2, 0.1, 0.6, 0), (3, 0.6, 0.9, 1), (1, 0.9, 0.3, 2), (9, 0.3, 0.1, 3)),
    ],
)
def test_walls_take_the_nearest_edge_or_corner(shape, east, north, rotation):
    assert wall_rotation(shape, (X + east, Y + north)) == rotation


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(
    ("wall", "pointed", "tile", "shape", "rotation"),
    [
        (0, -0.3, 0, 5, 0),
        (0, -0.7, -1, 4, 2),
        (2, 0.1 + 0.3j, 0, 5, 1),
        (2, 0.8j, 1j, 4, 3),
        (9, 0.2 - 0.2j, 0, 6, 0),
        (9, -0.2 + 0.2j, 0, 7, 0),
    ],
)
def test_decorations_take_the_side_pointed_at(world, turns, wall, pointed, tile, shape, rotation):  # noqa: F811
    """Points are east + north j from the middle of the wall's tile, and turn with the wall."""
    with world.edit("Wall"):
        world.place(WALL, X, Y, shape=wall, rotation=turns)
    pointed, tile = pointed * (-1j) ** turns, tile * (-1j) ** turns
    face = face_beside(world, (X + 0.5 + pointed.real, Y + 0.5 + pointed.imag), 0)
    assert face[:5] == (X + tile.real, Y + tile.imag, 0, shape, (rotation + turns) % 4)
    eye = face.middle + face.outward * (9 + 2j)
    assert (
        face_seen(world, face.wall, (eye.real, eye.imag), ((face.middle - eye).real, (face.middle - eye).imag)) == face
    )
    assert face_beside(world, (X + 2.5, Y + 0.5), 0) is None and face_beside(world, (X + 0.5, Y + 0.5), 1) is None
