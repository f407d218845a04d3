"""The game's minimap."""

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.world.box import Box
from tilewright.engine.world.chunks import ChunkSource


def draw_minimap(chunk_of: ChunkSource, cache: Cache, definitions: Definitions, box: Box, plane: int) -> Array:
    raise NotImplementedError
