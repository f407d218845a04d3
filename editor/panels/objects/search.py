"""What the browser has been asked, and the entries of the catalogue that answer it."""

import math

import numpy as np
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import Palette
from tilewright.editor.panels.objects.favourites import Favourites
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.catalogue import ObjectCatalogue
from tilewright.engine.osrs.grid import all_planes
from tilewright.engine.world.box import Box
from tilewright.engine.world.sight import Category
from tilewright.systems.planning import focus_of

ANY_SHAPE = -1
ALL, FAVOURITES, RECENT, NEARBY = -1, -2, -3, -4
GROUPS = {
    ALL: "All objects",
    FAVOURITES: "Favourites",
    RECENT: "Recent",
    NEARBY: "Used nearby",
    Category.TREES: "Trees",
    Category.SCENERY: "Scenery",
    Category.WALLS: "Walls",
    Category.DOORS: "Doors and gates",
    Category.WALL_DECORATIONS: "Wall decorations",
    Category.ROOFS: "Roofs",
    Category.GROUND_DECORATIONS: "Ground decorations",
}
REACH, STRIDE = 24, 8  # tiles: how far is nearby, and by how much that place moves at a time


class Search(Struct):
    text: str = ""
    group: int = ALL
    shape: int = ANY_SHAPE
    entered: bool = False  # which waits if the catalogue is still being read
    found: Array = field(default_factory=lambda: np.empty(0, int))
    shapes: int = 0  # a bit for each shape in which something that matches the text and the group has a model
    followed: int | None = None  # the object that the results last scrolled to
    _asked: object = None
    _source: object = None
    _catalogue: object = None

    def answer(self, app: App, catalogue: ObjectCatalogue) -> bool:
        """True if the question is a new one."""
        asked, source = (self.text, self.group, self.shape), self._source_of(app)
        changed, self._catalogue = catalogue is not self._catalogue, catalogue
        fresh = asked != self._asked
        if fresh or changed or source != self._source:
            found = self._in_group(app, catalogue, catalogue.search(self.text))
            shapes = self.shapes_of(catalogue, found)
            self.shapes = int(np.bitwise_or.reduce(shapes))
            self.found = found if self.shape == ANY_SHAPE else found[shapes >> self.shape & 1 > 0]
            self._asked, self._source = asked, source
        return fresh

    def shapes_of(self, catalogue: ObjectCatalogue, entries: Array) -> Array:
        """Their shapes, as bits. A category leaves out those in which they would be something else."""
        return catalogue.shapes_as(self.group, entries) if self.group >= 0 else catalogue.shapes[entries]

    def _source_of(self, app: App) -> object:
        """What the group's members depend on."""
        document = app.document
        if self.group != NEARBY:
            return app.state(Favourites).ids, document.state(Palette).recent
        if document.world.store.editing:
            return self._source
        return _nearby_boxes(document), document.world.store.writes

    def _in_group(self, app: App, catalogue: ObjectCatalogue, found: Array) -> Array:
        if self.group == ALL:
            return found
        if self.group >= 0:
            return found[self.shapes_of(catalogue, found) > 0]
        lists = {FAVOURITES: app.state(Favourites).ids, RECENT: app.document.state(Palette).recent}
        ids = _used_nearby(app.document) if self.group == NEARBY else np.array(lists[self.group], int)
        found = found[np.isin(catalogue.ids[found], ids)]
        order = np.argsort(ids)
        return found[np.argsort(order[np.searchsorted(ids, catalogue.ids[found], sorter=order)])]


def _nearby_boxes(document: Document) -> list[Box]:
    """Around what the camera looks at, as far as that is shown."""
    x, y = (math.floor(at / STRIDE + 0.5) * STRIDE for at in focus_of(document.camera))
    box, shape = all_planes(Box.of_cell((0, x, y))).grown((0, REACH, REACH)), document.world.store.shape
    return [box.overlap(Box.of_chunk(key, shape)) for key in box.chunk_keys(shape) if key in document.view.stream.shown]


def _used_nearby(document: Document) -> Array:
    """Ids, the most used first."""
    used = [np.empty(0, int), *(document.world.rows_in(box)["id"] for box in _nearby_boxes(document))]
    ids, counts = np.unique(np.concatenate(used), return_counts=True)
    return ids[np.argsort(-counts, kind="stable")]
