"""The renderer's record of each drawn model, its bounds and its clusters."""

from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, mix, owners, spans, starts_of
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.scene.categories import categories_of
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.placement import SLOTS, Models, Placements
from tilewright.engine.osrs.shapes import DIAGONAL_SCENERY
from tilewright.engine.world.batch import (
    BIAS_SHIFT,
    CATEGORY_SHIFT,
    GRADES,
    GROUNDED,
    INSTANCE,
    LEVEL_SHIFT,
    OPAQUE,
    PLANE_SHIFT,
    about_vertical,
    grades_of,
)

UPRIGHT, DIAGONAL = about_vertical(np.array([0, 0.5]))
# The client paints a tile's ground, then what lies on it. These pull each slot toward the eye in that order,
# in eighths of a model unit: wall, wall decoration, scenery, ground decoration.
SLOT_BIASES = np.array([8, 40, 24, 16])
# Faces that cover less than a pixel each may go even when they add up to more than a pixel, by this factor for each
# shape. Missing blades of grass go unseen, but holes in a roof do not.
WALL, SCENERY, ROOF, CLUTTER = 6, 24, 2, 128
LANDMARK_HEIGHT = 240  # what is this tall, such as a tree, is missed as soon as a wall
LEEWAYS = np.array([*[WALL] * 4, *[SCENERY] * 5, WALL, SCENERY, SCENERY, *[ROOF] * 10, CLUTTER])


def make_instances(placements: Placements, models: Models, reach: Array, levels: Array) -> Array:
    chosen = models.placement
    rows = placements.rows.take(chosen)
    positions = placements.positions[:, chosen] + placements.offsets[:, chosen] * (models.second == 0)
    instances = np.zeros(len(chosen), INSTANCE)
    instances["position"][:, ::2] = positions.T * (1 / TILE, -1 / TILE)
    instances["anchor"] = (placements.centres[:, chosen] - positions).T * (1, -1)
    # Neighbours that overlap in one plane would flicker if they had the same bias.
    biases = SLOT_BIASES[SLOTS[rows["shape"]]] + (rows["x"] & 1) + (rows["y"] & 1) * 2 + models.second * 4
    flags = rows["plane"] << PLANE_SHIFT | biases << BIAS_SHIFT | GROUNDED
    flags |= categories_of(placements.meshes, models.mesh, rows["shape"]) << CATEGORY_SHIFT
    instances["flags"] = flags | levels.astype(np.int32) << LEVEL_SHIFT
    instances["handle"] = rows["handle"]
    instances["rotation"] = np.where((rows["shape"] == DIAGONAL_SCENERY)[:, None], DIAGONAL, UPRIGHT)
    instances["scale"], instances["tint"], instances["bend"] = 1 / TILE, 255, reach / TILE
    instances["phase"] = _phases(placements, models)
    return instances


def _phases(placements: Placements, models: Models) -> Array:
    """A random frame and a random tick of it. It is drawn from the place, so that a rebuild does not restart it."""
    phases = np.zeros(len(models.mesh), int)
    clips = [mesh.clip if mesh.clip and mesh.clip.loops else None for mesh in placements.meshes]
    frame_counts = np.array([len(clip.durations) if clip else 0 for clip in clips], int)
    chosen = np.flatnonzero(frame_counts[models.mesh] * placements.recipes["random_start"][models.placement])
    if len(chosen):
        mesh, rows = models.mesh[chosen], placements.rows.take(models.placement[chosen])
        luck = mix(*(rows[column] for column in ("id", "plane", "x", "y")), models.second[chosen]) >> 8 & (1 << 48) - 1
        durations = np.concatenate([clip.durations for clip in clips if clip])
        first = starts_of(frame_counts)[mesh]
        frame, ticks = first + (luck >> 24) % frame_counts[mesh], starts_of(durations)
        phases[chosen] = ticks[frame] - ticks[first] + luck % np.maximum(durations[frame], 1)
    return phases


def instance_bounds(placements: Placements, models: Models, instances: Array) -> tuple[Array, Array]:
    """Low and high corners in view space, with room for every pose."""
    radius, bottom, top = np.array([mesh.extent for mesh in placements.meshes]).reshape(-1, 3)[models.mesh].T / TILE
    x, _, z = instances["position"].T
    height = placements.heights[models.placement] / TILE
    return np.array([x - radius, height + bottom, z - radius]).T, np.array([x + radius, height + top, z + radius]).T


class Graded(NamedTuple):
    """The clusters of several meshes, end to end."""

    counts: Array
    words: Array
    ranks: Array  # their order in a section: the plain from fine to coarse, then each pass from coarse to fine


def grade_clusters(meshes: list[Mesh], mesh: Array, shapes: Array, finest: int | None) -> Graded:
    """`mesh` and `shapes` tell what the meshes are used for."""
    tables = [each.part.surface.clusters for each in meshes]
    owner = owners(np.array([table.shape[1] for table in tables], int))
    words, passes, lost, largest, textures = np.concatenate([np.empty((5, 0)), *tables], 1)
    leeways = np.ones(len(meshes))
    leeways[mesh] = LEEWAYS[shapes]
    tall = np.array([-each.bounds[1] >= LANDMARK_HEIGHT for each in meshes], bool)
    leeways[tall] = np.minimum(leeways[tall], WALL)
    moves = np.array([each.clip is not None for each in meshes], bool)
    leeways[moves] = WALL  # what moves draws the eye, and cloth is all small faces
    scales = np.array([max(each.look.scale) / 128 for each in meshes])
    grades = grades_of(np.clip(largest, lost / leeways[owner], lost) * scales[owner] ** 2)
    kept = grades <= (GRADES if finest is None else finest)
    plain = (passes == OPAQUE) & (textures == 0) & ~moves[owner]
    ranks = np.where(plain, GRADES - 1 - grades, (passes.astype(np.uint16) + 1) * GRADES + grades)
    return Graded(np.bincount(owner[kept], minlength=len(meshes)), words[kept].astype("<u8"), ranks[kept])


def make_clusters(graded: Graded, mesh: Array, section: Array, sections: int) -> tuple[Array, Array, Array]:
    """The clusters of instances of these meshes, by section and rank; their counts; and the counts of the plain."""
    counts = graded.counts[mesh]
    chosen = spans(starts_of(graded.counts)[mesh], counts)
    ranks = graded.ranks[chosen] + np.repeat((section * 3 * GRADES).astype(np.uint16), counts)
    clusters = graded.words[chosen] << np.uint64(32) | np.repeat(np.arange(len(mesh), dtype="<u8"), counts)
    totals = np.bincount(ranks, minlength=sections * 3 * GRADES).reshape(sections, 3, GRADES)
    plain, totals = totals[:, 0, ::-1], totals[:, 1:]
    totals[:, OPAQUE] += plain
    return clusters[np.argsort(ranks, kind="stable")].view("<u4").reshape(-1, 2), totals, plain
