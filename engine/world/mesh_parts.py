"""A mesh as the renderer's streams. A part is as much of it as one instance can draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.mesh import Animation, Mesh
from tilewright.engine.world.batch import (
    BLENDED,
    CLUSTER_COUNT_SHIFT,
    CLUSTER_TRIANGLES,
    OPAQUE,
    TICKS_PER_SECOND,
    grades_of,
)

MOST_POINTS = 1 << 16
GLOWS, UV_RANGE_SHIFT = 1 << 13, 14  # bits of a corner, as in `shaders/objects.vert`
UV_RANGES = 2.0 * 8 ** np.arange(4)
ANY_SIDE = 6
LEAST_ALPHA = 2  # the shader leaves out a corner with less, which would tear a face that only fades out there
LONGEST_TIMELINE = 600 * TICKS_PER_SECOND

CLUSTER = np.dtype([("word", "u4"), ("pass", "u1"), ("grade", "u1"), ("side", "u1"), ("centre", "f4", 3)], align=True)


@dataclass
class Part:
    streams: dict[str, Array]
    clusters: Array
    scale: float
    bounds: Array  # (2, 3), with room for every pose


def animation_named(mesh: Mesh, name: object) -> Animation | None:
    """None gives its first."""
    found = next((each for each in mesh.animations if name in (None, each.name)), None)
    if found is None and name is not None:
        names = ", ".join(f'"{each.name}"' for each in mesh.animations[:12]) or "none"
        raise TilewrightError(f"This model has no animation {name!r:.40}. It has: {names}.")
    return found


def split_mesh(
    mesh: Mesh, animation: Animation | None, codes: Sequence[int], blends: Array, directions: Array | None = None
) -> list[Part]:
    """`codes` has each material's texture, and `blends` tells the see-through triangles. A cube gives `directions`."""
    corners = mesh.positions[mesh.triangles]
    crosses = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(crosses, axis=1) / 2
    # A cube's faces stay apart, so that each can be left out. Otherwise the smallest triangles go last, to be dropped.
    sides = np.full(len(areas), ANY_SIDE) if directions is None else (crosses @ directions.T).argmax(1)
    order = np.lexsort((np.where(blends, 0, -areas), blends, sides))
    most = len(order) if len(mesh.positions) <= MOST_POINTS else MOST_POINTS // 3
    runs = [order[start : start + most] for start in range(0, len(order), max(most, 1))]
    return [_part(mesh, animation, codes, run, blends[run], sides[run], areas[run]) for run in runs]


def _part(
    mesh: Mesh,
    animation: Animation | None,
    codes: Sequence[int],
    chosen: Array,
    blends: Array,
    sides: Array,
    areas: Array,
) -> Part:
    triangles = mesh.triangles[chosen]
    used, numbers = np.unique(triangles.ravel(), return_inverse=True)
    poses = animation.poses[:, used] if animation else mesh.positions[None, used]
    # A power of two keeps round positions exact, so that neighbouring pieces meet.
    scale = 2.0 ** np.ceil(np.log2(max(float(np.abs(poses).max()), 1e-6) / 32767))
    points = np.empty((*poses.shape[:2], 4), np.int16)
    points[..., :3], points[..., 3] = np.rint(poses / scale), np.rint(mesh.normals[used] * 15 + 15) @ (1, 32, 1024)

    uvs = np.nan_to_num(mesh.uvs[triangles].astype(float))
    uvs -= np.floor(uvs.min(1, keepdims=True))
    ranges = np.minimum(UV_RANGES.searchsorted(uvs.max((1, 2)), "right"), len(UV_RANGES) - 1)
    corners = np.empty((len(chosen), 3, 4), np.uint16)
    corners[..., 0] = numbers.reshape(-1, 3)
    corners[..., 1] = (np.array(codes)[mesh.triangle_materials[chosen]] | ranges << UV_RANGE_SHIFT)[:, None]
    corners[..., 2:] = np.minimum(np.rint(uvs * (32768 / UV_RANGES[ranges])[:, None, None]), 32767)

    colours = mesh.colours[triangles]
    colours[~blends, :, 3] = 255
    alphas = colours[..., 3]
    np.maximum(alphas, LEAST_ALPHA, out=alphas, where=alphas.max(1, keepdims=True) >= LEAST_ALPHA)
    streams = {"corners": corners.reshape(-1, 4), "points": points.reshape(-1, 4), "colours": colours.reshape(-1, 4)}
    if animation and len(poses) > 1:
        ticks = min(max(round(animation.seconds * TICKS_PER_SECOND), 1), LONGEST_TIMELINE)
        timeline = np.zeros((ticks + 1, 2), np.uint32)
        timeline[0, 1], timeline[1:, 0] = ticks, np.arange(ticks) * len(poses) // ticks * len(used)
        streams["timeline"] = timeline
    clusters = _clusters(mesh.positions[triangles].mean(1), blends, sides, areas)
    return Part(streams, clusters, scale, np.array([poses.min((0, 1)), poses.max((0, 1))]))


def _clusters(centres: Array, blends: Array, sides: Array, areas: Array) -> Array:
    run_starts = np.flatnonzero(np.diff(sides * 2 + blends, prepend=-1))
    run_ends = np.append(run_starts[1:], len(areas))
    firsts = np.concatenate([np.arange(*run, CLUSTER_TRIANGLES) for run in zip(run_starts, run_ends, strict=True)])
    counts = np.diff(firsts, append=len(areas))
    clusters = np.zeros(len(firsts), CLUSTER)
    clusters["word"], clusters["side"] = firsts * 3 | counts * 3 << CLUSTER_COUNT_SHIFT, sides[firsts]
    clusters["pass"] = np.where(blends[firsts], BLENDED, OPAQUE)
    clusters["grade"] = grades_of(np.cumsum(areas[::-1])[::-1][firsts])
    # A face's centre is drawn in a little, so that it lies in the cell whose face it is.
    clusters["centre"] = np.add.reduceat(centres, firsts) / counts[:, None] * 0.98
    return clusters
