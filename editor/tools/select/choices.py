"""How the user selects in a document, and the selection as something to add to and take from."""

from enum import Enum

import numpy as np
from msgspec import Struct

from tilewright.editor.document import Document
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.select import NOTHING, Picked, Where, select
from tilewright.engine.world.tools.select_filter import EVERYTHING, Filter


class Mode(Enum):
    RECTANGLE = "Rectangle"
    BOX = "3D box"
    LASSO = "Lasso"
    SCREEN = "Box on screen"
    CONNECTED = "Connected"
    ALIKE = "All like this"


class Choices(Struct):
    mode: Mode = Mode.RECTANGLE
    only: Filter = EVERYTHING
    height: int = 1  # of a 3D box


def shown_box(document: Document) -> Box:
    """The cells that are loaded, up to the highest level shown."""
    world, box, keys = document.world, document.block, document.view.stream.shown
    if keys and world.scenery.ground:
        box = box.overlap(Box.around(np.array(list(keys)) * world.store.shape).snapped(world.store.shape))
    up = world.traits.up
    return with_levels(box, up, range(min(box.high[up], document.view.shot.plane_limit + 1)))


def with_levels(box: Box, up: int, levels: range) -> Box:
    return Area.of_box(box).stretched(up, levels).box


def pick(document: Document, where: Where | None, only: Filter | None = None) -> Picked:
    """What shows there and passes the user's filter, or another."""
    if where is None:
        return NOTHING
    shot, only = document.view.shot, only or document.state(Choices).only
    return select(document.world, where, only, sight=shot.sight, highest=shot.plane_limit)


def current(document: Document) -> Picked:
    selection = document.selection
    return Picked(selection.handles, Area.of_box(Box.of_cell(selection.tile)) if selection.tile else selection.area)


def choose(document: Document, picked: Picked) -> None:
    document.selection.set(picked.handles, box=picked.area)
