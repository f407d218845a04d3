"""A block map as a scene. The faces of cubes that show are one mesh for each chunk, and every other piece a node."""

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.export import contents
from tilewright.engine.blocks.export.cubes import cube_faces, solid_faces
from tilewright.engine.blocks.export.lamps import lamp_nodes, lamps_among
from tilewright.engine.blocks.export.shading import Shading, relief
from tilewright.engine.blocks.export.shapes import Shapes, fills_its_cell
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.pieces import numbers_in
from tilewright.engine.blocks.scene.library import Library
from tilewright.engine.blocks.scene.mesher import shown_in
from tilewright.engine.blocks.sides import TURNS
from tilewright.engine.blocks.usage import kit_cell_size
from tilewright.engine.scenes.description import Node, Progress, Request, Scene, Shape, group
from tilewright.engine.world.batch import HIGHEST_LEVEL
from tilewright.engine.world.box import Box, Index

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

_POINTS_AT_ONCE = 1 << 17
_BIAS_LIFT = 1 / 4096  # cells; stands in for the depth bias that keeps overlapping pieces from flickering


def describe(world: "BlockWorld", request: Request, job: Progress) -> Scene:
    """The map's own origin is the scene's."""
    metres = request.metres or kit_cell_size(world) or 1
    return Scene(world.path.name, _nodes(world, request, metres, job), request.baked, {"metres": metres})


def _nodes(world: "BlockWorld", request: Request, metres: float, job: Progress) -> Generator[Node, None, None]:
    lamps = [np.empty(0, contents.THING)]
    with contents.part_of(world, request) as part:
        describer, keys = _Describer(world, part, request, metres, job), part.chunk_keys()
        for done, key in enumerate(keys):
            describer.pause = partial(job.progress, done / len(keys), "Building chunks")
            describer.pause()
            things = contents.things_in(part, key)
            lamps.append(lamps_among(part, things))
            yield from describer.chunk(key, things)
    yield from group("Lamps", lamp_nodes(world, np.concatenate(lamps), metres, job, for_godot=request.collision))
    yield from group("Markers", contents.marker_nodes(world, request, metres))
    for warning in world.warnings:
        job.warn(warning)


def describe_alone(world: "BlockWorld", wanted: str, request: Request) -> list[Node]:
    """One piece, with the middle of its cell's floor on the origin."""
    by_number = wanted.isdecimal() and len(wanted) < 10 and wanted not in world.tileset.names
    number = world.pieces.checked(int(wanted) if by_number else wanted, 1)
    piece, metres = world.pieces[number], request.metres or kit_cell_size(world) or 1
    shape = Shapes(metres, baked=request.baked, animations=request.animations).of(piece, (255,) * 4)
    if shape and request.baked:
        shape = _shaded(shape, piece, relief(piece.mesh.normals)[None])[0]
    return [Node(piece.name, shape, (0, metres / 2, 0), collision="col" if request.collision else "")] if shape else []


class _Describer:
    """Light comes from the whole world, and all else from the part."""

    def __init__(self, world: "BlockWorld", part: "BlockWorld", request: Request, metres: float, job: Progress) -> None:
        self._world, self._part, self._request, self._metres = world, part, request, metres
        self.pause: Callable[[], None] = job.progress
        self._shapes = Shapes(metres, baked=request.baked, animations=request.animations)
        self._library = Library(part.pieces)
        self._lit: dict[tuple[int, bytes], Shape] = {}
        self._cubes = np.ones(len(part.pieces), bool)
        for number in part.usage.numbers() if request.collision else ():
            self._cubes[number] = fills_its_cell(part.pieces[number])

    def chunk(self, key: Index, things: Array) -> list[Node]:
        box, name = Box.of_chunk(key, self._part.store.shape), "{},{},{}".format(*key)
        placed, faces, _ = shown_in(self._part, key, self._library, HIGHEST_LEVEL)
        x, y, z = (low * self._metres for low in box.low)
        nodes = []
        if len(faces):
            shading = Shading(self._world, box) if self._request.baked else None
            shape = cube_faces(f"Cubes {name}", self._part, box, faces, self._shapes, shading)
            nodes.append(Node(shape.name, shape, (x, y, z)))
        nodes += self._pieces(placed)
        if self._request.collision:
            if hull := self._shapes.of_triangles(f"Solid cubes {name}", solid_faces(self._part, box, self._cubes)):
                nodes.append(Node(hull.name, hull, (x, y, z), collision="colonly"))
            nodes += self._solids(things[things["solid"] & (things["object"] | ~self._cubes[things["number"]])])
        return group(f"Chunk {name}", nodes)

    def _pieces(self, placed: Array) -> list[Node]:
        if not len(placed):
            return []
        placed = placed[np.lexsort((placed["turns"], placed["number"], *placed["position"].T[::-1]))]
        pieces, cells = self._part.pieces, np.floor(placed["position"]).astype(int)
        shading = None
        if self._request.baked:
            extent = max(np.abs(pieces[n].mesh.positions).max(initial=0) for n in numbers_in(placed["number"]))
            shading = Shading(self._world, Box.around(cells).grown((int(extent) + 1,) * 3))
        codes = placed["number"].astype(np.int64) << 8 | placed["hidden"].astype(np.int64) << 2 | placed["turns"]
        codes = codes << 32 | np.ascontiguousarray(placed["tint"]).view("<u4")[:, 0]
        order, shapes = np.argsort(codes, kind="stable"), dict[int, Shape]()
        for alike in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
            first = placed[alike[0]]
            piece = pieces[int(first["number"])]
            if shape := self._shapes.of(piece, tuple(first["tint"].tolist()), int(first["hidden"])):
                copies = self._copies(shape, piece, placed[alike], shading) if shading else [shape] * len(alike)
                shapes.update(zip(alike.tolist(), copies, strict=True))
        positions = ((placed["position"] + placed["bias"][:, None] * _BIAS_LIFT) * self._metres).round(4)
        columns = cells.tolist(), positions.tolist(), placed["turns"].tolist()
        return [
            Node(contents.name_at(shape.name, cell), shape, (x, y, z), turns, {"tile": shape.name})
            for place, (cell, (x, y, z), turns) in enumerate(zip(*columns, strict=True))
            if (shape := shapes.get(place))
        ]

    def _copies(self, shape: Shape, piece: Piece, placed: Array, shading: Shading) -> list[Shape]:
        """Those that are lit alike are one shape, and all share their positions."""
        turn, copies = TURNS[placed["turns"][0]], []
        points, normals = piece.mesh.positions @ turn, piece.mesh.normals @ turn
        step = max(_POINTS_AT_ONCE // len(points), 1)
        for start in range(0, len(placed), step):
            self.pause()
            light = shading.of_copies(placed["position"][start : start + step].astype(float), points, normals)
            for copy in _shaded(shape, piece, light):
                assert copy.colours is not None
                copies.append(self._lit.setdefault((id(shape.faces), copy.colours.tobytes()), copy))
        return copies

    def _solids(self, things: Array) -> list[Node]:
        positions = (contents.centres_of(things) * self._metres).round(4)
        columns = (column.tolist() for column in (things["number"], things["cell"], positions, things["turns"]))
        return [
            Node(contents.name_at(shape.name, cell), shape, (x, y, z), turns, collision="colonly")
            for number, cell, (x, y, z), turns in zip(*columns, strict=True)
            if (shape := self._shapes.solid(self._part.pieces[number]))
        ]


def _shaded(shape: Shape, piece: Piece, light: Array) -> list[Shape]:
    """A shape for each row of light."""
    assert shape.colours is not None
    mesh = piece.mesh
    light[:, mesh.triangles[np.array([each.emissive for each in mesh.materials])[mesh.triangle_materials]]] = 1
    colours = np.repeat(shape.colours[None], len(light), 0)
    colours[..., :3] = np.minimum(colours[..., :3] * light[..., None].astype(np.float32) + 0.5, 255)
    return [replace(shape, colours=each.copy()) for each in colours]
