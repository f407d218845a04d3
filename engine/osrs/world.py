"""An Old School RuneScape cache as a world."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import cache_saving
from tilewright.engine.osrs.assets import Assets
from tilewright.engine.osrs.cache import Cache, keys_of
from tilewright.engine.osrs.checks.checker import OsrsChecker
from tilewright.engine.osrs.definitions import Definitions, NewFloors
from tilewright.engine.osrs.describing import OsrsDescriber
from tilewright.engine.osrs.floor_layers import FloorLayer, OverlayLayer
from tilewright.engine.osrs.formats.terrain import MAX_OVERLAY, MAX_UNDERLAY
from tilewright.engine.osrs.grid import (
    EVERYWHERE,
    PLANES,
    WORLD_TILES,
    region_box,
)
from tilewright.engine.osrs.heights import HeightLayer
from tilewright.engine.osrs.object_rules import check_rows, column_value
from tilewright.engine.osrs.placed import PlacedObject, placed_objects
from tilewright.engine.osrs.prefabs.pasting import OsrsPasting
from tilewright.engine.osrs.regions import editing
from tilewright.engine.osrs.regions.files import OBJECT, RegionFiles
from tilewright.engine.osrs.revision import revision_of
from tilewright.engine.osrs.scene.collision import CollisionLayer
from tilewright.engine.osrs.scene.scenery import OsrsScenery
from tilewright.engine.osrs.shapes import SCENERY, turned
from tilewright.engine.osrs.tools.floors import FLOORS
from tilewright.engine.osrs.traits import OsrsTraits
from tilewright.engine.world.box import Box
from tilewright.engine.world.journal.values import ValueCodec
from tilewright.engine.world.layers import Axis, Layer, Space
from tilewright.engine.world.saving.side_files import SideFiles

if TYPE_CHECKING:
    from tilewright.engine.osrs.merging.ledger import CacheLedger
    from tilewright.engine.osrs.project.project import Project


class OsrsWorld(OsrsPasting):
    kind = "osrs"
    object_type = OBJECT
    cell_columns = ("plane", "x", "y")
    after_saving = "Restart the game server so that it sends the new maps."
    scenery: OsrsScenery
    project: "Project | None" = None  # with one, `path` is its folder, and `files` are its base's
    checker: OsrsChecker

    def __init__(self, folder: Path, key_file: Path | None = None) -> None:
        cache = Cache(folder)
        try:
            self._key_file = keys_of(cache, key_file)
            files = RegionFiles(cache, self._key_file.keys)
            if not files.ids:
                raise TilewrightError(f"{folder} holds no maps. Use a complete cache.")
        except TilewrightError:
            cache.close()
            raise
        super().__init__(folder, files)
        self.key_path = key_file
        self.side_files = SideFiles(self, cache.pending_beside())
        self.definitions = Definitions(cache)
        self.store.values[FLOORS] = ()
        self.assets = Assets(self)
        self.scenery = OsrsScenery(self)
        self.describer = OsrsDescriber(self)
        self.traits = OsrsTraits(self)
        self.checker = OsrsChecker(self, key_file)
        axes = Axis("plane", PLANES), Axis("x", WORLD_TILES, True), Axis("y", WORLD_TILES, True)
        space = Space(axes, self.require_regions)
        self.heights = HeightLayer(self.store, space)
        self.underlays = FloorLayer("underlays", self.store, space, MAX_UNDERLAY, self._is_wide)
        self.overlays = OverlayLayer("overlays", self.store, space, MAX_OVERLAY, self._is_wide)
        self.overlay_shapes = Layer("overlay_shapes", self.store, space, 0, 11)
        self.overlay_rotations = Layer("overlay_rotations", self.store, space, 0, 3)
        self.flags = Layer("flags", self.store, space, 0, 31)
        self.collision = CollisionLayer(self.store, space, lambda: self.definitions)
        layers = self.heights, self.underlays, self.overlays, self.overlay_shapes, self.overlay_rotations, self.flags
        self.layers = {layer.name: layer for layer in (*layers, self.collision)}

    @cached_property
    def ledger(self) -> "CacheLedger":
        from tilewright.engine.osrs.merging.ledger import CacheLedger

        return CacheLedger(self)

    @property
    def new_floors(self) -> NewFloors:
        return self.store.values[FLOORS]

    def about(self) -> dict[str, str | int]:
        cache, lacking = self.files.cache, self.files.not_stored
        about: dict[str, str | int] = {"layout": cache.layout.value, "revision": self._revision}
        about |= {"base": str(cache.path)} if self.project else {}
        return about | {"regions_not_stored": lacking} if lacking else about

    @cached_property
    def _revision(self) -> str:
        return revision_of(self.files.cache)

    @property
    def warnings(self) -> list[str]:
        """What could not be read, among the regions read so far."""
        return self.warnings_in(EVERYWHERE)

    def warnings_in(self, box: Box) -> list[str]:
        troubled = sorted((id_, region.problem) for id_, region in self.read_regions.items() if region.problem)
        problems = [problem for id_, problem in troubled if box.holds(region_box(id_).low)]
        problems += self.project.outcome.notes if self.project else []
        return [each for each in (self.definitions.objects.problem, self.side_files.problem, *problems) if each]

    def create_region(self, region: int, height: int = 0, underlay: int | None = None, sea: bool = False) -> None:
        """Adds level ground, of grass unless an underlay is given. With `sea`, it is an island with a beach."""
        self._require_editing()
        editing.create(self, region, height, underlay, sea)

    def copy_region(self, source: int, target: int) -> None:
        """Adds a region with all the planes and objects of another."""
        self._require_editing()
        editing.copy(self, source, target)

    def delete_region(self, region: int) -> None:
        self._require_editing()
        editing.delete(self, region)

    def place(self, id: int, x: int, y: int, plane: int = 0, shape: int = SCENERY, rotation: int = 0) -> PlacedObject:
        """Adds an object with its south-west corner on a tile."""
        self._require_editing()
        values = {"id": id, "x": x, "y": y, "plane": plane, "shape": shape, "rotation": rotation}
        row = (int(self.store.new_handles(1)[0]), *(column_value(*pair) for pair in values.items()))
        rows = np.array([row], OBJECT)
        self.put_rows(rows)
        return placed_objects(self, rows)[0]

    def objects(
        self,
        *,
        region: int | None = None,
        box: Sequence[int] | None = None,
        id: int | None = None,
        name: str | None = None,
        shape: int | None = None,
        plane: int | None = None,
    ) -> list[PlacedObject]:
        """The objects that pass every filter, as a snapshot. `name` is a whole name in any case."""
        self._require_open()
        area = EVERYWHERE if box is None else self.box_of(box)
        if region is not None:
            self._require_listed(region := whole_number("A region id", region))
            area = area.overlap(region_box(region))
        rows = self._matching(area, name, {"id": id, "shape": shape, "plane": plane})
        if region is not None and not len(rows) and region in self.read_regions:
            self.require_region(region)  # which says so if it cannot be read
        return placed_objects(self, rows)

    def placed(self, rows: Array) -> list[PlacedObject]:
        return placed_objects(self, rows)

    def name_of(self, object_id: int) -> str:
        return self.definitions.name_of(object_id)

    def sequence_of(self, object_id: int) -> int:
        definition = self.definitions.objects[object_id]
        return definition.sequence if definition else -1

    def _value_codecs(self) -> dict[str, ValueCodec]:
        return self.assets.journal_codecs()

    def turned_rows(self, rows: Array, steps: int) -> Array:
        rows = rows.copy()
        pairs = [turned(shape, rotation, steps) for shape, rotation in rows[["shape", "rotation"]].tolist()]
        rows["shape"], rows["rotation"] = np.array(pairs).reshape(-1, 2).T
        return rows

    def check_rows(self, rows: Array) -> None:
        check_rows(self, rows)

    def save_as_project(self, path: str | Path) -> None:
        """Writes the unsaved edits to a new project on this cache, and goes on working in that."""
        from tilewright.engine.osrs.project.manifest import Base
        from tilewright.engine.osrs.project.project import Project

        self._require_idle("save")
        project = self.project or Project(self, Base(self.path, self.key_path))
        project.save_new(folder := Path(path).absolute())
        self.keep_in(project, folder)
        self.history.mark_saved()

    def keep_in(self, project: "Project", folder: Path) -> None:
        self.project, self.path, self.after_saving = project, folder, ""

    def _write(self, overwrite: bool) -> None:
        if self.project:
            self.project.save(overwrite)
        else:
            cache_saving.save(self, overwrite)

    def _write_copy(self, path: Path) -> None:
        if self.project:
            self.project.save_new(path)
        else:
            cache_saving.save_copy(self, path)

    def _release(self) -> None:
        self.files.cache.close()
        self.store.close()
