"""Fixtures for tests of the script API: four regions that meet at tile (3264, 3264), and a few objects."""

from itertools import count

import pytest

from support.tiny_cache import TinyCache
from tilewright.engine import open_world

# Level at 400 with a key; level at 400 and plain; generated heights with a key; level at 0 and plain.
HOME, EAST, NORTH, SHORE = 12850, 13106, 12851, 13107
KEY = (1, -2, 3, 4)
OAK, CRATE, WALL, FLAG = range(4)
LAYERS = ("heights", "underlays", "overlays", "overlay_shapes", "overlay_rotations", "flags")
PLACED = [  # id, x, y, plane, shape, rotation
    (OAK, 3210, 3210, 0, 10, 0),
    (OAK, 3263, 3220, 0, 11, 2),
    (OAK, 3264, 3220, 0, 10, 1),
    (CRATE, 3210, 3210, 1, 10, 3),
    (WALL, 3220, 3270, 0, 0, 1),
    (FLAG, 3230, 3230, 0, 10, 0),
]


@pytest.fixture
def tiny():
    tiny = TinyCache()
    tiny.region(HOME, 400, key=KEY)
    tiny.region(EAST, 400)
    tiny.region(NORTH, None, key=KEY[::-1])
    tiny.region(SHORE, 0)
    tiny.box_object(name="Oak")
    tiny.box_object(name="Oak crate")
    tiny.box_object()
    tiny.box_object(name="Flag", sequence=tiny.sequence([(0, 0, 0), (8, 0, 0)], [5, 5]))
    for row in PLACED:
        tiny.place(*row)
    return tiny


@pytest.fixture
def opened(tmp_path):
    """Opens a folder, or writes a `TinyCache` and opens that. Closes them all at the end."""
    worlds, numbers = [], count()

    def open_one(source, **options):
        if isinstance(source, TinyCache):
            source = source.write(tmp_path / f"cache{next(numbers)}")
        worlds.append(open_world(source, **options))
        return worlds[-1]

    yield open_one
    for world in worlds:
        world.close()


@pytest.fixture
def world(tiny, opened):
    return opened(tiny)


def rows(objects):
    return sorted((obj.id, obj.x, obj.y, obj.plane, obj.shape, obj.rotation) for obj in objects)


def state(world, box=(3200, 3200, 3328, 3328)):
    """Everything that a script can read in a box."""
    west, south, east, north = box
    layers = {name: getattr(world, name)[:, west:east, south:north].tobytes() for name in LAYERS}
    return {**layers, "objects": rows(world.objects(box=box))}
