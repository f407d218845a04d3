"""Writing what a game server needs, and reading it back."""

from tilewright.engine.exchange.format import Option

_CONTENTS = {
    "loose": "Everything changed, as loose files",
    "cache": "The whole cache",
    "both": "Loose files and the cache",
    "none": "Neither loose files nor the cache",
}
_MAP_FILES = {"dat": "Plain .dat", "gz": "Compressed .gz", "pack": "An RSPSi .pack for each region"}
_MAP_NAMES = {"region": "By region, as m50_50", "group": "By group id, as 317 servers have them"}
_DIALECTS = {
    "openrs2": "xteas.json for OpenRS2 and rsmod",
    "runelite": "xteas.json for RuneLite",
    "object": "xteas.json, as one object by region",
    "text": "A text file for each region",
    "binary": "Binary xteas.dat",
    "none": "None",
}
OPTIONS = (
    Option("content", "loose", "Everything changed as loose files, or the whole cache with the changes.", _CONTENTS),
    Option("map_files", "dat", "The form of loose maps.", _MAP_FILES),
    Option("map_names", "region", "What loose maps are named by.", _MAP_NAMES),
    Option("key_file", "openrs2", "The server's dialect of XTEA keys.", _DIALECTS),
    Option("markers", True, "Spawns, zones and triggers as JSON."),
    Option("collision", False, "The collision word of each tile."),
    Option("minimaps", False, "A picture of each region."),
    Option("all_regions", False, "Collision and minimaps of every region, changed or not."),
)
