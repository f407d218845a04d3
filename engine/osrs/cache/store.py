"""What the rest of the package needs from a layout on disk."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, TypeAlias

from tilewright.engine.arrays import Array

TABLES_INDEX = 255
MAX_STORED_BYTES = 65 << 20  # the largest group, uncompressed, with room for its framing
MAX_GROUP_ID = 0xFFFFFF  # far above the game's, and it keeps an index file under 100 MiB

Step: TypeAlias = Mapping[tuple[int, int], bytes | None]
"""Stored bytes by (index, group), or None to remove one. A step is on disk before the next begins."""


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

    def commit(self, steps: Sequence[Step]) -> None:
        """Apply all the steps or none. Call it on a store that was opened under the lock, then open a new one."""

    def copy_into(self, folder: Path) -> None: ...

    def close(self) -> None: ...
