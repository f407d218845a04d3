"""What the editor remembers between runs."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from tilewright.editor.folders import home
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.loose_json import read_json

VERSION = 1
MOST_RECENT = 10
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


class Settings(msgspec.Struct):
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
    """The settings, and a warning if the defaults had to be used. An unreadable file is set aside, not lost."""
    file = settings_file()
    try:
        return msgspec.convert(read_json(file), Settings) if file.exists() else Settings(), None
    except (TilewrightError, msgspec.ValidationError) as error:
        aside = file.with_suffix(".unreadable.json")
        with suppress(OSError):
            file.replace(aside)
        return Settings(), f"The settings could not be read, and were set aside as {aside}. {error}"


def save_settings(settings: Settings) -> None:
    """Settings from a later release are left as they are. Losing a layout is not worth stopping for."""
    if settings.version <= VERSION:
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
            replace_file(settings_file(), msgspec.json.format(msgspec.json.encode(settings)))
