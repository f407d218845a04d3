"""What the rest of the package needs from a layout on disk."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

from tilewright.engine.arrays import Array

TABLES_INDEX = 255
MAX_STORED_BYTES = 65 << 20  # the largest group, uncompressed, with room for its framing
MAX_GROUP_ID = 0xFFFFFF  # far above the game's, and it keeps an index file under 100 MiB

Step: TypeAlias = Mapping[tuple[int, int], bytes | None]
"""Stored bytes by (index, group), or None to remove one. A step is on disk before the next begins."""


class Annex(NamedTuple):
    """What a save holds beside its groups."""

    beside: Mapping[str, bytes | None] = {}  # Tilewright's own files in the folder, by name; None removes one
    note: str = ""
    restored: int | None = None


NO_ANNEX = Annex()


class Store(Protocol):
    """Stored bytes by index and group, as they were when the store was opened."""

    @property
    def data_path(self) -> Path:
        """What to name in a message about damage."""

    @property
    def fingerprint(self) -> object:
        """Equal between two openings only if nothing was changed in between."""

    def read(self, index: int, group: int) -> bytes | None:
        """None when absent; `DamagedError` when broken."""

    def stored_groups(self, index: int) -> Array:
        """Ascending, and whether or not a table lists them."""

    def locked(self) -> AbstractContextManager[object]:
        """Keeps other savers out."""

    def commit(self, steps: Sequence[Step], annex: Annex = NO_ANNEX) -> None:
        """Apply all the steps or none. Call it on a store that was opened under the lock, then open a new one."""

    def pending_beside(self) -> Mapping[str, bytes | None]:
        """The files beside the store that a save which counts had not written when it was cut off."""

    def settle(self) -> None:
        """Complete or roll back a save that was cut off. Call this and the next two as `commit` is called."""

    def take_back(self, records: Iterable[int], annex: Annex) -> None:
        """Undo these saves, the latest first, as one. `SupersededError` if another program has changed their work."""

    def compact(self) -> None:
        """Give back the room that earlier saves take. They can then no longer be restored."""

    def copy_into(self, folder: Path) -> None: ...

    def close(self) -> None: ...
