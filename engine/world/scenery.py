"""How a kind of world becomes meshes. Systems know worlds through this alone."""

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point
from tilewright.engine.workers import Job
from tilewright.engine.world.batch import Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.figures import Figures
from tilewright.engine.world.storage.store import Change

if TYPE_CHECKING:
    from tilewright.engine.scenes.description import Node, Progress, Request, Scene


class Census(NamedTuple):
    objects: int
    triangles: int
    warning: str | None
    tiles: int = 0  # the cells that are filled, where some are not


class Ground(Protocol):
    """A height field that tiles and objects follow on the GPU."""

    layer: str  # the stored layer whose changes move it
    margin: int  # tiles around a chunk on which its objects may stand

    @property
    def palette(self) -> Array:
        """RGBA for each 16-bit tile colour."""

    def heights(self, box: Box) -> Array:
        """Corner heights in 128ths of a tile, carried a little way past the edge of the world."""

    def words(self, box: Box, plane: int) -> Array:
        """For overlays, by [x, y]: the collision met on a plane | its flags << 24 | on a bridge << 30."""

    def words_reach(self, change: Change) -> list[Box]:
        """The tiles whose words a change can alter."""

    def far_job(self, key: Index, known: Known) -> Job:
        """As `Scenery.job`, for a whole chunk, simplified."""


class Volume(Protocol):
    """Light that is held for each cell, and looked up on the GPU. Cells are indexed as view space is."""

    @property
    def size(self) -> Index: ...

    @property
    def outside_sky(self) -> int: ...

    @property
    def ambient(self) -> int: ...

    def cells(self, box: Box) -> Array:
        """Laid out as in `shaders/light.glsl`."""

    def take_changes(self) -> list[Box]: ...


class Keeper(Protocol):
    """Keeps built chunks on disk between runs. Its jobs are `Scenery.job` and `Ground.far_job` of whole chunks."""

    def recall(self, job: Any) -> Any:
        """The job's outcome if it is on disk, or else None. Any thread may ask."""

    def keep_job(self, job: Any) -> Job | None:
        """Work after which the job can be recalled."""


class Scenery(Protocol):
    section_shape: Index
    needs_workers: bool  # false where a build is so short that it is done within a frame

    @property
    def ground(self) -> Ground | None: ...

    @property
    def volume(self) -> Volume | None: ...

    @property
    def keeper(self) -> Keeper | None: ...

    @property
    def figures(self) -> Figures: ...

    @property
    def levels(self) -> int:
        """How many planes or layers of cells lie one above the other."""

    def reach(self, change: Change) -> list[Box]:
        """The cells whose meshes a change can alter."""

    def cut_above(self, level: int) -> list[Box]:
        """Tells it the highest level shown. Gives the cells whose meshes that alters."""

    def pick_of(self, tile: Index) -> int: ...

    def picks_of(self, cells: Array) -> Array:
        """For many (n, 3) cells. A large tile has the id of its root."""

    def tile_of(self, pick: int) -> Index | None: ...

    def occupied(self, box: Box) -> Box:
        """The part of a box that is worth looking at."""

    def job(self, key: Index, box: Box, known: Known) -> Job:
        """Work that builds whole sections of one chunk. For workers, it can be pickled and holds the edits."""

    def accept(self, outcome: Any) -> Batch:
        """Takes a job's outcome, on the main thread."""

    def preview(self, rows: Array, known: Known, *, grounded: bool) -> Batch:
        """Objects that are not in the world, as one section: in their place, or else at the origin."""

    def census(self, key: Index) -> Job:
        """Work that gives a `Census` of one chunk as it is stored."""

    def describe(self, request: "Request", job: "Progress") -> "Scene":
        """Part of the world, for other programs."""

    def describe_alone(self, wanted: str, request: "Request") -> "list[Node]":
        """One model, by the id or name that a user would give."""

    def minimap(self, box: Box, plane: int | None) -> Array:
        """RGB rows of a plan of whole chunks, north first. None is the kind's usual plane."""

    def to_view(self, point: Point) -> Point:
        """A point as users write it, in view space."""

    def corners(self, box: Box) -> tuple[Point, Point]:
        """The low and high corner in view space of all that a box could hold."""

    def centre(self, box: Box) -> Point:
        """The point in view space at which to look to see a box."""
