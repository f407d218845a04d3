"""The selected box: how high a dragged rectangle reaches, and the dots by which its faces are pulled."""

import numpy as np

from tilewright.editor.blocks.building.aim import AXES, UP, workspace
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import FILLS, TILES
from tilewright.engine.world.box import Box


def contents_of(document: Document, box: Box) -> Box | None:
    """The smallest box around the tiles and objects that show in this one."""
    world, box = block_world(document), box.overlap(workspace(document))
    corners = [world.cells_of(world.rows_in(box))]
    for key in world.chunk_keys_in(box):
        part = box.overlap(Box.of_chunk(key, world.store.shape))
        if (plan := (filled := world.store.read(TILES, part, FILLS[TILES]) != 0).any(UP)).any():
            used = plan.any(1), filled.any(0).any(1), plan.any(0)
            corners.append(np.array([np.flatnonzero(each)[[0, -1]] for each in used]).T + part.low)
    return Box.around(cells) if len(cells := np.concatenate(corners)) else None


def up_to_contents(document: Document, base: Box) -> Box:
    """Raised to hold all that shows above it."""
    x, _, z = base.high
    return base.union(contents_of(document, Box(base.low, (x, workspace(document).high[UP], z))) or base)


def handles_of(box: Box) -> Array:
    """The middles of the three low faces, then of the high ones."""
    corners = np.array(box)
    return np.where(AXES, corners[:, None], corners.mean(0)).reshape(6, 3)
