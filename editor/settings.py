"""What the editor remembers between runs."""

from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import asdict, astuple, replace

from tilewright.editor.folders import home
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.loose_json import read_json

VERSION = 1
MOST_RECENT = 10
AS_SAVED = "as_saved"  # an attribute of Settings that is not a field: a copy from when it was last loaded or saved
DISTANCES, BRIGHTNESSES = (16, 1024), (0.5, 2.0)
Tiles = Annotated[int, msgspec.Meta(ge=DISTANCES[0], le=DISTANCES[1])]


class Viewpoint(msgspec.Struct):
    eye: tuple[float, float, float]
    yaw: float
    pitch: float
    extent: Annotated[float, msgspec.Meta(ge=0)] = 0.0  # of the top-down view; 0 in perspective
    plane: int = 0


class Recent(msgspec.Struct):
    path: str
    keys: str | None = None
    view: Viewpoint | None = None


class Display(msgspec.Struct, frozen=True):
    overlays: Annotated[int, msgspec.Meta(ge=0, lt=64)] = 0  # the bits of `Overlay`
    markers: bool = False
    fog: bool = False
    fog_distance: Tiles = 200
    fog_colour: Annotated[int, msgspec.Meta(ge=0, le=0xFFFFFF)] = 0xA8BDD1
    limits_distance: bool = False
    draw_distance: Tiles = 100
    brightness: Annotated[float, msgspec.Meta(ge=BRIGHTNESSES[0], le=BRIGHTNESSES[1])] = 1.0
    anti_aliasing: bool = False


class Settings(msgspec.Struct, dict=True):
    version: int = VERSION
    recent: list[Recent] = []
    window: tuple[int, int] = (1440, 900)
    closed_panels: list[str] = []
    opened_panels: list[str] = []  # of those that start closed
    layout: str = ""  # in Dear ImGui's own format
    display: Display = Display()
    keys: dict[str, tuple[str, ...]] = {}  # those that the user has changed, by `Command.id`

    def remember(self, path: Path, keys: Path | None) -> None:
        if not f"{path}{keys}".isprintable():  # JSON cannot hold a name that is not valid Unicode
            return
        others = [recent for recent in self.recent if recent.path != str(path)]
        view = next((recent.view for recent in self.recent if recent.path == str(path)), None)
        self.recent = [Recent(str(path), str(keys) if keys else None, view), *others][:MOST_RECENT]


def settings_file() -> Path:
    return home() / "settings.json"


def load_settings() -> tuple[Settings, str | None]:
    """The settings, and a warning if the defaults had to be used."""
    stored, warning = _read()
    settings = stored or Settings()
    vars(settings)[AS_SAVED] = _copy(settings)
    return settings, warning


def save_settings(settings: Settings) -> None:
    """Writes only what has changed since it was loaded or last saved, because other windows share the file.

    Settings from a later release are left as they are. Losing a layout is not worth stopping for.
    """
    before = vars(settings).get(AS_SAVED) or Settings()
    stored = _read()[0] or before
    if max(settings.version, stored.version) <= VERSION:
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
            replace_file(settings_file(), msgspec.json.format(msgspec.json.encode(_merged(before, settings, stored))))
            vars(settings)[AS_SAVED] = _copy(settings)


def _read() -> tuple[Settings | None, str | None]:
    """An unreadable file is set aside, not lost."""
    file = settings_file()
    try:
        return msgspec.convert(read_json(file), Settings) if file.exists() else None, None
    except (TilewrightError, msgspec.ValidationError) as error:
        aside = file.with_suffix(".unreadable.json")
        with suppress(OSError):
            file.replace(aside)
        return None, f"The settings could not be read, and were set aside as {aside}. {error}"


def _copy(settings: Settings) -> Settings:
    return Settings(*deepcopy(astuple(settings)))


def _merged(before: Settings, ours: Settings, theirs: Settings) -> Settings:
    sides = before, ours, theirs
    return Settings(
        recent=_merged_recent(*(side.recent for side in sides)),
        closed_panels=list(_changed(*(dict.fromkeys(side.closed_panels, True) for side in sides))),
        opened_panels=list(_changed(*(dict.fromkeys(side.opened_panels, True) for side in sides))),
        display=Display(**_changed(*(asdict(side.display) for side in sides))),
        keys=_changed(*(side.keys for side in sides)),
        **_changed(*({"window": side.window, "layout": side.layout} for side in sides)),
    )


def _changed(before: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    """Theirs, with the entries that we have added, changed or removed."""
    kept = {name: value for name, value in theirs.items() if name in ours or name not in before}
    return kept | {name: value for name, value in ours.items() if before.get(name) != value}


def _merged_recent(*sides: list[Recent]) -> list[Recent]:
    """Those that we have opened come first. They are the ones ahead of what is still in its old order."""
    before, ours, theirs = ({recent.path: recent for recent in side} for side in sides)
    opened: list[str] = []
    while (rest := list(ours)[len(opened) :]) != [path for path in before if path not in opened][: len(rest)]:
        opened.append(rest[0])
    entries = ours | _changed(before, ours, theirs)
    for path in opened:
        if path in theirs and not entries[path].view:
            entries[path] = replace(entries[path], view=theirs[path].view)
    return [entries[path] for path in dict.fromkeys([*opened, *theirs]) if path in entries][:MOST_RECENT]
