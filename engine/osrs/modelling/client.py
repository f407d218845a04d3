"""What the game client of a cache can read and draw."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.layouts import Layout
from tilewright.engine.osrs.revision import revisions_of

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

EARLY_FACES = 4096  # 317 clients, and the first of Old School
NEWER_ENCODINGS, DEPTH_BIASES, LONG_MODEL_IDS = 202, 232, 237  # revisions


@dataclass(frozen=True)
class Client:
    most_faces: int = 6500  # and as many vertices
    widest: int = 1600  # the `diameter` from which a model is not drawn
    is_317: bool = False
    revisions: range = range(NEWER_ENCODINGS)  # those that the cache may be of
    textures: tuple[int, ...] = ()

    @classmethod
    def of(cls, world: "OsrsWorld") -> "Client":
        textures = tuple(world.definitions.textures.files)
        if world.files.cache.layout is Layout.LEGACY:
            return cls(EARLY_FACES, 1500, True, range(1), textures)
        return cls(revisions=revisions_of(world.files.cache), textures=textures)


def diameter(vertices: Array) -> int:
    """As the client measures it: from the origin to the top and to the bottom rim of a cylinder around the model."""
    x, y, z = vertices.astype(np.float64).T
    radius = np.ceil(np.hypot(x, z).max())
    return int(np.ceil(np.hypot(radius, [max(-y.min(), 0), max(y.max(), 0)])).sum())
