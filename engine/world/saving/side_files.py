"""The files beside a world whose own format cannot hold markers, saved components or conflicts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tilewright.engine.ecs import attachment_file
from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.world.markers.collection import MARKERS
from tilewright.engine.world.markers.file import MarkerEntry, entries_of, markers_from
from tilewright.engine.world.merging.conflicts import CONFLICTS, ConflictEntry, conflict_entries, conflicts_from
from tilewright.engine.world.saving.side_file import Listing, SideFile
from tilewright.engine.world.world import World


class SideFiles:
    """The files of a world's markers, saved components and conflicts, which it is given when this is made."""

    def __init__(self, world: World, pending: Mapping[str, bytes | None] = {}) -> None:
        self._world = world
        rows = world.object_type
        markers = Listing(MARKERS, MarkerEntry, entries_of, partial(markers_from, room=world.markers.room))
        components = Listing(
            COMPONENTS,
            attachment_file.ComponentEntry,
            partial(attachment_file.entries_of, object_type=rows),
            partial(attachment_file.attachments_from, object_type=rows),
        )
        conflicts = Listing(CONFLICTS, ConflictEntry, conflict_entries, conflicts_from)
        self._files = [SideFile(world, listing, pending) for listing in (conflicts, markers, components)]

    @property
    def saved(self) -> dict[str, object]:
        """The values as the files had them, by name."""
        return dict(file.saved for file in self._files)

    @property
    def problem(self) -> str | None:
        return " ".join(file.problem for file in self._files if file.problem) or None

    @contextmanager
    def saving(self, overwrite: bool) -> Iterator[None]:
        """Around the saving of the world's own files, so that a refusal comes before anything is written."""
        for file in self._files:
            file.require_savable(overwrite)
        yield
        for file in self._files:
            file.save()

    @contextmanager
    def handing_over(self) -> Iterator[dict[str, bytes]]:
        """Inside `saving`: the changed files by name, for a world that can write them with its own, all or none."""
        changed = {file: file.prepare() for file in self._files if file.changed}
        for file, data in changed.items():
            file.expect(data)
        yield {file.name: data for file, data in changed.items()}
        for file in changed:
            file.mark_saved(self._world.path)

    def copy_into(self, folder: Path) -> None:
        for file in self._files:
            file.copy_into(folder)

    def mark_saved(self, folder: Path) -> None:
        for file in self._files:
            file.mark_saved(folder)
