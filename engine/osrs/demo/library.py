"""The object definitions of the demo, with the models and motions that they use."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tilewright.engine.osrs.demo.animations import Motion
from tilewright.engine.osrs.demo.kit import Mesh
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.formats.varbits import Varbit

UNNAMED = "null"
# Brighter and softer than the game's default, so that north walls keep their colour.
_DAYLIGHT: dict[str, Any] = {"ambient": 32, "contrast": 125}


class Library:
    """Ids are places in these lists. The plan asks for objects by key, which is also the name unless one is given."""

    def __init__(self) -> None:
        self.objects: list[ObjectDefinition] = []
        self.models: list[Model] = []
        self.motions: list[Motion] = []
        self.varbits: list[Varbit] = []
        self.ids: dict[str, int] = {}

    def __getitem__(self, key: str) -> ObjectDefinition:
        return self.objects[self.ids[key]]

    def add(self, key: str, meshes: Mesh | Mapping[int, Mesh], motion: Motion | None = None, **fields: Any) -> None:
        """One mesh makes ordinary scenery; otherwise give one for each shape. `fields` go to the definition."""
        shapes, parts = (None, [meshes]) if isinstance(meshes, Mesh) else (tuple(meshes), list(meshes.values()))
        models = tuple(range(len(self.models), len(self.models) + len(parts)))
        self.models += [part.model(animated=motion is not None) for part in parts]
        if motion:
            fields["sequence"] = len(self.motions)
            self.motions.append(motion)
        self._define(key, ObjectDefinition(models=models, shapes=shapes, **_DAYLIGHT), fields)

    def vary(self, key: str, original: str, **fields: Any) -> None:
        """Another definition for the same models."""
        self._define(key, self[original], fields)

    def add_switch(self, key: str, *states: str) -> None:
        """An object that shows one of `states`, chosen by a varbit of its own."""
        self.vary(key, states[0], name=UNNAMED, models=(), shapes=None, actions=())
        self[key].varbit, self[key].states = len(self.varbits), (*(self.ids[state] for state in states), -1)
        self.varbits.append(Varbit(len(self.varbits), 0, (len(states) - 1).bit_length() - 1))

    def _define(self, key: str, template: ObjectDefinition, fields: dict[str, Any]) -> None:
        self.ids[key] = len(self.objects)
        self.objects.append(replace(template, **{"name": key, **fields}))
