"""The game's cache: groups of files by index and id, read lazily and saved atomically."""

from tilewright.engine.osrs.cache.cache import Cache
from tilewright.engine.osrs.cache.errors import WrongKeyError
from tilewright.engine.osrs.cache.keys import find_key_file, read_key_file
from tilewright.engine.osrs.cache.names import name_hash, region_name_hashes
from tilewright.engine.osrs.cache.save_plan import GroupWrite
from tilewright.engine.osrs.cache.xtea import Key

__all__ = [
    "Cache",
    "GroupWrite",
    "Key",
    "WrongKeyError",
    "find_key_file",
    "name_hash",
    "read_key_file",
    "region_name_hashes",
]
