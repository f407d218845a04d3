"""Reading one state of a store: its tables, parsed on first use, and the groups that they vouch for."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import container
from tilewright.engine.osrs.cache.contents import GroupChange
from tilewright.engine.osrs.cache.errors import RESTORE_ADVICE, DamagedError, WrongKeyError, not_stored
from tilewright.engine.osrs.cache.group import GroupFiles
from tilewright.engine.osrs.cache.reference_table import ReferenceTable, decode_table
from tilewright.engine.osrs.cache.save_plan import plan_save
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Step, Store
from tilewright.engine.osrs.cache.xtea import Key

_CONFIGS_INDEX = 2
_ABSENT = ReferenceTable.empty(named=False)


class Snapshot:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._tables: dict[int, ReferenceTable] = {}
        self._configs: dict[int, GroupFiles] = {}  # few, slow to unpack, and asked for by many

    def table(self, index: int) -> ReferenceTable:
        """An empty table where the index is absent."""
        if index not in self._tables:
            try:
                stored = self.store.read(TABLES_INDEX, index) if 0 <= index < TABLES_INDEX else None
                if stored is None:
                    self._tables[index] = _ABSENT
                else:
                    plain, _ = container.decrypted(container.without_trailer(stored), None)
                    self._tables[index] = decode_table(container.unpack(plain))
            except WrongKeyError as error:
                raise self._unreadable(f"the reference table of index {index}", "it does not decompress") from error
            except (DamagedError, OSError) as error:
                raise self._unreadable(f"the reference table of index {index}", error) from error
        return self._tables[index]

    def group_ids(self, index: int) -> Array:
        return self.table(index).group_ids

    def stored_ids(self, index: int) -> Array:
        return np.intersect1d(self.group_ids(index), self.store.stored_groups(index), assume_unique=True)

    def is_named(self, index: int) -> bool:
        return self.table(index).named

    def find_all(self, index: int, name_hashes: Array) -> Array:
        return self.table(index).find_all(name_hashes)

    def identity(self, index: int, group: int) -> int:
        table, row = self._listed(index, group)
        return int(table.groups["version"][row]) << 32 | table.crcs[row]

    def index_checksum(self, index: int) -> int:
        with suppress(TilewrightError, OSError):
            return zlib.crc32(self.store.read(TABLES_INDEX, index) or b"")
        return 0

    def open_group(self, index: int, group: int, key: Key | None) -> tuple[bytes, Key | None]:
        table, row = self._listed(index, group)
        try:
            stored = self.store.read(index, group)
            if stored is None:
                raise not_stored(f"Group {group} of index {index}", self.store.data_path)
            packed = container.without_trailer(stored)
            if zlib.crc32(packed) != table.crcs[row]:
                raise DamagedError("its checksum is not the one in its reference table")
            plain, key = container.decrypted(packed, key)
            return container.unpack(plain), key
        except WrongKeyError as error:
            raise WrongKeyError(
                f"Group {group} of index {index} is encrypted, and {error}. "
                "Put the xteas.json of this cache's revision in its folder."
            ) from None
        except (DamagedError, OSError) as error:
            raise self._unreadable(f"group {group} of index {index}", error) from error

    def files(self, index: int, group: int, key: Key | None) -> Mapping[int, bytes]:
        if index != _CONFIGS_INDEX:
            return self._files(index, group, key)
        if group not in self._configs:
            self._configs[group] = self._files(index, group, key)
        return self._configs[group]

    def _files(self, index: int, group: int, key: Key | None) -> GroupFiles:
        table, row = self._listed(index, group)
        data, _ = self.open_group(index, group, key)
        try:
            return GroupFiles(data, table.files_of(row)["id"])
        except DamagedError as error:
            raise self._unreadable(f"group {group} of index {index}", error) from error

    def plan(self, changes: Sequence[GroupChange]) -> list[Step]:
        return plan_save(self, changes)

    def _listed(self, index: int, group: int) -> tuple[ReferenceTable, int]:
        table = self.table(index)
        row = table.row_of(group)
        if row is None:
            raise TilewrightError(f"{self.store.data_path} has no group {group} in index {index}.")
        return table, row

    def _unreadable(self, what: str, reason: Exception | str) -> TilewrightError:
        return TilewrightError(f"Cannot read {what} in {self.store.data_path}: {reason}. {RESTORE_ADVICE}")
