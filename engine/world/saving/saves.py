"""An earlier save, as every kind of world lists it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import first_few

FIRST_NOTE = "Before these saves"


class Save(NamedTuple):
    """A state that the files can be given: as one save left them, or as they were before the earliest."""

    number: int
    time: datetime | None
    note: str
    current: bool

    @classmethod
    def read(cls, number: int, time: str, note: str, current: bool) -> "Save":
        try:
            local = datetime.fromisoformat(time).astimezone()
        except (ValueError, OverflowError, OSError):
            local = None
        return cls(number, local, "".join(letter if letter.isprintable() else " " for letter in note[:300]), current)

    @property
    def when(self) -> str:
        return self.time.strftime("%d %b %Y %H:%M") if self.time else ""


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def note_of(names: Sequence[str]) -> str:
    return first_few(names, 3).encode(errors="replace").decode()


def nothing_to_restore(path: Path) -> TilewrightError:
    return TilewrightError(f"{path} has no record of an earlier save, so there is nothing to restore.")


def all_taken_back(path: Path) -> TilewrightError:
    return TilewrightError(f"Every recorded save of {path} has been taken back. See them with --list.")


def no_such_save(path: Path, number: int) -> TilewrightError:
    return TilewrightError(f"{path} has no record of a save {number}. See those that it has with --list.")
