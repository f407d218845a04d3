"""Turning changed files into containers and tables, and into an order of writing that other programs can follow.

A group and its table are switched in different files, so never at once. But a table cannot disagree with a group that
it does not list, and maps are found by name. So a changed map is first listed under a spare id, its own id is switched
while no table lists it, and a second table then moves the name back.
"""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import container
from tilewright.engine.osrs.cache.contents import GroupChange, GroupRemoval, GroupWrite
from tilewright.engine.osrs.cache.errors import DamagedError
from tilewright.engine.osrs.cache.group import join_files
from tilewright.engine.osrs.cache.names import name_hash
from tilewright.engine.osrs.cache.reference_table import Listing, ReferenceTable, encode_table
from tilewright.engine.osrs.cache.store import MAX_GROUP_ID, TABLES_INDEX, Step

if TYPE_CHECKING:
    from tilewright.engine.osrs.cache.snapshot import Snapshot

_MAPS_INDEX = 5
_NO_GROUP_NAME, _NO_FILE_NAME = -1, 0
_USUAL_TRAILER_BYTES = 2
_MAX_SHORT_ID, _MAX_FILE_ID = 0xFFFF, 0x7FFFFFFF


class _Packed(NamedTuple):
    listing: Listing
    stored: bytes


def plan_new_store(writes: Sequence[GroupWrite]) -> dict[tuple[int, int], bytes]:
    """Everything that a store of just these groups holds."""
    contents: dict[tuple[int, int], bytes] = {}
    for index, index_writes in _by_index(writes).items():
        table = _new_table(index_writes)
        groups = [_pack_new(table, write, _USUAL_TRAILER_BYTES) for write in index_writes]
        contents |= {(index, packed.listing.id): packed.stored for packed in groups}
        contents[TABLES_INDEX, index] = container.pack(encode_table(_next_table(table, groups)), container.GZIP)
    return contents


def plan_save(snapshot: "Snapshot", changes: Sequence[GroupChange]) -> list[Step]:
    """The steps of one save, which takes effect when the first table switches."""
    steps: list[dict[tuple[int, int], bytes | None]] = [{}, {}, {}, {}, {}]
    unlisted, switch, own_ids, switch_back, tidy = steps
    writes = _by_index([change for change in changes if isinstance(change, GroupWrite)])
    removals = {(int(change.index), int(change.group)) for change in changes if isinstance(change, GroupRemoval)}
    for index in sorted(writes.keys() | {index for index, _ in removals}):
        index_writes, old_table = writes.get(index, []), snapshot.table(index)
        removed = sorted(
            {group for other, group in removals if other == index} - {write.group for write in index_writes}
        )
        tidy |= {(index, group): None for group in removed}
        stored_table = snapshot.store.read(TABLES_INDEX, index)
        compression = stored_table[0] if stored_table else container.GZIP
        if stored_table is None:
            old_table = _new_table(index_writes)

        added, replaced = [], []
        for write in index_writes:
            if (row := old_table.row_of(write.group)) is None:
                added.append(_pack_new(old_table, write, _usual_trailer_bytes(snapshot, index)))
            else:
                replaced.append(_pack_replacement(snapshot, row, write))
        table = _next_table(old_table, added + replaced, removed)
        packed_table = container.pack(encode_table(table), compression)
        unlisted |= {(index, packed.listing.id): packed.stored for packed in added}
        replacements = {(index, packed.listing.id): packed.stored for packed in replaced}

        first_spare = int(np.concatenate([table.group_ids, snapshot.store.stored_groups(index)]).max(initial=0)) + 1
        if index == _MAPS_INDEX and table.named and replaced and first_spare + len(replaced) <= _MAX_SHORT_ID:
            stand_ins = dict(enumerate(replaced, first_spare))
            interim_table = table.with_groups(
                [packed.listing._replace(id=spare) for spare, packed in stand_ins.items()],
                without=[packed.listing.id for packed in replaced],
            )
            unlisted |= {(index, spare): packed.stored for spare, packed in stand_ins.items()}
            switch[TABLES_INDEX, index] = container.pack(encode_table(interim_table), compression)
            own_ids |= replacements
            switch_back[TABLES_INDEX, index] = packed_table
            tidy |= {(index, spare): None for spare in stand_ins}
        else:
            switch |= replacements
            switch[TABLES_INDEX, index] = packed_table
    return [step for step in steps if step]


def _by_index(writes: Sequence[GroupWrite]) -> dict[int, list[GroupWrite]]:
    by_index: dict[int, list[GroupWrite]] = {}
    for write in sorted(writes, key=lambda write: (write.index, write.group)):
        what = f"Cannot write group {write.group} of index {write.index}"
        if not (0 <= write.index < TABLES_INDEX and 0 <= write.group <= MAX_GROUP_ID):
            raise TilewrightError(f"{what}: indexes run from 0 to 254, and groups from 0 to {MAX_GROUP_ID:,}.")
        if not (ids := [*write.files, *write.without]) or min(ids) < 0 or max(ids) > _MAX_FILE_ID:
            raise TilewrightError(f"{what}: it needs at least one file, with ids from 0 to {_MAX_FILE_ID:,}.")
        # Ids often come out of arrays, and the journal holds only plain integers.
        siblings = by_index.setdefault(int(write.index), [])
        if siblings and siblings[-1].group == write.group:
            raise TilewrightError(f"{what} twice in one save. Put all its files in one write.")
        siblings.append(replace(write, index=int(write.index), group=int(write.group)))
    return by_index


def _new_table(writes: Sequence[GroupWrite]) -> ReferenceTable:
    return ReferenceTable.empty(named=any(write.name is not None for write in writes))


def _next_table(table: ReferenceTable, groups: Sequence[_Packed], removed: Sequence[int] = ()) -> ReferenceTable:
    table = table.with_groups([packed.listing for packed in groups], without=removed)
    return replace(table, version=(table.version + 1) & 0xFFFFFFFF)


def _pack_new(table: ReferenceTable, write: GroupWrite, trailer_bytes: int) -> _Packed:
    hashed_name = _NO_GROUP_NAME
    if write.name is not None:
        hashed_name = name_hash(write.name)
        if (owner := int(table.find_all(np.array([hashed_name]))[0])) >= 0:
            raise TilewrightError(
                f"Cannot add {write.name} to index {write.index}: group {owner} has that name. Open the cache again."
            )
    return _pack(write, hashed_name, 1, {}, container.GZIP, trailer_bytes)


def _pack_replacement(snapshot: "Snapshot", row: int, write: GroupWrite) -> _Packed:
    table = snapshot.table(write.index)
    hashed_name = int(table.groups["name_hash"][row])
    if table.named and write.name is not None and name_hash(write.name) != hashed_name:
        raise TilewrightError(
            f"Cannot write {write.name} as group {write.group} of index {write.index}: that group has another name. "
            "Open the cache again."
        )
    file_names = dict(table.files_of(row).tolist())
    if not file_names.keys() <= write.files.keys():
        files = {**snapshot.files(write.index, write.group, write.key), **write.files}
        write = replace(write, files={id_: data for id_, data in files.items() if id_ not in write.without})
    framing = _framing_of(snapshot, write.index, write.group)
    compression, trailer_bytes = framing or (container.GZIP, _usual_trailer_bytes(snapshot, write.index))
    version = int(table.groups["version"][row])
    # Old clients compare a two-byte trailer with the whole version, so one that fits must go on fitting.
    version_mask = 0xFFFF if trailer_bytes == 2 and version <= 0xFFFF else 0xFFFFFFFF
    return _pack(write, hashed_name, (version + 1) & version_mask, file_names, compression, trailer_bytes)


def _pack(
    write: GroupWrite,
    hashed_name: int,
    version: int,
    file_names: Mapping[int, int],
    compression: int,
    trailer_bytes: int,
) -> _Packed:
    data = join_files(write.files)
    packed = container.pack(data, compression, write.key)
    files = [(file, file_names.get(file, _NO_FILE_NAME)) for file in sorted(write.files)]
    lengths = (len(packed), len(data))
    listing = Listing(write.group, hashed_name, zlib.crc32(packed), zlib.crc32(data), lengths, version, files)
    return _Packed(listing, packed + version.to_bytes(4)[4 - trailer_bytes :])


def _framing_of(snapshot: "Snapshot", index: int, group: int) -> tuple[int, int] | None:
    """The compression and trailer width of a stored group, unless it is absent or broken."""
    with suppress(DamagedError):
        if stored := snapshot.store.read(index, group):
            trailer_bytes = len(stored) - len(container.without_trailer(stored))
            return stored[0], trailer_bytes if trailer_bytes in (0, 2, 4) else _USUAL_TRAILER_BYTES
    return None


def _usual_trailer_bytes(snapshot: "Snapshot", index: int) -> int:
    """The width that the first readable group has, in this index or failing that in any."""
    for candidate in (index, *range(TABLES_INDEX)):
        for group in snapshot.store.stored_groups(candidate).tolist():
            if framing := _framing_of(snapshot, candidate, group):
                return framing[1]
    return _USUAL_TRAILER_BYTES
