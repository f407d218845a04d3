"""Puts down a prefab, or what was copied, with any turn and mirror."""

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.building import prefab_preview
from tilewright.editor.blocks.building.aim import UP, Aim, aim_at, index
from tilewright.editor.blocks.building.hand_tool import level_button
from tilewright.editor.blocks.building.laying import require_shown
from tilewright.editor.blocks.building.plan import Plan, PlanningTool
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer
from tilewright.editor.tools.transform.stamp import Stamping, StampTool, layers_of, put_markers
from tilewright.engine.arrays import Array
from tilewright.engine.blocks.grid import TILES
from tilewright.engine.blocks.objects import like
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.tools.joining import rejoining
from tilewright.engine.names import first_few
from tilewright.engine.world.box import Box
from tilewright.engine.world.world import OBJECTS


class Stamp(PlanningTool, StampTool):
    hint = "Click stamps. {Turn} turns, {Mirror} mirrors, Ctrl sinks it into the surface. Esc ends."

    def __init__(self) -> None:
        super().__init__()
        self._turned: tuple[object, BlockPrefab, Array] | None = None

    def taken_up(self, app: App) -> None:
        held = app.document.state(Stamping)
        held.merges = held.path is None

    def hover(self, app: App, pointer: Pointer | None) -> None:
        document, held = app.document, app.document.state(Stamping)
        if held.path and pointer:
            held.prefab = block_world(document).watcher.source(held.path).prefab
        if not (pointer and isinstance(held.prefab, BlockPrefab) and (aim := aim_at(document, pointer))):
            self.withdraw(app)
            return
        world, look = block_world(document), (held.prefab, held.turns, held.mirror, block_world(document).pieces)
        if self._turned is None or self._turned[0] != look:
            stamp = held.prefab.turned(held.turns, held.mirror)
            self._turned = look, stamp, prefab_preview.rows_of(world, stamp)
        _, stamp, rows = self._turned
        box = _box_at(aim, stamp, sunk=pointer.ctrl)
        layers = layers_of(app)
        inputs = look, box, held.merges, held.linked, layers
        self.propose(app, inputs, lambda: _plan(document, stamp, rows, box, layers), box)

    def finish(self, app: App) -> None:
        self.carry_out(app)

    def modes(self, app: App) -> None:
        if (held := app.document.state(Stamping)).path:
            held.linked = not widgets.segmented("link", ["Linked", "Copy"], not held.linked)
            imgui.same_line(spacing=theme.GAP)
        level_button(app)


def _box_at(aim: Aim, stamp: BlockPrefab, *, sunk: bool) -> Box:
    """It stands on a floor by its middle, and against a wall or a ceiling by its near side."""
    size, cell = np.array(stamp.size), aim.struck if sunk else aim.cell
    low = np.floor(aim.point - size / 2 + 0.5)
    low[UP] = cell[UP]
    low[aim.axis] = cell[aim.axis] - (size[aim.axis] - 1) * (aim.sign < 0)
    return Box.of_shape(stamp.size, index(low))


def _plan(document: Document, stamp: BlockPrefab, rows: Array, box: Box, layers: tuple[str, ...]) -> Plan:
    world, held = block_world(document), document.state(Stamping)
    prefab_preview.require_room(world, box, (stamp.filled if held.merges else stamp.held) & (TILES in layers))
    require_shown(document, box.low)
    if layers != world.paste_layers:
        first_object = len(rows) - len(prefab_preview.renumbered(world, stamp, stamp.rows))
        rows = rows[0 if TILES in layers else first_object : len(rows) if OBJECTS in layers else first_object]
    ghost, caption = prefab_preview.shifted(rows, np.array(box.low)), ""
    if names := [lack.name for lack in world.lacking(stamp)]:
        caption = f"These will show as placeholders, as this tile set lacks them: {first_few(names, 5)}"

    def run() -> None:
        if held.merges and OBJECTS in layers:
            twins = like(world.rows_in(box), prefab_preview.renumbered(world, stamp, stamp.rows_at(box.low)))
            world.remove_rows(twins["handle"])
        if held.path and held.linked and layers == world.paste_layers:
            world.link(held.path, box.low, held.turns, held.mirror, skip_empty=held.merges)
        else:
            with rejoining(world, box):
                world.paste(stamp, box.low, skip_empty=held.merges, layers=layers)
            put_markers(document, box)

    return Plan(run, box, ghost, caption=caption)
