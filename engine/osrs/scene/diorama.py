"""Builds an OSRS prefab for its thumbnail, in a worker, since its models can take a second to read."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.definitions import Additions, Definitions
from tilewright.engine.osrs.grid import PLANES, TILE
from tilewright.engine.osrs.heights import UNIT
from tilewright.engine.osrs.prefabs.file import read_prefab
from tilewright.engine.osrs.prefabs.prefab import STEPS, OsrsPrefab
from tilewright.engine.osrs.scene.builder import Layout, assemble
from tilewright.engine.osrs.scene.colours import palette, shade
from tilewright.engine.osrs.scene.ground import NO_GROUND, NOT_DRAWN, overlay_colours, packed_rgb
from tilewright.engine.osrs.scene.instances import instance_bounds
from tilewright.engine.osrs.scene.jobs import Reader
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.minimap import MAP_LIGHT
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.workers import Workshop
from tilewright.engine.world.batch import GROUNDED, Batch, Known
from tilewright.engine.world.box import Box
from tilewright.engine.world.diorama import Diorama

WIDEST = 96  # tiles; of a larger prefab, the south-west corner is shown


def osrs_prefab(path: Path) -> OsrsPrefab:
    if (prefab := read_prefab(path)) is None:
        raise TilewrightError(f"{path} is damaged, or is no prefab for OSRS maps. Save it again from one.")
    return prefab


class DioramaJob(Struct):
    folder: Path
    additions: Additions
    prefab: Path

    def __call__(self, workshop: Workshop) -> tuple[Diorama, tuple[int, int], int]:
        """With the prefab's size and its count of objects."""
        prefab, library = osrs_prefab(self.prefab), Reader.of(workshop, self.folder, {}).library
        library.definitions.take(self.additions)
        diorama = Diorama(_batch(prefab, library), _floor(prefab, library.definitions))
        return diorama, prefab.size[1:], len(prefab.rows)


def _batch(prefab: OsrsPrefab, library: Library) -> Batch:
    """The ground is levelled, and each plane keeps its height above it."""
    width, length = np.minimum(prefab.size[1:], WIDEST).tolist()
    box = Box.of_shape((PLANES, max(width, length), max(width, length)))
    window, rises = Window.flat(box, lambda _: None), prefab.layers[STEPS][1:, : width + 1, : length + 1]
    upper = Box((1, 0, 0), (PLANES, width + 1, length + 1))
    window.heights[upper.within(window.box)] = rises.cumsum(0, np.int32) * UNIT
    rows = prefab.rows[box.holds_each(np.stack([prefab.rows[column] for column in prefab.cell_columns], 1))]
    layout = Layout.of(rows, window, library, share_light=False)
    batch = assemble(box, layout, NO_GROUND, window, library, Known(), box.shape)
    # The batch's instances are in the order of their planes.
    placed = layout.models.placement
    models = layout.models.take(np.argsort(layout.placements.rows["plane"][placed], kind="stable"))
    batch.instances["flags"] &= ~np.uint32(GROUNDED)
    batch.instances["position"][:, 1] = layout.placements.heights[models.placement] / TILE
    top = instance_bounds(layout.placements, models, batch.instances)[1][:, 1].max(initial=0)
    batch.bounds[0] = (0, 0, -length), (width, top, 0)
    return batch


def _floor(prefab: OsrsPrefab, definitions: Definitions) -> Array:
    """The lowest floor of each tile, in the minimap's colours but unblended."""
    underlays, overlays = (prefab.layers[name][:, :WIDEST, :WIDEST].astype(int) for name in ("underlays", "overlays"))
    colours = overlay_colours(overlays, definitions, on_map=True)
    for id_ in np.unique(underlays[underlays >= 0]).tolist():
        if underlay := definitions.underlays[id_]:
            colours[(colours == NOT_DRAWN) & (underlays == id_)] = packed_rgb(underlay.rgb)
    drawn = (colours != NOT_DRAWN) & prefab.held[:, :WIDEST, :WIDEST]
    lowest = np.take_along_axis(colours * drawn, drawn.argmax(0)[None], 0)[0]
    return palette()[shade(lowest, np.array(MAP_LIGHT))] * drawn.any(0)[..., None]
