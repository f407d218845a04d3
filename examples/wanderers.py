"""NPCs that wander on the game's collision map. They are only shown: the map is never edited.

tilewright CACHE --plugin examples/wanderers.py
"""

import random
from dataclasses import dataclass

import esper

from tilewright.engine import Label, Look, Npc, TilewrightError, current_world, make_mesh

HOME, COUNT = 12850, 24  # a region
MAN = Npc(1)
SPEED = 1 / 0.6  # tiles a second
BLOCKED, BRIDGE = 0x240100, 2
# North, east, south and west, each with the wall that stops a step into a tile from that way.
STEPS = [(0, 1, 0x20), (1, 0, 0x80), (0, -1, 0x02), (-1, 0, 0x08)]
PAWN = make_mesh([(0, 1.4, 0), (0, 0, -0.4), (-0.3, 0, 0.3), (0.3, 0, 0.3)], [(0, 1, 2), (0, 2, 3), (0, 3, 1)])


@dataclass
class Wanderer:
    x: int  # the tile that it is walking to
    y: int
    facing: int = 0
    walking: bool = False
    left: float = 0.0  # of this step or rest


def can_step(world, x, y, facing):
    east, north, wall = STEPS[facing]
    x, y = x + east, y + north
    return (x >> 6 << 8 | y >> 6) == HOME and not world.collision[0, x, y] & (BLOCKED | wall)


class Wandering(esper.Processor):
    def process(self, dt):
        world = current_world()
        for entity, (me, look) in world.query(Wanderer, Look):
            me.left -= dt * SPEED
            if me.left <= 0:
                me.facing = random.choice([me.facing] * 4 + [0, 1, 2, 3])
                me.walking, me.left = random.random() < 0.8 and can_step(world, me.x, me.y, me.facing), 1.0
                if me.walking:
                    me.x, me.y = me.x + STEPS[me.facing][0], me.y + STEPS[me.facing][1]
                    look.rotation, look.plane = me.facing, plane_at(world, me.x, me.y)
                if entity.get(Label).text == "Man":
                    look.animation = "walk" if me.walking else "idle"
            east, north, _ = STEPS[me.facing]
            behind = me.left * me.walking
            look.position = me.x + 0.5 - east * behind, me.y + 0.5 - north * behind, 0


def plane_at(world, x, y):
    return 1 if world.flags[1, x, y] & BRIDGE else 0


def release(app, world):
    if world.kind != "osrs" or HOME not in world.regions:
        return
    west, south = (HOME >> 8) * 64 + 16, (HOME & 255) * 64 + 16
    words = world.collision[0, west : west + 32, south : south + 32]
    free = [(west + x, south + y) for x in range(32) for y in range(32) if not words[x, y] & BLOCKED]
    for x, y in random.sample(free, min(COUNT, len(free))):
        parts = (x + 0.5, y + 0.5, 0), Wanderer(x, y, left=random.random())
        try:
            world.spawn(MAN, *parts, Label("Man", 0xFFFF00FF, height=2), plane=plane_at(world, x, y))
        except TilewrightError:  # the demo village has no NPCs
            world.spawn(PAWN, *parts, Label("Pawn", height=2), plane=plane_at(world, x, y))


def register(app):
    app.add_system(Wandering())
    app.on("opened", release)
