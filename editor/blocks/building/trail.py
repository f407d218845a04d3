"""Takes the selected tile or box along when a move or a turn is undone or redone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tilewright.editor.document import Document
from tilewright.engine.world.box import Box, Index

Place = tuple[Index | None, Box | None]


@dataclass
class Trail:
    position: int = 0  # in the history, when it was last looked at
    steps: dict[tuple[int, str], tuple[Place, Place]] = field(default_factory=dict)  # by an edit's place and name


@contextmanager
def moving(document: Document, name: str) -> Iterator[None]:
    """An edit that moves the selection."""
    follow(document)
    position, before = document.world.history.position, _place(document)
    with document.world.edit(name):
        yield
    trail = document.state(Trail)
    trail.steps[position, name] = before, _place(document)
    trail.position = document.world.history.position


def follow(document: Document) -> None:
    """A selection that was made since is left alone."""
    trail, history = document.state(Trail), document.world.history
    undone, redone = range(trail.position, history.position, -1), range(trail.position, history.position)
    for position in [each - 1 for each in undone if each <= len(history.edits)] or redone:
        if step := trail.steps.get((position, history.edits[position].name)):
            start, end = step[::-1] if undone else step
            if start != end and start == _place(document):
                document.selection.set(tile=end[0], box=end[1])
    trail.position = history.position


def _place(document: Document) -> Place:
    return document.selection.tile, document.selection.box
