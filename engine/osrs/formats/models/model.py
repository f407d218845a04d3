"""A game model as arrays, whichever encoding it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array, owners, spans, starts_of

NO_TEXTURE = -1
NO_LABEL = -1
NO_WEIGHTS = np.empty((0, 3), np.int32)


@dataclass(slots=True, eq=False)
class Model:
    """Triangles in model axes: x east, y down, z north, 128 units to a tile."""

    vertices: Array  # (V, 3) int32
    faces: Array  # (F, 3) int32
    colours: Array  # (F,) uint16, HSL16
    textures: Array  # (F,) int16, or NO_TEXTURE
    alphas: Array  # (F,) uint8, 0 is opaque
    render_types: Array  # (F,) uint8
    priorities: Array  # (F,) uint8
    mappings: Array  # (F, 3) int32, the vertices at (u, v) = (0, 0), (1, 0) and (0, 1); by default the face's corners
    depth_biases: Array  # (F,) uint8
    vertex_labels: Array  # (V,) int16, or NO_LABEL
    face_labels: Array  # (F,) int16, or NO_LABEL
    has_alpha: bool  # whether alphas are stored, even if all are 0
    bone_weights: Array = field(default_factory=lambda: NO_WEIGHTS)  # rows of vertex (ascending), bone, 255ths

    @classmethod
    def plain(cls, vertices: ArrayLike, faces: ArrayLike, colours: ArrayLike) -> "Model":
        """An opaque, smooth, untextured model, with one colour for each face or one for all."""
        points = np.array(vertices, np.int32).reshape(-1, 3)
        corners = np.array(faces, np.int32).reshape(-1, 3)
        face_count = len(corners)
        return cls(
            vertices=points,
            faces=corners,
            colours=np.full(face_count, colours, np.uint16),
            textures=np.full(face_count, NO_TEXTURE, np.int16),
            alphas=np.zeros(face_count, np.uint8),
            render_types=np.zeros(face_count, np.uint8),
            priorities=np.zeros(face_count, np.uint8),
            mappings=corners.copy(),
            depth_biases=np.zeros(face_count, np.uint8),
            vertex_labels=np.full(len(points), NO_LABEL, np.int16),
            face_labels=np.full(face_count, NO_LABEL, np.int16),
            has_alpha=False,
        )


def merge_models(parts: Sequence[Model]) -> Model:
    """Joins the parts as the client does: equal points become one vertex, and unused vertices are dropped.

    What had no label gets label 0, except that faces stay without if no part has face labels.
    A lone part is returned itself, unwelded, because welding would change its shading.
    """
    if len(parts) < 2:
        return parts[0] if parts else Model.plain([], [], [])
    vertices = np.concatenate([part.vertices for part in parts])
    triples, is_face = _triples_in_order_of_use(parts)
    uses = triples.ravel()
    first_uses, numbers = _number_distinct_points(vertices, uses)
    kept = uses[first_uses]
    welded = numbers.reshape(-1, 3)
    face_labels = np.concatenate([part.face_labels for part in parts])
    return Model(
        vertices=vertices[kept],
        faces=welded[is_face],
        colours=np.concatenate([part.colours for part in parts]),
        textures=np.concatenate([part.textures for part in parts]),
        alphas=np.concatenate([part.alphas for part in parts]),
        render_types=np.concatenate([part.render_types for part in parts]),
        priorities=np.concatenate([part.priorities for part in parts]),
        mappings=welded[~is_face],
        depth_biases=np.concatenate([part.depth_biases for part in parts]),
        vertex_labels=np.maximum(np.concatenate([part.vertex_labels for part in parts])[kept], 0),
        face_labels=np.maximum(face_labels, 0) if (face_labels != NO_LABEL).any() else face_labels,
        has_alpha=any(part.has_alpha for part in parts),
        bone_weights=_weights_of(kept, parts),
    )


def _weights_of(kept: Array, parts: Sequence[Model]) -> Array:
    """The bone weights of some of the joined vertices, numbered by their place in `kept`."""
    weights = np.concatenate([part.bone_weights for part in parts])
    if not len(weights):
        return NO_WEIGHTS
    counts = np.concatenate([np.bincount(part.bone_weights[:, 0], minlength=len(part.vertices)) for part in parts])
    weights = weights[spans(starts_of(counts)[kept], counts[kept])]
    weights[:, 0] = owners(counts[kept])
    return weights


def _triples_in_order_of_use(parts: Sequence[Model]) -> tuple[Array, Array]:
    """Each part's faces and then its mappings, as indexes into the joined vertices, and which rows are faces."""
    blocks = []
    first_vertex = 0
    for part in parts:
        blocks += [part.faces + first_vertex, part.mappings + first_vertex]
        first_vertex += len(part.vertices)
    return np.concatenate(blocks), np.repeat([True, False] * len(parts), [len(block) for block in blocks])


def _number_distinct_points(vertices: Array, uses: Array) -> tuple[Array, Array]:
    """The first use of each distinct point, ascending, and for every use its point's place in that list."""
    order = np.lexsort(vertices.T)
    points = np.zeros(len(vertices), np.intp)  # equal vertices get the same number
    points[order[1:]] = np.diff(vertices[order], axis=0).any(axis=1).cumsum()
    used = points[uses]
    earliest = np.full(len(vertices), len(uses))
    np.minimum.at(earliest, used, np.arange(len(uses)))
    first_uses = np.sort(earliest[earliest < len(uses)])
    return first_uses, first_uses.searchsorted(earliest).astype(np.int32)[used]
