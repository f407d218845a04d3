"""The NPCs of spawn markers. They are drawn as objects are, but cannot be picked and cast no shadow."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.npcs import NpcDefinition
from tilewright.engine.osrs.grid import REGION_SHAPE
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.scene.builder import SECTION_SHAPE, Layout, assemble
from tilewright.engine.osrs.scene.ground import NO_GROUND
from tilewright.engine.osrs.scene.meshes.library import Library, MeshRequest
from tilewright.engine.osrs.scene.meshes.mesh import Figure
from tilewright.engine.osrs.scene.specimens import npc_figure
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.osrs.shapes import SCENERY
from tilewright.engine.world.batch import Batch, Known, about_vertical
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.marker import Marker

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

PLANE_ROOM = 16  # tiles: the most that a plane can lie above the one below
MOST_SIDE = 16
# A model faces south as it is stored. These turn it north, east, south and west, after it is lit, as the game does.
FACINGS = about_vertical(np.array([2, 3, 0, 1]))


def npc_look(definitions: Definitions, npc: int) -> NpcDefinition | None:
    """Of one with states, the present one or else the first that can be seen."""
    own = definitions.npcs[npc]
    if own is None or not own.states:
        return own
    states = own.states[definitions.state_of(own)], *own.states
    return next((look for state in states if state >= 0 and (look := definitions.npcs[state])), None)


def side_of(look: NpcDefinition | None) -> int:
    return min(max(look.size, 1), MOST_SIDE) if look else 1


def spawn_sections(region: Index) -> list[Index]:
    """Named apart from the region's own, whose first index is 0."""
    return [(1, x, y) for _, x, y in Box.of_chunk(region, REGION_SHAPE).chunk_keys(SECTION_SHAPE)]


class SpawnModels:
    """It serves for as long as the world keeps these `definitions`."""

    def __init__(self, world: "OsrsWorld") -> None:
        self.definitions = world.definitions
        self.loaded: dict[int | None, int] = {}  # the object that stands in for each NPC
        self._store = world.store
        self._library = Library(world.files.cache, world.definitions)

    def load(self, npc: int) -> None:
        look = npc_look(self.definitions, npc)
        figure = replace(npc_figure(look), sequence=look.idle) if look else Figure(models=(-1,))
        figure = replace(figure, width=side_of(look), length=side_of(look), random_start=True)
        self.loaded[npc] = self.definitions.stand_in(figure)
        self._library.load([MeshRequest(self.loaded[npc], SCENERY, 0, figure.sequence)])

    def batch(self, region: Index, spawns: Sequence[Marker], known: Known) -> Batch:
        """Their NPCs must be loaded."""
        rows = np.array([(n, self.loaded[each.npc], *each.at, SCENERY, 0) for n, each in enumerate(spawns)], OBJECT)
        box = Box.of_chunk(region, REGION_SHAPE)
        window = Window.flat(box, self._store.chunk)
        layout = Layout.of(rows, window, self._library, share_light=False)
        batch = assemble(box, layout, NO_GROUND, window, self._library, known)
        rotations: Array = np.array([each.rotation for each in spawns])
        batch.instances["rotation"] = FACINGS[rotations[batch.instances["handle"]]]
        batch.instances["handle"] = 0
        batch.bounds[:, 1, 1] += PLANE_ROOM * (int(rows["plane"].max()) + 1)  # wherever the ground is, or goes
        batch.sections = spawn_sections(region)
        return batch
