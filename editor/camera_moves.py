"""Puts a document's camera where it sees a tile, a box, the selection or everything."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.camera import Camera
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.editor.document import Document

NEAR_OFFSET = (0, 20, 30)  # up and south of the point looked at
FIRST_PITCH = math.radians(28)
SMALLEST_VIEW = 6  # tiles
SMALL = 64  # tiles; a world narrower than this is first shown whole


def go_to(document: "Document", tile: Sequence[int]) -> None:
    """Looks at a tile from the same direction as now. A fixed block that does not hold it moves there."""
    cell, camera = (0, int(tile[0]), int(tile[1])), document.camera
    centre = np.array(document.world.scenery.centre(Box.of_cell(cell)))
    if camera.extent is None:
        camera.pitch = max(camera.pitch, math.atan2(*NEAR_OFFSET[1:]))
        camera.move(centre - camera.axes()[2] * math.hypot(*NEAR_OFFSET) - camera.eye)
    else:
        camera.eye = centre[0], camera.eye[1], centre[2]
    block, (_, width, length) = document.block, document.world.store.shape
    if not document.follows_camera and not block.holds(cell):
        _, east, north = np.subtract(cell, np.add(*block) // 2).tolist()
        document.show_box(block.moved((0, round(east / width) * width, round(north / length) * length)))
    document.view.stream.outdated = True


def look_first(document: "Document", aspect: float = 1.15) -> None:
    """From the south: all of a small world, or the middle of a large one. The default suits a docked viewport."""
    occupied = document.world.scenery.occupied(document.block)
    look_near(document, occupied)
    if max(occupied.shape) < SMALL:
        document.camera.pitch = FIRST_PITCH
        low, high = np.array(document.world.scenery.corners(occupied), float)
        room = np.maximum(SMALLEST_VIEW - (high - low), 0) * (0.5, 0, 0.5)
        document.camera.fit(low - room, high + room, aspect)


def look_near(document: "Document", box: Box) -> None:
    centre = document.world.scenery.centre(box)
    document.camera.eye = centre
    document.camera.move(np.array(NEAR_OFFSET))
    document.camera.look_at(centre)


def look_at_selection(document: "Document") -> None:
    """Frames what is selected or, with nothing selected, the whole block."""
    world, tile = document.world, document.selection.tile
    rows = document.selected_rows()
    cells = np.array([tile]) if tile else world.cells_of(rows)
    if len(cells):
        look_at_box(document, Box.around(cells))
    elif box := document.selection.box:
        look_at_box(document, box)
    elif max((occupied := world.scenery.occupied(document.block)).shape) < SMALL:
        look_at_box(document, occupied)
    else:
        look_wide(document)


def look_at_box(document: "Document", box: Box) -> None:
    document.camera.frame(np.array(document.world.scenery.centre(box)), math.hypot(*box.shape) * 0.42 + 2)


def look_wide(document: "Document") -> None:
    """Sees the whole block from the south at 45°, from as near as it can."""
    camera, (width, height) = document.camera, document.view.size
    centre = np.array(document.world.scenery.centre(document.block))
    half = np.abs(np.array(document.world.scenery.corners(document.block)) - centre).max(0)
    if camera.extent is not None:
        camera.scale_extent(max(half[0] / camera.extent[0], half[2] / camera.extent[1]))
        camera.look_at(tuple(centre.tolist()))
        return
    camera.yaw, camera.pitch = 0, math.pi / 4
    camera.fit(centre - half * (1, 0, 1), centre + half * (1, 0, 1), width / height)


def look_down(document: "Document") -> None:
    """Fills the picture with exactly the block, north up."""
    low, high = np.array(document.world.scenery.corners(document.block))
    (x, _, z), (width, height, length) = ((low + high) / 2).tolist(), (high - low).tolist()
    eye, extent = (x, high[1] + SMALL, z), (width / 2, length / 2)
    document.view.shot.camera = Camera(eye, 0, math.pi / 2, extent=extent, depth=height + 2 * SMALL)
