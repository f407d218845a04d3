"""Copying and pasting, as far as it is the same in every kind of world."""

from abc import abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace as changed
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.placed import Placed
from tilewright.engine.world.prefab import MOST_PREFAB_CELLS, Prefab
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.world import OBJECTS, World

P = TypeVar("P", bound=Prefab)
Replacements: TypeAlias = Mapping[Any, int | str | None]  # by `Lack.key`; None leaves it out


class Lack(NamedTuple):
    """Something that a prefab names and a world does not have."""

    key: Hashable
    kind: str  # "tile", "object", "underlay" or "overlay"
    name: str


class PrefabWorld(World, Generic[P]):
    """A world that can copy and paste."""

    prefab_type: type[P]
    fills: ClassVar[Mapping[str, np.generic]]  # the stored layers, and what an empty cell holds in each
    paste_layers: ClassVar[tuple[str, ...]]

    def copy(self, box: Sequence[int] | Box | Area, also: Iterable[Placed] | Array = ()) -> P:
        """The cells and objects of a box, whose upper bounds are excluded, or of any area; `also` adds objects."""
        self._require_open()
        self.require_area(area := self.area_of(box))
        return self._taken(area, self.rows_on(area, also))

    def cut(self, box: Sequence[int] | Box | Area) -> P:
        """As `copy`, and takes that out of the world."""
        stamp, area = self.copy(box), self.area_of(box)
        with self.store.announcing_later(), self.store.all_or_nothing():
            self.lift(stamp, area.box)
            self.remove_rows(self.rows_on(area)["handle"])
        return stamp

    def copy_objects(self, objects: Iterable[Placed] | Array) -> P:
        """These objects, from `objects()` or by handle, without the cells that they stand on."""
        self._require_open()
        if not len(rows := self.rows_of(handles_of(objects))):
            raise TilewrightError("There are no objects to copy. Give some from objects() or place().")
        box = self.box_around(rows)
        return self._taken(self.area_of(Area(box, np.broadcast_to(False, box.shape))), rows)

    def paste(
        self,
        stamp: P,
        at: Sequence[int],
        turns: int = 0,
        mirror: bool = False,
        *,
        skip_empty: bool = False,
        layers: Collection[str] | None = None,
        replace: Replacements | None = None,
        skip_missing: bool = False,
    ) -> Box:
        """Replaces the cells and objects of a box whose low corner is `at`, and gives that box.

        With `skip_empty`, the prefab's empty cells change nothing, and objects that are there already stay.
        `layers` chooses among `paste_layers`. `replace` and `skip_missing` are as for `fitted`.
        """
        layers = self._chosen_layers(layers)
        stamp = self.fitted(stamp, replace, skip_missing).turned(turns, mirror)
        area = Area(Box.of_shape(stamp.size, self.cell_of(at)), stamp.held)
        self.require_area(area)
        with self.store.all_or_nothing():
            rows = self._paste_cells(stamp, area.box, area.mask & stamp.filled if skip_empty else area.mask, layers)
            if OBJECTS in layers:
                if not skip_empty:
                    self.remove_rows(self.rows_on(area)["handle"])
                self.add_rows(rows)
        return area.box

    def fitted(self, stamp: P, replace: Replacements | None = None, skip_missing: bool = False) -> P:
        """A prefab with some things exchanged for this world's, and with the rest of what it lacks left out."""
        if not isinstance(stamp, Prefab):
            raise TilewrightError(f"paste takes a prefab from copy() or load_prefab(), not {stamp!r:.40}.")
        if not isinstance(stamp, self.prefab_type):
            raise TilewrightError(f"That prefab is for {stamp.kind} worlds. Paste it into one of those.")
        if not isinstance(replace or {}, Mapping):
            raise TilewrightError(f"replace maps what the prefab names to what this world has, not {replace!r:.40}.")
        if replace:
            stamp = self._replaced(stamp, replace)
        if skip_missing and (lacks := self.lacking(stamp)):
            stamp = self._replaced(stamp, {lack.key: None for lack in lacks})
        return stamp

    def paired(self, stamp: P) -> P:
        """A prefab in which mirroring swaps each lopsided object for its mirrored twin, where this world has one."""
        return stamp

    def add_rows(self, rows: Array, handles: Array | None = None) -> Array:
        """Adds copies of these objects, and gives their handles: new ones, or those of objects just removed."""
        rows = rows.copy()
        rows["handle"] = self.store.new_handles(len(rows)) if handles is None else handles
        if len(rows):
            self._add(rows)
        return rows["handle"]

    def _add(self, rows: Array) -> None:
        self.put_rows(rows)

    def rows_on(self, area: Area, also: Iterable[Placed] | Array = ()) -> Array:
        rows, others = self.rows_within(area), handles_of(also)
        return join_rows([rows, self.rows_of(np.setdiff1d(others, rows["handle"]))]) if len(others) else rows

    def box_around(self, rows: Array) -> Box:
        """The box of a copy of these objects."""
        return Box.around(self.cells_of(rows))

    def place_of(self, cell: Index) -> Sequence[int]:
        """A cell as scripts write it, for `paste`."""
        return cell

    def require_area(self, area: Area) -> None:
        self.require_cells(area.box)

    def _chosen_layers(self, layers: Collection[str] | None) -> Collection[str]:
        names = self.paste_layers if layers is None else [layers] if isinstance(layers, str) else layers
        if not isinstance(names, Collection) or any(name not in self.paste_layers for name in names):
            raise TilewrightError(f"layers cannot be {layers!r:.60}. Choose among: {', '.join(self.paste_layers)}.")
        return names

    def _taken(self, area: Area, rows: Array) -> P:
        rows["handle"] = 0
        for column, start in zip(self.cell_columns, area.box.low, strict=True):
            rows[column] -= start
        layers = {name: self.store.read(name, area.box, fill) for name, fill in self.fills.items()}
        if area.mask.all():
            return self._prefab_of(area, layers, rows)
        for name, layer in layers.items():
            layer[~area.mask] = self.fills[name]
        return changed(self._prefab_of(area, layers, rows), mask=area.mask)

    def area_of(self, box: Sequence[int] | Box | Area) -> Area:
        """The same cells, in the box that their prefab will have."""
        bounds = box.box if isinstance(box, Area) else box if isinstance(box, Box) else self.box_of(box)
        if not 0 < bounds.volume <= MOST_PREFAB_CELLS:
            raise TilewrightError(
                f"A prefab holds 1 to {MOST_PREFAB_CELLS:,} cells, not {bounds.volume:,}. Check the box."
            )
        return box if isinstance(box, Area) else Area.of_box(bounds)

    @abstractmethod
    def lift(self, stamp: P, box: Box) -> None:
        """Empties the cells that a prefab was copied from."""

    @abstractmethod
    def lacking(self, stamp: P) -> list[Lack]:
        """What a prefab names that this world does not have."""

    @abstractmethod
    def cell_of(self, at: Sequence[int]) -> Index:
        """The cell meant by a place as scripts write it."""

    @abstractmethod
    def require_cells(self, box: Box) -> None:
        """Raises unless the world has all of these cells."""

    @abstractmethod
    def _replaced(self, stamp: P, replace: Replacements) -> P: ...

    @abstractmethod
    def _prefab_of(self, area: Area, layers: dict[str, Array], rows: Array) -> P: ...

    @abstractmethod
    def _paste_cells(self, stamp: P, box: Box, chosen: Array, layers: Collection[str]) -> Array:
        """Writes the chosen cells, and gives the prefab's objects in their places and with this world's ids."""


def handles_of(objects: Iterable[Placed] | Array) -> Array:
    if isinstance(objects, np.ndarray):
        return np.unique(objects)
    try:
        return np.unique(np.array([obj.handle for obj in objects], np.uint32))
    except (TypeError, AttributeError):
        raise TilewrightError(f"Give a list of objects from objects() or place(), not {objects!r:.40}.") from None
