"""Writes a model of the kit as binary glTF."""

from typing import Any
from urllib.parse import quote

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.demo.solids import Finish, Model, Solid
from tilewright.engine.blocks.sides import DIRECTIONS, IMAGE_RIGHT, IMAGE_UP
from tilewright.engine.camera import Point
from tilewright.engine.scenes import glb

_NEAREST = 9728


def encode_glb(model: Model, textures: str) -> bytes:
    """`textures` leads from its file to the folder of images."""
    file = _File(textures)
    nodes = [file.node(model.solids, (0, 0, 0))]
    if motion := model.motion:
        nodes.append(file.node(motion.solids, motion.pivot))
        steps = np.concatenate([motion.steps, motion.steps[:1]])
        times = np.linspace(0, motion.seconds, len(steps))
        sampler = {"input": file.rounded(glb.TIMES, times), "output": file.rounded(glb.KEYS[steps.shape[1]], steps)}
        channel = {"sampler": 0, "target": {"node": nodes[-1], "path": motion.channel}}
        file.add("animations", name="idle", samplers=[sampler], channels=[channel])
    file.add("scenes", nodes=nodes)
    return b"".join(file.as_glb())


class _File(glb.GltfFile):
    def __init__(self, textures: str) -> None:
        super().__init__()
        self._textures = textures

    def rounded(self, role: glb.Role, rows: Array) -> int:
        """So that every machine writes the same bytes."""
        return self.accessor(role, rows.round(5) + 0.0)

    def node(self, solids: list[Solid], pivot: Point) -> int:
        primitives = [
            self._primitive(finish, np.concatenate([each.quads for each in solids if each.finish == finish]), pivot)
            for finish in dict.fromkeys(solid.finish for solid in solids)
        ]
        return self.add("nodes", mesh=self.add("meshes", primitives=primitives), translation=pivot)

    def _primitive(self, finish: Finish, quads: Array, pivot: Point) -> dict[str, Any]:
        normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        sides = (normals.round(5) @ DIRECTIONS.T).argmax(1)
        uvs = 0.5 + quads @ np.stack([IMAGE_RIGHT[sides], -IMAGE_UP[sides]], axis=2)
        points = quads.reshape(-1, 3) - pivot
        triangles: Array = (np.arange(0, len(points), 4)[:, None, None] + [(0, 1, 2), (0, 2, 3)]).reshape(-1, 3)
        has_area = (points[triangles] != points[triangles[:, [1, 2, 0]]]).any(2).all(1)
        return {
            "attributes": {
                "POSITION": self.rounded(glb.POSITIONS, points),
                "NORMAL": self.rounded(glb.NORMALS, normals.repeat(4, axis=0)),
                "TEXCOORD_0": self.rounded(glb.UVS, uvs.reshape(-1, 2)),
            },
            "indices": self.accessor(glb.SHORT_INDEXES, triangles[has_area]),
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
