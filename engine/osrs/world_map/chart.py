"""Decides which sheets of the map to draw next, and keeps them in step with edits. No GL."""

import math
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import reduce
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import REGION_TILES, region_box, region_id, region_key
from tilewright.engine.osrs.heights import STORED
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.osrs.world_map.jobs import Drawing, RegionsJob, SheetJob, Sources
from tilewright.engine.osrs.world_map.sheet_files import SheetFiles
from tilewright.engine.osrs.world_map.sheets import COARSE, FINE, Patch, Sheet, regions_in
from tilewright.engine.workers import Workers
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.changes import CHUNKS, CellsChanged, Change, ValueChanged

SPARE_FINE = 32  # fine sheets that are kept though out of view
REGIONS_A_JOB = 6
JOBS_A_WORKER = 4  # enough waiting that none idles between slow frames
OVERHANG = 6  # tiles by which a floor's blend or an object's picture reaches past its own
READING_SHARE = 0.004  # seconds of an update, for each job that may run


class Chart:
    """The map of one plane. It holds no pixels: `update` hands each out once."""

    def __init__(self, world: OsrsWorld, workers: Workers, plane: int, kept_in: Path) -> None:
        self.plane = plane
        self.drawn: dict[Sheet, None] = {}  # fine ones by last use
        self.locked: set[int] = set()  # among the regions drawn
        self.problem: str | None = None  # why drawing has stopped
        self.busy = False  # whether the last update left work
        self.coarse = {Sheet.holding(region, COARSE) for region in world.regions}
        self.undrawn = set(self.coarse)
        self._world, self._workers = world, workers
        self._files = SheetFiles(kept_in, world.files)
        self._not_kept: set[Sheet] = set()
        self._stale: set[int] = set()
        # A coarse sheet and the fine ones in it have one job at a time, so an old picture never lands on a newer.
        self._running: dict[Sheet, Future[Drawing]] = {}
        self._trimmed = False
        self._map_changes = world.assets.map_changes
        world.store.listeners.append(self._note)

    def close(self) -> None:
        self._world.store.listeners.remove(self._note)
        for future in self._running.values():
            future.cancel()

    def update(self, middle: tuple[float, float], fine: Sequence[int], *, whole: bool, most_jobs: int) -> list[Patch]:
        """Works toward fine sheets of some regions and, with `whole`, all coarse ones; nearest a tile first."""
        wanted = {Sheet.holding(region, FINE) for region in fine}
        patches = self._finished(wanted)
        absent = [] if self.problem or not whole else sorted(self.undrawn, key=lambda sheet: _distance(sheet, middle))
        patches += self._read(absent, most_jobs * READING_SHARE)
        self._stale = {region for region in self._stale if self._concerns(region)}
        regions = self._stale | {region for region in fine if Sheet.holding(region, FINE) not in self.drawn}
        if not self.problem and len(self._running) < most_jobs:
            for sheet, job in self._jobs(regions, absent, middle):
                self._running[sheet] = self._workers.submit(job)
                if len(self._running) >= most_jobs:
                    break
        self.busy = not self.problem and bool(self._running or regions or (whole and self.undrawn))
        self._let_go(wanted)
        return patches

    def _jobs(
        self, regions: set[int], absent: list[Sheet], middle: tuple[float, float]
    ) -> Iterator[tuple[Sheet, SheetJob | RegionsJob]]:
        by_sheet: dict[Sheet, list[int]] = {}
        for region in sorted(regions, key=lambda region: _distance(Sheet.holding(region, FINE), middle)):
            by_sheet.setdefault(Sheet.holding(region, COARSE), []).append(region)
        for sheet, members in by_sheet.items():
            if sheet not in self._running:
                chosen = members[:REGIONS_A_JOB]
                self._stale.difference_update(chosen)
                yield sheet, RegionsJob(self._sources(reduce(Box.union, map(region_box, chosen))), chosen, self.plane)
        for sheet in absent:
            if sheet in self._not_kept and sheet not in self._running:
                trims, self._trimmed = not self._trimmed, True
                yield sheet, SheetJob(self._sources(sheet.box), sheet, self.plane, self._is_as_stored(sheet), trims)

    def _sources(self, box: Box) -> Sources:
        return Sources.around(self._world, box, self._files.folder)

    def _is_as_stored(self, sheet: Sheet) -> bool:
        if self._world.assets.map_changes:
            return False
        return self._world.store.touched.keys().isdisjoint(map(region_key, regions_in(sheet.box, 1)))

    def _read(self, absent: list[Sheet], seconds: float) -> list[Patch]:
        patches, deadline = [], time.perf_counter() + seconds
        for sheet in absent:
            if sheet not in self._not_kept and sheet not in self._running:
                if self._files.source is not self._world.files:  # it has been saved elsewhere
                    self._files = SheetFiles(self._files.folder, self._world.files)
                if kept := self._is_as_stored(sheet) and self._files.read(sheet, self.plane):
                    patches += self._take(Drawing([Patch(sheet, kept[0])], kept[1]), set())
                else:
                    self._not_kept.add(sheet)
                if time.perf_counter() > deadline:
                    break
        return patches

    def _finished(self, wanted: set[Sheet]) -> list[Patch]:
        patches = []
        for sheet in [sheet for sheet, future in self._running.items() if future.done()]:
            try:
                patches += self._take(self._running.pop(sheet).result(), wanted)
            except TilewrightError as error:
                self.problem = f"The map cannot be drawn. {error}"
        return patches

    def _take(self, drawing: Drawing, wanted: set[Sheet]) -> list[Patch]:
        self.locked.update(region for region, is_locked in drawing.locked.items() if is_locked)
        patches = [
            patch
            for patch in drawing.patches
            if patch.sheet in self.drawn or patch.sheet in wanted or (patch.sheet.span == COARSE and patch.is_whole)
        ]
        for patch in patches:
            self.drawn[patch.sheet] = None
            self.undrawn.discard(patch.sheet)
        return patches

    def _concerns(self, region: int) -> bool:
        """Whether a picture of a region exists or is coming."""
        coarse = Sheet.holding(region, COARSE)
        return coarse in self.drawn or coarse in self._running or Sheet.holding(region, FINE) in self.drawn

    def _let_go(self, wanted: set[Sheet]) -> None:
        for sheet in wanted.intersection(self.drawn):
            self.drawn[sheet] = self.drawn.pop(sheet)
        for sheet in [sheet for sheet in self.drawn if sheet.span == FINE and sheet not in wanted][:-SPARE_FINE]:
            del self.drawn[sheet]

    def _note(self, change: Change) -> None:
        if isinstance(change, CellsChanged):
            boxes = [] if change.layer == STORED else [change.box]
        elif isinstance(change, ValueChanged):
            regions = list(map(region_id, change.before ^ change.after)) if change.name == CHUNKS else []
            boxes = list(map(region_box, regions))
            self._stale.update(regions)
            self.coarse.update(Sheet.holding(region, COARSE) for region in regions)
            self.undrawn = self.coarse.difference(self.drawn)
            if self._map_changes != self._world.assets.map_changes:  # any region may hold the edited object
                self._map_changes = self._world.assets.map_changes
                self._stale.update(self._world.regions)
        else:
            boxes = self._world.scenery.reach(change)
        exists = self._world.store.exists
        self._stale.update(
            region for box in boxes for region in regions_in(box, OVERHANG) if exists(region_key(region))
        )


def _distance(sheet: Sheet, tile: tuple[float, float]) -> float:
    return math.dist([(at + sheet.span / 2) * REGION_TILES for at in sheet[:2]], tile)
