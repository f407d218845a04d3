"""What a format is handed when it runs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.world.any_world import AnyWorld


class Cancelled(BaseException):
    """Raised out of `progress`. Like KeyboardInterrupt, it passes `except Exception`."""


class Watcher:
    """Whoever waits for long work. This one shows nothing and never cancels."""

    def progress(self, share: float | None, step: str) -> None: ...

    @contextmanager
    def aside(self) -> Iterator[None]:
        yield


@dataclass(kw_only=True)
class Job:
    world: "AnyWorld"
    options: dict[str, Any] = field(default_factory=dict)
    watcher: Watcher = field(default_factory=Watcher)
    warnings: list[str] = field(default_factory=list)

    def progress(self, share: float | None = None, step: str = "") -> None:
        """Says how far it is, from 0 to 1. Call it often: this is where the window draws, and where Cancel stops it."""
        self.watcher.progress(share, step)

    def aside(self) -> AbstractContextManager[None]:
        """A block that leaves the world alone, such as parsing or waiting for a process. The window runs beside it."""
        return self.watcher.aside()

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)


@dataclass(kw_only=True)
class Export(Job):
    path: Path  # where to write. It, and all that is written beside it, moves into place on success
    target: Path  # where `path` will end up; for reading the previous output only
    area: Area
    handles: Array | None = None  # the objects, if a selection chose them
    objects_only: bool = False  # a selection of objects without their ground
    obsolete: list[Path] = field(default_factory=list)  # files of the previous output, to remove on success

    @property
    def box(self) -> Box:
        return self.area.box

    def rows(self) -> Array:
        """The objects to export, as rows of the world's table."""
        if self.handles is not None:
            return np.asarray(self.world.rows_of(self.handles))
        rows: Array = self.world.rows_in(self.box)
        return rows[self.area.holds_each(self.world.cells_of(rows))]


@dataclass(kw_only=True)
class Import(Job):
    path: Path
    at: tuple[int, ...] | None = None  # as --at gives it: a region id, X,Y or X,Y,Z
