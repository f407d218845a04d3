"""Puts down a prefab, or what was copied, with any turn and mirror."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.building import stamps
from tilewright.editor.blocks.building.aim import UP, Aim, aim_at, index
from tilewright.editor.blocks.building.hand_tool import level_button
from tilewright.editor.blocks.building.laying import require_shown
from tilewright.editor.blocks.building.plan import Plan, PlanningTool
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.objects import like
from tilewright.engine.blocks.prefab import BlockPrefab
from tilewright.engine.world.box import Box


@dataclass
class Stamping:
    name: str = ""
    prefab: BlockPrefab | None = None
    path: Path | None = None  # None for the clipboard
    turns: int = 0
    mirror: bool = False
    merges: bool = False  # whether its empty cells leave the map as it is
    linked: bool = True


class Stamp(PlanningTool):
    name = "Stamp"
    key = "8"
    icon = icons.ICON_FA_STAMP
    hint = "Click stamps. R turns, M mirrors, Ctrl sinks it into the surface. Esc ends."

    def __init__(self) -> None:
        super().__init__()
        self._turned: tuple[object, BlockPrefab, Array] | None = None

    def activate(self, app: App) -> None:
        if app.document.state(Stamping).prefab is None:
            app.panels["Prefabs"].open = app.panels["Prefabs"].wants_focus = True

    def edit_name(self, app: App, pointer: Pointer) -> str:
        held = app.document.state(Stamping)
        return f"Stamp {held.name}" if held.path else "Paste"

    def hover(self, app: App, pointer: Pointer | None) -> None:
        document, held = app.document, app.document.state(Stamping)
        if held.path and pointer:
            held.prefab = block_world(document).watcher.source(held.path).prefab
        if not (pointer and held.prefab and (aim := aim_at(document, pointer))):
            self.withdraw(app)
            return
        world, look = block_world(document), (held.prefab, held.turns, held.mirror, block_world(document).pieces)
        if self._turned is None or self._turned[0] != look:
            stamp = held.prefab.turned(held.turns, held.mirror)
            self._turned = look, stamp, stamps.rows_of(world, stamp)
        _, stamp, rows = self._turned
        box = _box_at(aim, stamp, sunk=pointer.ctrl)
        self.propose(app, (look, box, held.merges, held.linked), lambda: _plan(document, stamp, rows, box), box)

    def press(self, app: App, pointer: Pointer) -> None:
        self.hover(app, pointer)

    drag = press

    def finish(self, app: App) -> None:
        self.carry_out(app)

    def cancel(self, app: App) -> bool:
        toolbox = app.state(Toolbox)
        toolbox.choose(app, toolbox.tools(app)[0])
        return True

    def turn(self, app: App, steps: int) -> None:
        held = app.document.state(Stamping)
        held.turns = (held.turns + steps) % 4

    def options(self, app: App) -> None:
        held = app.document.state(Stamping)
        if held.prefab is None:
            widgets.bar_text("Choose a prefab in the Prefabs panel, or copy and paste.", theme.DIM)
            return
        if held.path:
            held.linked = not widgets.segmented("link", ["Linked", "Copy"], not held.linked)
            imgui.same_line(spacing=theme.GAP)
        held.merges = imgui.checkbox("Merge", held.merges)[1]
        imgui.set_item_tooltip("Its empty cells leave what is there. Otherwise it clears its whole box.")
        imgui.same_line(spacing=theme.GAP)
        level_button(app)
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_ROTATE_RIGHT, "Turn (R)"):
            self.turn(app, 1)
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_LEFT_RIGHT, "Mirror (M)", lit=held.mirror):
            mirror(app)
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(held.name)
        imgui.same_line()
        widgets.bar_text(f"{held.turns * 90}°", theme.DIM)


def take_up(app: App, name: str, prefab: BlockPrefab, path: Path | None = None) -> None:
    held = app.document.state(Stamping)
    held.name, held.prefab, held.path = name, prefab, path
    held.turns, held.mirror, held.merges = 0, False, path is None
    app.state(Toolbox).choose_kind(app, Stamp)


def mirror(app: App) -> None:
    """From west to east as it stands now, whichever way it has been turned."""
    held = app.document.state(Stamping)
    held.mirror, held.turns = not held.mirror, -held.turns % 4


def _box_at(aim: Aim, stamp: BlockPrefab, *, sunk: bool) -> Box:
    """It stands on a floor by its middle, and against a wall or a ceiling by its near side."""
    size, cell = np.array(stamp.size), aim.struck if sunk else aim.cell
    low = np.floor(aim.point - size / 2 + 0.5)
    low[UP] = cell[UP]
    low[aim.axis] = cell[aim.axis] - (size[aim.axis] - 1) * (aim.sign < 0)
    return Box.of_shape(stamp.size, index(low))


def _plan(document: Document, stamp: BlockPrefab, rows: Array, box: Box) -> Plan:
    world, held = block_world(document), document.state(Stamping)
    stamps.require_room(world, box, stamp.filled if held.merges else np.broadcast_to(True, box.shape))
    require_shown(document, box.low)
    ghost, caption = stamps.shifted(rows, np.array(box.low)), ""
    if names := stamps.lacking(world, stamp):
        caption = f"These will show as markers, as this tile set lacks them: {', '.join(names[:5])}"
        caption += ", ..." * (len(names) > 5)

    def run() -> None:
        if held.merges:
            twins = like(world.rows_in(box), stamps.renumbered(world, stamp, stamp.rows_at(box.low)))
            world.remove_rows(twins["handle"])
        if held.path and held.linked:
            world.link(held.path, box.low, held.turns, held.mirror, skip_empty=held.merges)
        else:
            world.paste(stamp, box.low, skip_empty=held.merges)

    return Plan(run, box, ghost, caption=caption)
