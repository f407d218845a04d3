"""A cache folder, opened."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import building_folder, write_synced
from tilewright.engine.osrs.cache.disk_store import DiskStore
from tilewright.engine.osrs.cache.errors import reason_of
from tilewright.engine.osrs.cache.keys import USUAL_KEY_FILE
from tilewright.engine.osrs.cache.names import name_hash
from tilewright.engine.osrs.cache.save_plan import GroupWrite, plan_new_store, plan_save
from tilewright.engine.osrs.cache.snapshot import Snapshot
from tilewright.engine.osrs.cache.xtea import Key


class Cache:
    """Shows the folder as it was at opening or at this object's last save, whatever other Tilewrights save meanwhile.

    Opening and reading write nothing. Threads may share a cache; each process opens its own.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._absolute_folder = folder.absolute()  # a script may change directory before it saves
        try:
            self._snapshot = self._look()
        except OSError as error:
            raise TilewrightError(
                f"Cannot open the cache in {folder}: {reason_of(error)}. "
                "Check that you may read it, and close any program that locks it."
            ) from error

    @classmethod
    def create(cls, folder: Path, groups: Sequence[GroupWrite]) -> "Cache":
        """A new disk store of these groups. An index is named if any of its groups has a name."""
        try:
            DiskStore.create(folder, plan_new_store(groups))
        except OSError as error:
            raise TilewrightError(
                f"Cannot create a cache in {folder}: {reason_of(error)}. Choose a writable folder with free space."
            ) from error
        return cls(folder)

    def group_ids(self, index: int) -> Array:
        """The groups that the index lists, ascending."""
        return self._snapshot.table(index).group_ids

    def is_named(self, index: int) -> bool:
        return self._snapshot.table(index).named

    def find(self, index: int, name: str) -> int | None:
        group = int(self.find_all(index, np.array([name_hash(name)]))[0])
        return group if group >= 0 else None

    def find_all(self, index: int, names_hashes: Array) -> Array:
        """The group id for each name hash, or -1."""
        return self._snapshot.table(index).find_all(names_hashes)

    def read(self, index: int, group: int, key: Key | None = None) -> bytes:
        """The unpacked group. A plain group ignores the key."""
        return self._snapshot.open_group(index, group, key)[0]

    def files(self, index: int, group: int, key: Key | None = None) -> Mapping[int, bytes]:
        return self._snapshot.files(index, group, key)

    def working_key(self, index: int, group: int, key: Key | None) -> Key | None:
        """`key` if the group needs it, None if the group is plain, and otherwise `WrongKeyError`."""
        return self._snapshot.open_group(index, group, key)[1]

    def write(self, groups: Sequence[GroupWrite], *, overwrite: bool = False) -> None:
        """Save all the groups or none. With `overwrite`, on top of whatever others have saved since."""
        if not groups:
            return
        try:
            with self._snapshot.store.locked():
                current = self._look()
                if not overwrite and current.store.fingerprint != self._snapshot.store.fingerprint:
                    raise ChangedOnDiskError(
                        f"Another program changed {self.folder} after it was opened, so nothing was saved. "
                        "Save to another folder, or overwrite to put your edits on top of its changes."
                    )
                self._commit(current, groups)
        except OSError as error:
            raise TilewrightError(
                f"Cannot save to {self.folder}: {reason_of(error)}. Nothing was lost: the cache is whole and your edits "
                "are kept. Free some space, make the folder writable or stop the server that holds it, then save again."
            ) from error

    def copy_to(
        self,
        folder: Path,
        key_file: bytes | None = None,
        edits: Callable[["Cache"], Sequence[GroupWrite]] = lambda _: (),
    ) -> "Cache":
        """Copy the store as it is on disk now to an absent or empty folder, which appears only with the edits in it."""
        try:
            if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
                raise TilewrightError(f"{folder} is in use. Choose a new or empty folder.")
            with building_folder(folder) as draft:
                self._look().store.copy_into(draft)
                if key_file is not None:
                    write_synced(draft / USUAL_KEY_FILE, key_file)
                with closing(Cache(draft)) as copy:
                    if groups := edits(copy):
                        with copy._snapshot.store.locked(), closing(copy._snapshot.store):
                            copy._commit(copy._snapshot, groups)
        except OSError as error:
            raise TilewrightError(
                f"Cannot copy the cache to {folder}: {reason_of(error)}. "
                "Nothing was lost: choose a writable folder with free space and save again."
            ) from error
        return Cache(folder)

    def close(self) -> None:
        self._snapshot.store.close()

    def _look(self) -> Snapshot:
        return Snapshot(DiskStore(self._absolute_folder))

    def _commit(self, current: Snapshot, groups: Sequence[GroupWrite]) -> None:
        steps = plan_save(current, groups)
        # A replaced snapshot is not closed, since another thread may be reading it. It closes when it is let go.
        try:
            current.store.commit(steps)
        except BaseException:
            # What a failed save could not undo is our own doing, and must not make a retry look like a conflict.
            with suppress(OSError):
                self._snapshot = self._look()
            raise
        self._snapshot = self._look()
