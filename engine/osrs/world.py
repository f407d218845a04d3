"""An Old School RuneScape cache as a world."""

import operator
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, find_key_file, read_key_file
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.describing import OsrsDescriber
from tilewright.engine.osrs.floor_layers import FloorLayer, OverlayLayer
from tilewright.engine.osrs.formats.terrain import MAX_OVERLAY, MAX_UNDERLAY
from tilewright.engine.osrs.grid import (
    PLANES,
    REGION_SHAPE,
    REGION_TILES,
    WORLD_TILES,
    region_at,
    region_box,
    region_id,
    region_key,
)
from tilewright.engine.osrs.heights import HeightLayer
from tilewright.engine.osrs.object_rules import COLUMN_LIMITS, column_value, whole_number
from tilewright.engine.osrs.placed import PlacedObject
from tilewright.engine.osrs.region_saving import EditedFile, edited_files, group_writes, mark_saved
from tilewright.engine.osrs.regions import OBJECT, Region, RegionFiles
from tilewright.engine.osrs.scene.scenery import OsrsScenery
from tilewright.engine.osrs.shapes import SCENERY, turned
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.chunks import Chunk
from tilewright.engine.world.layers import Axis, Layer, Space
from tilewright.engine.world.world import World

EVERYWHERE = Box((0, 0, 0), (PLANES, WORLD_TILES, WORLD_TILES))
LUMBRIDGE = 12850


class OsrsWorld(World):
    kind = "osrs"
    object_type = OBJECT
    cell_columns = ("plane", "x", "y")
    after_saving = "Restart the game server so that it sends the new maps."
    scenery: OsrsScenery

    def __init__(self, folder: Path, key_file: Path | None = None) -> None:
        cache = Cache(folder)
        try:
            self._key_file = read_key_file(key_file or find_key_file(folder))
            self.files = RegionFiles(cache, self._key_file.keys)
            if not self.files.ids:
                raise TilewrightError(f"{folder} holds no maps. Use a complete cache.")
        except TilewrightError:
            cache.close()
            raise
        super().__init__(folder, REGION_SHAPE)
        self.definitions = Definitions(cache)
        self.read_regions: dict[int, Region] = {}
        self.scenery = OsrsScenery(self)
        self.describer = OsrsDescriber(self)
        axes = Axis("plane", PLANES), Axis("x", WORLD_TILES, True), Axis("y", WORLD_TILES, True)
        space = Space(axes, self.require_regions)
        self.heights = HeightLayer(self.store, space)
        self.underlays = FloorLayer("underlays", self.store, space, MAX_UNDERLAY, self._is_wide)
        self.overlays = OverlayLayer("overlays", self.store, space, MAX_OVERLAY, self._is_wide)
        self.overlay_shapes = Layer("overlay_shapes", self.store, space, 0, 11)
        self.overlay_rotations = Layer("overlay_rotations", self.store, space, 0, 3)
        self.flags = Layer("flags", self.store, space, 0, 31)
        layers = self.heights, self.underlays, self.overlays, self.overlay_shapes, self.overlay_rotations, self.flags
        self.layers = {layer.name: layer for layer in layers}

    @property
    def regions(self) -> list[int]:
        """The ids of all regions, sorted."""
        return list(self.files.ids)

    @property
    def warnings(self) -> list[str]:
        """What could not be read, among the regions read so far."""
        return self.warnings_in(EVERYWHERE)

    def warnings_in(self, box: Box) -> list[str]:
        regions = sorted(self.read_regions.items())
        problems = [region.problem for id_, region in regions if box.holds(region_box(id_).low)]
        return [problem for problem in (self.definitions.objects.problem, *problems) if problem]

    def place(self, id: int, x: int, y: int, plane: int = 0, shape: int = SCENERY, rotation: int = 0) -> PlacedObject:
        """Adds an object with its south-west corner on a tile."""
        self._require_open()
        self.store.require_transaction()
        values = {"id": id, "x": x, "y": y, "plane": plane, "shape": shape, "rotation": rotation}
        row = (int(self.store.new_handles(1)[0]), *(column_value(*pair) for pair in values.items()))
        rows = np.array([row], OBJECT)
        self.put_rows(rows)
        return self._snapshots(rows)[0]

    def remove(self, obj: PlacedObject) -> None:
        self._require_open()
        self.store.require_transaction()
        if not isinstance(obj, PlacedObject):
            raise TilewrightError(f"remove takes one object from place() or objects(), not {obj!r:.40}.")
        handles = np.array([obj.handle])
        if obj._world is not self or not len(self.rows_of(handles)):
            raise TilewrightError(f"{obj} is not in this world. It may have been removed already.")
        self.remove_rows(handles)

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
            region = whole_number("A region id", region)
            self.require_region(region)
            area = area.overlap(region_box(region))
        rows = self.rows_in(area)
        for column, value in (("id", id), ("shape", shape), ("plane", plane)):
            if value is not None:
                rows = rows[rows[column] == whole_number(f"An object's {column}", value)]
        if name is not None:
            if not isinstance(name, str):
                raise TilewrightError(f"An object's name must be text, not {name!r:.40}. For a number, use id=.")
            named = [id_ for id_ in np.unique(rows["id"]).tolist() if self.name_of(id_).casefold() == name.casefold()]
            rows = rows[np.isin(rows["id"], named)]
        return self._snapshots(rows)

    def _snapshots(self, rows: Array) -> list[PlacedObject]:
        names = {id_: self.name_of(id_) for id_ in np.unique(rows["id"]).tolist()}
        return [
            PlacedObject(self, handle, id_, x, y, plane, shape, rotation, names[id_])
            for handle, id_, x, y, plane, shape, rotation in rows.tolist()
        ]

    def name_of(self, object_id: int) -> str:
        return self.definitions.name_of(object_id)

    def sequence_of(self, object_id: int) -> int:
        definition = self.definitions.objects[object_id]
        return definition.sequence if definition else -1

    def chunk_keys(self) -> list[Index]:
        return [region_key(region) for region in self.files.ids]

    def box_of(self, bounds: Sequence[int]) -> Box:
        try:
            west, south, east, north = map(operator.index, bounds)
        except (TypeError, ValueError):
            raise TilewrightError(f"A box is (x0, y0, x1, y1) in world tiles, not {bounds!r}.") from None
        return Box((0, west, south), (PLANES, east, north))

    def block(self, at: Sequence[int] | None, radius: int) -> Box:
        if at is None:
            ids = self.files.ids
            region = LUMBRIDGE if LUMBRIDGE in ids else ids[len(ids) // 2]
        elif len(at) == 1:
            region = at[0]
        elif len(at) == 2 and all(0 <= value < WORLD_TILES for value in at):
            region = region_at(*at)
        else:
            raise TilewrightError(f"Give a region id, or world X,Y with each in 0 to {WORLD_TILES - 1}.")
        self._require_listed(region)
        return region_box(region).grown((0, radius * REGION_TILES, radius * REGION_TILES))

    def require_region(self, region: int) -> None:
        self._require_open()
        self._require_listed(region)
        if self.store.chunk(region_key(region)) is None:
            raise TilewrightError(self.read_regions[region].problem)

    def require_regions(self, box: Box) -> None:
        for key in box.chunk_keys(REGION_SHAPE):
            self.require_region(region_id(key))

    def adopt(self, region: Region) -> None:
        """Takes a region that was decoded elsewhere, unless it has been read here meanwhile."""
        if self.read_regions.setdefault(region.id, region) is region and region.chunk:
            self.store.adopt(region.chunk)

    def _require_listed(self, region: int) -> None:
        if not self.files.exists(region_key(region)):
            _, x, y = region_key(region)
            nearest = min(self.files.ids, key=lambda other: ((other >> 8) - x) ** 2 + ((other & 255) - y) ** 2)
            raise TilewrightError(f"Region {region} does not exist in {self.path}. The nearest that does is {nearest}.")

    def _is_wide(self, key: Index) -> bool:
        return self.read_regions[region_id(key)].wide

    def _load_chunk(self, key: Index) -> Chunk | None:
        if not self.files.exists(key):
            return None
        if (region := region_id(key)) not in self.read_regions:
            self.read_regions[region] = self.files.read(region)
        return self.read_regions[region].chunk

    def turned_rows(self, rows: Array, steps: int) -> Array:
        rows = rows.copy()
        pairs = [turned(shape, rotation, steps) for shape, rotation in rows[["shape", "rotation"]].tolist()]
        rows["shape"], rows["rotation"] = np.array(pairs).reshape(-1, 2).T
        return rows

    def check_rows(self, rows: Array) -> None:
        for column in COLUMN_LIMITS:
            for value in set(rows[column].tolist()):
                column_value(column, value)
        for region in {region_at(x, y) for x, y in zip(rows["x"].tolist(), rows["y"].tolist(), strict=True)}:
            self.require_region(region)
            if problem := self.read_regions[region].problem:
                raise TilewrightError(problem)
        # Real maps name objects that their cache lacks. Those may be moved, but no new ones added.
        for object_id in set(rows["id"].tolist()):
            if object_id not in self.definitions.objects.files and object_id not in self.rows_of(rows["handle"])["id"]:
                raise TilewrightError(f"{self.path} has no object {object_id}. Use an id from the object browser.")

    def _write(self, overwrite: bool) -> None:
        if edited := self._edited_files():
            # An overwrite goes on top of what is on disk now, where groups may have other ids.
            cache = Cache(self.path) if overwrite else self.files.cache
            cache.write(group_writes(edited, cache, self.files.keys, overwrite=overwrite), overwrite=overwrite)
            mark_saved(edited)
            if overwrite:
                self._switch_to(cache)

    def _write_copy(self, path: Path) -> None:
        edited = self._edited_files()
        cache = self.files.cache.copy_to(
            path, self._key_file.data, lambda copy: group_writes(edited, copy, self.files.keys, overwrite=True)
        )
        mark_saved(edited)
        self._switch_to(cache)

    def _edited_files(self) -> list[EditedFile]:
        return edited_files(self.read_regions[region_id(key)] for key in sorted(self.store.touched))

    def _switch_to(self, cache: Cache) -> None:
        self._release()
        self.files, self.definitions = RegionFiles(cache, self.files.keys), Definitions(cache)
        self.scenery.forget_files()

    def _release(self) -> None:
        self.files.cache.close()
