"""Lists what a merge could not decide, and settles it."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.projects.choosing import go_to, show_panel
from tilewright.editor.projects.outlines import outline_cells
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box
from tilewright.engine.world.merging.conflicts import CONFLICTS, Conflict
from tilewright.engine.world.merging.report import conflict_side, conflict_title
from tilewright.engine.world.merging.settling import Side, settle

PANEL = "Conflicts"
COLOUR = (1.0, 0.35, 0.85, 1.0)
BUTTONS: dict[Side, str] = {"ours": "Keep ours", "theirs": "Take theirs"}
SCOPES = ("This one", "Selected area", "All")
TABLE = imgui.TableFlags_.scroll_y | imgui.TableFlags_.sizing_stretch_same


class Settling:
    def __init__(self) -> None:
        self.conflicts: tuple[Conflict, ...] = ()
        self.ats: Array = np.empty((0, 3), int)
        self.chosen = 0
        self.scope = 0
        self.trying = False  # whether theirs is being previewed

    def follow(self, document: Document) -> None:
        conflicts = document.world.store.values[CONFLICTS]
        if conflicts is not self.conflicts and not document.world.previewing:
            self.conflicts, self.chosen = conflicts, max(min(self.chosen, len(conflicts) - 1), 0)
            self.ats = np.array([conflict.at for conflict in conflicts if conflict.at], int).reshape(-1, 3)

    def meant(self, document: Document) -> Sequence[Conflict]:
        if SCOPES[self.scope] == "All":
            return self.conflicts
        if SCOPES[self.scope] == "This one":
            return self.conflicts[self.chosen : self.chosen + 1]
        if not (area := document.selection.area):
            return ()
        inside = area.holds_each(self.ats[:, list(document.world.ledger.cell_at(range(3)))])
        first = len(self.conflicts) - len(self.ats)  # those with no place are sorted first
        return [self.conflicts[first + place] for place in np.flatnonzero(inside).tolist()]


def has_any(app: App) -> bool:
    return bool(app.document.world.store.values[CONFLICTS])


def show(app: App) -> None:
    show_panel(app, PANEL)


def draw(app: App) -> None:
    document, state = app.document, app.document.state(Settling)
    state.follow(document)
    if not state.conflicts:
        widgets.note("There are no conflicts. Those that a merge leaves are listed here until you settle them.")
        return
    state.scope = widgets.segmented("scope", [*SCOPES[:2], f"All {len(state.conflicts):,}"], state.scope)
    meant = state.meant(document)
    imgui.begin_disabled(not meant)
    for side, label in BUTTONS.items():
        imgui.same_line(spacing=theme.GAP if side == "ours" else -1)
        if widgets.button(label):
            _settle(document, state, meant, side)
            meant = ()
    _try_theirs(document, state, meant if imgui.is_item_hovered() else ())
    imgui.end_disabled()
    imgui.set_item_tooltip("While you point here, the viewport shows theirs")
    if imgui.begin_table("conflicts", 3, TABLE):
        imgui.table_setup_scroll_freeze(0, 1)
        imgui.table_next_row()
        for title in ("Where", "Ours", "Theirs"):
            imgui.table_next_column()
            imgui.text_colored(theme.DIM, title)
        clipper = imgui.ListClipper()
        clipper.begin(len(state.conflicts))
        while clipper.step():
            for place in range(clipper.display_start, clipper.display_end):
                _row(document, state, place)
        imgui.end_table()


def overlay(app: App, canvas: Canvas) -> None:
    document = app.document
    if not app.panels[PANEL].open or not (state := document.state(Settling)).conflicts:
        return
    state.follow(document)
    inside = state.ats[document.world.markers.room.holds_each(state.ats)]
    outline_cells(document, canvas, inside, COLOUR)
    for conflict in state.conflicts[state.chosen : state.chosen + 1]:
        if _box_of(document, conflict):
            outline_cells(document, canvas, np.array([conflict.at]), theme.WHITE, 3)


def _row(document: Document, state: Settling, place: int) -> None:
    conflict = state.conflicts[place]
    imgui.table_next_row()
    imgui.table_next_column()
    if imgui.selectable(
        f"##{place}", place == state.chosen or SCOPES[state.scope] == "All", imgui.SelectableFlags_.span_all_columns
    )[0]:
        state.chosen, state.scope = place, 0
        _look(document, conflict)
    sides = [conflict_side(conflict, side, document.world.ledger.named) for side in ("ours", "theirs", "base")]
    if imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip):
        imgui.begin_tooltip()
        imgui.text_unformatted("Ours: {}\nTheirs: {}\nBefore both: {}".format(*sides))
        imgui.end_tooltip()
    imgui.same_line(spacing=0)
    imgui.text_unformatted(conflict_title(conflict))
    for text in sides[:2]:
        imgui.table_next_column()
        imgui.text_unformatted(text)


def _settle(document: Document, state: Settling, conflicts: Sequence[Conflict], side: Side) -> None:
    with document.world.edit(BUTTONS[side]):
        settle(document.world.ledger, conflicts, side)
    state.trying = False
    state.follow(document)
    if state.conflicts and not state.scope:
        _look(document, state.conflicts[state.chosen])


def _try_theirs(document: Document, state: Settling, conflicts: Sequence[Conflict]) -> None:
    world = document.world
    if conflicts and not state.trying and (world.previewing or not world.store.editing):
        with suppress(TilewrightError):  # a click says why
            world.preview(lambda: settle(world.ledger, conflicts, "theirs"))
            world.preview_lasts = True
    elif state.trying and not conflicts:
        world.drop_preview()
    state.trying = bool(conflicts)


def _box_of(document: Document, conflict: Conflict) -> Box | None:
    cell = document.world.ledger.cell_at(conflict.at) if conflict.at else None
    return Box.of_cell(cell) if cell and document.world.bounds.holds(cell) else None


def _look(document: Document, conflict: Conflict) -> None:
    if box := _box_of(document, conflict):
        go_to(document, box)
