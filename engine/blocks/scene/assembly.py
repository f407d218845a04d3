"""Puts placed pieces and the faces of cubes together as one section."""

import numpy as np

from tilewright.engine.arrays import Array, owners, spans
from tilewright.engine.blocks.scene.library import Library
from tilewright.engine.blocks.sides import TURNS
from tilewright.engine.world.batch import (
    BIAS_SHIFT,
    BLENDED,
    GRADES,
    GROUNDED,
    INSTANCE,
    LEVEL_SHIFT,
    NO_KEY,
    STREAMS,
    Batch,
    Known,
    Pack,
    about_vertical,
)
from tilewright.engine.world.box import Index

# A piece that is drawn whole or by sides, and not from face records.
PLACED = np.dtype(
    [
        ("position", "f4", 3),
        ("level", "u4"),
        ("pick", "u4"),
        ("tint", "u1", 4),
        ("number", "u2"),
        ("turns", "u1"),
        ("hidden", "u1"),  # its own sides that are left out
        ("bias", "u1"),
    ],
    align=True,
)
QUATERNIONS = about_vertical(np.arange(4))


def channels(tints: Array) -> Array:
    """0xRRGGBBAA as (n, 4) bytes."""
    return tints.astype(">u4").view(np.uint8).reshape(-1, 4)


def assemble(
    key: Index, bounds: Array, placed: Array, faces: Array, library: Library, known: Known, *, lit: bool
) -> Batch:
    """`bounds` holds the faces."""
    batch = Batch(
        sections=[key],
        bounds=bounds[None],
        instances=np.empty(0, INSTANCE),
        instance_counts=np.zeros(1, int),
        keys=dict.fromkeys(STREAMS, np.empty(0, np.int64)),
        packs={},
        clusters=np.empty((0, 2), np.uint32),
        cluster_counts=np.zeros((1, 2, GRADES), int),
        ground=faces,
        ground_counts=np.array([len(faces)]),
        textures=dict(list(enumerate(library.textures.by_id))[len(known.textures) :]),
    )
    counts = library.tiles["parts"].take(placed["number"])
    if counts.any():
        parts = spans(library.tiles["first_part"].take(placed["number"]), counts)
        placed = placed.take(owners(counts))
        _add_instances(batch, placed, parts, library, lit=lit)
        _add_clusters(batch, placed, parts, library)
        for stream, keys in batch.keys.items():
            lacking = np.unique(keys[~known.holds(stream, keys) & (keys != NO_KEY)]).tolist()
            batch.packs[stream] = Pack.of(stream, {each: library.parts[each].streams[stream] for each in lacking})
    return batch


def _add_instances(batch: Batch, placed: Array, parts: Array, library: Library, *, lit: bool) -> None:
    instances = batch.instances = np.zeros(len(parts), INSTANCE)
    instances["position"], instances["handle"], instances["tint"] = placed["position"], placed["pick"], placed["tint"]
    instances["tint"][~library.tiles["alpha"].take(placed["number"]), 3] = 255
    instances["flags"] = (
        placed["level"] << LEVEL_SHIFT | placed["bias"].astype(np.uint32) << BIAS_SHIFT | GROUNDED * lit
    )
    instances["rotation"], instances["scale"] = QUATERNIONS[placed["turns"]], library.scales[parts]
    batch.instance_counts[0] = len(parts)
    keys = library.keys[parts]
    batch.keys = dict.fromkeys(STREAMS, keys) | {"timeline": np.where(library.animated[parts], keys, NO_KEY)}
    corners = (library.bounds[parts] @ TURNS[placed["turns"]] + placed["position"][:, None]).reshape(-1, 3)
    if len(batch.ground):
        corners = np.concatenate([corners, batch.bounds[0]])
    batch.bounds = np.array([[corners.min(0), corners.max(0)]])


def _add_clusters(batch: Batch, placed: Array, parts: Array, library: Library) -> None:
    counts = library.cluster_counts[parts]
    owner, chosen = owners(counts), spans(library.first_clusters[parts], counts)
    shown = placed["hidden"].take(owner) >> library.clusters["side"].take(chosen) & 1 == 0
    owner, chosen = owner[shown], chosen[shown]
    blended = (library.clusters["pass"] == BLENDED).take(chosen) | (batch.instances["tint"][:, 3] < 255).take(owner)
    # Blended clusters are sorted again as the camera moves, so they are all of one grade.
    ranks = np.where(blended, np.uint8(GRADES), library.clusters["grade"].take(chosen))
    order = np.argsort(ranks, kind="stable")
    owner, chosen = owner[order], chosen[order]
    batch.clusters = np.stack([owner.astype(np.uint32), library.clusters["word"].take(chosen)], 1)
    batch.cluster_counts = np.bincount(ranks, minlength=2 * GRADES).reshape(1, 2, GRADES)
    last = slice(len(owner) - int(blended.sum()), None)
    centres = library.clusters["centre"].take(chosen[last], 0)[:, None] @ TURNS[placed["turns"].take(owner[last])]
    batch.blended_centres = centres[:, 0] + placed["position"].take(owner[last], 0)
