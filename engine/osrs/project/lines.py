"""What all of a project's files share: text as users save it, a version, and errors that name the line."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.project import FORMAT, VERSION

_CONFLICT_MARK = re.compile(rb"(<{7}|={7}|>{7}|\|{7})")


class Head(msgspec.Struct):
    format: str
    version: int


def numbered_lines(path: Path, data: bytes) -> list[tuple[int, bytes]]:
    """Those that are not blank, in UTF-8."""
    encoding = json.detect_encoding(data)
    try:
        lines = data.decode(encoding).encode().splitlines()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise TilewrightError(f"{path}, line {line}: this is not Unicode text. Save the file as UTF-8.") from error
    for number, line_text in enumerate(lines, 1):
        if _CONFLICT_MARK.match(line_text):
            raise TilewrightError(
                f"{path}, line {number}: git has left conflict marks here. Keep the lines that you want and remove "
                "the marks, or merge again with Tilewright as git's merge driver."
            )
    return [(number, text) for number, text in enumerate(lines, 1) if text.strip()]


def check_head(head: Head) -> None:
    if head.format != FORMAT:
        raise TilewrightError(f'its "format" is not "{FORMAT}". Correct that, or move the file away.')
    if head.version > VERSION:
        raise TilewrightError(f"it has version {head.version}, and this Tilewright reads {VERSION}. Update Tilewright.")
    if head.version < 1:
        raise TilewrightError(f"there is no version {head.version}. Use {VERSION}.")


class Place:
    line = 0


@contextmanager
def blaming(path: Path) -> Iterator[Place]:
    """Errors inside name the file, and the line that was last set."""
    place = Place()
    try:
        yield place
    except (TilewrightError, msgspec.DecodeError, RecursionError) as error:
        where = f"{path}, line {place.line}" if place.line else path
        remedy = "" if isinstance(error, TilewrightError) else ". Correct it, or go back to an earlier copy."
        raise TilewrightError(f"{where}: {' '.join(str(error)[:400].splitlines())}{remedy}") from error
