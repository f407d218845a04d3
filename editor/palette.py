"""The object in hand, which the browser, the model viewer, the eyedropper and the place tool share."""

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import numpy as np

from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.catalogue import Catalogue, CatalogueJob
from tilewright.engine.osrs.regions import OBJECT
from tilewright.engine.osrs.shapes import SCENERY, shapes_of
from tilewright.engine.osrs.world import OsrsWorld


def osrs_world(document: Document) -> OsrsWorld:
    assert isinstance(document.world, OsrsWorld)
    return document.world


def offered_shapes(world: OsrsWorld, object_id: int) -> list[int]:
    look = world.definitions.shown(object_id)
    return shapes_of(look) if look else []


@dataclass
class Palette:
    object_id: int | None = None
    shape: int = SCENERY
    rotation: int = 0
    wants_search: bool = False  # asks the browser for the keyboard
    _catalogue: Future[Any] | None = None

    def choose(self, world: OsrsWorld, object_id: int, shape: int | None = None) -> None:
        """Keeps the shape in hand if the object has it."""
        shapes = offered_shapes(world, object_id)
        shape = self.shape if shape is None else shape
        self.object_id, self.shape = object_id, shape if shape in shapes or not shapes else shapes[0]

    def row(self, x: int, y: int, plane: int) -> Array:
        return np.array([(0, self.object_id, x, y, plane, self.shape, self.rotation)], OBJECT)

    def catalogue(self, document: Document) -> Catalogue | None:
        """None until it has been read, which waits for the scene unless the user is already searching."""
        if self._catalogue is None and (self.wants_search or not document.view.busy):
            self._catalogue = document.view.workers.submit(CatalogueJob(document.world.path))
        return self._catalogue.result() if self._catalogue and self._catalogue.done() else None
