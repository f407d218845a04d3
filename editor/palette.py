"""The object in hand, which the browser, the model viewer, the eyedropper and the place tool share."""

from concurrent.futures import Future
from typing import Any

import numpy as np
from msgspec import Struct

from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.catalogue import CatalogueJob, ObjectCatalogue
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.shapes import SCENERY, shapes_of
from tilewright.engine.osrs.world import OsrsWorld

MOST_RECENT = 60


def osrs_world(document: Document) -> OsrsWorld:
    assert isinstance(document.world, OsrsWorld)
    return document.world


def offered_shapes(world: OsrsWorld, object_id: int) -> list[int]:
    look = world.definitions.shown(object_id)
    return shapes_of(look) if look else []


class Palette(Struct):
    object_id: int | None = None
    shape: int = SCENERY
    rotation: int = 0
    snaps: bool = True  # whether walls and their decorations take their turn from where the cursor is
    recent: tuple[int, ...] = ()  # the ids placed, the latest first
    wants_search: bool = False  # asks the browser for the keyboard
    _catalogue: Future[Any] | None = None
    _updated: tuple[object, ObjectCatalogue] | None = None  # for these editions
    _edited: frozenset[int] = frozenset()  # every object that has had one

    def choose(self, world: OsrsWorld, object_id: int, shape: int | None = None) -> None:
        """Keeps the shape in hand if the object has it."""
        shapes = offered_shapes(world, object_id)
        shape = self.shape if shape is None else shape
        self.object_id, self.shape = object_id, shape if shape in shapes or not shapes else shapes[0]
        self.snaps = True

    def remember(self, object_id: int) -> None:
        self.recent = tuple(dict.fromkeys((object_id, *self.recent)))[:MOST_RECENT]

    def row(self, x: int, y: int, plane: int) -> Array:
        return np.array([(0, self.object_id, x, y, plane, self.shape, self.rotation)], OBJECT)

    def catalogue(self, document: Document) -> ObjectCatalogue | None:
        """None until it has been read, which waits for the nearest region unless the user is already searching."""
        view = document.view
        if self._catalogue is None and (self.wants_search or view.stream.shown or not view.busy):
            self._catalogue = view.workers.submit(CatalogueJob(osrs_world(document).files.cache.folder))
        if not self._catalogue or not self._catalogue.done():
            return None
        definitions = osrs_world(document).definitions
        if self._updated is None or self._updated[0] != definitions.editions:
            listed, self._edited = self._catalogue.result(), self._edited.union(definitions.editions)
            self._updated = definitions.editions, listed.updated(definitions, self._edited) if self._edited else listed
            if self.object_id in self._edited and definitions.objects[self.object_id] is None:
                self.object_id = None
        return self._updated[1]
