"""Finds the rotation that is most like an object's mirror image. A map cannot flip a model, only turn it."""

from collections.abc import Hashable, Iterable

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.prefabs.prefab import Outline

# `mirror_turns` by shape, for a model that is built as most are: 2 for one on the west edge, 1 for one in the
# north-west corner, 3 for one in the south-west corner, 0 for one that faces south.
USUAL_TURNS = (2, 1, 1, 1, 2, 2, 1, 1, 1, 1, 0, 0, 2, 1, 1, 1, 1, 2, 2, 1, 1, 1, 0)
CLEARLY_BETTER = 0.75
SYMMETRIC_WITHIN = 2.0  # model units between a vertex's image and the nearest vertex, on average
MOST_PROBES, MOST_VERTICES = 48, 1024
# For each `mirror_turns`: flip x, then turn back by that much.
_IMAGES = np.array(
    [[[-cos, 0, -sin], [0, 1, 0], [-sin, 0, cos]] for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1))], np.float32
)


class Outlines:
    """Measures each model once."""

    def __init__(self) -> None:
        self._misfits: dict[Hashable, Array] = {}
        self._added_models: dict[int, bytes | None] = {}

    def of(self, kinds: Iterable[tuple[int, int]], definitions: Definitions) -> dict[tuple[int, int], Outline]:
        if self._added_models != definitions.added_models:
            self._added_models, self._misfits = definitions.added_models, {}
        placed = {(id_, shape): definitions.objects[id_] or ObjectDefinition() for id_, shape in kinds}
        looks = {(id_, shape): _look(definitions, id_, shape) for id_, shape in placed}
        fresh = set(looks.values()) - self._misfits.keys()
        vertices = _vertices({id_ for models, _ in fresh for id_ in models}, definitions)
        for models, mirrored in fresh:
            points = np.concatenate([np.empty((0, 3)), *(vertices[id_] for id_ in models if id_ in vertices)])
            self._misfits[models, mirrored] = _misfits(points * (1, 1, -1 if mirrored else 1))
        return {kind: _outline(placed[kind], kind[1], self._misfits[looks[kind]]) for kind in placed}


def sizes_of(kinds: Iterable[tuple[int, int]], definitions: Definitions) -> dict[tuple[int, int], Outline]:
    """Outlines that are right only in their sizes, for which no model is read."""
    placed = {(id_, shape): definitions.objects[id_] or ObjectDefinition() for id_, shape in kinds}
    return {kind: Outline(*_covered(definition, kind[1]), 0, False) for kind, definition in placed.items()}


def _covered(definition: ObjectDefinition, shape: int) -> tuple[int, int]:
    large = shapes.model_shape(shape) == shapes.SCENERY
    return (max(definition.width, 1), max(definition.length, 1)) if large else (1, 1)


def _look(definitions: Definitions, object_id: int, shape: int) -> tuple[tuple[int, ...], bool]:
    """Of an object with states, the first that shows anything."""
    placed = definitions.objects[object_id] or ObjectDefinition()
    states = (definitions.objects[state] for state in placed.states)
    look = next((state for state in states if state and shapes.models_for(state, shape)), placed)
    return shapes.models_for(look, shape), look.mirror


def _vertices(ids: set[int], definitions: Definitions) -> dict[int, Array]:
    files = {id_: data for id_ in sorted(ids) if (data := definitions.model_file(id_))}
    models = decode_models(list(files.values())) if files else []
    return {id_: model.vertices for id_, model in zip(files, models, strict=True) if isinstance(model, Model)}


def _misfits(vertices: Array) -> Array:
    """For each `mirror_turns`: how far the model so turned lies from its mirror image."""
    if not len(vertices):
        return np.zeros(4)
    points = vertices[:: -(-len(vertices) // MOST_VERTICES)].astype(np.float32)
    probes = (points[:: -(-len(points) // MOST_PROBES)] @ _IMAGES).reshape(-1, 3)
    nearest = (np.square(points).sum(1) - 2 * probes @ points.T).min(1) + np.square(probes).sum(1)
    return np.sqrt(nearest.clip(min=0)).reshape(4, -1).mean(1)


def _outline(placed: ObjectDefinition, shape: int, misfits: Array) -> Outline:
    (width, length), usual = _covered(placed, shape), USUAL_TURNS[shape]
    if shape < shapes.DIAGONAL_WALL:  # its edge or corner decides. The client itself mirrors half of an L
        built = USUAL_TURNS[shapes.model_shape(shape)]
        return Outline(1, 1, usual, shape == shapes.L_WALL or bool(misfits[built] <= SYMMETRIC_WITHIN))
    keeps_axes = width != length or shape == shapes.DIAGONAL_WALL
    best = min(range(usual & 1, 4, 2) if keeps_axes else range(4), key=lambda turns: misfits[turns])
    turns = best if misfits[best] < CLEARLY_BETTER * misfits[usual] else usual
    symmetric = bool(misfits[turns] <= SYMMETRIC_WITHIN)
    if shape != shapes.DIAGONAL_SCENERY:
        return Outline(width, length, turns, symmetric)
    # The image leans 45° the other way, which is a quarter turn back. An oblong cannot take that and keep its tiles.
    return Outline(width, length, turns, False) if keeps_axes else Outline(width, length, (turns - 1) & 3, symmetric)
