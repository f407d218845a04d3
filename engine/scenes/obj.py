"""A scene as Wavefront OBJ with vertex colours. It has no instances, so each node's shape is written out in place."""

import re
from collections.abc import Iterator

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import unused_name
from tilewright.engine.scenes.description import Image, Material, Node, Progress, Scene, Shape, leaves, turn_matrix

MOST_TRIANGLES = 10_000_000
_OPACITY_STEPS = 16


def plain_word(name: str) -> str:
    """Spaces would split it, a hash start a comment, and a backslash join the next line on."""
    return re.sub(r"[^\w.,()+-]", "_", name) or "_"


class ObjWriter:
    def __init__(self, scene: Scene) -> None:
        self._shown, self.triangles = list[tuple[Node, Shape]](), 0
        self._materials: dict[tuple[Material, float], str] = {}
        for node in leaves(scene.nodes):
            if node.shape:
                self._add(node, node.shape)
        self.nodes = len(self._shown)

    def _add(self, node: Node, shape: Shape) -> None:
        self._shown.append((node, shape))
        self.triangles += sum(len(each) for _, each in shape.faces)
        if self.triangles > MOST_TRIANGLES:
            raise TilewrightError(
                f"An OBJ is written with at most {MOST_TRIANGLES:,} triangles. "
                "Export less, or export it as .glb, which stores a repeated mesh once."
            )

    @property
    def images(self) -> list[Image]:
        used = (material.image for _, shape in self._shown for material, _ in shape.faces)
        return [image for image in dict.fromkeys(used) if image]

    def geometry(self, library: str, job: Progress) -> Iterator[bytes]:
        yield f"# Written by Tilewright. Metres, Y up.\nmtllib {library}\n".encode()
        firsts = np.ones(3, np.int64)  # the next position, UV and normal
        for place, (node, shape) in enumerate(self._shown):
            job.progress(place / len(self._shown), "Writing")
            turn, count = turn_matrix(node.turns), len(shape.positions)
            colours = np.ones((count, 3)) if shape.colours is None else shape.colours[:, :3] / 255
            points = np.hstack([shape.positions @ turn + node.position, colours])
            lines = [f"o {plain_word(node.name)}\n", _lines("v %.4f %.4f %.4f %.3f %.3f %.3f\n", points)]
            if shape.uvs is not None:
                lines.append(_lines("vt %.5f %.5f\n", shape.uvs * (1, -1) + (0, 1)))
            if shape.normals is not None:
                lines.append(_lines("vn %.3f %.3f %.3f\n", shape.normals @ turn))
            has = np.array([True, shape.uvs is not None, shape.normals is not None])
            corner = " " + "/".join("%d" * each for each in has.tolist()).rstrip("/")
            for name, triangles in self._by_material(shape):
                lines += f"usemtl {name}\n", _lines(f"f{corner * 3}\n", triangles[..., None] + firsts[has])
            firsts += has * count
            yield "".join(lines).encode()

    def library(self, folder: str) -> bytes:
        """The MTL, once the geometry is written. `folder` holds the images."""
        lines: list[str] = []
        for (material, opacity), name in self._materials.items():
            lines += f"newmtl {name}", "Kd 1 1 1", "Ks 0 0 0", f"d {opacity:g}", "illum 1"
            if material.image:
                maps = ("map_Kd",) if material.mode == "OPAQUE" else ("map_Kd", "map_d")
                lines += [f"{kind} {folder}/{material.image.key}.png" for kind in maps]
        return "".join(f"{line}\n" for line in lines).encode()

    def _by_material(self, shape: Shape) -> Iterator[tuple[str, Array]]:
        """A vertex has no alpha here, so there is a material for each opacity."""
        for material, triangles in shape.faces:
            if material.mode != "BLEND" or shape.colours is None:
                yield self._name(material, 1), triangles
                continue
            opacities = np.rint(shape.colours[triangles, 3].mean(1) / 255 * _OPACITY_STEPS) / _OPACITY_STEPS
            for opacity in np.unique(opacities).tolist():
                yield self._name(material, opacity), triangles[opacities == opacity]

    def _name(self, material: Material, opacity: float) -> str:
        if (material, opacity) not in self._materials:
            wanted = plain_word(material.name + f"_{opacity:.0%}"[:-1] * (opacity < 1))
            taken = {name.replace("_", " ") for name in self._materials.values()}
            self._materials[material, opacity] = plain_word(unused_name(wanted.replace("_", " "), taken))
        return self._materials[material, opacity]


def _lines(pattern: str, rows: Array) -> str:
    return pattern * len(rows) % tuple(rows.ravel().tolist())
