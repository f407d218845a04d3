"""What has been read from disk, shared by every version of a tile set, and how to tell that it is out of date."""

from collections.abc import Callable, Hashable
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Picture
from tilewright.engine.errors import TilewrightError
from tilewright.engine.images import read_image
from tilewright.engine.models import Mesh, load_model
from tilewright.engine.paths import find_file
from tilewright.engine.stamps import Seen, Stamp, changed, stamp_of

T = TypeVar("T")


def located(name: str, folder: Path) -> Path:
    """As `find_file`, also from the folder of a new tile set, which is only made when that is saved."""
    while name.startswith("../") and stamp_of(folder) is None and folder != folder.parent:
        name, folder = name[3:], folder.parent
    return find_file(name, folder)


class Library:
    def __init__(self) -> None:
        self.files: dict[Hashable, tuple[Any, Seen]] = {}
        # These last while a tile set or a world holds them, so dragging a slider leaves nothing behind.
        self.built: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self.pictures: WeakValueDictionary[str, Picture] = WeakValueDictionary()

    def current(self, key: Hashable, build: Callable[[], T]) -> T:
        """What was built for this key, unless one of the files in its `seen` has changed since."""
        found = self.built.get(key)
        if found is None or changed(found.seen):
            found = self.built[key] = build()
        return found


class Reader:
    """Reads through the library, and notes every file read or looked for."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.seen: set[tuple[Path, Stamp]] = set()
        self.warnings: list[str] = []

    def watch(self, path: Path) -> None:
        self.seen.add((path, stamp_of(path)))

    def find(self, name: str, folder: Path) -> Path:
        try:
            return located(name, folder)
        except TilewrightError:
            written = PureWindowsPath(name)
            if written.name:
                self.watch(folder / (written.name if written.anchor else written.as_posix()))
            raise

    def cached(self, key: Hashable, path: Path, read: Callable[["Reader"], T]) -> T:
        """`read` runs again only when `path` or another file that it used has changed."""
        entry = self.library.files.get((key, path))
        if entry is None or changed(entry[1]):
            inner = Reader(self.library)
            inner.watch(path)
            try:
                entry = self.library.files[key, path] = read(inner), frozenset(inner.seen)
            finally:
                self.seen |= inner.seen
        self.seen |= entry[1]
        return entry[0]

    def model(self, path: Path) -> Mesh:
        def read(reader: Reader) -> Mesh:
            mesh = load_model(path)
            for file in mesh.files[1:]:
                reader.watch(file)
            return mesh

        mesh = self.cached("model", path.resolve(), read)
        self.warnings += mesh.warnings
        return mesh

    def image(self, path: Path) -> Array:
        return self.cached("image", path, lambda _: read_image(path))
