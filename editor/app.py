"""The application as plugins see it: the open documents, and the registries that every feature goes through."""

import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import esper
from msgspec import Struct, field

from tilewright.editor.registries import Action, Handler, Panel, Registries
from tilewright.editor.watch import Event, Watch
from tilewright.engine.ecs.stages import STAGES
from tilewright.engine.errors import TilewrightError
from tilewright.engine.opening import open_world

if TYPE_CHECKING:
    from tilewright.editor.document import Document
    from tilewright.engine.world.selection import Selection
    from tilewright.engine.world.world import World

__all__ = ["Action", "App", "Panel"]

T = TypeVar("T")


def _raise(error: BaseException, _: object) -> None:
    raise error


class Notice(Struct):
    text: str
    level: Literal["info", "warning", "error"]
    since: float = field(default_factory=time.monotonic)


class App(Registries):
    def __init__(self) -> None:
        super().__init__()
        self.documents: list[Document] = []
        self.active: Document | None = None
        self.paused: list[esper.Processor] = []
        self.watches: list[Watch] = []
        self.report: Callable[[BaseException, object], None] = _raise  # is given a failure, and the handler that failed
        self.drop_takers: list[Callable[[App, list[Path]], list[Path]]] = []  # each gives back what it does not take
        self.notices: list[Notice] = []
        self.workers: int | None = None  # processes for each document; None chooses by the machine
        self.running = True
        self.wants_frames = False  # set during a frame by work in the background, so that the next comes soon
        self.animating = False  # the same, for what must have the next one at once
        self._state: dict[type, Any] = {}
        self._later: list[Callable[[], object]] = []

    @property
    def world(self) -> "World | None":
        """The active world."""
        return self.active.world if self.active else None

    @property
    def selection(self) -> "Selection | None":
        return self.active.selection if self.active else None

    @property
    def document(self) -> "Document":
        """The active document. The window always has one."""
        assert self.active is not None
        return self.active

    def selected_objects(self) -> list[Any]:
        """The selected objects, as `world.objects()` gives them."""
        world, selection = self.world, self.selection
        return list(world.placed(world.rows_of(selection.handles))) if world and selection else []

    def document_of(self, world: "World") -> "Document":
        return next(document for document in self.documents if document.world is world)

    def systems_in_order(self) -> list[tuple[esper.Processor, str]]:
        return sorted(self.systems, key=lambda pair: STAGES.index(pair[1]))

    def is_paused(self, system: esper.Processor) -> bool:
        return any(system is paused for paused in self.paused)

    def pause(self, system: esper.Processor, paused: bool) -> None:
        self.paused = [other for other in self.paused if other is not system] + [system] * paused
        self.schedule_systems()

    def schedule_systems(self) -> None:
        self.paused = [system for system, _ in self.systems if self.is_paused(system)]
        running = tuple(pair for pair in self.systems_in_order() if not self.is_paused(pair[0]))
        for document in self.documents:
            document.systems = running

    def culprit(self, error: BaseException) -> esper.Processor | None:
        """The plugin's system in which an error was raised, if any."""
        owners = [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]
        return next((system for system in self.plugin_systems if any(system is owner for owner in owners)), None)

    @property
    def plugin_systems(self) -> list[esper.Processor]:
        return [system for system, _ in self.systems if not type(system).__module__.startswith("tilewright.")]

    def panels_for_world(self) -> list[Panel]:
        kind = self.document.world.kind
        return [panel for panel in self.panels.values() if panel.kinds is None or kind in panel.kinds]

    def actions_for_world(self) -> list[Action]:
        kind = self.document.world.kind
        return [action for action in self.actions.values() if action.kinds is None or kind in action.kinds]

    def notify(self, text: str, level: Literal["info", "warning", "error"] = "info") -> None:
        """Shows a short message over the viewport."""
        self.notices = [*(notice for notice in self.notices if notice.text != text), Notice(text, level)][-4:]

    def state(self, kind: type[T]) -> T:
        """The one instance of a class that features share."""
        if kind not in self._state:
            self._state[kind] = kind()
        return self._state[kind]

    def share(self, instance: object) -> None:
        self._state[type(instance)] = instance

    @property
    def has_postponed(self) -> bool:
        return bool(self._later)

    def later(self, work: Callable[[], object]) -> None:
        """Runs work between frames, which is when documents may open, close and change places."""
        self._later.append(work)

    def take_postponed(self) -> list[Callable[[], object]]:
        work, self._later = self._later, []
        return work

    def tell(self, event: Event, world: "World", handlers: Sequence[Handler] | None = None) -> None:
        for handler in list(self.handlers[event] if handlers is None else handlers):
            if handler in self.handlers[event] and not world.closed:  # its plugin may just have failed
                try:
                    with world.entities.current():
                        handler(self, world)
                except (Exception, SystemExit) as error:
                    self.report(error, handler)

    def announce(self) -> None:
        """Tells the handlers what has happened since the last time."""
        for watch in list(self.watches):
            for event in watch.news():
                if event == "edited" and self.handlers[event]:
                    watch.world.drop_preview()
                self.tell(event, watch.world)

    def open(
        self, path: Path, keys: Path | None = None, at: Sequence[int] | None = None, radius: int | None = None
    ) -> "Document":
        """Opens a world and makes it the active one. Needs a current GL context."""
        from tilewright.editor.head_start import head_start

        if self.workers is None:
            head_start(Path(path))
        return self.adopt(open_world(path, keys), at, radius)

    def adopt(self, world: "World", at: Sequence[int] | None = None, radius: int | None = None) -> "Document":
        from tilewright.editor.document import Document

        try:
            document = Document(world, at, radius, self.workers)
        except TilewrightError:
            world.close()
            raise
        self.complete(world.kind)
        self.documents.append(document)
        self.active = document
        self.schedule_systems()
        self.watches.append(Watch(world, document.selection))
        self.tell("opened", world)
        return document

    def close(self, document: "Document") -> None:
        try:
            self.announce()
            self.tell("closed", document.world)
        finally:
            self.watches = [watch for watch in self.watches if watch.world is not document.world]
            self.documents.remove(document)
            document.close()
            if self.active is document:
                self.active = self.documents[-1] if self.documents else None

    def close_all(self) -> None:
        while self.documents:
            self.close(self.documents[-1])
