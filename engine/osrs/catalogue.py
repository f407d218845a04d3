"""Every object that can be placed, for searching."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.shapes import SHAPE_NAMES, shapes_of
from tilewright.engine.world.scenery import Workshop


@dataclass
class Catalogue:
    ids: Array
    shapes: Array  # a bit for each shape that has a model
    name_numbers: Array
    names: list[str]  # distinct; "" for objects without one

    def __post_init__(self) -> None:
        self._folded = np.array([name.casefold() for name in self.names], str)

    def search(self, text: str, shape: int | None = None) -> Array:
        """The entries that match every word by name, id or the name of a shape, best first."""
        text = " ".join(text.casefold().split())
        matches = np.ones(len(self.ids), bool) if shape is None else self.shapes >> shape & 1 > 0
        by_name = np.ones(len(self.names), bool)
        by_id = np.zeros(len(self.ids), bool)
        for word in text.split():
            named = np.strings.find(self._folded, word) >= 0
            shapes = sum(1 << number for number, name in enumerate(SHAPE_NAMES) if word in name.casefold())
            is_id = word.lstrip("#").isdecimal() and len(word) < 11
            numbered = self.ids == (int(word.lstrip("#")) if is_id else -1)
            matches &= named[self.name_numbers] | (self.shapes & shapes > 0) | numbered
            by_id |= numbered
            by_name &= named
        if text:
            fits = [self._folded == text, np.strings.startswith(self._folded, text), by_name]
            ranks = np.select(fits, [1, 2, 3], 4)
        else:
            ranks = np.where(self._folded == "", 2, 1)
        found = np.flatnonzero(matches)
        return found[np.argsort(np.where(by_id, 0, ranks[self.name_numbers])[found].astype(np.uint8), kind="stable")]


@dataclass
class CatalogueJob:
    folder: Path

    def __call__(self, workshop: Workshop) -> Catalogue:
        cache = Cache(self.folder)
        try:
            return read_catalogue(Definitions(cache))
        finally:
            cache.close()


def read_catalogue(definitions: Definitions) -> Catalogue:
    numbers: dict[str, int] = {}
    entries = []
    for object_id in definitions.objects.files:
        if (look := definitions.shown(object_id)) and look.models:
            name = definitions.name_of(object_id)
            number = numbers.setdefault("" if name == "null" else name, len(numbers))
            entries.append((object_id, sum(1 << shape for shape in shapes_of(look)), number))
    ids, shapes, name_numbers = np.array(entries, np.int32).reshape(-1, 3).T
    return Catalogue(ids, shapes, name_numbers, list(numbers))
