"""A map with its linked prefabs written out in place, so that a game need not follow links."""

from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.engine.blocks.export.contents import part_of
from tilewright.engine.blocks.files.writing import encoded
from tilewright.engine.blocks.grid import FLAG_NAMES, LIGHT, LINKS
from tilewright.engine.scenes.description import Request
from tilewright.engine.world.box import Box
from tilewright.engine.world.markers.collection import MARKERS

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def flattened(world: "BlockWorld", request: Request, folder: Path) -> bytes:
    with part_of(world, request) as part, world.blank_copy() as flat:
        with flat.store.filling():
            for key in part.chunk_keys():
                for name, layer in part.store.chunks[key].layers.items():
                    flat.store.write(name, Box.of_chunk(key, part.store.shape), layer)
            flat.add_rows(part.rows_in(part.bounds))
        markers = tuple(each for each in world.markers if request.area and request.area.cut_to(each.box))
        settings = {name: world.store.values[name] for name in (LIGHT, FLAG_NAMES)}
        flat.store.values |= part.store.values | settings | {MARKERS: markers, LINKS: ()}
        return encoded(flat, folder)
