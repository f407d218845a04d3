"""What the console has shown, and what has been typed into it."""

from collections import deque
from contextlib import suppress
from io import StringIO
from typing import Literal

import msgspec

from tilewright.editor.folders import home
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import write_file
from tilewright.engine.loose_json import read_json

Kind = Literal["entry", "output", "error"]
MOST_LINES, LONGEST_LINE, MOST_ENTRIES = 2000, 2000, 500
VERSION = 1


class Transcript(StringIO):
    """Stands in for standard output, and keeps only the end of it."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: deque[tuple[str, Kind]] = deque(maxlen=MOST_LINES)
        self.version = 0
        self._unended = ""

    def write(self, text: str) -> int:
        if self._unended:
            self.lines.pop()
        *whole, rest = (self._unended + text).split("\n")
        # A progress bar draws over itself.
        shown = [line.rstrip("\r").rpartition("\r")[2] for line in [*whole, rest]]
        self._keep(shown if rest else shown[:-1], "output")
        self._unended = _clipped(shown[-1]) + "\r" * rest.endswith("\r")
        return len(text)

    def add(self, text: str, kind: Kind) -> None:
        self._keep(text.split("\n"), kind)

    def echo(self, source: str) -> None:
        self.add(">>> " + source.replace("\n", "\n... "), "entry")

    def clear(self) -> None:
        self.lines.clear()
        self._keep([], "output")

    def _keep(self, lines: list[str], kind: Kind) -> None:
        self.lines.extend((_clipped(line), kind) for line in lines[-MOST_LINES:])
        self.version += 1
        self._unended = ""


def _clipped(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}..."


class Typed(msgspec.Struct):
    version: int = VERSION
    entries: list[str] = []


class History:
    """Kept between runs. Losing it is not worth a message."""

    def __init__(self) -> None:
        self._file, self._typed = home() / "console.json", Typed()
        self._is_stored = True  # or else the file cannot be written, and lacks this run's entries
        self._read()
        self._place, self._draft = len(self._typed.entries), ""

    def _read(self) -> None:
        with suppress(TilewrightError, msgspec.ValidationError):
            self._typed = msgspec.convert(read_json(self._file), Typed)

    def add(self, source: str) -> None:
        """The file is read anew, since another window may share it."""
        if self._is_stored:
            self._read()
        others = [each for each in self._typed.entries if each != source]
        entries = self._typed.entries = [*others, source][-MOST_ENTRIES:]
        self._is_stored = False
        self._place = len(entries)
        if self._typed.version <= VERSION:
            with suppress(TilewrightError):
                write_file(self._file, msgspec.json.encode(self._typed))
                self._is_stored = True

    def step(self, way: int, typed: str) -> str:
        """The entry before or after. What was being typed is at the end."""
        entries = self._typed.entries
        if self._place == len(entries):
            self._draft = typed
        self._place = min(max(self._place + way, 0), len(entries))
        return [*entries, self._draft][self._place]
