"""Writes a model of the kit as binary glTF."""

import json
import struct
from collections import defaultdict
from typing import Any
from urllib.parse import quote

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.demo.solids import Finish, Model, Solid
from tilewright.engine.blocks.sides import DIRECTIONS, IMAGE_RIGHT, IMAGE_UP
from tilewright.engine.camera import Point

_FLOAT, _SHORT, _NEAREST = 5126, 5123, 9728


def encode_glb(model: Model, textures: str) -> bytes:
    """`textures` leads from its file to the folder of images."""
    file = _File(textures)
    nodes = [file.node(model.solids, (0, 0, 0))]
    if motion := model.motion:
        nodes.append(file.node(motion.solids, motion.pivot))
        steps = np.concatenate([motion.steps, motion.steps[:1]])
        times = np.linspace(0, motion.seconds, len(steps))[:, None]
        sampler = {"input": file.accessor(times), "output": file.accessor(steps)}
        channel = {"sampler": 0, "target": {"node": nodes[-1], "path": motion.channel}}
        file.add("animations", name="idle", samplers=[sampler], channels=[channel])
    file.add("scenes", nodes=nodes)
    return file.encoded()


class _File:
    def __init__(self, textures: str) -> None:
        self._textures, self._data = textures, b""
        self._lists: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def add(self, kind: str, /, **entry: Any) -> int:
        """Gives its number. Equal entries share one."""
        if entry not in self._lists[kind]:
            self._lists[kind].append(entry)
        return self._lists[kind].index(entry)

    def node(self, solids: list[Solid], pivot: Point) -> int:
        primitives = [
            self._primitive(finish, np.concatenate([each.quads for each in solids if each.finish == finish]), pivot)
            for finish in dict.fromkeys(solid.finish for solid in solids)
        ]
        return self.add("nodes", mesh=self.add("meshes", primitives=primitives), translation=pivot)

    def accessor(self, rows: Array) -> int:
        whole = rows.dtype.kind == "i"
        rows = rows.astype("<u2") if whole else (rows.round(5) + 0.0).astype("<f4")
        view = self.add("bufferViews", buffer=0, byteOffset=len(self._data), byteLength=rows.nbytes)
        self._data += rows.tobytes() + bytes(-rows.nbytes % 4)
        return self.add(
            "accessors",
            bufferView=view,
            componentType=_SHORT if whole else _FLOAT,
            count=len(rows),
            type=f"VEC{rows.shape[1]}" if rows.shape[1] > 1 else "SCALAR",
            min=rows.min(0).tolist(),
            max=rows.max(0).tolist(),
        )

    def encoded(self) -> bytes:
        self.add("buffers", byteLength=len(self._data))
        text = json.dumps({"asset": {"version": "2.0", "generator": "Tilewright"}, "scene": 0, **self._lists}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._data), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self._data)) + chunks + self._data

    def _primitive(self, finish: Finish, quads: Array, pivot: Point) -> dict[str, Any]:
        normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        sides = (normals.round(5) @ DIRECTIONS.T).argmax(1)
        uvs = 0.5 + quads @ np.stack([IMAGE_RIGHT[sides], -IMAGE_UP[sides]], axis=2)
        points = quads.reshape(-1, 3) - pivot
        triangles: Array = (np.arange(0, len(points), 4)[:, None, None] + [(0, 1, 2), (0, 2, 3)]).reshape(-1, 3)
        has_area = (points[triangles] != points[triangles[:, [1, 2, 0]]]).any(2).all(1)
        attributes = {"POSITION": points, "NORMAL": normals.repeat(4, axis=0), "TEXCOORD_0": uvs.reshape(-1, 2)}
        return {
            "attributes": {name: self.accessor(rows) for name, rows in attributes.items()},
            "indices": self.accessor(triangles[has_area].reshape(-1, 1)),
            "material": self._material(finish),
        }

    def _material(self, finish: Finish) -> int:
        linear = [round((channel / 255) ** 2.2, 4) for channel in finish.colour.to_bytes(3)]
        surface: dict[str, Any] = {"baseColorFactor": [*linear, 1], "metallicFactor": 0}
        if finish.texture:
            image = self.add("images", uri=quote(f"{self._textures}/{finish.texture}.png"))
            sampler = self.add("samplers", magFilter=_NEAREST)
            surface["baseColorTexture"] = {"index": self.add("textures", source=image, sampler=sampler)}
        return self.add(
            "materials",
            name=finish.texture or f"{finish.colour:06x}",
            pbrMetallicRoughness=surface,
            emissiveFactor=linear if finish.glows else [0, 0, 0],
            alphaMode="MASK" if finish.thin else "OPAQUE",
            doubleSided=finish.thin,
        )
