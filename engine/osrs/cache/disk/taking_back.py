"""Taking saves into a disk store back. Their old sectors are still there, so only entries are switched."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence

from tilewright.engine.osrs.cache.disk.journal import IndexSizes, Journal, Switch
from tilewright.engine.osrs.cache.disk.sectors import NO_ENTRY, StoreFiles, entry_at
from tilewright.engine.osrs.cache.errors import DamagedError, SupersededError
from tilewright.engine.osrs.cache.records import Record, annex_before, before_all
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Annex

ReadEntry = Callable[[int, int, bytes], bytes]  # from an index, a group and an entry


def journal_back(
    files: StoreFiles,
    index_files: Mapping[int, bytes],
    data_size: int,
    records: Sequence[Journal],
    annex: Annex,
    read: ReadEntry,
) -> Journal:
    """`records` are the latest first."""

    def now(place: tuple[int, int]) -> bytes:
        return entry_at(index_files.get(place[0], b""), place[1])

    changes = (((s.index, s.group), s.before, s.after) for record in records for s in reversed(record.switches))
    switches = [Switch(*place, now(place), entry) for place, entry in sorted(before_all(changes, now).items())]
    try:
        if any(record.tables_crc not in (None, _tables_crc(record.switches, read)) for record in records):
            raise SupersededError
        for switch in switches:
            read(switch.index, switch.group, switch.after)
    except DamagedError as error:
        raise SupersededError from error
    if switches and all(switch.index != TABLES_INDEX for switch in switches):
        raise SupersededError
    # Groups arrive before a table lists them, and leave after.
    steps: list[list[Switch]] = [[], [], []]
    for switch in switches:
        step = 0 if switch.before == NO_ENTRY else 2 if switch.after == NO_ENTRY else 1
        steps[1 if switch.index == TABLES_INDEX else step].append(switch)
    sizes = {index: sizes.before or 0 for record in records for index, sizes in record.index_sizes.items()}
    return Journal(
        **Record.fields(files.folder, annex_before(records, files.folder, annex)),
        data_size_before=data_size,
        data_size_after=data_size,
        appended_crc=0,
        index_sizes={
            index: IndexSizes(len(index_files[index]) if index in index_files else None, sizes[index])
            for index in sorted({switch.index for switch in switches})
        },
        steps=[step for step in steps if step],
        tables_crc=_tables_crc(switches, read),
    )


def _tables_crc(switches: Iterable[Switch], read: ReadEntry) -> int:
    return zlib.crc32(b"".join(read(s.index, s.group, s.after) for s in switches if s.index == TABLES_INDEX))
