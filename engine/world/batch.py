"""Plain arrays that describe part of a scene. Kinds of world make them and the renderer draws them.

View space is right-handed with Y up, and a tile is one unit. The layouts mirror `shaders/objects.vert`.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.texture import Texture

CLUSTER_TRIANGLES = 8
CLUSTER_COUNT_SHIFT = 27  # a cluster is (instance, first corner | live corners << 27)
UV_ONE = 1024
TEXTURE_BITS = 10
LAST_TEXTURE = (1 << TEXTURE_BITS) - 2
TICKS_PER_SECOND = 50

# Clusters are graded by how much of their object is lost if they and all later ones are left out.
# Grade g stands for a surface of at most COARSEST_AREA / 2**g square tiles; grade 0 has no upper bound.
GRADES = 16
COARSEST_AREA = 32.0
OPAQUE, BLENDED = 0, 1

# What meshes are made of. Each stream is stored once under a key, however many instances use it.
STREAMS: dict[str, tuple[type[np.generic], int]] = {
    "corners": (np.uint16, 4),  # point number; texture + 1, and bits that the shader explains; u; v
    "points": (np.int16, 4),  # x, y, z, normal where cells light it; one run for each pose
    "colours": (np.uint8, 4),  # RGBA for each corner; alpha 0 hides the face
    "timeline": (np.uint32, 2),  # (first tick of the loop, ticks), then each tick's (point, colour) offset
}
NO_KEY = 0

INSTANCE = np.dtype(
    [
        ("position", "f4", 3),  # y is relative to the ground for a grounded instance
        ("flags", "u4"),
        ("corners", "u4"),
        ("points", "u4"),
        ("colours", "u4"),
        ("handle", "u4"),
        ("rotation", "i2", 4),  # a quaternion x, y, z, w, with 32767 for 1
        ("scale", "f4"),  # tiles for each unit of the points
        ("tint", "u1", 4),  # alpha 0 hides it
        ("timeline", "u4"),
        ("phase", "u4"),  # ticks into the timeline at time 0
        ("anchor", "i2", 2),  # where it stands on the ground, in 128ths of a tile from the position
        ("bend", "f4"),  # the height up to which it follows the ground, fading out; 0 is rigid
    ]
)
PLANE_SHIFT, CATEGORY_SHIFT, BIAS_SHIFT, LEVEL_SHIFT = 0, 5, 8, 16
HIGHEST_LEVEL = 4095
ON_ROOF, ROOF_TILE = 1 << 2, 1 << 31  # hidden with the roofs: an instance's flag, and one of a ground triangle
GROUNDED = 1 << 4  # it follows the height field or, in a world lit by cells, takes their light

# Stands for an object that cannot be seen. `shift` moves it sideways on the screen, by half its width a step.
MARKER = np.dtype(
    [("place", "f4", 2), ("handle", "u4"), ("plane", "u1"), ("level", "u1"), ("kind", "u1"), ("shift", "i1")]
)

# A pick id is 0, an object's handle, or TILE_PICK with a number that the kind of world gives each tile.
TILE_PICK = 1 << 31


@dataclass
class Pack:
    """Runs of one stream, end to end, each under a key."""

    keys: Array
    counts: Array
    data: Array

    @classmethod
    def of(cls, stream: str, runs: dict[int, Array]) -> "Pack":
        kind, width = STREAMS[stream]
        counts = np.array([len(run) for run in runs.values()], int)
        return cls(np.array(list(runs), np.int64), counts, np.concatenate([np.empty((0, width), kind), *runs.values()]))

    def joined(self, other: "Pack") -> "Pack":
        pairs = (self.keys, other.keys), (self.counts, other.counts), (self.data, other.data)
        return Pack(*map(np.concatenate, pairs))


@dataclass
class Known:
    """What the renderer already holds, so that a build can leave it out."""

    keys: dict[str, Array] = field(default_factory=lambda: {name: np.empty(0, np.int64) for name in STREAMS})
    textures: frozenset[int] = frozenset()

    def holds(self, stream: str, keys: Array) -> Array:
        """The keys of each stream are sorted."""
        held = self.keys[stream]
        return held.take(np.searchsorted(held, keys), mode="clip") == keys if len(held) else np.zeros(len(keys), bool)


@dataclass
class Plain:
    """How much of each section has no texture and is still, so that cheaper shaders can draw it. It comes first."""

    # (sections, GRADES). They go from fine to coarse, so what is kept joins on to the other opaque ones.
    clusters: Array
    triangles: Array  # of the ground


@dataclass
class Batch:
    """Whole sections, the unit of culling and replacement. Arrays of their contents are sorted by section."""

    sections: list[Index]
    bounds: Array  # (sections, 2, 3): low and high corner in view space
    instances: Array
    instance_counts: Array
    keys: dict[str, Array]  # for each stream, every instance's key
    packs: dict[str, Pack]
    clusters: Array  # (n, 2), instances counted from the first of the batch; sorted by pass and grade too
    cluster_counts: Array  # (sections, passes, GRADES)
    ground: Array  # (n, 2): a row for each triangle of tiles, for `shaders/ground.vert` or `cubes.vert`
    ground_counts: Array
    textures: dict[int, Texture]
    plain: Plain | None = None
    shadows: tuple[Box, Array] | None = None  # what to take from the light of the height field's corners
    heights: tuple[Box, Array] | None = None  # of the corners in and around it, as they were when it was built
    far_ground: tuple[Box, Array] | None = None  # RGBA for each tile of a far chunk's lowest plane
    blended_centres: Array | None = None  # one for each blended cluster, if they are to be sorted
    markers: dict[Hashable, Array] = field(default_factory=dict)  # by section
    slots: dict[str, Array] = field(default_factory=dict)  # for the renderer: where it has found those keys' runs

    @property
    def triangles(self) -> int:
        return int((self.clusters[:, 1] >> CLUSTER_COUNT_SHIFT).sum()) // 3 + len(self.ground)


def about_vertical(turns: Array) -> Array:
    """An instance's rotation for each of these numbers of quarter turns, clockwise."""
    half_angles, zeros = -np.pi / 4 * turns, np.zeros(len(turns))
    return np.rint(32767 * np.stack([zeros, np.sin(half_angles), zeros, np.cos(half_angles)], 1))


def grades_of(areas: Array) -> Array:
    return np.clip(np.log2(COARSEST_AREA / (areas + 1e-9)), 0, GRADES - 1).astype(np.uint16)


def far_section(key: Index) -> Index:
    """The name of the one section of a chunk that is drawn simplified."""
    return -1 - key[0], key[1], key[2]


def picked_handle(pick: int) -> int | None:
    return pick if pick and not pick & TILE_PICK else None
