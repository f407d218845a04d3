"""The earlier saves of a cache, and going back to one.

Going back is recorded as a save is, so it can be taken back in turn.
"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache.cache import Cache
from tilewright.engine.osrs.cache.records import SAVES_FOLDER, Record, journal_path, last_record, read_record
from tilewright.engine.osrs.cache.store import Annex
from tilewright.engine.world.saving.saves import FIRST_NOTE, Save, all_taken_back, no_such_save, nothing_to_restore
from tilewright.engine.world.saving.turns import saving_turn


def saves_of(folder: Path) -> list[Save]:
    """The newest first. Empty if none is recorded."""
    records = dict(_records(folder))
    if not records:
        return []
    current = _state_after(max(records), records)
    saves = [
        Save.read(number, record.time, record.note, number == current)
        for number, record in records.items()
        if record.restored is None
    ]
    return [*saves, Save(first := min(records) - 1, None, FIRST_NOTE, current <= first)]


def restore(folder: Path, number: int | None = None) -> None:
    """Gives the cache the state that a save left. Without a number, takes back the last save that is in effect."""
    cache = Cache(folder)
    if not last_record(folder) and not journal_path(folder).exists():
        cache.close()
        raise nothing_to_restore(folder)
    with saving_turn(folder), cache.maintaining("restore") as store:
        if not (records := dict(_records(folder))):
            raise nothing_to_restore(folder)
        first, last = min(records) - 1, max(records)
        current = _state_after(last, records)
        if number is None and current <= first:
            raise all_taken_back(folder)
        target = _state_after(current - 1 if number is None else number, records)
        if number is not None and number != first and (number not in records or target != number):
            raise no_such_save(folder, number)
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
