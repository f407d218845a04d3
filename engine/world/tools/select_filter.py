"""Which objects and tiles a selection or a search takes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area, maskable
from tilewright.engine.world.sight import Category
from tilewright.engine.world.world import World


@dataclass(frozen=True)
class Filter:
    """All of it must hold. What is left empty lets everything pass."""

    categories: Collection[Category | str] = ()  # as in "trees" or "wall decorations"; "ground" is the tiles
    name: str = ""  # part of one, in any case
    ids: Collection[int] = ()
    action: str = ""  # part of one, in any case
    planes: Collection[int] = ()  # or the levels of a block map
    tiles: bool = True
    objects: bool = True

    def __post_init__(self) -> None:
        for name in ("categories", "ids", "planes"):
            if isinstance(given := getattr(self, name), str | int):
                object.__setattr__(self, name, (given,))
        object.__setattr__(self, "categories", tuple(sorted(map(_category, self.categories))))

    @property
    def names_things(self) -> bool:
        return bool(self.name.strip() or len(self.ids) or self.action.strip())

    def rows(self, world: World, rows: Array) -> Array:
        """Those of the objects that pass."""
        traits = world.traits
        if not self.objects:
            return rows[:0]
        if len(self.planes):
            rows = rows.compress(np.isin(rows[world.cell_columns[traits.up]], list(self.planes)))
        if self.categories:
            rows = rows.compress(
                np.isin(np.arange(len(Category)), list(map(int, self.categories))).take(traits.categories_of(rows))
            )
        return rows.compress(self._passing(world, rows["id"])) if self.names_things else rows

    def cells(self, world: World, area: Area) -> Area | None:
        """Those of the cells that pass. Asking for things by name leaves out tiles that have no names."""
        if not self.tiles or (self.categories and Category.GROUND not in self.categories):
            return None
        if self.names_things:
            if (ids := world.traits.tile_ids(maskable(area.box))) is None:
                return None
            mask = area.mask & (ids != world.traits.bare)
            mask[mask] = self._passing(world, ids[mask])
            if (named := Area.of_mask(area.box, mask)) is None:
                return None
            area = named
        return on_levels(world, area, self.planes.__contains__) if len(self.planes) else area

    def _passing(self, world: World, ids: Array) -> Array:
        name, action, wanted = self.name.strip().casefold(), self.action.strip().casefold(), np.unique(ids).tolist()
        if len(self.ids):
            wanted = list(set(self.ids).intersection(wanted))
        if name:
            wanted = [id_ for id_ in wanted if name in world.name_of(id_).casefold()]
        if action:
            wanted = [id_ for id_ in wanted if action in "\n".join(world.traits.actions_of(id_)).casefold()]
        return np.isin(ids, wanted)


def on_levels(world: World, area: Area, wanted: Callable[[int], bool]) -> Area | None:
    up = world.traits.up
    kept = np.array([wanted(level) for level in range(area.box.low[up], area.box.high[up])])
    if kept.all():
        return area
    lanes = kept.reshape([-1 if axis == up else 1 for axis in range(3)])
    return Area.of_mask(maskable(area.box), area.mask & lanes)


def _category(given: Category | str) -> Category:
    if isinstance(given, Category):
        return given
    if (name := str(given).strip().upper().replace(" ", "_")) not in Category.__members__:
        known = ", ".join(each.name.lower().replace("_", " ") for each in Category)
        raise TilewrightError(f"There is no category {given!r:.40}. Use one of: {known}.")
    return Category[name]


EVERYTHING = Filter()
