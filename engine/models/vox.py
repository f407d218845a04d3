"""Reads MagicaVoxel's .vox. One voxel is one unit."""

import struct
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.mesh import Material, Mesh, check_triangle_count, join_meshes
from tilewright.engine.models.sources import Sources
from tilewright.engine.models.surface import Surface
from tilewright.engine.models.voxel_faces import visible_rectangles

Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)
_MOST_NODE_VISITS = 100_000
SOLID, GLASS, GLOWING = range(3)


class _Fields:
    def __init__(self, data: memoryview) -> None:
        self._data, self._at = data, 0

    @property
    def ended(self) -> bool:
        return self._at == len(self._data)

    def take(self, length: int) -> memoryview:
        self._at += length
        if self._at > len(self._data):
            raise ValueError("it is cut short")
        return self._data[self._at - length : self._at]

    def number(self) -> int:
        return struct.unpack("<I", self.take(4))[0]

    def text(self) -> str:
        return str(self.take(self.number()), "utf-8", "replace")

    def table(self) -> dict[str, str]:
        return {self.text(): self.text() for _ in range(self.number())}


@dataclass
class _Node:
    children: list[int] = field(default_factory=list)
    model: int | None = None
    matrix: Array = field(default_factory=lambda: np.eye(4))
    hidden: bool = False
    layer: int | None = None


class VoxScene:
    def __init__(self, data: bytes) -> None:
        self.sizes: list[Array] = []
        self.models: list[Array] = []
        self.palette = _default_palette()
        self.kinds = np.full(256, SOLID)
        self.opacities = np.ones(256)
        self.animated = False
        self._nodes: dict[int, _Node] = {}
        self._hidden_layers: set[int] = set()
        if (data[:4], data[8:12]) != (b"VOX ", b"MAIN"):
            raise ValueError("it does not begin as a MagicaVoxel file does")
        file = _Fields(memoryview(data)[12:])
        own_size, children_size = file.number(), file.number()
        chunks = _Fields(file.take(own_size + children_size)[own_size:])
        while not chunks.ended:
            name, own_size, children_size = bytes(chunks.take(4)), chunks.number(), chunks.number()
            self._read_chunk(name, _Fields(chunks.take(own_size + children_size)[:own_size]))
        if len(self.sizes) != len(self.models):
            raise ValueError("its models and their sizes do not pair up")

    def placements(self) -> dict[int, list[Array]]:
        """The matrices at which each model is shown."""
        if not self._nodes:
            return {0: [np.eye(4)]} if self.models else {}
        placements = defaultdict(list)
        queue = [(0, np.eye(4))]
        for number, above in queue:
            node = self._nodes.get(number)
            if node is None or (node.model is not None and node.model >= len(self.models)):
                raise ValueError("its scene uses a node or model that does not exist")
            if node.hidden or node.layer in self._hidden_layers:
                continue
            matrix = above @ node.matrix
            if node.model is not None:
                placements[node.model].append(matrix)
            queue += [(child, matrix) for child in node.children]
            if len(queue) > _MOST_NODE_VISITS:
                raise TilewrightError(f"Its scene loops or has over {_MOST_NODE_VISITS:,} nodes. Merge its objects.")
        return placements

    def _read_chunk(self, name: bytes, fields: _Fields) -> None:
        match name:
            case b"SIZE":
                self.sizes.append(np.frombuffer(fields.take(12), "<i4"))
            case b"XYZI":
                voxels = np.frombuffer(fields.take(4 * fields.number()), np.uint8).reshape(-1, 4)
                self.models.append(voxels if voxels[:, 3].all() else voxels[voxels[:, 3] > 0])
            case b"PACK":
                self.animated = fields.number() > 1
            case b"RGBA":
                self.palette[1:] = np.frombuffer(fields.take(1024), np.uint8).reshape(256, 4)[:255, :3]
            case b"MATL":
                self._read_material(fields.number() % 256, fields.table())
            case b"LAYR":
                layer = fields.number()
                if fields.table().get("_hidden") == "1":
                    self._hidden_layers.add(layer)
            case b"nTRN" | b"nGRP" | b"nSHP":
                self._read_node(name, fields)

    def _read_material(self, colour: int, settings: dict[str, str]) -> None:
        if settings.get("_type") == "_glass":
            # Older versions call the transparency `_weight`. Wholly clear glass would vanish without refraction.
            clearness = float(settings.get("_trans") or settings.get("_alpha") or settings.get("_weight") or 0.5)
            self.kinds[colour], self.opacities[colour] = GLASS, max(1 - clearness, 0.2)
        elif settings.get("_type") == "_emit":
            self.kinds[colour] = GLOWING

    def _read_node(self, name: bytes, fields: _Fields) -> None:
        node = self._nodes[fields.number()] = _Node()
        node.hidden = fields.table().get("_hidden") == "1"
        if name == b"nGRP":
            node.children = [fields.number() for _ in range(fields.number())]
            return
        if name == b"nSHP":
            frames = fields.number()
            node.model = fields.number() if frames else None
        else:
            child, _, node.layer, frames = (fields.number() for _ in range(4))
            node.children, node.matrix = [child], _matrix(fields.table() if frames else {})
        self.animated |= frames > 1


def read_vox(data: bytes, sources: Sources) -> Mesh:
    scene = VoxScene(data)
    if scene.animated:
        sources.warn("only the first frame of its animation is shown. Export it as glTF to have it move.")
    materials = [Material("solid"), Material("glass", blend=True), Material("glowing", emissive=True)]
    colours = np.column_stack([scene.palette / 255, scene.opacities]).astype(np.float32)
    meshes, total = [], 0
    for model, matrices in scene.placements().items():
        if not len(scene.models[model]):
            continue
        faces = visible_rectangles(scene.models[model], scene.kinds == GLASS)
        total += 2 * len(faces.colours) * len(matrices)
        check_triangle_count(total)
        for kind in np.unique(scene.kinds[faces.colours]):
            chosen = scene.kinds[faces.colours] == kind
            surface = Surface(
                materials[kind],
                faces.corners[chosen].reshape(-1, 3) - scene.sizes[model] // 2,
                4 * np.arange(chosen.sum())[:, None] + (0, 1, 2, 0, 2, 3),
                normals=np.repeat(faces.normals[chosen], 4, axis=0),
                colours=np.repeat(colours[faces.colours[chosen]], 4, axis=0),
            )
            meshes.append(surface.mesh().placed(Z_UP_TO_Y_UP @ np.array(matrices)))
    return join_meshes(meshes)


def _matrix(frame: dict[str, str]) -> Array:
    packed = int(frame.get("_r", "4"))
    first, second = packed & 3, packed >> 2 & 3
    if first == second or 3 in (first, second):
        raise ValueError(f"{packed} is not a rotation")
    matrix = np.zeros((4, 4))
    for row, column in enumerate((first, second, 3 - first - second)):
        matrix[row, column] = -1 if packed >> (4 + row) & 1 else 1
    matrix[:, 3] = *map(float, frame.get("_t", "0 0 0").split()), 1
    return matrix


def _default_palette() -> Array:
    """(256, 3). Colour 0 is no voxel."""
    cube = list(product(range(0xFF, -1, -0x33), repeat=3))[:-1]
    levels = np.array([0xEE, 0xDD, 0xBB, 0xAA, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11])
    ramps = [np.outer(levels, hue) for hue in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1))]
    return np.vstack([np.zeros(3), cube, *ramps])
