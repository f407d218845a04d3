"""The keys of tile set and atlas files. They are a superset of both of Gered King's versions."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from tilewright.engine.blocks.grid import MOST_TILES

VERSION = 1
LARGEST_FOOTPRINT = 64  # cells a side
HEAVIEST = 1000

Name = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Positive = Annotated[float, Meta(ge=1e-6, le=1e6)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=1 << 30)]
Whole = Annotated[int, Meta(ge=-(1 << 30), le=1 << 30)]
Length = Annotated[int, Meta(ge=1, le=LARGEST_FOOTPRINT)]
Sides = tuple[Literal["ALL", "TOP", "BOTTOM", "FRONT", "BACK", "LEFT", "RIGHT"], ...]
_SIZE = r"(0|[1-9][0-9]?)(\.[0-9]{1,6})?"
ShapeName = Annotated[
    str, Meta(pattern=rf"^(cube|box|ramp)-{_SIZE}x{_SIZE}x{_SIZE}$", examples=["box-0.5x1x0.5", "ramp-1x1x1"])
]


class Record(Struct, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    pass


class Vector(Record, frozen=True):
    x: Number = 0.0
    y: Number = 0.0
    z: Number = 0.0


class Size(Record, frozen=True, omit_defaults=False):
    """A number of cells along each axis."""

    x: Length = 1
    y: Length = 1
    z: Length = 1


class Cell(Record, frozen=True):
    """A cell of a footprint, counted from its minimum corner."""

    x: Count = 0
    y: Count = 0
    z: Count = 0


class Colour(Record, frozen=True):
    r: Share = 0.0
    g: Share = 0.0
    b: Share = 0.0
    a: Share = 1.0


class Textures(Record, frozen=True):
    """A texture for each side of a cube. A negative number drops the face."""

    top: Whole | str | None = 0
    bottom: Whole | str | None = 0
    front: Whole | str | None = 0
    back: Whole | str | None = 0
    left: Whole | str | None = 0
    right: Whole | str | None = 0


class Part(Record, frozen=True):
    """One of several models that are merged into a tile."""

    submodel: str
    color: Colour | None = None
    scale_to_size: Vector | None = None
    position_offset: Vector | None = None


class Definition(Record, frozen=True):
    """One tile. It needs one of cube, model, models and tilemesh."""

    name: Name = ""
    id: Name = ""  # What maps know it by, where that is not its name. A rename sets it.
    tilemesh: str | None = None  # A file that holds the other keys. Once it has been read, they replace this one.
    cube: bool = False
    texture: Count | str | None = 0
    textures: Textures | None = None
    texture_atlas: str | None = None
    faces: Sides = ("ALL",)
    model: str | None = None
    models: tuple[Part, ...] = ()
    kit: Name | None = None
    scale: Positive = 1.0
    scale_to_size: Vector | None = None
    position_offset: Vector | None = None
    animation: str | None = ""  # Empty is the first, and None is none.
    color: Colour | None = None
    alpha: bool = False
    footprint: Size | Literal["auto"] | None = None
    root: Cell | None = None
    opaque_sides: Sides | Literal["auto"] = ()
    translucency: Share = 0.0
    light: Annotated[int, Meta(ge=0, le=15)] = 0
    light_suggested: bool = False
    collidable: bool = True
    collision_model: str | None = None
    collision_shape: ShapeName | None = None
    collision_position_offset: Vector | None = None
    open_door: bool = False  # The middle of its own shape does not collide.
    joins: Name = ""  # Its family: the tiles that it joins, and that stand in for it as its neighbours ask.
    join_sides: Sides = ()
    join_weight: Annotated[int, Meta(ge=0, le=HEAVIEST)] = 1


class Kit(Record, frozen=True):
    """The grid that a set of models was made for, in their units. The origin is the middle of a cell's floor."""

    cell_size: Positive
    origin: Vector = Vector()


class Region(Record, frozen=True):
    """One rectangle of an atlas, or with autogrid a grid of them."""

    name: str = ""
    x: Whole = 0
    y: Whole = 0
    width: Count = 0
    height: Count = 0
    autogrid: bool = False
    tile_width: Count = 0
    tile_height: Count = 0
    num_tiles_x: Count = 0
    num_tiles_y: Count = 0
    border: Count = 0


class MappedMaterial(Record, frozen=True):
    """Gives the models' materials of this name a texture, which the range of UVs is stretched over."""

    name: str
    tile: Count | str = 0
    min_u: Number = 0.0
    max_u: Number = 1.0
    min_v: Number = 0.0
    max_v: Number = 1.0


class Flipbook(Record, frozen=True):
    """Shows the regions from startIndex to endIndex in turn, wherever the region tileIndex is used."""

    name: str = ""
    tile_index: Count = 0
    start_index: Count = 0
    end_index: Count = 0
    delay: Annotated[float, Meta(ge=0, le=1e6)] = 0.0
    loop: bool = False


class Atlas(Record, frozen=True):
    """Numbered textures: the regions of one image, then the images of a folder."""

    texture: str | None = None
    tiles: tuple[Region, ...] = ()
    folder: str | None = None
    material_mapping: tuple[MappedMaterial, ...] = ()
    animations: tuple[Flipbook, ...] = ()


class TileSetFile(Record, frozen=True, kw_only=True):
    """A Tilewright tile set."""

    schema: str | None = msgspec.field(default=None, name="$schema")
    version: Annotated[int, Meta(ge=1, le=VERSION)] | None = None
    texture_atlas: str | Atlas | None = None
    materials: tuple[MappedMaterial, ...] = ()
    kits: dict[str, Kit] = {}
    tiles: Annotated[tuple[Definition | str, ...], Meta(max_length=MOST_TILES)]


def textures_by_side(tile: Definition) -> tuple[int | str | None, ...]:
    return msgspec.structs.astuple(tile.textures) if tile.textures else (tile.texture,) * 6


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(TileSetFile)}
