"""What the stamp tool is in every kind of world: the prefab in hand, its turn and its layers."""

from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.editor.naming import shortened
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask
from tilewright.editor.tool import Pointer, Tool
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.transform.lacking import LackingDialog
from tilewright.editor.tools.transform.transformer import prefab_world
from tilewright.engine.names import first_few
from tilewright.engine.world.box import Box
from tilewright.engine.world.markers.carried import Carried
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.world import OBJECTS

LAYERS = "Layers to paste"
MOST_NAMED = 4


class Stamping(Struct):
    name: str = ""
    prefab: Prefab | None = None
    path: Path | None = None  # None for the clipboard
    carried: Carried = field(default_factory=Carried)  # the clipboard's markers
    turns: int = 0
    mirror: bool = False
    merges: bool = False  # whether its empty cells leave the map as it is
    linked: bool = True
    left_out: set[str] = field(default_factory=set)  # layers


class StampTool(Tool):
    """A kind of world adds aiming, the preview and the edit."""

    name = "Stamp"
    key = "8"
    icon = icons.ICON_FA_STAMP

    def activate(self, app: App) -> None:
        if app.document.state(Stamping).prefab is None and (panel := app.panels.get("Prefabs")):
            panel.show()

    def taken_up(self, app: App) -> None:
        """There is a new prefab in hand."""

    def edit_name(self, app: App, pointer: Pointer) -> str:
        held = app.document.state(Stamping)
        return f"Stamp {held.name}" if held.path else "Paste"

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)

    drag = press

    def cancel(self, app: App) -> bool:
        app.state(Toolbox).put_down(app)
        return True

    def turn(self, app: App, steps: int) -> None:
        held = app.document.state(Stamping)
        held.turns = (held.turns + steps) % 4

    def options(self, app: App) -> None:
        held = app.document.state(Stamping)
        if held.prefab is None:
            widgets.bar_text("Choose a prefab in the Prefabs panel, or copy and paste.", theme.DIM)
            return
        self.modes(app)
        imgui.same_line(spacing=theme.GAP)
        held.merges = imgui.checkbox("Merge", held.merges)[1]
        imgui.set_item_tooltip("Its empty cells leave what is there. Otherwise it replaces all that it covers.")
        imgui.same_line()
        _layers_button(app)
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_ROTATE_RIGHT, spelled(app, "Turn ({Turn})")):
            self.turn(app, 1)
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_LEFT_RIGHT, spelled(app, "Mirror ({Mirror})"), lit=held.mirror):
            mirror(app)
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(shortened(held.name))
        imgui.same_line()
        widgets.bar_text(f"{held.turns * 90}°", theme.DIM)

    def modes(self, app: App) -> None:
        """Draws its own part of the tool bar."""


def take_up(app: App, name: str, prefab: Prefab, path: Path | None = None, carried: Carried | None = None) -> None:
    """Puts a prefab in the stamp tool's hand. It first asks what to do about anything that this world lacks."""
    world, hold = prefab_world(app.document), partial(_hold, app, name, path, carried or Carried(), prefab)
    if lacks := world.lacking(world.fitted(prefab)):
        ask(app, LackingDialog(prefab, lacks, hold))
    else:
        hold(prefab)


def put_markers(document: Document, box: Box) -> None:
    """Those that were copied with what has been pasted into a box. They count as its objects."""
    held = document.state(Stamping)
    if OBJECTS not in held.left_out:
        held.carried.put(prefab_world(document), box.low, held.turns, held.mirror)


def is_stamping(app: App) -> bool:
    return isinstance(app.state(Toolbox).tool(app), StampTool)


def layers_of(app: App) -> tuple[str, ...]:
    left_out = app.document.state(Stamping).left_out
    return tuple(layer for layer in prefab_world(app.document).paste_layers if layer not in left_out)


def mirror(app: App) -> None:
    """From west to east as it stands now, whichever way it has been turned."""
    held = app.document.state(Stamping)
    held.mirror, held.turns = not held.mirror, -held.turns % 4
    if held.mirror and held.prefab:
        held.prefab = prefab_world(app.document).paired(held.prefab)
        tell_of_unmirrored(app, held.prefab)


def tell_of_unmirrored(app: App, prefab: Prefab) -> None:
    if names := prefab.unmirrored:
        app.notify(f"A map cannot flip a model, so these only take the nearest turn: {first_few(names, MOST_NAMED)}.")


def _hold(app: App, name: str, path: Path | None, carried: Carried, original: Prefab, prefab: Prefab) -> None:
    """One that has been changed to fit is no longer what its file holds."""
    held, toolbox = app.document.state(Stamping), app.state(Toolbox)
    held.name, held.prefab, held.path = name, prefab, path if prefab is original else None
    held.turns, held.mirror, held.merges, held.carried = 0, False, False, carried
    tool = next(tool for tool in toolbox.tools(app) if isinstance(tool, StampTool))
    tool.taken_up(app)
    toolbox.choose(app, tool)


def _layers_button(app: App) -> None:
    left_out = app.document.state(Stamping).left_out
    if widgets.icon_button(icons.ICON_FA_LIST_CHECK, LAYERS, lit=bool(left_out)):
        imgui.open_popup(LAYERS)
    if imgui.begin_popup(LAYERS):
        for layer in prefab_world(app.document).paste_layers:
            if imgui.checkbox(f"{layer.capitalize()}##layer", layer not in left_out)[0]:
                left_out ^= {layer}
        imgui.end_popup()
