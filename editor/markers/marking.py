"""What the marker tool, the panel and the viewport share about one document."""

from typing import Any

from msgspec import Struct

from tilewright.editor.document import Document
from tilewright.engine.world.markers.marker import Marker

TITLE = "Markers"
FACINGS = ("North", "East", "South", "West")


class Marking(Struct):
    visible: bool = True
    hovered: Marker | None = None
    draft: Marker | None = None  # what a click would add
    npc: int | None = None  # of new spawns
    _names: tuple[str, ...] = ()  # of the chosen one, latest first, so that it stays chosen when a renaming is undone

    def chosen(self, document: Document) -> Marker | None:
        return next(filter(None, map(document.world.markers.get, self._names)), None)

    def choose(self, marker: Marker | None) -> None:
        self._names = (marker.name,) if marker else ()

    def change(self, document: Document, verb: str, **changes: Any) -> None:
        """Changes the chosen one, as one edit."""
        if marker := self.chosen(document):
            with document.world.edit(f"{verb} {marker.name}"):
                name = document.world.markers.change(marker, **changes).name
            self._names = tuple(dict.fromkeys((name, *self._names)))


def delete_chosen(document: Document) -> None:
    if marker := document.state(Marking).chosen(document):
        with document.world.edit(f"Delete {marker.name}"):
            document.world.markers.remove(marker)
