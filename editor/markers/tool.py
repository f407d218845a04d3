"""Places, picks, moves and resizes markers."""

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.editor.markers import npcs
from tilewright.editor.markers.marking import FACINGS, TITLE, Marking
from tilewright.editor.markers.sighting import Sighting
from tilewright.editor.markers.spaces import Space, space_of
from tilewright.editor.pointing import screen_gaps
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.engine.arrays import Array
from tilewright.engine.names import unused_name
from tilewright.engine.world.markers.marker import KINDS, SPAWN, Marker

HANDLE_REACH = 9  # points
ADD, MOVE, RESIZE = "Add", "Move", "Resize"


class Grip(Struct):
    """What a press takes hold of."""

    verb: str
    marker: Marker
    cell: Array | None  # the one that was pressed or, for resizing, the corner that stays
    start: Array | None = None  # for resizing: the cell pressed, until the cursor leaves it


class MarkerTool(Tool):
    name = "Markers"
    key = "0"
    icon = icons.ICON_FA_LOCATION_DOT

    def __init__(self) -> None:
        self._kind, self._rotation = SPAWN, 2
        self._grip: Grip | None = None
        self._pointing = False

    @property
    def hint(self) -> str:  # type: ignore[override]
        if self._grip and self._grip.verb == RESIZE:
            return "Drag resizes it."
        if self._grip and self._grip.verb == MOVE:
            return "Click picks it, drag moves it. {Turn} turns, {Delete the marker} deletes. Ctrl adds another here."
        return "Click adds a spawn. {Turn} turns it." if self._kind == SPAWN else f"Drag draws a {self._kind}."

    def activate(self, app: App) -> None:
        app.document.state(Marking).visible = True
        app.panels[TITLE].show()

    def hover(self, app: App, pointer: Pointer | None) -> None:
        marking, self._pointing = app.document.state(Marking), pointer is not None
        self._grip = grip = self._grip_at(app.document, pointer) if pointer else None
        marking.draft = grip.marker if grip and grip.verb == ADD else None
        marking.hovered = grip.marker if grip and grip.verb != ADD else None

    def edit_name(self, app: App, pointer: Pointer) -> str:
        grip = self._grip_at(app.document, pointer)
        return f"{grip.verb} {grip.marker.name}" if grip else self.name

    def press(self, app: App, pointer: Pointer) -> None:
        document = app.document
        marking, self._grip = document.state(Marking), self._grip_at(document, pointer)
        marking.draft = marking.hovered = None
        marking.visible = True
        if self._grip and self._grip.verb == ADD:
            document.world.markers.add(**vars(self._grip.marker))
        marking.choose(self._grip.marker if self._grip else None)

    def drag(self, app: App, pointer: Pointer) -> None:
        grip, markers, space = self._grip, app.document.world.markers, space_of(app.document)
        if grip is None or grip.cell is None or (cell := space.cell(pointer)) is None:
            return
        if grip.start is not None and np.array_equal(cell, grip.start):
            return
        at, size, level, grip.start = np.array(grip.marker.at), np.array(grip.marker.size), space.level, None
        if grip.verb == MOVE or (grip.verb == ADD and grip.marker.kind == SPAWN):
            at = np.clip(at + cell - grip.cell, 0, markers.room.high - size)
        else:
            at[level], size[level] = np.minimum(cell, grip.cell)[level], np.abs(cell - grip.cell)[level] + 1
        markers.change(grip.marker, at=at, size=size)

    def cancel(self, app: App) -> bool:
        marking = app.document.state(Marking)
        chosen = marking.chosen(app.document)
        marking.choose(None)
        return chosen is not None

    def turn(self, app: App, steps: int) -> None:
        """The spawn that is about to be added, or else the chosen marker."""
        marking = app.document.state(Marking)
        if (chosen := marking.chosen(app.document)) and not (marking.draft and self._kind == SPAWN):
            marking.change(app.document, "Turn", rotation=chosen.rotation + steps)
        else:
            self._rotation = (self._rotation + steps) % 4

    def options(self, app: App) -> None:
        self._kind = KINDS[widgets.segmented("kind", [kind.capitalize() for kind in KINDS], KINDS.index(self._kind))]
        if self._kind != SPAWN:
            return
        if npcs.has_npcs(app.document):
            imgui.same_line(spacing=theme.GAP)
            imgui.set_next_item_width(200)
            marking = app.document.state(Marking)
            marking.npc = npcs.npc_choice(app, marking.npc)
        imgui.same_line(spacing=theme.GAP)
        if widgets.icon_button(icons.ICON_FA_ROTATE_RIGHT, spelled(app, "Turn ({Turn})")):
            self._rotation = (self._rotation + 1) % 4
        imgui.same_line()
        widgets.bar_text(f"Faces {FACINGS[self._rotation].lower()}", theme.DIM)

    def overlay(self, app: App, canvas: Canvas) -> None:
        space, marking = space_of(app.document), app.document.state(Marking)
        if (chosen := marking.chosen(app.document)) and _has_handles(space, chosen):
            canvas.dots(space.to_view(space.corners(chosen)), theme.WHITE, 5)
        if self._pointing and self._grip is None:
            canvas.label("There is no room for a marker here", theme.ERROR)

    def _grip_at(self, document: Document, pointer: Pointer) -> Grip | None:
        space, marking = space_of(document), document.state(Marking)
        cell, chosen = space.cell(pointer), marking.chosen(document)
        if marking.visible and not pointer.ctrl:
            if chosen and _has_handles(space, chosen):
                gaps = screen_gaps(document, pointer, space.to_view(space.corners(chosen)))
                if gaps.min() < HANDLE_REACH:
                    opposite = space.corners(chosen)[(gaps.argmin() + 2) % 4].astype(int)
                    return Grip(RESIZE, chosen, np.minimum(opposite, np.subtract(chosen.box.high, 1)), cell)
            if marker := Sighting.of(space).under(space, pointer):
                return Grip(MOVE, marker, cell)
        return None if cell is None else Grip(ADD, self._new(space, cell), cell)

    def _new(self, space: Space, cell: Array) -> Marker:
        document, spawns = space.document, self._kind == SPAWN
        markers, npc = document.world.markers, document.state(Marking).npc if spawns else None
        size = np.array(npcs.fitted_to(document, npc)["size"])
        size[space.up] = 1 if spawns else space.zone_height
        name = unused_name(self._kind.capitalize() if npc is None else npcs.npc_name(document, npc), markers)
        size = np.minimum(size, markers.room.high - cell)
        return Marker.checked(name, self._kind, cell, size, self._rotation * spawns, npc, {})


def _has_handles(space: Space, marker: Marker) -> bool:
    return marker.kind != SPAWN and bool(space.shown(np.array([marker.at]), np.array([marker.size]))[0])
