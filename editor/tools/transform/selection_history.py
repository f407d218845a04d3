"""Takes the selection along when a move, a turn or a clone is undone or redone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from tilewright.editor.document import Document
from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Index


class Selected(NamedTuple):
    """A selection as it once was."""

    handles: Array
    tile: Index | None
    area: Area | None

    @classmethod
    def of(cls, document: Document) -> "Selected":
        return cls(document.selection.handles, document.selection.tile, document.selection.area)

    def is_selected(self, document: Document) -> bool:
        now, box = document.selection, self.area.box if self.area else None
        return (self.tile, box) == (now.tile, now.box) and np.array_equal(self.handles, now.handles)

    def select(self, document: Document) -> None:
        document.selection.set(*self)


class SelectionHistory(Struct):
    position: int = 0  # in the history, when it was last looked at
    steps: dict[tuple[int, str], tuple[Selected, Selected]] = field(default_factory=dict)  # by an edit's place and name


@contextmanager
def moving(document: Document, name: str) -> Iterator[None]:
    """An edit that moves the selection."""
    follow(document)
    position, before = document.world.history.position, Selected.of(document)
    with document.world.edit(name):
        yield
    known = document.state(SelectionHistory)
    known.steps[position, name] = before, Selected.of(document)
    known.position = document.world.history.position


def follow(document: Document) -> None:
    """A selection that was made since is left alone."""
    known, history = document.state(SelectionHistory), document.world.history
    undone, redone = range(known.position, history.position, -1), range(known.position, history.position)
    for position in [each - 1 for each in undone if each <= len(history.edits)] or redone:
        if step := known.steps.get((position, history.edits[position].name)):
            start, end = step[::-1] if undone else step
            if start.is_selected(document) and not end.is_selected(document):
                end.select(document)
    known.position = history.position
