"""The settings of a block map as a whole: its light, its size and the names of its flags."""

from functools import partial

import numpy as np
from imgui_bundle import imgui
from msgspec import Struct, field
from msgspec.structs import replace

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import index
from tilewright.editor.blocks.dragging import followed
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.shell import theme, widgets
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.cells.access import parts_in
from tilewright.engine.blocks.grid import FIXED_FLAGS, MOST_CELLS_A_SIDE, MOST_LIGHT, TILES, check_shape
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.box import Box, Index

MODES = {"full": "Sky and lamps", "sky": "Sky only", "unlit": "Unlit"}
FREE_BITS = [1 << place for place in range(16) if 1 << place not in FIXED_FLAGS]


class Resizing(Struct):
    of: Index | None = None  # the size that the fields started from
    size: list[int] = field(default_factory=list)
    shift: list[int] = field(default_factory=list)
    asked: object = None
    losses: str = ""


def draw(app: App) -> None:
    for title, section in (("Light", _light), ("Size", _size), ("Game flags", _flags)):
        imgui.separator_text(title)
        section(app.document)


def _light(document: Document) -> None:
    world, shot = block_world(document), document.view.shot
    settings, modes = world.light_settings, list(MODES)
    widgets.label("Mode")
    mode = modes[widgets.choice("##mode", modes.index(settings.mode), dict(enumerate(MODES.values())))]
    _set_light(world, "mode", mode)
    imgui.begin_disabled(settings.mode == "unlit")
    for name, tip in (("sky", "The light under the open sky"), ("ambient", "The least light anywhere")):
        widgets.label(name.capitalize())
        followed(document, name, getattr(settings, name), partial(_level, name), partial(_set_light, world, name))
        imgui.set_item_tooltip(tip)
    widgets.label("Daylight")
    shot.daylight = widgets.slider("##daylight", shot.daylight * 100, 0, 100, "%.0f%%") / 100
    imgui.set_item_tooltip("Dims the sky in this view. It is not saved.")
    widgets.label("Shading")
    shot.smooth_light = not widgets.segmented("shading", ["Smooth", "Flat"], not shot.smooth_light)
    imgui.end_disabled()


def _set_light(world: BlockWorld, name: str, value: object) -> None:
    if value != getattr(world.light_settings, name):
        with world.edit("Set light mode" if name == "mode" else f"Set {name} light"):
            world.light_settings = replace(world.light_settings, **{name: value})
        world.sky_light[0, 0, 0]  # relights now, so that it counts in the cost of a drag


def _level(name: str, level: int) -> int:
    return round(widgets.slider(f"##{name}", level, 0, MOST_LIGHT, "%.0f"))


def _size(document: Document) -> None:
    world, form = block_world(document), document.state(Resizing)
    if form.of != world.size:
        form.of, form.size, form.shift = world.size, list(world.size), [0, 0, 0]
    imgui.push_item_flag(imgui.ItemFlags_.live_edit_on_input_scalar, True)
    widgets.label("Cells")
    form.size = imgui.input_int3("##cells", form.size)[1]
    imgui.set_item_tooltip("From west to east, upward, and from north to south")
    widgets.label("Shift by")
    form.shift = np.clip(imgui.input_int3("##shift", form.shift)[1], -MOST_CELLS_A_SIDE, MOST_CELLS_A_SIDE).tolist()
    imgui.set_item_tooltip("Moves everything, to make room on the west, below or on the north")
    imgui.pop_item_flag()
    size, shift = index(np.array(form.size)), index(np.array(form.shift))
    if size == world.size and not any(shift):
        return
    try:
        check_shape(size, world.store.shape)
    except TilewrightError as error:
        widgets.note(str(error), theme.ERROR)
        return
    if form.asked != (asked := (size, shift, world.store.writes, world.links)):
        form.asked, form.losses = asked, _losses(world, Box.of_shape(size, index(-np.array(shift))))
    widgets.note(form.losses or "Nothing is cut off.", theme.WARNING if form.losses else theme.DIM)
    if widgets.button("Resize", lit=True):
        with world.edit("Resize the map"):
            world.resize(size, shift)
        document.camera.move(np.array(shift))
        document.selection.clear()
        form.of = None
    imgui.same_line()
    if imgui.button("Reset"):
        form.of = None


def _losses(world: BlockWorld, kept: Box) -> str:
    before, after = (
        sum(int(np.count_nonzero(tiles)) for _, (tiles,) in parts_in(world, box, TILES)) for box in (world.bounds, kept)
    )
    cells = before - after
    objects = int((~world.inside(world.rows_in(world.bounds), kept)).sum())
    links = sum(link.box.overlap(kept) != link.box for link in world.links)
    lost = " and ".join(counted(*each) for each in ((cells, "filled cell"), (objects, "object")) if each[0])
    return (f"This cuts off {lost}. " * bool(lost) + f"It unlinks {counted(links, 'prefab')}." * bool(links)).strip()


def _flags(document: Document) -> None:
    world = block_world(document)
    names = world.flag_names
    unnamed = [bit for bit in FREE_BITS if bit not in names]
    for bit in sorted({*names, *unnamed[:1]} - FIXED_FLAGS.keys()):
        widgets.label(f"Bit {bit}")
        if (name := widgets.settled(f"##flag {bit}", names.get(bit, ""), _name_field).strip()) != names.get(bit, ""):
            with world.edit("Name a flag"):
                world.name_flag(bit, name)
        imgui.set_item_tooltip("A named flag can be set on a tile in the Inspector")


def _name_field(name: str, text: str) -> tuple[bool, str]:
    return imgui.input_text_with_hint(name, "Name a new flag", text)
