"""Follows a world's history, so that its journal always leads from the saved files to the present state."""

import os
from pathlib import Path

from tilewright.engine.world.journal.file import Head
from tilewright.engine.world.journal.steps import take
from tilewright.engine.world.journal.values import codecs_of
from tilewright.engine.world.journal.writer import Writer
from tilewright.engine.world.storage.history import Edit
from tilewright.engine.world.world import World


class Recorder:
    """Undo takes the last step off the journal. Past a save there is none, so it adds the edit's reverse."""

    def __init__(self, world: World, folder: Path) -> None:
        self._world, history = world, world.history
        self.writer = Writer(folder, self._head(), codecs_of(world))
        self._steps: list[tuple[Edit, bool]] = []  # each with whether it was made or undone
        self._position = history.edits.index(history.saved) + 1 if history.saved in history.edits else 0
        self._follow()
        history.listeners.append(self._follow)

    def close(self, *, keep: bool) -> None:
        self._world.history.listeners.remove(self._follow)
        if not keep:
            self.writer.clear(self._head())
        self.writer.close()

    def _head(self) -> Head:
        world = self._world
        keys = os.fsencode(world.key_path) if world.key_path else None
        return Head(world.kind, os.fsencode(world.path), keys, world.store.shape)

    def _follow(self) -> None:
        history = self._world.history
        if not history.modified:
            self._steps, self._position = [], history.position
            self.writer.clear(self._head())
        while self._position != history.position:
            forward = self._position < history.position
            edit = history.edits[self._position if forward else self._position - 1]
            self._position += 1 if forward else -1
            if self._steps and self._steps[-1] == (edit, not forward):
                self._steps.pop()
                self.writer.pop()
                continue
            self._steps.append((edit, forward))
            if not forward:
                edit = edit.reversed()
                edit.name = f"Undo {edit.name}"
            self.writer.push(take(self._world.store, edit))
