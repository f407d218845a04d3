"""What is true of a model however it is placed: its drawing order, texture coordinates and clusters."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array, owners, spans, starts_of
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.scene.colours import TEXTURED
from tilewright.engine.world.batch import (
    BLENDED,
    CLUSTER_COUNT_SHIFT,
    CLUSTER_TRIANGLES,
    LAST_TEXTURE,
    TEXTURE_BITS,
    UV_ONE,
)

SMOOTH, FLAT, UNSEEN, BLACK = range(4)  # render types
NOT_DRAWN = 2  # after the two passes

# The rows of a face table.
A, B, C, COLOUR, NORMALS, LIGHTING, OPACITY = range(7)


class Surface(Struct):
    """A model's faces reordered: opaque ones from large to small, blended ones by priority, then those not drawn."""

    model: Model
    order: Array  # the model's own number for each face
    faces: Array  # (7, faces); COLOUR is TEXTURED on a textured face
    corners: Array  # (faces, 3, 4), for the stream of that name
    # (5, clusters): word; pass; the area lost with it, in square tiles; that of its largest face; its textured faces
    clusters: Array

    @property
    def drawn_faces(self) -> int:
        return int((self.clusters[0] // (1 << CLUSTER_COUNT_SHIFT)).sum()) // 3


def make_surfaces(models: Sequence[Model], faded: Sequence[frozenset[int]]) -> list[Surface]:
    """`faded` gives, for each model, the face labels whose transparency its animation changes."""
    counts = np.array([len(model.faces) for model in models])
    owner = owners(counts)
    first_vertex = starts_of(np.array([len(model.vertices) for model in models])).astype(np.int32)[owner]
    vertices = np.concatenate([model.vertices for model in models]).T.astype(np.float32, order="C")
    faces = np.concatenate([model.faces for model in models]).T.copy()
    colours, textures, alphas, types, priorities, biases = (
        np.concatenate([getattr(model, name) for model in models])
        for name in ("colours", "textures", "alphas", "render_types", "priorities", "depth_biases")
    )
    textured = textures >= 0
    lighting = np.where(alphas == 255, UNSEEN, np.where(alphas == 254, BLACK, types))
    drawn = (lighting < UNSEEN) | ((lighting == BLACK) & ~textured)
    fading = np.zeros(len(owner), bool)
    for model, labels, start in zip(models, faded, starts_of(counts).tolist(), strict=True):
        if labels:
            fading[start : start + len(model.faces)] = np.isin(model.face_labels, list(labels))
    passes = np.where(drawn & (fading | (alphas < 254)), (alphas > 0) | fading, NOT_DRAWN)

    a, b, c = (vertices.take(row + first_vertex, 1) for row in faces)
    areas = np.sqrt((np.square(_cross(b - a, c - a))).sum(0)) / (2 * TILE * TILE)
    by_size = np.clip(32 - 2 * np.log2(areas + 1e-9), 0, 63).astype(np.int32)
    ranks = np.where(passes == BLENDED, np.minimum(priorities, 63), by_size)
    order = np.argsort((passes << 6 | ranks).astype(np.uint8), kind="stable")
    order = order[np.argsort(owner.astype(np.min_scalar_type(len(models)))[order], kind="stable")]

    corners = np.zeros((len(owner), 3, 4), np.uint16)
    corners[:, :, 0] = faces.T
    bias = np.minimum(np.maximum(priorities, biases), 63).astype(np.uint16) << TEXTURE_BITS
    corners[:, :, 1] = (texture_code(textures) | bias)[:, None]
    if len(chosen := np.flatnonzero(textured)):
        mappings = np.concatenate([model.mappings for model in models])[chosen].T + first_vertex[chosen]
        frame = [vertices.take(row, 1) for row in mappings]
        corners[chosen, :, 2:] = _coordinates([point[:, chosen] for point in (a, b, c)], *frame).view(np.uint16)
    corners = corners.reshape(-1, 12).take(order, 0).reshape(-1, 3, 4)

    table = np.empty((7, len(owner)), np.int32)
    table[:COLOUR], table[COLOUR], table[NORMALS] = faces, np.where(textured, TEXTURED, colours.astype(np.int32)), types
    table[LIGHTING], table[OPACITY] = lighting, np.where(drawn, 255 - alphas, 0)
    table = table.take(order, 1)
    clusters, cluster_counts = _clusters(counts, owner, passes[order], areas[order], textured[order])

    local_order = order - starts_of(counts)[owner]
    face_ends, cluster_ends = np.cumsum(counts).tolist(), np.cumsum(cluster_counts).tolist()
    return [
        Surface(model, local_order[start:end], table[:, start:end], corners[start:end], clusters[:, first:last])
        for model, start, end, first, last in zip(
            models, [0, *face_ends], face_ends, [0, *cluster_ends], cluster_ends, strict=False
        )
    ]


def texture_code(textures: Array) -> Array:
    return (np.minimum(textures, LAST_TEXTURE) + 1).astype(np.uint16)


def _cross(u: Array, v: Array) -> Array:
    return np.array([u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]])


def _coordinates(corners: list[Array], origin: Array, u_end: Array, v_end: Array) -> Array:
    """Fixed-point (u, v) for the three corners of each face, by projection on its mapping."""
    along_u, along_v = u_end - origin, v_end - origin
    normal = _cross(along_u, along_v)
    uv = np.empty((2, 3, origin.shape[1]), np.float32)
    for axis, (along, other) in enumerate(((along_u, along_v), (along_v, along_u))):
        dual = _cross(other, normal)
        length = (along * dual).sum(0)
        dual /= np.where(length == 0, np.inf, length)
        uv[axis] = [((corner - origin) * dual).sum(0) for corner in corners]
    uv[1] -= np.floor(uv[1].min(0))  # v repeats, so whole repeats are dropped to stay in range
    return np.clip(np.rint(uv * UV_ONE), -32768, 32767).astype(np.int16).T


def _clusters(counts: Array, owner: Array, passes: Array, areas: Array, textured: Array) -> tuple[Array, Array]:
    runs = np.bincount(owner * 3 + passes, minlength=3 * len(counts))  # the faces of each model in each pass
    run_starts = starts_of(runs)
    drawn_runs = np.where(np.arange(len(runs)) % 3 == NOT_DRAWN, 0, runs)
    per_run = -(-drawn_runs // CLUSTER_TRIANGLES)
    run = owners(per_run)
    within = spans(np.zeros_like(per_run), per_run) * CLUSTER_TRIANGLES
    first, end = run_starts[run] + within, run_starts[run] + runs[run]
    live = np.minimum(end - first, CLUSTER_TRIANGLES)
    words = (first - starts_of(counts)[run // 3]) * 3 | live * 3 << CLUSTER_COUNT_SHIFT
    # Blended faces must keep their order, so they stay or go together.
    totals = np.concatenate([[0], np.cumsum(areas, dtype=np.float64)])
    lost = totals[end] - totals[np.where(run % 3 == BLENDED, run_starts[run], first)]
    largest = np.zeros(len(runs))
    largest[runs > 0] = np.maximum.reduceat(areas, run_starts[runs > 0])
    largest = np.where(run % 3 == BLENDED, largest[run], areas[first])
    textured_before = np.concatenate([[0], np.cumsum(textured)])
    textures = textured_before[first + live] - textured_before[first]
    return np.array([words, run % 3, lost, largest, textures]), per_run.reshape(-1, 3).sum(1)
