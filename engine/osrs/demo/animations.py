"""Looping motions. Each moves the parts of a mesh that are labelled 1 and up; label 0 stays still."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from tilewright.engine.osrs.demo.kit import Point
from tilewright.engine.osrs.formats.frames import Base

PUFFS = 4
FLAG_STRIPS = 4
FLAG_STRIP_WIDTH = 34
FLAMES = 3

_PIVOT, _MOVE, _ROTATE, _SCALE, _FADE = 0, 1, 2, 3, 5
_TURN = 256
_FULL_SIZE = 128

Values: TypeAlias = tuple[int, int, int]
_Step: TypeAlias = tuple[int, tuple[int, ...], Point]  # the operation, its labels, and its values in model axes


@dataclass(frozen=True, slots=True)
class Motion:
    base: Base
    poses: tuple[tuple[Values, ...], ...]  # for each frame, the values of every slot
    ticks: int


def turning(hub_height: int, spokes: int) -> Motion:
    """Turns a wheel on a north-south axle. One spoke's worth of turn is enough to loop."""
    return _sample(
        lambda time: [(_PIVOT, (), (0, -hub_height, 0)), (_ROTATE, (1,), (0, 0, time * _TURN / spokes))],
        frames=_TURN // spokes // 2,
        ticks=3,
    )


def waving() -> Motion:
    """Each strip of a flag hinges on the one before it, so that the cloth stays whole."""

    def steps(time: float) -> list[_Step]:
        result: list[_Step] = []
        # Working back from the tip means that every hinge is still at rest when it is used.
        for strip in reversed(range(FLAG_STRIPS)):
            angle = (8 + 6 * strip) * math.sin(math.tau * time - 1.3 * strip)
            beyond = tuple(range(strip + 1, FLAG_STRIPS + 1))
            result += [(_PIVOT, (), (strip * FLAG_STRIP_WIDTH, 0, 0)), (_ROTATE, beyond, (0, angle, 0))]
        return result

    return _sample(steps, frames=12, ticks=4)


def flickering(foot_height: int, x: int = 0) -> Motion:
    def steps(time: float) -> list[_Step]:
        result: list[_Step] = [(_PIVOT, (), (x, -foot_height, 0))]
        for flame in range(FLAMES):
            swell = math.sin(math.tau * (time * (1 + flame % 2) + flame / FLAMES))
            width = _FULL_SIZE - 14 * swell
            result.append((_SCALE, (flame + 1,), (width, _FULL_SIZE + 34 * swell, width)))
        return result

    return _sample(steps, frames=8, ticks=4)


def billowing(first_height: int, spacing: int) -> Motion:
    """Puffs stacked `spacing` apart each rise into the place of the next, growing and fading as they go."""

    def steps(time: float) -> list[_Step]:
        result: list[_Step] = []
        for puff in range(PUFFS):
            age, labels = (puff + time) / PUFFS, (puff + 1,)
            size = _FULL_SIZE * (0.4 + 1.5 * age)
            result += [
                (_PIVOT, (), (0, -first_height - puff * spacing, 0)),
                (_SCALE, labels, (size, size, size)),
                (_MOVE, labels, (110 * age**2, -time * spacing, 0)),
                (_FADE, labels, (23 * age**1.5, 0, 0)),
            ]
        return result

    return _sample(steps, frames=16, ticks=4)


def grazing(neck_x: int, neck_height: int) -> Motion:
    return _sample(
        lambda time: [
            (_PIVOT, (), (neck_x, -neck_height, 0)),
            (_ROTATE, (1,), (0, 0, -36 * min(1, 1 - math.cos(math.tau * time)))),
        ],
        frames=24,
        ticks=8,
    )


def _sample(steps: Callable[[float], list[_Step]], frames: int, ticks: int) -> Motion:
    """`steps` describes the pose at a time from 0 to 1."""
    types, labels, _ = zip(*steps(0), strict=True)
    poses = tuple(
        tuple((round(a), round(b), round(c)) for _, _, (a, b, c) in steps(frame / frames)) for frame in range(frames)
    )
    return Motion(Base(types, labels), poses, ticks)
