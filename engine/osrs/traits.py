"""How OSRS objects and tiles are told apart, for selecting and finding."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import EVERYWHERE, PLANES, REGION_SHAPE, all_planes, region_id
from tilewright.engine.osrs.scene.categories import named_category, placed_categories, rooftops
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.osrs.shapes import SHAPE_NAMES, shapes_of
from tilewright.engine.world.area import Area, maskable
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.sight import Category, Sight

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

UNKNOWN = -1
PLACED = placed_categories(*np.indices((len(Category), len(SHAPE_NAMES)))).astype(np.int8)  # by name, then shape


class OsrsTraits:
    up = 0
    bare = -1
    bounds = EVERYWHERE
    categories: Sequence[Category] = tuple(Category)

    def __init__(self, world: "OsrsWorld") -> None:
        self.floors: Mapping[str, str] = {"overlays": "Overlay", "underlays": "Underlay"}
        self._world = world
        self._kinds = np.empty(0, np.int8)  # by id; the last stands for all that the cache lacks
        self._kinds_for: object = None

    def existing(self, area: Area) -> Area | None:
        if (inside := area.cut_to(self.bounds)) is None:
            return None
        gaps = [part for key, _, part in inside.box.parts(REGION_SHAPE) if not self._world.store.exists(key)]
        if not gaps:
            return inside
        mask = inside.mask_in(maskable(inside.box))
        for gap in gaps:
            mask[gap] = False
        return Area.of_mask(inside.box, mask)

    def categories_of(self, rows: Array) -> Array:
        definitions = self._world.definitions
        if self._kinds_for != (source := (definitions, definitions.editions, dict(definitions.varps))):
            self._kinds_for = source
            self._kinds = np.full(max(definitions.objects.files, default=0) + 2, UNKNOWN, np.int8)
        ids = np.minimum(rows["id"], len(self._kinds) - 1, dtype=np.intp)
        for id_ in np.unique(ids[self._kinds.take(ids) == UNKNOWN]).tolist():
            look = definitions.shown(id_)
            self._kinds[id_] = named_category(look.name, look.actions) if look else Category.SCENERY
        return PLACED[self._kinds.take(ids), rows["shape"]]

    def actions_of(self, object_id: int) -> Sequence[str]:
        look = self._world.definitions.shown(object_id)
        return look.actions if look else ()

    def hidden(self, rows: Array, sight: Sight, highest: int) -> Array:
        hidden = np.isin(rows["plane"], list(sight.hidden_planes))
        if sight.hidden_categories:
            hidden |= np.isin(self.categories_of(rows), list(sight.hidden_categories))
        roofless = Category.ROOFS in sight.hidden_categories
        if len(rows) and (roofless or highest < PLANES - 1):
            cells = self._world.cells_of(rows)
            box = all_planes(Box.around(cells))
            window, places = Window.flat(box, self._world.store.chunk), tuple((cells - box.low).T)
            hidden |= window.levels(box)[places] > highest
            if roofless:
                hidden |= rooftops(window, box)[places]
        return hidden

    def tile_ids(self, box: Box) -> Array | None:
        return None

    def editable(self, box: Box, level: int) -> Array:
        return np.broadcast_to(np.arange(box.low[0], box.high[0])[:, None, None] == level, box.shape)

    def uses(self, layer: str, value: int, box: Box) -> Array:
        return self._world.store.read(layer, box, np.int32(-2)) == value

    def swap(self, layer: str, area: Area, value: int) -> None:
        floors, index = self._world.layers[layer], area.box.within(self.bounds)
        floors[index] = np.where(area.mask, np.array(value), floors[index])

    def misfits(self, rows: Array) -> Array:
        ids, places = np.unique(rows["id"], return_inverse=True)
        looks = map(self._world.definitions.shown, ids.tolist())
        # One without any model, such as a blocker, is meant to be unseen in every shape.
        shapes = [sum(1 << shape for shape in shapes_of(look)) if look and look.models else -1 for look in looks]
        return np.array(shapes, int)[places] >> rows["shape"] & 1 == 0

    def misfit_reason(self, rows: Array) -> str:
        return f"no model as {', '.join(SHAPE_NAMES[shape] for shape in np.unique(rows['shape']).tolist())}"

    def lock_of(self, key: Index, *, objects: bool) -> str | None:
        readable = self._world.store.chunk(key) is not None
        region = self._world.read_regions.get(region_id(key))
        return region.problem if region and (objects or not readable) else None

    def chunk_name(self, key: Index) -> str:
        return f"Region {region_id(key)}"
