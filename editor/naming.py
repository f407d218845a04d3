"""Words for what is under the cursor, for counts, and for new files."""

import re
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.batch import picked_handle

if TYPE_CHECKING:
    from tilewright.editor.document import Document

FORBIDDEN = frozenset('<>:"/\\|?*')
DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[1-9]) *(\..*)?", re.IGNORECASE)
LONGEST_NAME = 50  # letters, which in any script stay within a file name's 255 bytes


def describe_pick(document: "Document", pick: int) -> tuple[str, str] | None:
    """A name and its details. It makes no entity."""
    world = document.world
    if (tile := world.scenery.tile_of(pick)) is not None:
        return world.describer.tile_title(tile), world.describer.tile_details(tile)
    if (handle := picked_handle(pick)) is not None and len(rows := world.rows_of(np.array([handle]))):
        return world.describer.object_title(rows[0]), world.describer.object_details(rows[0])
    return None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def dimensions(shape: tuple[int, ...]) -> str:
    return " x ".join(map(str, shape))


def shortened(text: str, longest: int = 22) -> str:
    return text if len(text) <= longest else f"{text[: longest - 2]}..."


def file_stem(typed: str, suffix: str) -> str:
    """A name as the user typed it, with or without the suffix, if every system can give it to a file."""
    name = typed.strip().removesuffix(suffix)
    if not name.strip(".") or FORBIDDEN.intersection(name) or not name.isprintable() or len(name) > LONGEST_NAME:
        raise TilewrightError(
            f"Give a name of 1 to {LONGEST_NAME} letters, without any of {' '.join(sorted(FORBIDDEN))}"
        )
    if device := DEVICE.fullmatch(name):
        raise TilewrightError(f'Windows keeps "{device[1]}" for a device. Give another name.')
    return name
