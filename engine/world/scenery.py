"""How a kind of world becomes meshes. Systems know worlds through this alone."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeAlias

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point
from tilewright.engine.world.batch import Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.store import Change

Workshop: TypeAlias = dict[Any, Any]  # what one worker keeps between jobs
Job: TypeAlias = Callable[[Workshop], Any]


class Census(NamedTuple):
    objects: int
    triangles: int
    warning: str | None


class Ground(Protocol):
    """A height field that tiles and objects follow on the GPU."""

    layer: str  # the stored layer whose changes move it
    margin: int  # tiles around a chunk on which its objects may stand

    @property
    def palette(self) -> Array:
        """RGBA for each 16-bit tile colour."""

    def heights(self, box: Box) -> Array:
        """Corner heights in 128ths of a tile, carried a little way past the edge of the world."""


class Scenery(Protocol):
    section_shape: Index

    @property
    def ground(self) -> Ground | None: ...

    def reach(self, change: Change) -> Box:
        """The cells whose meshes a change can alter."""

    def job(self, key: Index, box: Box, known: Known) -> Job:
        """Work that builds whole sections of one chunk. It can be pickled, and holds all the edits it needs."""

    def accept(self, outcome: Any) -> Batch:
        """Takes a job's outcome, on the main thread."""

    def preview(self, rows: Array, known: Known, *, grounded: bool) -> Batch:
        """Objects that are not in the world, as one section: in their place, or else at the origin."""

    def census(self, key: Index) -> Job:
        """Work that gives a `Census` of one chunk as it is stored."""

    def minimap(self, box: Box, plane: int) -> Array:
        """RGB rows of a plan of whole chunks, north first."""

    def to_view(self, point: Point) -> Point:
        """A point as users write it, in view space."""

    def corners(self, box: Box) -> tuple[Point, Point]:
        """The low and high corner in view space of all that a box could hold."""

    def centre(self, box: Box) -> Point:
        """The point in view space at which to look to see a box."""
