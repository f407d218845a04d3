"""The regions around a tile as a player meets them: with doors that open and stairs that lead somewhere."""

from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.grid import BRIDGE, REGION_SHAPE, REGION_TILES, all_planes, region_at, region_box
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.scene.collision import BY_FLOOR, collision_in, traits_of
from tilewright.engine.osrs.walking.routes import STEPS, WHOLE_TILE, Routes
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.running import Work
from tilewright.engine.world.flood import UNSEEN, waves
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import Chunk, join_rows

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

RADIUS = 2  # regions
STAIRWELL = 4  # tiles between the two ends of a flight
ACTS, CROSSES, UP, DOWN = 1, 2, 4, 8
CROSSINGS = ("climb-over", "climb-through", "cross", "go-through", "jump", "pass", "squeeze", "walk-")
WAVES_A_TURN = 40


class District(Struct):
    routes: Routes
    usable: Array  # the objects that have actions
    uses: Array  # for each: what those do, as bits
    planes: Array  # for each: the plane that it is met on
    owners: Array  # with `stands`: an object, and the number of a tile from which it can be used
    stands: Array

    def flood(self, seen: Array, seeds: Array) -> Work[None]:
        """Marks all that can be reached from these tiles, on any plane."""
        climbed = self.uses & (UP | DOWN) == 0
        while len(seeds):
            for count, _ in enumerate(waves(seen, seeds, self.routes.onward)):
                if count % WAVES_A_TURN == 0:
                    yield
            flights = np.flatnonzero(self.used(seen) & ~climbed)
            climbed[flights] = True
            seeds = self.stands[np.isin(self.owners, self.other_ends(flights))]

    def used(self, seen: Array) -> Array:
        return np.bincount(self.owners[seen[self.stands] != UNSEEN], minlength=len(self.usable)) > 0

    def other_ends(self, flights: Array) -> Array:
        """The stairs and ladders that these lead to. The cache does not say, so they are those just above or below."""
        ends = np.flatnonzero(self.uses & (UP | DOWN))
        rise, here, there = self.planes[ends] - self.planes[flights, None], self.uses[flights, None], self.uses[ends]
        joined = (rise == 1) & (here & UP > 0) & (there & DOWN > 0)
        joined |= (rise == -1) & (here & DOWN > 0) & (there & UP > 0)
        for axis in "xy":
            joined &= np.abs(self.usable[axis][ends] - self.usable[axis][flights, None]) <= STAIRWELL
        return ends[joined.any(0)]


def survey(world: "OsrsWorld", centre: Index, *, open_doors: bool = True) -> Work[District]:
    block = region_box(region_at(*centre[1:])).grown((0, RADIUS * REGION_TILES, RADIUS * REGION_TILES))
    box, known = block.grown((0, 1, 1)), _Uses(world)
    chunks: dict[Index, Chunk] = {}
    found = [np.empty(0, OBJECT)]
    for key in world.chunk_keys_in(block):
        if chunk := world.store.chunk(key):
            rows = chunk.tables[OBJECTS]
            uses = known.of(rows)
            walls = (rows["shape"] <= shapes.SQUARE_POST) | (rows["shape"] == shapes.DIAGONAL_WALL)
            doors = (walls & (uses > 0) | (uses & CROSSES > 0)) & open_doors
            chunks[key] = Chunk(key, chunk.layers, {OBJECTS: rows.compress(~doors)})
            found.append(rows.compress(uses > 0))
        yield
    words = np.full(box.shape, BY_FLOOR, np.int32)
    for key in chunks:
        part = Box.of_chunk(key, REGION_SHAPE)
        words[part.within(box)] = collision_in(part, chunks.get, world.definitions)
        yield
    routes, usable = Routes(box, words), join_rows(found)
    yield
    planes = usable["plane"] - on_bridge(world, world.cells_of(usable)).astype(np.intp)
    usable, planes = usable.compress(planes >= 0), planes[planes >= 0]
    return District(routes, usable, known.of(usable), planes, *_stands(world, routes, usable, planes))


def on_bridge(world: "OsrsWorld", cells: Array) -> Array:
    return world.store.read_cells("flags", cells * (0, 1, 1) + (1, 0, 0), np.int32(0)) & BRIDGE > 0


def is_blocked(world: "OsrsWorld", box: Box) -> Array:
    """For each tile, on the planes that are walked on."""
    words = collision_in(column := all_planes(box), world.store.chunk, world.definitions)
    return words[box.within(column)] & WHOLE_TILE != 0


class _Uses:
    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world
        self._known: dict[int, int] = {}

    def of(self, rows: Array) -> Array:
        ids, places = np.unique(rows["id"], return_inverse=True)
        for id_ in set(ids.tolist()) - self._known.keys():
            self._known[id_] = self._of(id_)
        return np.array([self._known[id_] for id_ in ids.tolist()], np.uint8)[places]

    def _of(self, object_id: int) -> int:
        uses = 0
        for action in map(str.casefold, self._world.traits.actions_of(object_id)):
            action = action.replace(" ", "-")
            uses |= ACTS | CROSSES * action.startswith(CROSSINGS)
            uses |= {"climb-up": UP, "climb-down": DOWN, "climb": UP | DOWN}.get(action, 0)
        return uses


def _stands(world: "OsrsWorld", routes: Routes, rows: Array, planes: Array) -> tuple[Array, Array]:
    """An object is used from its own tiles, and from those beside them with no wall between."""
    traits, box = traits_of(rows, world.definitions), routes.box
    large = (rows["shape"] == shapes.SCENERY) | (rows["shape"] == shapes.DIAGONAL_SCENERY)
    owners, east, north = grid_cells(*(np.where(large, traits[side], 1) for side in ("width", "length")))
    cells = np.stack([planes[owners], rows["x"][owners] + east, rows["y"][owners] + north], 1)
    inside = box.grown((0, -1, -1)).holds_each(cells)
    owners, tiles = owners[inside], np.ravel_multi_index(tuple((cells[inside] - box.low).T), box.shape)
    stands = tiles[:, None] + np.append(routes.offsets[:4], 0)
    between = routes.words.take(stands) & [*list(STEPS.values())[:4], 0]
    chosen = routes.free.take(stands) & (between == 0)
    return np.broadcast_to(owners[:, None], stands.shape)[chosen], stands[chosen]
