"""What a `Cache` needs from one state of its files, whichever era they are of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.cache.store import Step, Store
from tilewright.engine.osrs.cache.xtea import Key


@dataclass(frozen=True)
class GroupWrite:
    """Files to replace or add in one group. Its other files are carried over."""

    index: int
    group: int
    files: Mapping[int, bytes]
    name: str | None = None  # for a new group in a named index
    key: Key | None = None  # encrypts the group; without one it is stored plain
    without: frozenset[int] = frozenset()  # files to leave out


@dataclass(frozen=True)
class GroupRemoval:
    index: int
    group: int


GroupChange: TypeAlias = GroupWrite | GroupRemoval


class Contents(Protocol):
    """The methods are those of `Cache`."""

    @property
    def store(self) -> Store: ...

    def group_ids(self, index: int) -> Array: ...

    def stored_ids(self, index: int) -> Array: ...

    def is_named(self, index: int) -> bool: ...

    def find_all(self, index: int, name_hashes: Array) -> Array: ...

    def identity(self, index: int, group: int) -> int: ...

    def index_checksum(self, index: int) -> int: ...

    def open_group(self, index: int, group: int, key: Key | None) -> tuple[bytes, Key | None]: ...

    def files(self, index: int, group: int, key: Key | None) -> Mapping[int, bytes]: ...

    def plan(self, changes: Sequence[GroupChange]) -> list[Step]:
        """The steps of one save, which takes effect when the first table switches."""
