"""Words for what is under the cursor."""

import numpy as np

from tilewright.editor.document import Document
from tilewright.engine.world.batch import picked_handle


def describe_pick(document: Document, pick: int) -> tuple[str, str] | None:
    """A name and its details. It makes no entity."""
    world = document.world
    if (tile := world.scenery.tile_of(pick)) is not None:
        return world.describer.tile_title(tile), world.describer.tile_details(tile)
    if (handle := picked_handle(pick)) is not None and len(rows := world.rows_of(np.array([handle]))):
        return world.describer.object_title(rows[0]), world.describer.object_details(rows[0])
    return None
