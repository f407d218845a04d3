"""A converted model on its footprint, beside one tile of grass, for looking at before it is imported."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.modelling.colouring import game_colour
from tilewright.engine.osrs.modelling.converting import Converted
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.shapes import GROUND_DECORATION, SCENERY

FOOTPRINT, GRASS, ARROW = 0x46608F, 0x5E8A3A, 0xDDE6D0
GAP, BELOW = 2, 2  # model units: around each tile, and under the model so that the two never flicker
FLOOR_AMBIENT = 40
MOST_SHOWN = 24  # tiles a side
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
_NORTH_ARROW = np.array([(44, 40), (84, 40), (64, 92)])


def preview_rows(definitions: Definitions, converted: Converted) -> Array:
    """For `Scenery.preview`, until the next call."""
    model, floor = definitions.stand_in_models([converted.data, encode_model(_floor(*converted.footprint))])
    ambient, contrast = converted.light
    looks = (
        (ObjectDefinition(models=(model,), ambient=ambient, contrast=contrast), SCENERY),
        (ObjectDefinition(models=(floor,), shapes=(GROUND_DECORATION,), ambient=FLOOR_AMBIENT), GROUND_DECORATION),
    )
    return np.array([(0, definitions.stand_in(look), 0, 0, 0, shape, 0) for look, shape in looks], OBJECT)


def _floor(width: int, length: int) -> Model:
    width, length = min(width, MOST_SHOWN), min(length, MOST_SHOWN)
    tiles = np.concatenate([np.indices((width, length)).reshape(2, -1).T, [(width, 0)]])
    squares = (tiles[:, None] * TILE + GAP + _SQUARE * (TILE - 2 * GAP)).reshape(-1, 2)
    x, z = (np.concatenate([squares, tiles[-1] * TILE + _NORTH_ARROW]) - np.array([width, length]) * TILE // 2).T
    y = np.concatenate([np.full(len(squares), BELOW), np.zeros(len(_NORTH_ARROW))])
    colours = np.repeat([game_colour(rgb) for rgb in (FOOTPRINT, GRASS, ARROW)], [2 * width * length, 2, 1])
    return Model.plain(np.column_stack([x, y, z]), np.arange(len(x)), colours)
