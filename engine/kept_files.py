"""Files that spare work in a later run. Each is named by all that it was made from, so none is ever out of date."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tilewright.engine.files import replace_file


@dataclass(frozen=True)
class KeptFiles:
    """Nothing here raises: a file that cannot be read or written only costs the time to make it again."""

    folder: Path
    suffix: str

    def read(self, name: str, most_bytes: int) -> bytes | None:
        """Whoever asks has to check that it is whole."""
        path = self._path_of(name)
        try:
            data = path.read_bytes() if 0 < path.stat().st_size <= most_bytes else None
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)  # marks it as in use
        return data

    def write(self, name: str, data: bytes) -> None:
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            replace_file(self._path_of(name), data)

    def trim(self, most_bytes: int) -> None:
        """Deletes the files unused for longest, until the rest are within the bound."""
        found = []
        with suppress(OSError):
            for path in self.folder.glob(f"*{self.suffix}*"):  # with the drafts that a kill left behind
                with suppress(OSError):
                    found.append((path.stat(), path))
        total = 0
        for facts, path in sorted(found, key=lambda each: -each[0].st_mtime):
            if (total := total + facts.st_size) > most_bytes:
                with suppress(OSError):
                    path.unlink()

    def _path_of(self, name: str) -> Path:
        return self.folder / f"{name}{self.suffix}"


def name_for(*contents: object) -> str:
    """The contents must be plain values, whose `repr` leaves nothing out."""
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:32]
