"""What the Prefabs panel shows."""

import time
from pathlib import Path

from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.prefabs.files import Listing, list_prefabs
from tilewright.editor.prefabs.librarian import librarian_of

LOOK_SECONDS = 1.0  # between looks at the folders for changes


class Shelf(Struct):
    name: str = ""  # for the selection
    text: str = ""
    folder: Path | None = None  # None for all of them
    reveal: Path | None = None
    stamped_own: bool = True  # whether the last prefab taken up was the world's own
    listing: Listing = field(default_factory=Listing)
    found: list[Path] = field(default_factory=list)
    _looked: float | None = None
    _answered: object = None

    def refresh(self, app: App) -> None:
        world, now = app.document.world, time.monotonic()
        if self._looked is None or now - self._looked > LOOK_SECONDS:
            if self._looked is None or self.listing.world != world.path or self.listing.outdated:
                self.listing, self._answered = list_prefabs(world), None
            self._looked = now
        if self.folder not in self.listing.folders:
            self.folder = None
        if self._answered != (question := (self.text, self.folder)):
            self._answered, self.found = question, self.listing.search(*question)

    def forget(self, reveal: Path | None = None) -> None:
        """The files have changed."""
        self._looked, self.reveal = None, reveal

    def destination(self, app: App) -> Path:
        return self.folder or librarian_of(app).usual_folder(app.document.world)
