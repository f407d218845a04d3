"""Whether a client can draw an object in a shape. Each pair is judged once."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import hypot
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilewright.engine.arrays import starts_of
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.models.model import Model, merge_models
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.shapes import SHAPE_NAMES, models_for, shapes_of
from tilewright.engine.world.checks.problem import Severity
from tilewright.engine.world.checks.running import Work

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

MOST_VERTICES = MOST_FACES = 6500
DIAMETER_NOT_DRAWN = 1600
BATCH = 48  # pairs judged between pauses
Pair = tuple[int, int]  # an object's id and shape


class Flaw(NamedTuple):
    kind: str
    severity: Severity
    text: str  # follows the object's name
    better_shape: int | None = None


class Measures(NamedTuple):
    vertices: int
    faces: int
    radius: float  # around the upright axis
    top: int
    bottom: int

    def joined(self, other: "Measures") -> "Measures":
        extremes = max(self.radius, other.radius), max(self.top, other.top), max(self.bottom, other.bottom)
        return Measures(self.vertices + other.vertices, self.faces + other.faces, *extremes)

    def diameter_as(self, look: ObjectDefinition) -> int:
        """As the client works it out, once the model is scaled and moved."""
        (across, up, along), (east, down, north) = look.scale, look.offset
        radius = self.radius * max(across, along) / TILE + hypot(east, north)
        top, bottom = max(self.top * up / TILE - down, 0), max(self.bottom * up / TILE + down, 0)
        return int(hypot(radius, top) + hypot(radius, bottom))


class Looks:
    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world
        self._flaws: dict[Pair, Flaw | None] = {}
        self._measures: dict[int, Measures | None] = {}  # by model; None where it cannot be read

    def flaws_of(self, pairs: Sequence[Pair]) -> Work[list[Flaw | None]]:
        new = [pair for pair in pairs if pair not in self._flaws]
        for start in range(0, len(new), BATCH):
            batch = {pair: self._states(pair[0]) for pair in new[start : start + BATCH]}
            used = {id_ for (_, shape), looks in batch.items() for look in looks for id_ in models_for(look, shape)}
            self._measure(used - self._measures.keys())
            self._flaws.update((pair, self._judge(*pair, looks)) for pair, looks in batch.items())
            yield
        return [self._flaws[pair] for pair in pairs]

    def _states(self, object_id: int) -> list[ObjectDefinition]:
        """Every look that it can have, but for those without models, which are meant to be unseen."""
        objects = self._world.definitions.objects
        ids = dict.fromkeys(own.states) if (own := objects[object_id]) and own.states else [object_id]
        return [look for id_ in ids if id_ >= 0 and (look := objects[id_]) and look.models]

    def _judge(self, object_id: int, shape: int, looks: list[ObjectDefinition]) -> Flaw | None:
        if self._world.definitions.objects[object_id] is None:
            return Flaw("missing-definition", "error", "has no definition in this cache.")
        drawn = [(look, ids) for look in looks if (ids := models_for(look, shape))]
        if looks and not drawn:
            better = min(shapes_of(looks[0]), key=lambda other: abs(other - shape), default=None)
            return Flaw("shape-without-model", "warning", f'has no model as "{SHAPE_NAMES[shape]}".', better)
        flaws = [flaw for look, ids in drawn if (flaw := self._judge_models(look, ids))]
        return min(flaws, key=lambda flaw: flaw.severity != "error", default=None)

    def _judge_models(self, look: ObjectDefinition, ids: Sequence[int]) -> Flaw | None:
        parts = []
        for id_ in ids:
            if (part := self._measures[id_]) is None:
                return Flaw("missing-model", "error", f"needs model {id_}, which is missing or damaged.")
            parts.append(part)
        whole = reduce(Measures.joined, parts)
        vertices = whole.vertices
        if vertices > MOST_VERTICES and len(parts) > 1:  # joining them welds some
            vertices = len(merge_models(list(self._read(ids).values())).vertices)
        for count, most, what in ((vertices, MOST_VERTICES, "vertices"), (whole.faces, MOST_FACES, "faces")):
            if count > most:
                return Flaw("model-over-limits", "error", f"has {count:,} {what}, and a client takes {most:,}.")
        if (diameter := whole.diameter_as(look)) >= DIAMETER_NOT_DRAWN:
            text = f"is {diameter:,} units across, and older clients draw nothing of {DIAMETER_NOT_DRAWN:,} or more."
            return Flaw("model-over-limits", "warning", text)
        return None

    def _read(self, ids: Iterable[int]) -> dict[int, Model]:
        files = {id_: data for id_ in ids if (data := self._world.definitions.model_file(id_))}
        models = decode_models(list(files.values()))
        return {id_: model for id_, model in zip(files, models, strict=True) if isinstance(model, Model)}

    def _measure(self, ids: set[int]) -> None:
        self._measures.update(dict.fromkeys(ids))
        if not (models := self._read(sorted(ids))):
            return
        origin = np.zeros((1, 3), np.int32)  # before each model, so that none is empty
        starts = starts_of(np.array([len(model.vertices) + 1 for model in models.values()]))
        x, y, z = np.concatenate([part for model in models.values() for part in (origin, model.vertices)]).T
        extremes = (np.maximum.reduceat(values, starts).tolist() for values in (np.hypot(x, z), -y, y))
        for (id_, model), *sizes in zip(models.items(), *extremes, strict=True):
            self._measures[id_] = Measures(len(model.vertices), len(model.faces), *sizes)
