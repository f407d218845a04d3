"""What the editor remembers between runs."""

from contextlib import suppress
from pathlib import Path

import msgspec

from tilewright.editor.folders import home
from tilewright.engine import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.loose_json import read_json

VERSION = 1
MOST_RECENT = 10


class Recent(msgspec.Struct):
    path: str
    keys: str | None = None


class Settings(msgspec.Struct):
    version: int = VERSION
    recent: list[Recent] = []
    window: tuple[int, int] = (1440, 900)
    closed_panels: list[str] = []
    layout: str = ""  # in Dear ImGui's own format

    def remember(self, path: Path, keys: Path | None) -> None:
        if not f"{path}{keys}".isprintable():  # JSON cannot hold a name that is not valid Unicode
            return
        others = [recent for recent in self.recent if recent.path != str(path)]
        self.recent = [Recent(str(path), str(keys) if keys else None), *others][:MOST_RECENT]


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
