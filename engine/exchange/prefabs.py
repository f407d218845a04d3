"""Our own prefabs and block maps, as formats."""

from tilewright.engine.blocks.files import MAP_SUFFIX, PREFAB_SUFFIX
from tilewright.engine.exchange.format import Format
from tilewright.engine.exchange.jobs import Import
from tilewright.engine.opening import is_world, load_prefab
from tilewright.engine.world.prefab import Prefab


def _read(job: Import) -> Prefab:
    return load_prefab(job.path)


PREFAB = Format("prefab", "Prefab", (PREFAB_SUFFIX,), read=_read)
MAP = Format("map", "Block map", (MAP_SUFFIX, ".json"), kinds=("blocks",), read=_read, recognises=is_world)
