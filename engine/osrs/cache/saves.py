"""The earlier saves of a cache, and going back to one.

Going back is recorded as a save is, so it can be taken back in turn.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.cache import Cache
from tilewright.engine.osrs.cache.records import SAVES_FOLDER, Record, journal_path, last_record, read_record
from tilewright.engine.osrs.cache.store import Annex
from tilewright.engine.world.turns import saving_turn


class Save(NamedTuple):
    """A state that the cache can be given: as one save left it, or as it was before the earliest."""

    number: int
    time: datetime | None
    note: str
    current: bool

    @property
    def when(self) -> str:
        return self.time.strftime("%d %b %Y %H:%M") if self.time else ""


def saves_of(folder: Path) -> list[Save]:
    """The newest first. Empty if none is recorded."""
    records = dict(_records(folder))
    if not records:
        return []
    current = _state_after(max(records), records)
    saves = [
        Save(number, _time_of(record), _one_line(record.note), number == current)
        for number, record in records.items()
        if record.restored is None
    ]
    return [*saves, Save(first := min(records) - 1, None, "Before these saves", current <= first)]


def restore(folder: Path, number: int | None = None) -> None:
    """Gives the cache the state that a save left. Without a number, takes back the last save that is in effect."""
    cache, none = Cache(folder), f"{folder} has no record of an earlier save, so there is nothing to restore."
    if not last_record(folder) and not journal_path(folder).exists():
        cache.close()
        raise TilewrightError(none)
    with saving_turn(folder), cache.maintaining("restore") as store:
        if not (records := dict(_records(folder))):
            raise TilewrightError(none)
        first, last = min(records) - 1, max(records)
        current = _state_after(last, records)
        if number is None and current <= first:
            raise TilewrightError(f"Every recorded save of {cache.path} has been taken back. See them with --list.")
        target = _state_after(current - 1 if number is None else number, records)
        if number is not None and number != first and (number not in records or target != number):
            raise TilewrightError(f"{cache.path} has no record of a save {number}. See those that it has with --list.")
        if target != current:
            since = current - 1 if number is None else number
            store.take_back(range(last, since, -1), Annex({}, restored=target))


def compact(folder: Path) -> int:
    """Gives back the room that earlier saves take, and says how many bytes that was."""
    with Cache(folder).maintaining("compact") as store:
        before = _size(store.data_path, folder)
        store.compact()
        return before - _size(store.data_path, folder)


def _size(data: Path, folder: Path) -> int:
    return sum(path.stat().st_size for path in (data, *(folder / SAVES_FOLDER).glob("*.json")) if path.is_file())


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:300])


def _records(folder: Path) -> Iterator[tuple[int, Record]]:
    """Back from the last, until one is missing."""
    last = last_record(folder)
    for number in count(last, -1):
        try:
            yield number, read_record(folder, number, Record)
        except TilewrightError:
            if number == last and number:
                raise
            return


def _state_after(number: int, records: dict[int, Record]) -> int:
    restored = records[number].restored if number in records else None
    return number if restored is None else restored


def _time_of(record: Record) -> datetime | None:
    try:
        return datetime.fromisoformat(record.time).astimezone()
    except (ValueError, OverflowError, OSError):
        return None
