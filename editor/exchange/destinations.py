"""Where each world was last shipped, and how. It is the user's setting, so no map can name a place to write."""

from pathlib import Path
from typing import Annotated

import msgspec

from tilewright.editor.folders import home
from tilewright.engine import TilewrightError
from tilewright.engine.exchange.format import Value
from tilewright.engine.files import write_file
from tilewright.engine.loose_json import read_json
from tilewright.engine.osrs.shipping.manifest import source_of

VERSION = 1


class Destination(msgspec.Struct):
    folder: str
    options: dict[str, Value] = {}
    version: Annotated[int, msgspec.Meta(le=VERSION)] = VERSION


def destination_of(world: Path) -> Destination | None:
    """One that cannot be read is asked for again."""
    try:
        return msgspec.convert(read_json(_file_of(world)), Destination)
    except (TilewrightError, msgspec.ValidationError):
        return None


def remember(world: Path, folder: Path, options: dict[str, Value]) -> None:
    if str(folder).isprintable():  # JSON cannot hold a name that is not valid Unicode
        data = msgspec.json.encode(Destination(str(folder.absolute()), options))
        write_file(_file_of(world), msgspec.json.format(data))


def _file_of(world: Path) -> Path:
    return home() / "shipping" / f"{source_of(world)}.json"
