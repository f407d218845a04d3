"""The demo village, written once, and a check of what walls enclose that reads only the collision layer."""

import shutil

import pytest

from tilewright.engine import open_world
from tilewright.engine.osrs.demo.writer import write_demo

INN, COTTAGE = (3232, 3237), (3210, 3231)  # two storeys of stone and timber; one of timber
MEADOW = (3270, 3194)  # flat and empty for 12 tiles to the east and north
SOLID = 0x100 | 0x40000 | 0x200000
BARS = {(-1, 0): 0x80, (0, 1): 0x02, (1, 0): 0x08, (0, -1): 0x20}


@pytest.fixture(scope="session")
def village_folder(tmp_path_factory):
    """Each module that imports this has a fixture of its own, so they copy one that is written once."""
    if not (original := tmp_path_factory.getbasetemp() / "the village").exists():
        write_demo(original)
    return shutil.copytree(original, tmp_path_factory.mktemp("village") / "cache")


@pytest.fixture
def village(village_folder):
    with open_world(village_folder) as world:
        yield world


def reachable(world, start, plane=0, reach=20):
    """The tiles that can be walked to, or None if they go further than `reach`."""
    west, south = start[0] - reach, start[1] - reach
    words = world.collision[plane, west : west + 2 * reach + 1, south : south + 2 * reach + 1]
    found, open_tiles = {start}, [start]
    while open_tiles:
        x, y = open_tiles.pop()
        if max(abs(x - start[0]), abs(y - start[1])) == reach:
            return None
        for (east, north), bar in BARS.items():
            to = x + east, y + north
            if (
                to not in found
                and not words[x - west, y - south] & bar
                and not words[to[0] - west, to[1] - south] & SOLID
            ):
                found.add(to)
                open_tiles.append(to)
    return found


def tiles_of(*rooms):
    return {(x, y) for west, south, east, north in rooms for x in range(west, east) for y in range(south, north)}
