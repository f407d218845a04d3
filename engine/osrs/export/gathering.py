"""Puts parcels together as the nodes of a scene."""

from typing import Any, Literal, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, mix
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.export.forms import Outline, slices_of
from tilewright.engine.osrs.export.parcels import BEND, COLOURS, MESH, PLANE_LIFT, Parcel
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, region_id
from tilewright.engine.scenes.description import Faces, Image, Material, Motion, Node, Request, Shape, group
from tilewright.engine.world.batch import TICKS_PER_SECOND, Pack
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.texture import Texture

_SOLID_SLOTS = shapes.SLOTS[shapes.STRAIGHT_WALL], shapes.SCENERY_SLOT


class _Kind(NamedTuple):
    """What the copies of an object in one shape and rotation share."""

    name: str
    extras: dict[str, int]
    collision: Literal["", "col"]


class Gatherer:
    def __init__(self, request: Request, origin: Array) -> None:
        self._request, self._origin, self._metres = request, origin, request.metres or 1
        self._materials = {0: Material("Colours"), 1: Material("Colours blended", mode="BLEND")}
        self._outlines: dict[int, Outline] = {}
        self._positions: dict[int, Array] = {}
        self._normals: dict[int, Array] = {}
        self._colours: dict[int, Array] = {}
        self._shown: dict[int, bytes] = {}
        self._motions: dict[int, Motion] = {}
        self._faces: dict[tuple[int, bytes | None], Faces] = {}
        self._shapes: dict[int, Shape | None] = {}
        self._kinds: dict[int, _Kind] = {}

    def region(self, key: Index, parcel: Parcel) -> list[Node]:
        planes, name = self.objects(parcel), f"Region {region_id(key)}"
        _, west, south = Box.of_chunk(key, REGION_SHAPE).low
        for plane, floor in parcel.floors.items():
            ground = f"Ground {region_id(key)} plane {plane}"
            faces, positions = self._grouped(floor.outline), floor.positions * self._metres
            shape = Shape(ground, positions, faces, floor.colours, floor.outline.uvs, floor.normals)
            x, y, z = self._placed(np.array([west, plane * PLANE_LIFT, -south]))
            planes[plane].insert(0, Node(ground, shape, (x, y, z), collision="col" if self._request.collision else ""))
        return group(name, [node for at, nodes in enumerate(planes) for node in group(f"{name} plane {at}", nodes)])

    def objects(self, parcel: Parcel) -> list[list[Node]]:
        """By plane."""
        self._take(parcel)
        planes: list[list[Node]] = [[] for _ in range(PLANES)]
        rows, made, kinds = parcel.rows, self._shapes, self._kinds
        codes = rows["id"].astype(np.int64) << 8 | rows["shape"].astype(np.int64) << 2 | rows["rotation"]
        for code in set(codes.tolist()) - kinds.keys():
            kinds[code] = self._kind(code >> 8, code >> 2 & 63, code & 3, parcel)
        turns = (rows["shape"] == shapes.DIAGONAL_SCENERY) / 2
        looks = mix(parcel.keys[:, COLOURS], np.where(parcel.keys[:, BEND], parcel.keys[:, BEND], parcel.keys[:, MESH]))
        firsts = np.unique(looks, return_index=True)[1]
        for look, code, *keys in np.column_stack([looks, codes, parcel.keys])[firsts].tolist():
            if look not in made:
                made[look] = self._shape(kinds[code].name, *keys)
        columns = map(np.ndarray.tolist, (codes, looks, rows["x"], rows["y"], rows["plane"], turns))
        places = zip(*self._placed(parcel.positions), strict=True)
        for code, look, x, y, plane, turn, place in zip(*columns, places, strict=True):
            if shape := made[look]:
                name, extras, collision = kinds[code]
                planes[plane].append(Node(f"{name} at {x},{y},{plane}", shape, place, turn, extras, collision))
        return planes

    def _placed(self, positions: Array) -> list[Any]:
        """By axis."""
        return (((positions - self._origin) * self._metres).round(4) + 0.0).T.tolist()

    def _kind(self, id_: int, shape: int, rotation: int, parcel: Parcel) -> _Kind:
        name, blocks = parcel.definitions[id_]
        solid = self._request.collision and blocks and shapes.SLOTS[shape] in _SOLID_SLOTS
        name = f"{name if name and name != 'null' else 'Object'} {id_}"
        return _Kind(name, {"id": id_, "shape": shape, "rotation": rotation}, "col" if solid else "")

    def _shape(self, name: str, outline: int, mesh: int, colours: int, bend: int) -> Shape | None:
        shown = self._shown.get(colours)
        if (faces := self._faces.get((outline, shown))) is None:
            faces = self._faces[outline, shown] = self._grouped(self._outlines[outline], shown)
        if not faces:
            return None
        positions, uvs = self._positions[bend or mesh], self._outlines[outline].uvs
        return Shape(
            name, positions, faces, self._colours[colours], uvs, self._normals.get(mesh), self._motions.get(mesh)
        )

    def _grouped(self, outline: Outline, shown: bytes | None = None) -> Faces:
        triangles, codes, _ = outline
        if shown is not None:
            chosen = np.frombuffer(shown, bool)
            triangles, codes = triangles.compress(chosen, 0), codes[chosen]
        if len(used := sorted(set(codes.tolist()))) == 1:
            return [(self._materials[used[0]], triangles)]
        return [(self._materials[code], triangles.compress(codes == code, 0)) for code in used]

    def _take(self, parcel: Parcel) -> None:
        """Two workers may each send a mesh. The first is kept, so that it is stored once."""
        for id_, texture in parcel.textures.items():
            self._materials |= _textured(id_, texture)
        for key, outline in parcel.outlines.items():
            self._outlines.setdefault(key, outline)
        for key, motion in parcel.motions.items():
            self._motions.setdefault(key, motion._replace(shifts=[shift * self._metres for shift in motion.shifts]))
        self._shown |= parcel.shown
        for pack in filter(None, (parcel.meshes, parcel.bent)):
            _unpack(pack, pack.data[:, :3] * self._metres if self._metres != 1 else pack.data[:, :3], self._positions)
        if parcel.meshes and not self._request.baked:
            _unpack(parcel.meshes, parcel.meshes.data[:, 3:], self._normals)
        if parcel.colours:
            _unpack(parcel.colours, parcel.colours.data, self._colours)


def _unpack(pack: Pack, data: Array, runs: dict[int, Array]) -> None:
    for key, run in zip(pack.keys.tolist(), slices_of(pack.counts), strict=True):
        if key not in runs:
            runs[key] = data[run]


def _textured(id_: int, texture: Texture) -> dict[int, Material]:
    pixels = texture.levels[0].copy()
    if (holes := pixels[..., 3] == 0).any() and not holes.all():  # black there would darken the rims when smoothed
        pixels[holes, :3] = pixels[~holes, :3].mean(0)
    u, v = (speed * TICKS_PER_SECOND for speed in texture.scroll)
    image = Image(f"texture-{id_}", pixels, texture.clamp_u)
    plain = Material(f"Texture {id_}", image, "MASK" if holes.any() else "OPAQUE", scroll=(u, v))
    return {2 * id_ + 2: plain, 2 * id_ + 3: plain._replace(name=f"Texture {id_} blended", mode="BLEND")}
