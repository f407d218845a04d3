"""Models that are shown apart from a map, in the form that the renderer takes."""

from collections.abc import Hashable, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.world.batch import (
    BIAS_SHIFT,
    BLENDED,
    GRADES,
    GROUNDED,
    INSTANCE,
    NO_KEY,
    OPAQUE,
    STREAMS,
    Batch,
    Pack,
)
from tilewright.engine.world.texture import Texture

if TYPE_CHECKING:
    from tilewright.engine.world.mesh_parts import Part

HAS_ROW = 1 << 3  # an instance whose `handle` is its row among the looks, as in `shaders/objects.vert`
BIAS = 24
_part_keys = count(1 << 62)  # apart from those that the kinds of world give


class Template(Struct):
    """One model around the origin."""

    instances: Array
    keys: dict[str, Array]
    packs: dict[str, Pack]
    clusters: tuple[Array, Array]  # opaque and blended
    textures: dict[int, Texture]
    radius: float

    @classmethod
    def of_batch(cls, batch: Batch, radius: float) -> "Template":
        opaque = int(batch.cluster_counts[:, OPAQUE].sum())
        clusters = batch.clusters[:opaque], batch.clusters[opaque:]
        return cls(batch.instances, batch.keys, batch.packs, clusters, batch.textures, radius)

    @classmethod
    def of_parts(cls, parts: Sequence["Part"], textures: dict[int, Texture]) -> "Template":
        keyed = {next(_part_keys): part for part in parts}
        instances = np.zeros(len(parts), INSTANCE)
        instances["rotation"], instances["tint"] = (0, 0, 0, 32767), 255
        instances["scale"] = [part.scale for part in parts]
        keys, packs = {}, {}
        for name in STREAMS:
            keys[name] = np.array([key if name in part.streams else NO_KEY for key, part in keyed.items()], np.int64)
            packs[name] = Pack.of(
                name, {key: part.streams[name] for key, part in keyed.items() if name in part.streams}
            )

        def clusters(which: int) -> Array:
            words = (part.clusters["word"][part.clusters["pass"] == which] for part in parts)
            pairs = (np.column_stack([np.full(len(each), number), each]) for number, each in enumerate(words))
            return np.concatenate([np.empty((0, 2)), *pairs]).astype(np.uint32)

        radius = max((float(np.linalg.norm(np.abs(part.bounds).max(0))) for part in parts), default=0)
        return cls(instances, keys, packs, (clusters(OPAQUE), clusters(BLENDED)), textures, radius)

    def batch(self, rows: Array) -> Batch:
        """One section with a copy for each row of the looks. All of it is of the grade that is never left out."""
        own = self.instances.copy()
        own["position"], own["anchor"], own["bend"], own["flags"] = 0, 0, 0, HAS_ROW | GROUNDED | BIAS << BIAS_SHIFT
        instances = np.tile(own.view((np.void, INSTANCE.itemsize)), len(rows)).view(INSTANCE)
        instances["handle"] = rows.repeat(len(own))
        firsts = np.zeros((len(rows), 1, 2), np.uint32)
        firsts[:, 0, 0] = np.arange(len(rows)) * len(own)
        clusters = [(firsts + each).reshape(-1, 2) for each in self.clusters]
        counts = np.zeros((1, 2, GRADES), int)
        counts[0, :, 0] = [len(each) for each in clusters]
        return Batch(
            sections=[(0, 0, 0)],
            bounds=np.zeros((1, 2, 3)),
            instances=instances,
            instance_counts=np.array([len(instances)]),
            keys={name: np.tile(keys, len(rows)) for name, keys in self.keys.items()},
            packs=dict(self.packs),
            clusters=np.concatenate(clusters),
            cluster_counts=counts,
            ground=np.empty((0, 2), np.uint32),
            ground_counts=np.zeros(1, int),
            textures=self.textures,
        )


class Figures(Protocol):
    """What a kind of world gives to entities that are shown otherwise than its map says."""

    axes: Array  # positions times this are in view space

    @property
    def source(self) -> Hashable:
        """It changes when the same model may have come to look different."""

    def template(self, model: Any, animation: Any) -> Template: ...

    def picks(self, cells: Array) -> Array:
        """The pick ids of (n, 3) tiles."""
