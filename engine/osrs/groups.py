"""The files of a group, each decoded when first asked for, with what edits have laid over them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache

T = TypeVar("T")


class Overlaid(Mapping[int, bytes]):
    """Files on top of others. None on top hides a file."""

    def __init__(self, below: Mapping[int, bytes], above: Mapping[int, bytes | None]) -> None:
        self._below, self._above = below, above

    def __getitem__(self, id_: int) -> bytes:
        if (data := self._above[id_] if id_ in self._above else self._below[id_]) is None:
            raise KeyError(id_)
        return data

    def __iter__(self) -> Iterator[int]:
        yield from (id_ for id_ in self._below if self._above.get(id_, b"") is not None)
        yield from (id_ for id_, data in self._above.items() if data is not None and id_ not in self._below)

    def __len__(self) -> int:
        return len(self._below) + sum((data is not None) - (id_ in self._below) for id_, data in self._above.items())


class Group(Generic[T]):
    """A file that is absent or unreadable reads as None, and costs nothing else."""

    def __init__(self, cache: Cache, index: int, group: int, decode: Callable[[bytes], T]) -> None:
        self._cache = cache
        self.problem: str | None = None
        self._address = index, group
        self._decode = decode
        self._files: Mapping[int, bytes] | None = None
        self._decoded: dict[int, T | None] = {}
        self._added: Mapping[int, bytes | None] = {}

    @property
    def cached_files(self) -> Mapping[int, bytes]:
        """The cache's own."""
        if self._files is None:
            try:
                self._files = self._cache.files(*self._address)
            except TilewrightError as error:
                self._files, self.problem = {}, str(error)
        return self._files

    @property
    def files(self) -> Mapping[int, bytes]:
        return Overlaid(self.cached_files, self._added) if self._added else self.cached_files

    def set_added(self, files: Mapping[int, bytes | None]) -> None:
        """Files that go on top of the cache's, in place of those that were added before."""
        for id_, _ in files.items() ^ self._added.items():
            self._decoded.pop(id_, None)
        self._added = files

    def __getitem__(self, id_: int) -> T | None:
        if id_ not in self._decoded:
            try:
                data = self.files.get(id_)
                self._decoded[id_] = None if data is None else self._decode(data)
            except TilewrightError:
                self._decoded[id_] = None
        return self._decoded[id_]

    def __setitem__(self, id_: int, value: T) -> None:
        self._decoded[id_] = value
