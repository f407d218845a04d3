"""The caches that game clients keep. A client replaces whatever differs from its server's, so edits do not last."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

DATA_FILE = "main_file_cache.dat2"
REDIRECT_FILE = "jagex_cl_oldschool_LIVE.dat"
WARNING = (
    "The game client checks its cache whenever it starts, and would overwrite any edits that you save there. "
    "It also holds only the parts of the world that the client has needed so far."
)
_JAVA = "jagexcache*/oldschool/LIVE"
_JAVA_ENDING = re.compile(r"/jagexcache\d*/oldschool/\w+$")
_NATIVE_ENDING = "/jagex/old school runescape/data"


class ClientCache(NamedTuple):
    client: str
    path: Path


def find_client_caches() -> list[ClientCache]:
    home, data = Path(os.path.expanduser("~")), user_data_path()  # noqa: PTH111 (Path.home can raise)
    places = (
        ("RuneLite", home, f".runelite/{_JAVA}"),
        ("RuneLite (Bolt)", data, f"bolt-launcher/.runelite/{_JAVA}"),
        ("RuneLite (Flatpak)", home, f".var/app/net.runelite.RuneLite/.runelite/{_JAVA}"),
        ("RuneLite (Bolt)", home, f".var/app/com.adamcake.Bolt/data/bolt-launcher/.runelite/{_JAVA}"),
        ("Jagex Launcher", data, "Jagex/Old School Rune[sS]cape/data"),
        ("Java client", home, _JAVA),
    )
    candidates = []
    for client, root, pattern in places:
        with suppress(OSError):
            candidates += [ClientCache(client, path) for path in sorted(root.glob(pattern))]
    candidates += [ClientCache("Java client", path) for path in _redirects(home / REDIRECT_FILE)]
    found: dict[str, ClientCache] = {}
    for cache in candidates:
        if os.path.isfile(cache.path / DATA_FILE):  # noqa: PTH113 (never raises)
            found.setdefault(os.path.realpath(cache.path), cache)
    return list(found.values())


def is_client_cache(folder: Path) -> bool:
    """Also knows one in another user's home folder or under Wine, by how its path ends."""
    real = os.path.realpath(folder)
    posix = Path(real).as_posix().lower()
    if _JAVA_ENDING.search(posix) or posix.endswith(_NATIVE_ENDING):
        return True
    return any(os.path.realpath(cache.path) == real for cache in find_client_caches())


def _redirects(file: Path) -> list[Path]:
    """Where the Java client has been told to keep its cache."""
    try:
        with file.open("rb") as opened:
            data = opened.read(4096)
    except OSError:
        return []
    # After the format and its flag comes a zero. Then the path: ended by a zero, or from format 3 led by its length.
    if found := re.match(rb"(?:\x01|\x02.)\0([^\0]+)\0", data, re.DOTALL):
        return [Path(found[1].decode("cp1252", "replace"))]
    if found := re.match(rb"\x03.\0([\x80-\xff]?)([\0-\x7f])", data, re.DOTALL):
        length = (int.from_bytes(found[1]) & 0x7F) << 7 | found[2][0]
        return [Path(data[found.end() :][:length].decode(errors="replace"))]
    return []
