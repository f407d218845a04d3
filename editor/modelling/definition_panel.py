"""Edits the definition of the object that was last selected or taken in hand."""

from functools import partial
from typing import Any, Unpack

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.modelling import swatches
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.panels.inspector.panel import ObjectSections
from tilewright.editor.panels.picker import Picker
from tilewright.editor.shell import theme, widgets
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.catalogue import list_sequences
from tilewright.engine.osrs.formats.object_edits import Opcodes
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.modelling.objects import (
    COLLISIONS,
    LONGEST_SIDE,
    Changes,
    clone_object,
    collision_of,
    edit_object,
)
from tilewright.engine.osrs.world import OsrsWorld

TITLE = "Definition"
BLOCKS = dict(enumerate(("Nothing", "Walking", "Walking and missiles")))  # in the order of COLLISIONS
LIST_SIZE = 270, 320
LABELS = 72.0


class Subject(Struct):
    object_id: int | None = None
    in_hand: int | None = None
    selected: tuple[int, int] | None = None  # a handle and its object
    sequences: Picker = field(default_factory=lambda: Picker("sequence", list_sequences))

    def follow(self, app: App) -> None:
        document = app.document
        if (in_hand := document.state(Palette).object_id) != self.in_hand:
            self.object_id = self.in_hand = in_hand
        handles = document.selection.handles
        rows = document.world.rows_of(handles if len(handles) == 1 else handles[:0])
        if (selected := rows[["handle", "id"]][0].item() if len(rows) else None) != self.selected:
            self.selected, self.object_id = selected, selected[1] if selected else self.object_id


def draw(app: App) -> None:
    world, subject = osrs_world(app.document), app.document.state(Subject)
    subject.follow(app)
    object_id = subject.object_id
    if object_id is None or (look := world.definitions.objects[object_id]) is None:
        widgets.note("Select an object or take one in hand, to clone it or to change its name, size and colours.")
        return
    _heading(app, subject, object_id)
    try:
        opcodes = Opcodes(world.definitions.object_file(object_id) or b"", world.definitions.framing)
    except TilewrightError as error:
        widgets.note(f"It cannot be changed: {error}.", theme.WARNING)
        return
    imgui.push_id(object_id)
    changes = _fields(app, subject, look) | _actions(opcodes.actions)
    imgui.pop_id()
    if changes:
        app.later(partial(_change, world, object_id, **changes))


def _change(world: OsrsWorld, object_id: int, **changes: Unpack[Changes]) -> None:
    with world.edit(f"Edit definition {object_id}"):
        edit_object(world, object_id, **changes)


def _heading(app: App, subject: Subject, object_id: int) -> None:
    label, definitions = f"{icons.ICON_FA_CLONE}  Clone", osrs_world(app.document).definitions
    width = imgui.calc_text_size(label).x + 2 * imgui.get_style().frame_padding.x
    end = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
    widgets.bar_text(f"Object {object_id}")
    imgui.same_line(end - width)
    handle = subject.selected[0] if subject.selected and subject.selected[1] == object_id else None
    if imgui.button(label):
        app.later(partial(_clone, app, object_id, handle))
    imgui.set_item_tooltip("Make a new object like this one" + (", in place of the selected one" if handle else ""))
    widgets.note("Changes show wherever it stands.", theme.FAINT)
    shown = definitions.shown_id(object_id)
    if shown not in (object_id, -1) and imgui.button(f"Edit the state that shows, {shown}", (-1, 0)):
        subject.object_id = shown


def _clone(app: App, object_id: int, handle: int | None) -> None:
    document, world = app.document, osrs_world(app.document)
    with world.edit(f"Clone object {object_id}"):
        clone = clone_object(world, object_id)
        if handle:
            rows = document.selected_rows().copy()
            rows["id"] = clone
            world.put_rows(rows)
    document.state(Palette).choose(world, clone)
    app.notify(f"Object {clone} is a copy of {object_id}.")


def _fields(app: App, subject: Subject, look: ObjectDefinition) -> Changes:
    changes: Changes = {}
    widgets.label("Name", LABELS)
    if (name := _text("##Name", "No name", own := "" if look.name == "null" else look.name)) != own:
        changes["name"] = name
    widgets.label("Size", LABELS)
    own_size = max(look.width, 1), max(look.length, 1)
    if (size := sides_field("##Size", own_size)) != own_size:
        changes["size"] = size
    imgui.set_item_tooltip("Tiles from west to east and from south to north, before it is turned")
    widgets.label("Blocks", LABELS)
    kinds = list(COLLISIONS)
    if (kind := kinds[widgets.choice("##Blocks", kinds.index(collision_of(look)), BLOCKS)]) != collision_of(look):
        changes["collision"] = kind
    widgets.label("Animation", LABELS)
    if (sequence := _animation(app, subject.sequences, look)) != look.sequence:
        changes["animation"] = sequence
    if (pairs := swatches.draw(app.document, look, LABELS)) is not None:
        changes["recolour"] = pairs
    return changes


def sides_field(name: str, sides: tuple[int, int]) -> tuple[int, int]:
    width, length = widgets.settled(name, list(sides), lambda name, value: imgui.input_int2(name, value))
    return min(max(width, 1), LONGEST_SIDE), min(max(length, 1), LONGEST_SIDE)


def _actions(actions: tuple[str, ...]) -> Changes:
    typed = []
    for place, action in enumerate(actions):
        widgets.label("" if place else "Actions", LABELS)
        typed.append(_text(f"##Action {place + 1}", f"Option {place + 1}" if place else "On a left click", action))
    return {} if tuple(typed) == actions else {"actions": typed}


def _text(name: str, hint: str, text: str) -> str:
    return widgets.settled(name, text, lambda name, value: imgui.input_text_with_hint(name, hint, value))


def _animation(app: App, picker: Picker, look: ObjectDefinition) -> int:
    """Those that move the same parts as its models come first."""
    sequence = look.sequence
    imgui.set_next_window_size_constraints(LIST_SIZE, LIST_SIZE)
    if imgui.begin_combo("##Animation", "None" if sequence < 0 else f"Sequence {sequence}"):
        if widgets.row(-1, "None", "", sequence < 0):
            sequence = -1
            imgui.close_current_popup()
        catalogue = picker.catalogue(app.document)
        app.wants_frames |= catalogue is None
        fitting = catalogue.fitting([sequence] if sequence >= 0 else [], look.models) if catalogue else None
        if (picked := picker.draw(catalogue, sequence, focus=imgui.is_window_appearing(), first=fitting)) is not None:
            sequence = picked
        imgui.end_combo()
    return sequence


def _show(app: App) -> None:
    app.panels[TITLE].show()


def _inspector_button(app: App, row: Any) -> None:
    if isinstance(app.world, OsrsWorld) and imgui.button(f"{icons.ICON_FA_PEN}  Edit definition"):
        subject = app.document.state(Subject)
        subject.follow(app)
        subject.object_id = int(row["id"])
        _show(app)


def register(app: App) -> None:
    app.add_panel(TITLE, draw, dock="right", kinds=["osrs"], open=False)
    app.add_action("Clone or edit an object's definition", _show, menu=None, kinds=["osrs"])
    app.state(ObjectSections).draws.append(_inspector_button)
