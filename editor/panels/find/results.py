"""The list of what a search found. A click goes there."""

from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.shell import theme, widgets
from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.chunks import join_rows
from tilewright.engine.world.tools.find import Found, Search


class Results(Struct):
    search: Search | None = None
    running: bool = False
    replaced: bool = False
    chosen: int = -1

    def begin(self, search: Search, *, replaced: bool) -> None:
        self.search, self.running, self.replaced, self.chosen = search, not search.finished, replaced, -1


def draw_results(app: App, results: Results) -> None:
    if (search := results.search) is None:
        return
    document, found = app.document, search.found
    if results.running:
        results.running = not imgui.button("Stop")
        imgui.same_line()
        total = len(search.keys)
        imgui.progress_bar(search.done / max(total, 1), (-1, 0), f"{search.done:,} of {total:,}")
    stopped = "" if search.finished or results.running else " before it was stopped"
    widgets.bar_text(f"{'Replaced' if results.replaced else 'Found'} {counted(found.count, 'use')}{stopped}")
    if len(found.rows):
        imgui.same_line()
        if imgui.button("Select them"):
            document.selection.set(found.rows["handle"])
    if len(misfits := join_rows([found.rows[:0], *found.misfits])):
        reason = document.world.traits.misfit_reason(misfits)
        widgets.note(f"Left {counted(len(misfits), 'object')} unchanged: the replacement has {reason}.", theme.WARNING)
    if found.locked:
        widgets.note(f"Skipped {len(found.locked):,} that cannot be read, listed first.", theme.WARNING)
    imgui.begin_child("uses", (0, max(imgui.get_content_region_avail().y, 5 * widgets.row_height())))
    _list(document, results, found, misfits)
    imgui.end_child()


def _list(document: Document, results: Results, found: Found, misfits: Array) -> None:
    """Locked chunks, objects that were left, and then the uses."""
    world, locked, areas = document.world, list(found.locked.items()), list(found.areas.items())
    for place in widgets.visible_rows(len(locked) + len(misfits) + len(found.rows) + len(areas)):
        chosen, number = place == results.chosen, place - len(locked) - len(misfits)
        if place < len(locked):
            widgets.row(place, world.traits.chunk_name(locked[place][0]), "locked", False, theme.WARNING)
            imgui.set_item_tooltip(widgets.printable(locked[place][1]))
        elif areas:
            key, area = areas[number]
            if widgets.row(place, world.traits.chunk_name(key), counted(area.count, "tile"), chosen):
                results.chosen = place
                _visit(document, area.cells()[area.count // 2], area, ())
        else:
            rows = (misfits if number < 0 else found.rows)[[number]]
            rows = now if len(now := world.rows_of(rows["handle"])) else rows
            cell, colour = world.cells_of(rows)[0], theme.WARNING if number < 0 else theme.TEXT
            where = ", ".join(map(str, np.roll(cell, -1) if world.scenery.ground else cell))
            title = widgets.printable(world.describer.object_title(rows[0]))
            if widgets.row(place, title, where, chosen, colour if len(now) else theme.FAINT):
                results.chosen = place
                _visit(document, cell, None, rows["handle"].tolist())


def _visit(document: Document, cell: Array, area: Area | None, handles: Sequence[int]) -> None:
    world, level = document.world, int(cell[document.world.traits.up])
    document.selection.set(handles, box=area)
    if level > document.view.shot.plane_limit:
        document.set_planes(level, show_above=document.shows_above)
    if world.scenery.ground:
        camera_moves.go_to(document, cell[1:].tolist())
    else:
        camera_moves.look_at_box(document, area.box if area else Box.around(cell[None]).grown((2, 2, 2)))
