"""The calls by which every feature, built in or not, adds itself to the editor."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

import esper
from msgspec import Struct

from tilewright.editor.ledger import Ledger
from tilewright.editor.tool import Canvas, Tool
from tilewright.editor.watch import EVENTS, Event
from tilewright.engine.ecs import saving
from tilewright.engine.ecs.stages import priority_of
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.builtin import FORMATS
from tilewright.engine.exchange.format import Format
from tilewright.engine.world.checks.problem import USUAL_REACH, Check, Finder

if TYPE_CHECKING:
    from tilewright.editor.app import App
    from tilewright.engine.world.world import World

Dock = Literal["left", "right", "left_bottom", "right_bottom", "bottom"]
DOCKS = ("left", "right", "left_bottom", "right_bottom", "bottom")
LABELS = {"Save As...": "Save as..."}  # where they differ from the name, which settings and plugins hold
KIND_LABELS: dict[tuple[str | None, str], str] = {
    ("blocks", "Plane up"): "Level up",
    ("blocks", "Plane down"): "Level down",
    ("blocks", "Show planes above"): "Show levels above",
}
Handler = Callable[["App", "World"], object]


class Action(Struct):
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

    def label_for(self, kind: str | None) -> str:
        return KIND_LABELS.get((kind, self.name)) or LABELS.get(self.name, self.name)


class Panel(Struct):
    title: str
    draw: Callable[["App"], object]
    dock: Dock
    kinds: tuple[str, ...] | None
    open: bool = True
    starts_open: bool = True
    wants_focus: bool = False
    may_rest: Callable[["App"], bool] = lambda _: False  # whether its last picture will do for this frame

    def show(self) -> None:
        """Opens it, and brings it to the front."""
        self.open = self.wants_focus = True


class Registries:
    """Everything is entered through `ledger`, which is how a plugin's part is taken out again."""

    def __init__(self) -> None:
        self.ledger = Ledger()
        self.systems: list[tuple[esper.Processor, str]] = []
        self.components: list[type] = []
        self.tools: list[Tool] = []
        self.panels: dict[str, Panel] = {}
        self.actions: dict[str, Action] = {}
        self.overlays: list[Callable[[App, Canvas], object]] = []
        self.handlers: dict[Event, list[Handler]] = {event: [] for event in EVENTS}
        self.checks: dict[str, Check] = {}
        self.formats: dict[str, Format] = {}
        self.deferred: list[tuple[str, Callable[[], object]]] = []
        for format in FORMATS:
            self.add_format(format)

    def defer(self, kind: str, register: Callable[[], object]) -> None:
        """For features of one kind of world, whose code is then imported only when it is needed."""
        self.ledger.append(self.deferred, (kind, register))

    def complete(self, kind: str | None = None) -> None:
        """Registers what was deferred for a kind of world, or for any, in the order in which it would have come."""
        for deferred in [each for each in self.deferred if kind in (None, each[0])]:
            with self.ledger.in_place_of(self.ledger.entry_of(deferred)):
                deferred[1]()
            self.schedule_systems()

    def add_system(self, system: esper.Processor, stage: str = "animation") -> None:
        """Runs `system.process(dt)` each frame for each document, with that document's esper world current."""
        priority_of(stage)
        if not isinstance(system, esper.Processor):
            raise TilewrightError(f"add_system takes an instance of an esper.Processor, not {system!r}.")
        self.ledger.append(self.systems, (system, stage))
        self.schedule_systems()

    def schedule_systems(self) -> None:
        """Called whenever the systems have changed."""

    def add_component(self, component: type, *, saved: bool = False) -> None:
        """Makes a class of components known. A `saved` one, a frozen dataclass, is edited and saved with the map."""
        if not isinstance(component, type):
            raise TilewrightError(f"add_component takes a class, not {component!r}.")
        if saved:
            saving.saved(component)
        self.ledger.append(self.components, component)

    def add_tool(self, tool: Tool) -> None:
        """Puts a tool in the tool bar, under its key."""
        if not isinstance(tool, Tool):
            raise TilewrightError(f"add_tool takes an instance of a tilewright.editor.Tool, not {tool!r}.")
        _require_text("A tool's name, key, icon and hint", tool.name, tool.key or "", tool.icon or "", tool.hint)
        self.ledger.append(self.tools, tool)

    def add_panel(
        self,
        title: str,
        draw: Callable[["App"], object],
        *,
        dock: Dock = "right",
        kinds: Sequence[str] | None = None,
        open: bool = True,
    ) -> None:
        """`draw(app)` makes ImGui calls inside a dockable window."""
        _require_name("add_panel", title)
        _require_function("add_panel", draw)
        if dock not in DOCKS:
            raise TilewrightError(f"A panel cannot dock at {dock!r}. Use one of: {', '.join(DOCKS)}.")
        self.ledger.put(self.panels, title, Panel(title, draw, dock, _several(kinds), open, open))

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
        _require_name("add_action", name)
        _require_function("add_action", run)
        kinds = (tool.kinds if tool else None) if kinds is None else _several(kinds)
        action = Action(name, run, _several(keys) or (), menu, enabled, checked, group, during_gesture, kinds, tool)
        _require_text("An action's keys and menu", *action.keys, menu or "")
        self.ledger.put(self.actions, name, action)

    def add_format(self, format: Format) -> None:
        """Offers a file format in File > Import and Export, and to the commands of those names."""
        if not isinstance(format, Format):
            raise TilewrightError(f"add_format takes a tilewright.engine.Format, not {format!r}.")
        self.ledger.put(self.formats, format.name, format)

    def add_check(
        self, name: str, find: Finder, *, kinds: Sequence[str] | None = None, reach: int | None = USUAL_REACH
    ) -> None:
        """`find(world, box)` gives the Problems in a box. It runs again within `reach` of an edit."""
        _require_name("add_check", name)
        _require_function("add_check", find)
        if reach is not None and not (isinstance(reach, int) and 0 <= reach <= 64):
            raise TilewrightError(f"A check's reach is 0 to 64 tiles, or None for the whole world, not {reach!r}.")
        self.ledger.put(self.checks, name, Check(name, find, _several(kinds), reach))

    def add_overlay(self, draw: Callable[["App", Canvas], object]) -> None:
        """`draw(app, canvas)` draws over the viewport each frame, whichever tool is chosen."""
        _require_function("add_overlay", draw)
        self.ledger.append(self.overlays, draw)

    def on(self, event: Event, handler: Handler) -> None:
        """Calls `handler(app, world)` between frames, after a world has been opened, edited, saved and so on."""
        if event not in EVENTS:
            raise TilewrightError(f"There is no event {event!r}. Use one of: {', '.join(EVENTS)}.")
        _require_function("on", handler)
        self.ledger.append(self.handlers[event], handler)


def _several(names: str | Sequence[str] | None) -> tuple[str, ...] | None:
    return None if names is None else (names,) if isinstance(names, str) else tuple(names)


def _require_name(call: str, name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise TilewrightError(f"{call} takes a name first, not {name!r}.")


def _require_text(what: str, *values: object) -> None:
    for value in values:
        if not isinstance(value, str):
            raise TilewrightError(f"{what} must be strings, not {value!r}.")


def _require_function(call: str, function: object) -> None:
    if not callable(function):
        raise TilewrightError(f"{call} takes a function, not {function!r}.")
