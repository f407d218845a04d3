"""Meshes, materials, textures and collision shapes, as Godot stores them from version 4.2."""

from pathlib import Path
from typing import Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.export.godot.text import Document, Raw, numbers
from tilewright.engine.blocks.export.shapes import Shapes, fills_its_cell
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.scenes.description import HOLE, Material, Shape

# Vertices, normals, tangents, colours, UVs and indexes, uncompressed, in the second version of the layout.
_SURFACE_FORMAT = 0b11111 | 1 << 12 | 1 << 35
_TRIANGLES = 3
_TRANSPARENCY = {"OPAQUE": 0, "BLEND": 1, "MASK": 2}
_NEAREST, _LINEAR = 2, 3  # both with mipmaps
_ATTRIBUTES = np.dtype([("colour", "u1", 4), ("uv", "<f4", 2)])


class Resources:
    """Writes each into `folder`, which Godot knows as `address`. Files are named by number, never by a tile's name."""

    def __init__(self, folder: Path, address: str, metres: float) -> None:
        self.metres, self._folder, self._address = metres, folder, address
        self._shapes = Shapes(metres, baked=False, animations=False)
        self._written: set[str] = set()
        self._colliders: dict[Piece | None, tuple[str, dict[str, Raw]] | None] = {}

    def write(self, name: str, contents: str | bytes) -> str:
        """Gives its address."""
        (path := self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode(errors="replace") if isinstance(contents, str) else contents)
        self._written.add(name)
        return f"{self._address}/{name}"

    def mesh(self, user: Document, number: int, piece: Piece, tint: int) -> Raw | None:
        if not (shape := self._shapes.of(piece, tuple(tint.to_bytes(4)))):
            return None
        if (name := f"meshes/{number}-{tint:08x}.tres") not in self._written:
            file = Document()
            surfaces = [
                _surface(shape, triangles) | {"material": file.external("Material", self._material(material))}
                for material, triangles in shape.faces
            ]
            self.write(name, file.as_resource("ArrayMesh", {"resource_name": piece.name, "_surfaces": surfaces}))
        return user.external("ArrayMesh", f"{self._address}/{name}")

    def collider(self, user: Document, piece: Piece | None) -> Raw | None:
        """No piece is a solid, empty cell."""
        if piece not in self._colliders:
            self._colliders[piece] = None
            if piece is None or fills_its_cell(piece):
                self._colliders[piece] = "BoxShape3D", {"size": numbers("Vector3", [self.metres] * 3)}
            elif len(piece.collision):
                clockwise = numbers("PackedVector3Array", piece.collision[:, ::-1] * self.metres)
                self._colliders[piece] = "ConcavePolygonShape3D", {"data": clockwise}
        found = self._colliders[piece]
        return user.internal(found[0], **found[1]) if found else None

    def _material(self, material: Material) -> str:
        if (name := f"materials/{material.name.lower().replace(' ', '-')}.tres") not in self._written:
            file = Document()
            properties: dict[str, Any] = {
                "transparency": _TRANSPARENCY[material.mode],
                "shading_mode": int(not material.glows),
                "vertex_color_use_as_albedo": True,
                "vertex_color_is_srgb": True,
            }
            if material.mode == "MASK":
                properties["alpha_scissor_threshold"] = HOLE
            if image := material.image:
                properties["albedo_texture"] = file.external(
                    "Texture2D", self.write(f"textures/{image.key}.png", image.png())
                )
                properties["texture_filter"] = _NEAREST if image.sharp else _LINEAR
            self.write(name, file.as_resource("StandardMaterial3D", properties))
        return f"{self._address}/{name}"


def _surface(shape: Shape, triangles: Array) -> dict[str, Any]:
    assert shape.normals is not None and shape.colours is not None
    used, clockwise = np.unique(triangles[:, ::-1].ravel(), return_inverse=True)
    positions, normals = shape.positions[used].astype("<f4"), shape.normals[used].astype(float)
    tangents = _octahedral(np.cross(np.eye(3)[np.abs(normals).argmin(1)], normals))
    tangents[:, 1] = np.maximum(tangents[:, 1], 1 / 32767) / 2 + 0.5  # the upper half says that it is right-handed
    directions = (np.hstack([_octahedral(normals), tangents]) * 65535).astype("<u2")
    attributes = np.zeros(len(used), _ATTRIBUTES)
    attributes["colour"], attributes["uv"] = shape.colours[used], 0 if shape.uvs is None else shape.uvs[used]
    return {
        "aabb": numbers("AABB", [positions.min(0), np.ptp(positions, 0)]),
        "attribute_data": _bytes(attributes),
        "format": _SURFACE_FORMAT,
        "index_count": len(clockwise),
        "index_data": _bytes(clockwise.astype("<u2" if len(used) <= 1 << 16 else "<u4")),
        "primitive": _TRIANGLES,
        "vertex_count": len(used),
        "vertex_data": _bytes(positions, directions),
    }


def _octahedral(directions: Array) -> Array:
    """Two numbers from 0 to 1 for each."""
    directions = directions / np.abs(directions).sum(1, keepdims=True)
    flat = directions[:, :2]
    folded = (1 - np.abs(flat[:, ::-1])) * np.where(flat >= 0, 1, -1)
    return np.where(directions[:, 2:] >= 0, flat, folded) / 2 + 0.5


def _bytes(*arrays: Array) -> Raw:
    return numbers("PackedByteArray", np.frombuffer(b"".join(array.tobytes() for array in arrays), np.uint8))
