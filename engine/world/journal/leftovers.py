"""The journals that no running editor holds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct, field

from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.journal.claims import claim
from tilewright.engine.world.journal.file import SUFFIX, Head, JournalFile
from tilewright.engine.world.journal.steps import Title


class Leftover(Struct, frozen=True):
    path: Path
    time: float  # of its last edit
    head: Head | None = None
    edits: list[str] = field(default_factory=list)
    problem: str | None = None  # why there is no head

    @contextmanager
    def claimed(self) -> Iterator[JournalFile]:
        """Two editors may both have offered it."""
        taken = TilewrightError("Another Tilewright has already taken these edits.")
        try:
            with claim(self.path):
                if not self.path.exists():
                    raise taken
                yield JournalFile(self.path)
        except TimeoutError:
            raise taken from None
        except OSError as error:
            raise TilewrightError(f"Cannot change {self.path}: {error.strerror}. Make its folder writable.") from error

    def discard(self) -> None:
        with self.claimed():
            self.path.unlink()


def leftovers(folder: Path) -> list[Leftover]:
    """The oldest first. Those that a kill left with no edit in them are removed."""
    found = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError), claim(path):
            file, time = JournalFile(path), path.stat().st_mtime
            try:
                head, edits = file.head(), [title.name for title in file.steps(Title)]
                if file.damaged and not edits:
                    raise file.unreadable("its beginning is damaged")
            except TilewrightError as error:
                found.append(Leftover(path, time, problem=str(error)))
                continue
            if edits:
                found.append(Leftover(path, time, head, edits))
            else:
                path.unlink()
    return sorted(found, key=lambda leftover: leftover.time)
