"""The checks of a cache, and the untouched maps that edits are compared with."""

from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.engine.osrs.assets import DEFINITIONS, MODELS_ADDED
from tilewright.engine.osrs.checks import ground, markers, objects
from tilewright.engine.osrs.checks.looks import Looks
from tilewright.engine.osrs.grid import REGION_SHAPE, all_planes
from tilewright.engine.osrs.heights import STORED
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.problem import Bounds, Check
from tilewright.engine.world.markers.collection import MARKERS
from tilewright.engine.world.object_table import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

FLOORS, WALKING = ("underlays", "overlays"), (OBJECTS, "flags", MARKERS)


class OsrsChecker:
    checks = (
        Check("Keys", objects.locked_regions, reach=0, reads=()),
        Check("Definitions and models", objects.unsound_looks, reach=0, reads=(OBJECTS,)),
        Check("Slots", objects.shared_slots, reach=0, reads=(OBJECTS,)),
        Check("Crowding", objects.crowded_tiles, reach=objects.LARGEST_FOOTPRINT, reads=(OBJECTS,)),
        Check("Decorations", objects.loose_decorations, reach=1, reads=(OBJECTS,)),
        Check("Bridges", ground.misplaced_bridges, reach=ground.STRETCH, reads=("flags", *FLOORS)),
        Check("Borders", ground.border_cliffs, reach=ground.STRETCH, reads=(STORED, *FLOORS)),
        Check("Spawns", markers.blocked_spawns, reach=objects.LARGEST_FOOTPRINT, inherited=False, reads=WALKING),
        Check("Reach", markers.unreachable_objects, reach=None, reads=WALKING),
    )

    def __init__(self, world: "OsrsWorld", key_file: Path | None) -> None:
        self._world = world
        self._key_file = key_file and key_file.absolute()
        self._original: OsrsWorld | None = None
        self._looks: tuple[tuple[object, ...], Looks] | None = None

    @property
    def has_base(self) -> bool:
        return self._world.path.absolute() != self._world.files.cache.path.absolute()

    @property
    def looks(self) -> Looks:
        world = self._world
        sources = world.definitions, world.definitions.additions
        if self._looks is None or self._looks[0] != sources:
            self._looks = sources, Looks(world)
        return self._looks[1]

    def bounds_of(self, box: Box) -> Bounds:
        return *box.low[1:], *box.high[1:]

    def around(self, box: Box, reach: int) -> Box:
        return all_planes(box.grown((0, reach, reach)))

    def edited(self) -> list[Index]:
        world = self._world
        if self._has_changed_looks():
            return world.chunk_keys()
        changed = [Box.of_chunk(key, REGION_SHAPE).grown((0, 1, 1)) for key in world.store.touched]
        changed += map(world.markers.cells_of, world.markers)
        return sorted({key for box in changed for key in world.chunk_keys_in(box)})

    def original(self, key: Index | None) -> "OsrsWorld | None":
        """A cache goes on showing the files as they were when it was opened, so this outlasts saves."""
        from tilewright.engine.osrs.world import OsrsWorld

        if self._original is None:
            self._original = OsrsWorld(self._world.files.cache.path, self._key_file)
            self._original.store.budget //= 4
        self._original.store.values[MARKERS] = self._world.markers.all  # so that reach has the same start
        return self._original if key is None or self._original.store.exists(key) else None

    def _has_changed_looks(self) -> bool:
        """Whether any of the game's own objects has been edited, which shows wherever it stands."""
        edited = self._world.definitions.additions.objects
        original = self.original(None) if edited else None
        return original is not None and any(id_ in original.definitions.objects.files for id_, _ in edited)

    def matters(self, value: str) -> bool:
        return value in (DEFINITIONS, MODELS_ADDED)

    def close(self) -> None:
        if self._original:
            self._original.close()
        self._original = None
