"""The layout of our map files, which prefab files share."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec
from msgspec import Meta

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.files.runs import Runs
from tilewright.engine.blocks.grid import CHUNK_SHAPE, MOST_CELLS_A_SIDE, MOST_TILES, LightSettings
from tilewright.engine.blocks.objects import MOST_OFFSET, NO_OBJECTS
from tilewright.engine.blocks.pieces import KnownTile
from tilewright.engine.ecs.attachment_file import ComponentEntry
from tilewright.engine.ecs.attachments import Attachment
from tilewright.engine.world.box import Index
from tilewright.engine.world.markers.file import MarkerEntry
from tilewright.engine.world.markers.marker import Marker
from tilewright.engine.world.merging.conflicts import Conflict, ConflictEntry

FORMAT = "tilewright-map"
VERSION = 1

Coordinate = Annotated[int, Meta(ge=-2 * MOST_CELLS_A_SIDE, le=2 * MOST_CELLS_A_SIDE)]
Cell = tuple[Coordinate, Coordinate, Coordinate]
Reach = Annotated[int, Meta(ge=-511, le=512)]
Corner = tuple[Reach, Reach, Reach]
Shift = Annotated[float, Meta(ge=-MOST_OFFSET, le=MOST_OFFSET)]
Turns = Annotated[int, Meta(ge=0, le=3)]
Rows = list[list[int]]


class Entry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Head(msgspec.Struct):
    """What is checked before the rest is read."""

    format: str = ""
    version: int = 0
    size: Index = (1, 1, 1)
    chunk: Index = CHUNK_SHAPE


class TileEntry(Entry):
    number: Annotated[int, Meta(ge=1, le=MOST_TILES)]
    name: Annotated[str, Meta(min_length=1)]
    fingerprint: str = ""
    collidable: bool = True
    footprint: tuple[Corner, Corner] | None = None


class LinkEntry(Entry):
    prefab: str
    at: Cell
    turns: Turns = 0
    mirror: bool = False
    skip_empty: bool = False
    size: Cell | None = None


class ObjectEntry(Entry):
    tile: str
    at: Cell
    offset: tuple[Shift, Shift, Shift] | None = None
    rotation: Turns = 0
    tint: Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{8}\Z")] | None = None


class Cells(Entry):
    tiles: Rows = []
    rotations: Rows = []
    tints: Rows = []
    flags: Rows = []
    offsets: Rows = []


class MapFile(Entry):
    format: str
    version: int
    size: Index
    tileset: str
    chunk: Index = CHUNK_SHAPE
    light: LightSettings = msgspec.field(default_factory=LightSettings)
    flags: dict[str, str] = {}  # by bit
    tiles: list[TileEntry] = []
    links: list[LinkEntry] = []
    cells: Cells = msgspec.field(default_factory=Cells)
    objects: list[ObjectEntry] = []
    removed: list[ObjectEntry] = []
    markers: list[MarkerEntry] = []
    components: list[ComponentEntry] = []
    conflicts: list[ConflictEntry] = []


@dataclass
class Contents:
    """A file of any format, checked. A foreign one has no `tiles`: its numbers are places in its tile set."""

    size: Index
    chunk: Index
    tileset: str | None
    light: LightSettings
    runs: dict[str, Runs]
    tiles: list[KnownTile] | None = None
    flag_names: dict[int, str] = field(default_factory=dict)
    links: list[LinkEntry] = field(default_factory=list)
    objects: Array = field(default_factory=lambda: NO_OBJECTS)
    removed: Array = field(default_factory=lambda: NO_OBJECTS)
    warnings: list[str] = field(default_factory=list)
    markers: tuple[Marker, ...] = ()
    components: frozenset[Attachment] = frozenset()
    conflicts: tuple[Conflict, ...] = ()
