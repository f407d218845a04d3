"""Reading one state of a store: its tables, parsed on first use, and the groups that they vouch for."""

import zlib
from collections.abc import Mapping

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import container
from tilewright.engine.osrs.cache.errors import RESTORE_ADVICE, DamagedError, WrongKeyError
from tilewright.engine.osrs.cache.group import GroupFiles
from tilewright.engine.osrs.cache.reference_table import ReferenceTable, decode_table
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Store
from tilewright.engine.osrs.cache.xtea import Key

_ABSENT = ReferenceTable.empty(named=False)


class Snapshot:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._tables: dict[int, ReferenceTable] = {}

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

    def open_group(self, index: int, group: int, key: Key | None) -> tuple[bytes, Key | None]:
        """The unpacked group, and the key that it took."""
        table, row = self._listed(index, group)
        try:
            stored = self.store.read(index, group)
            if stored is None:
                raise TilewrightError(
                    f"Group {group} of index {index} is listed but not stored in {self.store.data_path}. "
                    "A player's cache holds only what was downloaded: use a complete one."
                )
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
        table, row = self._listed(index, group)
        data, _ = self.open_group(index, group, key)
        try:
            return GroupFiles(data, table.files_of(row)["id"])
        except DamagedError as error:
            raise self._unreadable(f"group {group} of index {index}", error) from error

    def _listed(self, index: int, group: int) -> tuple[ReferenceTable, int]:
        table = self.table(index)
        row = table.row_of(group)
        if row is None:
            raise TilewrightError(f"The cache in {self.store.data_path.parent} has no group {group} in index {index}.")
        return table, row

    def _unreadable(self, what: str, reason: Exception | str) -> TilewrightError:
        return TilewrightError(f"Cannot read {what} in {self.store.data_path}: {reason}. {RESTORE_ADVICE}")
