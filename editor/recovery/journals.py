"""The journal of each open world."""

from pathlib import Path

from tilewright.editor.app import App
from tilewright.editor.folders import home
from tilewright.engine.world.journal.recorder import Recorder
from tilewright.engine.world.world import World


def recovery_folder() -> Path:
    return home() / "Recovery"


class Journals:
    def __init__(self) -> None:
        self.recorders: dict[World, Recorder] = {}
        self.interrupted = False  # whether the editor is closing without having asked about unsaved edits
        self._warned: set[World] = set()

    def start(self, app: App, world: World) -> None:
        self.recorders[world] = Recorder(world, recovery_folder())

    def stop(self, app: App, world: World) -> None:
        self._warned.discard(world)
        if recorder := self.recorders.pop(world, None):
            recorder.close(keep=self.interrupted)

    def warn(self, app: App, world: World) -> None:
        """Once for each spell of trouble."""
        problem = self.recorders[world].writer.problem if world in self.recorders else None
        if problem is None:
            self._warned.discard(world)
        elif world not in self._warned:
            self._warned.add(world)
            reason = getattr(problem, "strerror", None) or problem
            app.notify(
                f"Edits cannot be kept in {recovery_folder()} in case of a crash: {reason}. Save often.", "error"
            )
