"""A cache folder, opened."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import building_folder, write_synced
from tilewright.engine.osrs.cache.contents import Contents, GroupChange, GroupWrite
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.cache.errors import SupersededError, reason_of
from tilewright.engine.osrs.cache.flat_store import FlatStore
from tilewright.engine.osrs.cache.flatcache import FlatcacheStore
from tilewright.engine.osrs.cache.names import name_hash
from tilewright.engine.osrs.cache.save_plan import plan_new_store
from tilewright.engine.osrs.cache.snapshot import Snapshot
from tilewright.engine.osrs.cache.store import NO_ANNEX, Annex, Store
from tilewright.engine.osrs.cache.unpacked import is_unpacked, unpacked_cache
from tilewright.engine.osrs.cache.xtea import Key
from tilewright.engine.osrs.layouts import Layout, is_archive, layout_of

USUAL_KEY_FILE = "xteas.json"
_STORES: dict[Layout, Callable[[Path], Store]] = {
    Layout.DISK_STORE: DiskStore,
    Layout.FLAT_FILES: FlatStore,
    Layout.FLATCACHE: FlatcacheStore,
}


class Cache:
    """Shows the folder as it was at opening or at this object's last save, whatever other Tilewrights save meanwhile.

    Opening and reading write nothing. Threads may share a cache; each process opens its own, by `folder`.
    A 317 store answers as an Old School cache would: with the same indexes, groups and formats.
    """

    def __init__(self, path: Path) -> None:
        self.path = path  # a folder or an archive
        self.folder = folder = unpacked_cache(path) if is_archive(path) else path
        if (layout := layout_of(folder)) is None:
            problem = "is not a cache" if os.path.exists(folder) else "does not exist"  # noqa: PTH110 (never raises)
            raise TilewrightError(
                f"{folder} {problem}. Choose the folder that holds main_file_cache.dat2 or .dat, OpenRS2's numbered "
                "folders or .flatcache files, or a zip or tar.gz of one."
            )
        self.layout = layout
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
        return self._snapshot.group_ids(index)

    def stored_ids(self, index: int) -> Array:
        """Those of `group_ids` that are on disk. A player's cache holds only what was downloaded."""
        return self._snapshot.stored_ids(index)

    def identity(self, index: int, group: int) -> int:
        """64 bits that change with a listed group's content, without unpacking it: its version and checksum."""
        return self._snapshot.identity(index, group)

    def index_checksum(self, index: int) -> int:
        """Changes with anything in the index."""
        return self._snapshot.index_checksum(index)

    def is_named(self, index: int) -> bool:
        return self._snapshot.is_named(index)

    def find(self, index: int, name: str) -> int | None:
        group = int(self.find_all(index, np.array([name_hash(name)]))[0])
        return group if group >= 0 else None

    def find_all(self, index: int, names_hashes: Array) -> Array:
        """The group id for each name hash, or -1."""
        return self._snapshot.find_all(index, names_hashes)

    def read(self, index: int, group: int, key: Key | None = None) -> bytes:
        """The unpacked group. A plain group ignores the key."""
        return self._snapshot.open_group(index, group, key)[0]

    def files(self, index: int, group: int, key: Key | None = None) -> Mapping[int, bytes]:
        return self._snapshot.files(index, group, key)

    def open_group(self, index: int, group: int, key: Key | None) -> tuple[bytes, Key | None]:
        """The unpacked group, with `key` if it needed that and None if it is plain. Otherwise `WrongKeyError`."""
        return self._snapshot.open_group(index, group, key)

    def working_key(self, index: int, group: int, key: Key | None) -> Key | None:
        return self.open_group(index, group, key)[1]

    def write(self, groups: Sequence[GroupChange], *, overwrite: bool = False, annex: Annex = NO_ANNEX) -> None:
        """Save all the groups or none. With `overwrite`, on top of whatever others have saved since."""
        if not groups and not annex.beside:
            return
        self._require_folder()
        try:
            with self._snapshot.store.locked():
                current = self._look()
                if not overwrite and current.store.fingerprint != self._snapshot.store.fingerprint:
                    raise ChangedOnDiskError(
                        f"Another program changed {self.folder} after it was opened, so nothing was saved. "
                        "Save to another folder, or overwrite to put your edits on top of its changes."
                    )
                self._commit(current, groups, annex)
        except OSError as error:
            raise TilewrightError(
                f"Cannot save to {self.folder}: {reason_of(error)}. Nothing was lost: the cache is whole and your "
                "edits are kept. Free some space, make the folder writable or stop the server that holds it, then save "
                "again."
            ) from error

    @property
    def takes_saves(self) -> bool:
        return self.layout is not Layout.FLATCACHE and not is_unpacked(self._absolute_folder)

    def pending_beside(self) -> Mapping[str, bytes | None]:
        """Tilewright's own files in the folder that a save which was cut off has yet to write."""
        with suppress(OSError):
            return self._snapshot.store.pending_beside()
        return {}

    @contextmanager
    def maintaining(self, verb: str) -> Iterator[Store]:
        """The store as it is on disk, with no save running or cut off. This object is closed."""
        self._require_folder()
        self.close()
        try:
            with self._snapshot.store.locked(), closing(self._look().store) as store:
                store.settle()
                yield store
        except SupersededError:
            raise TilewrightError(
                f"Another program has changed {self.path} since that save, and going back would undo or break its "
                "work. Nothing was changed. Use a backup instead."
            ) from None
        except OSError as error:
            raise TilewrightError(
                f"Cannot {verb} {self.path}: {reason_of(error)}. The cache is whole. Free some space, make the folder "
                "writable or close the programs that hold it, then try again."
            ) from error

    def copy_to(
        self,
        folder: Path,
        key_file: bytes | None = None,
        edits: Callable[["Cache"], Sequence[GroupChange]] = lambda _: (),
    ) -> "Cache":
        """Copy the store as it is on disk now to an absent or empty folder, which appears only with the edits in it.

        The copy has the same layout, except that a flatcache becomes a disk store.
        """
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

    def _require_folder(self) -> None:
        if is_unpacked(self._absolute_folder):
            raise TilewrightError(f"{self.path} is an archive, which is only read. Use Save as to get a cache folder.")

    def _look(self) -> Contents:
        if self.layout is Layout.LEGACY:
            from tilewright.engine.osrs.legacy.contents import LegacyContents  # which is built on this package

            return LegacyContents(DiskStore(self._absolute_folder, legacy=True))
        return Snapshot(_STORES[self.layout](self._absolute_folder))

    def _commit(self, current: Contents, groups: Sequence[GroupChange], annex: Annex = NO_ANNEX) -> None:
        steps = current.plan(groups) if groups else []
        # A replaced snapshot is not closed, since another thread may be reading it. It closes when it is let go.
        try:
            current.store.commit(steps, annex)
        except BaseException:
            # What a failed save could not undo is our own doing, and must not make a retry look like a conflict.
            with suppress(OSError):
                self._snapshot = self._look()
            raise
        self._snapshot = self._look()
