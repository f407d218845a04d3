"""Moves a character with swept spheres.

Two spheres make its body, from the height of a step to its head. A third feels for the ground from there down, so
steps and ramps need no cases of their own.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.collision import Hit
from tilewright.engine.blocks.grid import FILLS, FLAGS, SLIPPERY
from tilewright.engine.blocks.walking.build import Build

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

UP = np.array([0.0, 1.0, 0.0])
SPEED, GRAVITY, FASTEST_FALL = 4.0, 22.0, 40.0  # cells and seconds, at the usual height
GRIP, GRIP_IN_AIR, GRIP_ON_ICE = 16.0, 6.0, 1.5  # how fast it takes up a new speed
STEEPEST = math.cos(math.radians(52))
LONGEST_TICK = 1 / 30
SKIN = 1e-3
ABYSS = -12.0  # from where it is put back


class Walker:
    def __init__(self, world: "BlockWorld", feet: Array, build: Build) -> None:
        self.feet, self.build = np.array(feet, float), build
        self.velocity = np.zeros(3)
        self.ground: Hit | None = None
        self._world = world
        self._home = self.feet.copy()

    @property
    def at_rest(self) -> bool:
        return self.ground is not None and not self.velocity.any()

    def advance(self, seconds: float, wish: Array, *, jump: bool = False) -> None:
        """`wish` is level, and of length 1 at a walk."""
        ticks = math.ceil(seconds / LONGEST_TICK)
        for _ in range(ticks):
            if jump or wish.any() or not self.at_rest:
                self._tick(seconds / ticks, wish, jump)

    def _tick(self, seconds: float, wish: Array, jump: bool) -> None:
        scale, velocity, start = self.build.scale, self.velocity, self.feet.copy()
        velocity[::2] += (wish[::2] * SPEED * scale - velocity[::2]) * (1 - math.exp(-self._grip() * seconds))
        if not wish.any() and math.hypot(*velocity[::2]) < 0.05:
            velocity[::2] = 0
        if jump and self.ground:
            velocity[1], self.ground = math.sqrt(2 * GRAVITY * scale * self.build.jump), None
        self._slide(velocity * (seconds, 0, seconds), level=True)
        rise = velocity[1] * seconds - GRAVITY * scale * seconds**2 / 2
        # On the ground it keeps to what drops away by no more than a step.
        landing = self._ground_within(self.build.step if self.ground else -rise) if rise < 0 else None
        if landing is None:
            self.ground, velocity[1] = None, max(velocity[1] - GRAVITY * scale * seconds, -FASTEST_FALL)
            self._slide(UP * rise, level=False)
        elif (lift := landing[0] - self.feet[1]) > SKIN and self._first_hit(UP * lift):
            self.feet, velocity[:] = start, 0  # there is no headroom up there
        else:
            self.feet[1], self.ground, velocity[1] = *landing, 0
        if self.feet[1] < ABYSS:
            self.feet, velocity[:] = self._home.copy(), 0

    def _grip(self) -> float:
        if self.ground is None:
            return GRIP_IN_AIR
        flags = self._world.store.read_cells(FLAGS, np.array([self.ground.root]), FILLS[FLAGS])[0]
        return GRIP_ON_ICE if flags & SLIPPERY and self.ground.object is None else GRIP

    def _first_hit(self, motion: Array) -> Hit | None:
        build, sweep = self.build, self._world.collision.sweep
        heights = build.step + build.radius, build.height - build.radius
        hits = [hit for height in heights if (hit := sweep(self.feet + UP * height, build.radius, motion))]
        return min(hits, key=lambda hit: hit.distance, default=None)

    def _slide(self, motion: Array, *, level: bool) -> None:
        for _ in range(3):
            if (length := float(np.linalg.norm(motion))) < 1e-6:
                return
            if (hit := self._first_hit(motion)) is None:
                self.feet += motion
                return
            share = max(hit.distance - SKIN, 0) / length
            self.feet += motion * share
            normal = np.array(hit.normal) * (1, not level, 1)
            normal /= max(float(np.linalg.norm(normal)), 1e-9)
            motion = motion * (1 - share)
            motion -= normal * (motion @ normal)
            self.velocity -= normal * min(self.velocity @ normal, 0)

    def _ground_within(self, drop: float) -> tuple[float, Hit] | None:
        """The height at which the feet would rest. The thin probe finds the floor beside what is too steep or high."""
        build = self.build
        top = self.feet + UP * (build.step + build.radius)
        for radius in (0.8 * build.radius, 0.1 * build.radius):
            hit = self._world.collision.sweep(top, radius, -UP * (build.step + build.radius - radius + drop))
            if hit is None:
                return None
            if hit.normal[1] >= STEEPEST and hit.point[1] <= self.feet[1] + build.step:
                return float(top[1] - hit.distance - radius), hit
        return None
