"""Aiming at the ground of an OSRS map while a preview is changing it, and pasting within the limits of height."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct, field

from tilewright.editor.document import Document
from tilewright.editor.tool import Pointer
from tilewright.engine.osrs.grid import PLANES
from tilewright.engine.osrs.prefabs.seating import HeightLimitError, Seating
from tilewright.engine.world.box import Box
from tilewright.engine.world.height_map import HeightMap

SIDE, REACH = 256, 64
NOWHERE = Box((0, 0, 0), (0, 0, 0))


class PasteHeights(Struct):
    """How pasted and moved tiles meet the land."""

    heights: Seating = "blend"
    lift: int = 0


class _Before(Struct):
    map: HeightMap = field(default_factory=lambda: HeightMap(SIDE))
    box: Box = NOWHERE
    edits: object = None


def ground_at(document: Document, pointer: Pointer) -> tuple[float, float] | None:
    """As if nothing were being previewed. Aiming at the preview's own ground would make it jump about."""
    world, before = document.world, document.state(_Before)
    if pointer.ground is None or world.scenery.ground is None:
        return None
    x, y = np.floor(pointer.ground).astype(int).tolist()
    if before.edits != [world.history.last] or not before.box.grown((0, -REACH // 2, -REACH // 2)).holds((0, x, y)):
        world.drop_preview()
        before.box = Box((0, x - REACH, y - REACH), (PLANES, x + REACH, y + REACH))
        before.edits = [world.history.last]
        before.map.write(corners := before.box.grown((0, 1, 1)), world.scenery.ground.heights(corners))
    hit = before.map.hit(pointer.origin, pointer.direction, document.plane, before.box.overlap(document.block))
    return hit or pointer.ground


def within_limits(paste: Callable[[int], object], lift: int) -> str:
    """Runs `paste` with the nearest lift that can be stored, and says so if that is not the one asked for."""
    try:
        paste(lift)
    except HeightLimitError as error:
        paste(lift + error.lift)
        if error.lift > 0:
            return f"Lifted by {error.lift}: ground cannot go below 0."
        return f"Sunk by {-error.lift}: ground cannot go any higher."
    return ""
