"""What the library needs from a kind of world."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tilewright.editor.app import App
from tilewright.editor.prefabs import files
from tilewright.engine.gpu.thumbnail_sheet import Thumbnail
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.world import World


class Look(NamedTuple):
    """Empty while the prefab is being read."""

    thumbnail: Thumbnail | None = None
    detail: str = ""
    problem: str = ""


class Librarian(ABC):
    @abstractmethod
    def usual_folder(self, world: World) -> Path:
        """Where a prefab is saved while no folder is chosen."""

    @abstractmethod
    def load(self, app: App, path: Path) -> Prefab: ...

    @abstractmethod
    def looks(self, app: App, paths: list[Path]) -> list[Look]:
        """Asked each frame for those in view, so it must not wait for many files."""

    def draw_instead(self, app: App) -> bool:
        """Draws its own top of the panel. True if it has filled the panel."""
        return False

    def commands(self, app: App, path: Path) -> Iterable[tuple[str, Callable[[], object]]]:
        """Its own items in a prefab's menu."""
        return ()

    def dependants(self, app: App, path: Path) -> str:
        """Says what would miss the file, if anything would."""
        return ""

    def saved(self, app: App) -> None:  # noqa: B027
        """A prefab has been written."""

    def move(self, source: Path, target: Path) -> None:
        files.rename(source, target)


class Librarians(dict[str, Librarian]):
    """By kind of world."""


def librarian_of(app: App) -> Librarian:
    return app.state(Librarians)[app.document.world.kind]
