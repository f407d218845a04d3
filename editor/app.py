"""The application as plugins see it: the open documents, and the registries that every feature goes through."""

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import esper

from tilewright.editor.tool import Canvas, Tool
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.ecs.stages import priority_of

if TYPE_CHECKING:
    from tilewright.editor.document import Document
    from tilewright.engine.world.selection import Selection
    from tilewright.engine.world.world import World

T = TypeVar("T")
Dock = Literal["left", "right", "left_bottom", "right_bottom"]
DOCKS = ("left", "right", "left_bottom", "right_bottom")


@dataclass
class Action:
    name: str
    run: Callable[["App"], object]
    keys: tuple[str, ...]  # as registered; `commands.keys_of` gives the present ones
    menu: str | None
    enabled: Callable[["App"], bool]
    checked: Callable[["App"], bool] | None
    group: int  # menus draw a line between groups
    during_gesture: bool  # whether it leaves a drag going; others finish it first
    kinds: tuple[str, ...] | None
    tool: Tool | None  # if it works only while that is in hand, when its keys come before all others


@dataclass
class Panel:
    title: str
    draw: Callable[["App"], object]
    dock: Dock
    kinds: tuple[str, ...] | None
    open: bool = True
    wants_focus: bool = False


@dataclass
class Notice:
    text: str
    level: Literal["info", "warning", "error"]
    since: float = field(default_factory=time.monotonic)


class App:
    def __init__(self) -> None:
        self.documents: list[Document] = []
        self.active: Document | None = None
        self.systems: list[tuple[esper.Processor, str]] = []
        self.tools: list[Tool] = []
        self.panels: dict[str, Panel] = {}
        self.actions: dict[str, Action] = {}
        self.drop_takers: list[Callable[[App, list[Path]], list[Path]]] = []  # each gives back what it does not take
        self.overlays: list[Callable[[App, Canvas], object]] = []  # drawn over the viewport, whichever tool is chosen
        self.notices: list[Notice] = []
        self.workers: int | None = None  # processes for each document; None chooses by the machine
        self.running = True
        self.wants_frames = False  # set during a frame by work in the background, so that the next comes soon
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

    def add_system(self, system: esper.Processor, stage: str = "animation") -> None:
        """Runs `system.process(dt)` each frame for each document, with that document's esper world current."""
        priority = priority_of(stage)
        if not isinstance(system, esper.Processor):
            raise TilewrightError(f"add_system takes an instance of an esper.Processor, not {system!r}.")
        self.systems.append((system, stage))
        for document in self.documents:
            with document.world.entities.current():
                esper.add_processor(system, priority)

    def switch_off(self, system: esper.Processor) -> None:
        # esper removes processors only by class, and two systems may share one.
        system.process = lambda *_: None  # type: ignore[method-assign]
        self.systems = [pair for pair in self.systems if pair[0] is not system]

    def culprit(self, error: BaseException) -> esper.Processor | None:
        """The plugin's system in which an error was raised, if any."""
        owners = [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]
        return next((system for system in self.plugin_systems if any(system is owner for owner in owners)), None)

    @property
    def plugin_systems(self) -> list[esper.Processor]:
        return [system for system, _ in self.systems if not type(system).__module__.startswith("tilewright.")]

    def add_tool(self, tool: Tool) -> None:
        """Puts a tool in the tool bar, under its key."""
        if not isinstance(tool, Tool):
            raise TilewrightError(f"add_tool takes an instance of a tilewright.editor.Tool, not {tool!r}.")
        self.tools.append(tool)

    def add_panel(
        self, title: str, draw: Callable[["App"], object], *, dock: Dock = "right", kinds: Sequence[str] | None = None
    ) -> None:
        """`draw(app)` makes ImGui calls inside a dockable window."""
        if dock not in DOCKS:
            raise TilewrightError(f"A panel cannot dock at {dock!r}. Use one of: {', '.join(DOCKS)}.")
        self.panels[title] = Panel(title, draw, dock, None if kinds is None else tuple(kinds))

    def panels_for_world(self) -> list[Panel]:
        kind = self.document.world.kind
        return [panel for panel in self.panels.values() if panel.kinds is None or kind in panel.kinds]

    def add_action(
        self,
        name: str,
        run: Callable[["App"], object],
        *,
        keys: str | Sequence[str] = (),
        menu: str | None = "Plugins",
        enabled: Callable[["App"], bool] = lambda _: True,
        checked: Callable[["App"], bool] | None = None,
        group: int = 0,
        during_gesture: bool = False,
        kinds: Sequence[str] | None = None,
        tool: Tool | None = None,
    ) -> None:
        """`run(app)` is called from a menu, or by keys such as "Ctrl+Shift+H". Ctrl is Cmd on macOS."""
        keys = (keys,) if isinstance(keys, str) else tuple(keys)
        kinds = (tool.kinds if tool else None) if kinds is None else tuple(kinds)
        self.actions[name] = Action(name, run, keys, menu, enabled, checked, group, during_gesture, kinds, tool)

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

    def open(
        self, path: Path, keys: Path | None = None, at: Sequence[int] | None = None, radius: int | None = None
    ) -> "Document":
        """Opens a world and makes it the active one. Needs a current GL context."""
        return self.adopt(open_world(path, keys), at, radius)

    def adopt(self, world: "World", at: Sequence[int] | None = None, radius: int | None = None) -> "Document":
        from tilewright.editor.document import Document

        try:
            document = Document(world, at, radius, self.workers)
        except TilewrightError:
            world.close()
            raise
        with world.entities.current():
            for system, stage in self.systems:
                esper.add_processor(system, priority_of(stage))
        self.documents.append(document)
        self.active = document
        return document

    def close(self, document: "Document") -> None:
        self.documents.remove(document)
        document.close()
        if self.active is document:
            self.active = self.documents[-1] if self.documents else None

    def close_all(self) -> None:
        while self.documents:
            self.close(self.documents[-1])
