"""A tile definition made real: what it looks like and what it does to the cells that it fills.

Geometry is in cells, unturned, around the centre of the piece's own cell, which spans -0.5 to 0.5.
"""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point
from tilewright.engine.models import Animation, Mesh
from tilewright.engine.world.box import Box


@dataclass(frozen=True, eq=False)
class Picture:
    """One texture, or the frames of an animated one."""

    key: str  # equal for equal pixels and timing
    frames: tuple[Array, ...]  # RGBA, top row first
    delay: float = 0.0  # seconds a frame
    loop: bool = True


@dataclass(frozen=True, eq=False)
class Cube:
    faces: int  # the sides that exist
    pictures: tuple[Picture | None, ...]  # by side; None is plain white
    colour: tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Filling:
    """What a placed piece does to each cell that it touches. Offsets and sides are already turned."""

    cells: Array  # (n, 3) offsets from its own cell
    closed: Array  # uint8: the sides that stop light
    hides: Array  # uint8: the sides that hide the neighbour's face
    translucency: Array  # float64: the share of light removed on entry
    light: Array  # uint8: the level emitted
    solid: Array  # bool: whether any of the collision mesh is there
    # (m, 3): the middles of the left or right halves of upright sides that it closes. Two objects may share a side.
    half_walls: Array = field(default_factory=lambda: np.empty((0, 3)))


class Piece(Protocol):
    """It never changes: editing a definition or its files gives a new piece."""

    @property
    def name(self) -> str: ...

    @property
    def problem(self) -> str | None:
        """Why it is drawn as a placeholder, with the remedy."""

    @property
    def footprint(self) -> Box:
        """The cells that it takes as a tile, as unturned offsets from its root. It holds (0, 0, 0)."""

    @property
    def cube(self) -> Cube | None:
        """Set for a one-cell cube, whose faces can be dropped singly."""

    @property
    def mesh(self) -> Mesh:
        """A cube has one too. Its colours include the definition's tint."""

    @property
    def pictures(self) -> tuple[Picture | None, ...]:
        """For each material of the mesh."""

    @property
    def animation(self) -> Animation | None:
        """The one of the mesh's animations that plays."""

    @property
    def alpha(self) -> bool: ...

    @property
    def collidable(self) -> bool:
        """Whether a newly placed one collides."""

    @property
    def collision(self) -> Array:
        """(m, 3, 3) triangles, counter-clockwise from outside."""

    @property
    def mirror_turns(self) -> int:
        """The turns that make it look most like its own image with x flipped."""

    def filling(self, turns: int, offset: Point | None = None) -> Filling:
        """As a tile: every cell of its footprint. Given an offset, as an object turned and then moved by it.

        An object takes the cells that it reaches well into, which need not include its own.
        """
