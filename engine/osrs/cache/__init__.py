"""The game's cache: groups of files by index and id, read lazily and saved atomically."""

from tilewright.engine.osrs.cache.cache import Cache
from tilewright.engine.osrs.cache.contents import GroupChange, GroupRemoval, GroupWrite
from tilewright.engine.osrs.cache.errors import WrongKeyError
from tilewright.engine.osrs.cache.keys import find_key_file, keys_of, read_key_file
from tilewright.engine.osrs.cache.names import name_hash, region_name_hashes
from tilewright.engine.osrs.cache.xtea import Key
from tilewright.engine.osrs.layouts import Layout

__all__ = [
    "Cache",
    "GroupChange",
    "GroupRemoval",
    "GroupWrite",
    "Key",
    "Layout",
    "WrongKeyError",
    "find_key_file",
    "keys_of",
    "name_hash",
    "read_key_file",
    "region_name_hashes",
]
