"""The dungeon's five rooms. Each is open to the south, and has a doorway in the middle of its other walls."""

from dataclasses import dataclass

import numpy as np

from tilewright.engine.blocks.grid import WHITE
from tilewright.engine.blocks.world import BlockWorld

SIDE, HEIGHT = 9, 8  # with walls, floor and ceiling
MIDDLE, LAST = SIDE // 2, SIDE - 1
NORTH, EAST, SOUTH, WEST = range(4)  # the turns that put a piece's back to that side

_FLOORS = {
    ".": "flagstones",
    ":": "cobbles",
    "=": "planks",
    "#": "carpet",
    "~": "water",
    "^": "lava",
    "m": "mossy bricks",
}
# Each is a stack, from the floor up.
_THINGS = {
    ".": (),
    "I": ("pillar", None, None, "pillar"),
    "Y": ("brazier",),
    "T": ("table",),
    "s": ("stool",),
    "B": ("bookshelf",) * 3,
    "b": ("barrel",),
    "c": ("crate",),
    "C": ("crate", "crate", "barrel"),
    "$": ("chest",),
    "*": ("crystal",),
    "H": ("bars",) * 2,
    "L": ("stone bricks", "lamp"),
}


@dataclass(frozen=True)
class Room:
    walls: str
    plan: str  # north at the top: the floor on the left, and what stands on it on the right
    tint: int = 0xFFE6C4FF  # light has no colour, so this gives the warmth of torches
    banners: bool = False
    skylight: bool = False


ROOMS = {
    "hall": Room(
        "stone bricks",
        """
        ..###..  I.....I
        ..###..  .Y...Y.
        ..###..  .......
        #######  .......
        ..###..  .......
        ..###..  I.....I
        ..###..  .Y...Y.
        ..###..  .......
        """,
        banners=True,
        skylight=True,
    ),
    "library": Room(
        "flagstones",
        """
        =======  BBB.BBB
        =======  B.....B
        =======  .......
        =======  .......
        ==###==  .BB.BB.
        ==###==  .......
        ==###==  $.sTTs.
        =======  .......
        """,
    ),
    "cistern": Room(
        "mossy bricks",
        """
        m:::::m  *.....*
        :::::::  .......
        :~~:~~:  .......
        :::::::  .......
        m~~:~~m  *......
        ~~~m~~~  ...*...
        ~~~~~~m  ......*
        m~~~~~~  *......
        """,
        tint=0xD8F0FFFF,
        skylight=True,
    ),
    "forge": Room(
        "bricks",
        """
        ^^:::^^  .......
        ^:::::^  .......
        :::::::  b.....c
        :::::::  .......
        :::::::  .T...Cb
        ::^^^::  b......
        ::^:^::  ...Y...
        ::^:^^:  c.....b
        """,
    ),
    "vault": Room(
        "stone bricks",
        """
        :::.:::  .$...$.
        :::.:::  HHH.HHH
        .......  .......
        .......  .......
        .......  Cc...bb
        ..###..  cb.L..b
        ..###..  ..$.$..
        .......  b.....c
        """,
    ),
}


def furnish(world: BlockWorld, room: Room) -> None:
    """Builds it in an empty map of its own size."""
    world.tiles[:, :, :] = room.walls
    world.tiles[:, 0, :] = world.tiles[:, HEIGHT - 1, :] = "stone bricks"
    world.tints[:, : HEIGHT - 1, :] = room.tint
    world.put_tiles(np.argwhere(np.ones((SIDE - 2, HEIGHT - 2, LAST))) + 1, 0)
    for x, z, turns in ((MIDDLE, 0, NORTH), (0, MIDDLE, WEST), (LAST, MIDDLE, EAST)):
        world.tiles[x, 1:3, z] = 0
        world.put_tiles([(x, 1, z)], "doorway", turns)
    if room.skylight:
        world.tiles[MIDDLE - 1 : MIDDLE + 2, HEIGHT - 1, MIDDLE - 1 : MIDDLE + 2] = "glass"

    floors, things = np.array([list(word) for word in room.plan.split()]).reshape(LAST, 2, -1).transpose(1, 2, 0)
    stacks = [(floors == sign, 0, name) for sign, name in _FLOORS.items()]
    stacks += [(things == sign, y, name) for sign, stack in _THINGS.items() for y, name in enumerate(stack, 1) if name]
    for where, y, name in stacks:
        if where.any():
            world.put_tiles(np.insert(np.argwhere(where) + 1, 1, y, axis=1), name, tint=WHITE if y else room.tint)

    for x, turns in ((1, WEST), (LAST - 1, EAST)):
        world.place("torch", x, 2, LAST - 1, rotation=turns)
        if room.banners:
            world.place("banner", x, 3, LAST, rotation=turns)
    for x in (MIDDLE - 1, MIDDLE + 1):
        world.place("torch", x, 4, 1)
