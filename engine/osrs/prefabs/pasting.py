"""The part of an OSRS world that cuts prefabs out and puts them in."""

from collections.abc import Collection, Sequence
from dataclasses import replace as changed
from functools import cached_property

import numpy as np

from tilewright.engine.arguments import whole_numbers
from tilewright.engine.arrays import Array, mix
from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import first_few
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, WORLD_TILES, all_planes, region_id
from tilewright.engine.osrs.object_rules import COLUMN_LIMITS
from tilewright.engine.osrs.prefabs import ids, seating, twins
from tilewright.engine.osrs.prefabs.outlines import Outlines, sizes_of
from tilewright.engine.osrs.prefabs.prefab import FILLS, STEPS, OsrsPrefab, Outline, kinds_of, spans_of
from tilewright.engine.osrs.regions.region_world import RegionWorld
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.prefab_world import Lack, PrefabWorld, Replacements
from tilewright.engine.world.storage.chunks import by_chunk
from tilewright.engine.world.world import OBJECTS

MOST_LISTED = 8
LAYERS_IN = {
    "underlays": ("underlays",),
    "overlays": ("overlays", "overlay_shapes", "overlay_rotations"),
    "flags": ("flags",),
}


class OsrsPasting(RegionWorld, PrefabWorld[OsrsPrefab]):
    prefab_type = OsrsPrefab
    fills = FILLS
    paste_layers = ("heights", *LAYERS_IN, OBJECTS)
    definitions: Definitions

    def paste(
        self,
        stamp: OsrsPrefab,
        at: Sequence[int],
        turns: int = 0,
        mirror: bool = False,
        *,
        skip_empty: bool = False,
        layers: Collection[str] | None = None,
        replace: Replacements | None = None,
        skip_missing: bool = False,
        heights: seating.Seating = "absolute",
        lift: int = 0,
    ) -> Box:
        """`heights` keeps the prefab's own, seats it on the "ground", or does that and makes the land "blend" into
        its edge. It then goes `lift` higher.
        """
        stamp, layers = self.fitted(stamp, replace, skip_missing).turned(turns, mirror), self._chosen_layers(layers)
        if lacks := [lack for lack in self.lacking(stamp) if f"{lack.kind}s" in layers]:
            listed = first_few([f"{lack.kind} {lack.name}" for lack in lacks], MOST_LISTED)
            raise TilewrightError(
                f"{self.path} lacks {listed}. Map them with replace={{old: new}}, or pass skip_missing=True."
            )
        with self.store.announcing_later(), self.store.all_or_nothing():
            box = super().paste(stamp, at, skip_empty=skip_empty, layers=layers)
            if "heights" in layers:
                tiles = stamp.held & stamp.filled[::-1].cumsum(0)[::-1].astype(bool) if skip_empty else stamp.held
                seating.paste(self.store, box, stamp.layers[STEPS], tiles, heights, lift)
        return box

    def lacking(self, stamp: OsrsPrefab) -> list[Lack]:
        return ids.lacking(self.definitions, stamp)

    def paired(self, stamp: OsrsPrefab) -> OsrsPrefab:
        return twins.paired(self.definitions, self.fitted(stamp))

    def cell_of(self, at: Sequence[int]) -> Index:
        x, y = whole_numbers(at, 2, "A place is (x, y) in world tiles")
        return 0, x, y

    def place_of(self, cell: Index) -> Sequence[int]:
        return cell[1:]

    def require_cells(self, box: Box) -> None:
        self.require_area(Area.of_box(box))

    def require_area(self, area: Area) -> None:
        _require_on_the_map(area.box)
        for key, _, within in area.box.parts(REGION_SHAPE):
            if area.mask[within].any():
                self.require_region(region_id(key))

    def lift(self, stamp: OsrsPrefab, box: Box) -> None:
        """The land stays: its heights, and the underlays of plane 0."""
        for name, fill in FILLS.items():
            emptied = stamp.held & (np.arange(PLANES)[:, None, None] >= (name == "underlays"))
            self.store.write(name, box, np.where(emptied, fill, self.store.read(name, box, fill)))

    def _add(self, rows: Array) -> None:
        """Their ids are not checked, since real maps name objects that their cache lacks."""
        for key, places in by_chunk(self.cells_of(rows), REGION_SHAPE):
            _require_on_the_map(Box.of_chunk(key, REGION_SHAPE))
            self.require_region(region_id(key))
            if problem := self.read_regions[region_id(key)].problem:
                raise TilewrightError(f"{problem} Until then, paste without the objects.")
            self.store.exchange_rows(OBJECTS, key, rows[:0], rows[places])

    def box_around(self, rows: Array) -> Box:
        return all_planes(self.footprint_of(rows))

    def footprint_of(self, rows: Array) -> Box:
        """The box around the tiles that these objects cover."""
        across, along = spans_of(rows, sizes_of(kinds_of(rows)[0], self.definitions))
        cells = self.cells_of(rows)
        return Box.around(np.concatenate([cells, cells + np.c_[0 * across, across - 1, along - 1]]))

    @cached_property
    def _outlines(self) -> Outlines:
        return Outlines()

    def _outlines_of(self, rows: Array) -> dict[tuple[int, int], Outline]:
        return self._outlines.of(kinds_of(rows)[0], self.definitions)

    def area_of(self, box: Sequence[int] | Box | Area) -> Area:
        area = super().area_of(box)
        whole = all_planes(area.box)
        return area if whole == area.box else Area(whole, area.mask_in(whole))

    def _prefab_of(self, area: Area, layers: dict[str, Array], rows: Array) -> OsrsPrefab:
        names, steps = ids.names_in(self.definitions, layers, rows), seating.steps_in(self.store, area.box)
        return OsrsPrefab({**layers, STEPS: steps}, rows, self._outlines_of(rows), names)

    def _replaced(self, stamp: OsrsPrefab, replace: Replacements) -> OsrsPrefab:
        fitted = ids.replaced(self.definitions, stamp, replace)
        outlines = self._outlines_of(fitted.rows)
        return changed(fitted, outlines={kind: stamp.outlines.get(kind, ours) for kind, ours in outlines.items()})

    def _paste_cells(self, stamp: OsrsPrefab, box: Box, chosen: Array, layers: Collection[str]) -> Array:
        for key, _, within in box.parts(REGION_SHAPE):
            part, taken = box.overlap(Box.of_chunk(key, REGION_SHAPE)), chosen[within]
            for name in (name for layer in layers for name in LAYERS_IN.get(layer, ()) if taken.any()):
                values = np.where(taken, stamp.layers[name][within], self.store.read(name, part, FILLS[name]))
                if name in ("underlays", "overlays"):  # whose range depends on the region
                    planes, x, y = map(slice, *part)
                    self.layers[name][planes, x, y] = values
                else:
                    self.store.write(name, part, values)
        rows = stamp.rows_at(box.low)
        if OBJECTS in layers and len(rows):  # so that pasting twice never doubles an object
            there = self.rows_in(Box.around(self.cells_of(rows)))
            self.remove_rows(there["handle"][np.isin(_values(there), _values(rows))])
        return rows


def _values(rows: Array) -> Array:
    return mix(*(rows[column] for column in COLUMN_LIMITS))


def _require_on_the_map(box: Box) -> None:
    if min(box.low[1:]) < 0 or max(box.high[1:]) > WORLD_TILES:
        raise TilewrightError(f"That reaches off the map, whose x and y run from 0 to {WORLD_TILES - 1}. Move it.")
