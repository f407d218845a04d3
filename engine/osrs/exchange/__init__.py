"""The map files of other editors. Each codec is imported when it is first used."""

import pkgutil
from collections.abc import Callable
from typing import Any

from tilewright.engine.exchange.format import Format, Option


def _late(name: str) -> Callable[[Any], Any]:
    return lambda argument: pkgutil.resolve_name(f"{__name__}.{name}")(argument)


_OSRS = ("osrs",)
_ERA = Option(
    "era",
    "cache",
    "Narrow terrain is for 317 and revisions before 209, and wide for later ones.",
    {"cache": "As in this cache", "narrow": "Narrow: 317, and before revision 209", "wide": "Wide: from revision 209"},
)
_FIX = "Store the heights that the game would generate, so that the land keeps its shape in another place."

LOOSE = Format(
    "loose",
    "Terrain or locations file",
    (".dat", ".gz"),
    kinds=_OSRS,
    read=_late("loose:read"),
    write=_late("loose:write_one"),
    recognises=_late("loose:is_map_file"),
    read_options=[Option("partner", False, "Also take the region's other file, if it lies beside this one.")],
    write_options=[
        Option("kind", "by-name", "A name such as l50_50.dat means locations.", ("by-name", "terrain", "locations")),
        _ERA,
        Option("fix_heights", False, _FIX),
    ],
)
LOOSE_FOLDER = Format(
    "maps",
    "Folder of terrain and locations files",
    kinds=_OSRS,
    write=_late("loose:write_all"),
    folder=True,
    write_options=[Option("gzip", False, "Write .gz files."), _ERA, Option("fix_heights", False, _FIX)],
)
PACK = Format(
    "pack",
    "RSPSi pack",
    (".pack",),
    kinds=_OSRS,
    read=_late("pack:read"),
    write=_late("pack:write"),
    write_options=[_ERA, Option("fix_heights", True, _FIX)],
)
JMAP = Format("jmap", "RSPSi selection", (".jmap",), kinds=_OSRS, read=_late("jmap:read"))
