"""A scene as plain arrays, in metres with Y up. Shapes, and arrays within them, are shared by being one object."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from hashlib import blake2b
from io import BytesIO
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.markers.marker import Colour, Marker

MOST_POSES = 64
HOLE = 0.45  # the alpha below which a texture is cut out, as in `shaders/scene.frag`
LAMP_COLOUR = (1.0, 0.85, 0.65)


class Progress(Protocol):
    """The part of an export's job that describing needs."""

    def progress(self, share: float | None = None, step: str = "") -> None: ...

    def aside(self) -> AbstractContextManager[None]: ...

    def warn(self, text: str) -> None: ...


@dataclass(frozen=True)
class Request:
    box: Box
    area: Area | None  # the cells, or None for objects alone
    rows: Array | None = None  # the objects, if they are not simply those in the area
    baked: bool = True
    collision: bool = False
    animations: bool = True
    metres: float = 0  # to a tile; 0 is the world's own scale


@dataclass(frozen=True)
class Image:
    key: str  # the same for the same pixels, and safe as a file's name
    pixels: Array = field(compare=False)  # RGBA, top row first
    clamp_u: bool = False
    sharp: bool = False  # pixel art, which is not smoothed

    @classmethod
    def of(cls, pixels: Array, *, sharp: bool) -> "Image":
        digest = blake2b(repr(pixels.shape).encode() + pixels.tobytes(), digest_size=6).hexdigest()
        return cls(f"texture-{digest}", pixels, sharp=sharp)

    def png(self) -> bytes:
        from PIL.Image import fromarray

        fromarray(self.pixels).save(file := BytesIO(), "png", compress_level=3)
        return file.getvalue()


class Material(NamedTuple):
    name: str
    image: Image | None = None
    mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    glows: bool = False
    scroll: tuple[float, float] = (0, 0)  # texture widths a second


class Motion(NamedTuple):
    name: str
    shifts: list[Array]  # what each pose after the first adds to the positions
    times: Array  # of the keys, in seconds; the last is the end
    poses: Array  # the pose at each key
    smooth: bool = False


Faces: TypeAlias = list[tuple[Material, Array]]  # (m, 3) triangles, counter-clockwise, from `indexes`


class Shape(Struct, gc=False):
    name: str
    positions: Array  # (n, 3) float32
    faces: Faces  # never empty
    colours: Array | None = None  # (n, 4) sRGB bytes
    uvs: Array | None = None
    normals: Array | None = None
    motion: Motion | None = None


class Node(Struct, gc=False):
    """Only one with no children may be moved or turned."""

    name: str
    shape: Shape | None = None
    position: Point = (0, 0, 0)
    turns: float = 0  # quarters, clockwise from above
    extras: dict[str, Any] | None = None
    collision: Literal["", "col", "colonly"] = ""  # whether its shape also collides, or only does, in Godot's words
    light: float = 0  # how far it shines
    energy: float = 0  # how brightly, if not just enough for that distance
    children: "list[Node] | None" = None


@dataclass
class Scene:
    name: str
    nodes: Generator[Node, None, None]  # built as they are asked for, so that writing one overlaps building the next
    baked: bool  # whether light is in the colours. If not, shapes have normals
    extras: dict[str, Any] = field(default_factory=dict)


def leaves(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.children is None:
            yield node
        else:
            yield from leaves(node.children)


def group(name: str, nodes: list[Node]) -> list[Node]:
    """One node that holds these, or none if there are none. Those that repeat a name get a number."""
    seen: dict[str, int] = {}
    for node in nodes:
        if (count := seen.get(node.name, 0) + 1) > 1:
            seen[node.name], node.name = count, f"{node.name} ({count})"
        else:
            seen[node.name] = 1
    return [Node(name, children=nodes)] if nodes else []


def indexes(triangles: Array, vertices: int) -> Array:
    return triangles.astype(np.uint16 if vertices < 0xFFFF else np.uint32)


def turn_matrix(turns: float) -> Array:
    """For row vectors."""
    cos, sin = round(math.cos(turns * math.pi / 2), 9), round(math.sin(turns * math.pi / 2), 9)
    return np.array([(cos, 0, sin), (0, 1, 0), (-sin, 0, cos)]) + 0.0


def marker_node(marker: Marker, position: Point, size: Point) -> Node:
    """`position` is the middle of its floor. Unturned, it faces -Z."""
    properties = {name: each.colour if isinstance(each, Colour) else each for name, each in marker.properties.items()}
    extras: dict[str, Any] = {"marker": marker.kind, "at": marker.at, "size": size, "properties": properties}
    if marker.npc is not None:
        extras["npc"] = marker.npc
    return Node(marker.name, None, position, marker.rotation, extras)
