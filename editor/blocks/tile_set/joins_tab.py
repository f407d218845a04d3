"""How a tile follows its neighbours."""

from functools import partial

from imgui_bundle import imgui

from tilewright.editor.blocks.tile_set import fields
from tilewright.editor.blocks.tile_set.form import Form
from tilewright.editor.shell import theme, widgets
from tilewright.engine.blocks.sides import BACK, FRONT, LEFT, RIGHT, TURNED_BITS, side_bits
from tilewright.engine.blocks.tileset.schema import HEAVIEST

PATTERNS = {
    "alone": 0,
    "end": LEFT,
    "straight": LEFT | RIGHT,
    "corner": LEFT | FRONT,
    "T": LEFT | RIGHT | FRONT,
    "cross": LEFT | RIGHT | FRONT | BACK,
}


def draw(form: Form) -> None:
    tile = form.first
    form.label("Family", "Tiles with the same name here join one another", "joins")
    field = partial(imgui.input_text, flags=imgui.InputTextFlags_.auto_select_all)
    if (family := widgets.settled("##family", tile.joins, field).strip()) != tile.joins:
        form.set("Family", joins=family)
    if not tile.joins:
        widgets.note("Give the pieces of a fence, wall or pipe one family, and they choose themselves as you build.")
        return
    form.label("Reaches", "The sides on which it meets a neighbour, unturned. Front is north.", "join_sides")
    bits = side_bits(tile.join_sides)
    if side := fields.side_buttons("joins", bits):
        on = not bits & side
        form.apply("Joined sides", lambda each: {"join_sides": fields.switched(side_bits(each.join_sides), side, on)})
    form.label("Weight", "Its share among pieces that fit alike. At 0 it is only placed by hand.", "join_weight")
    form.dragged("Weight", "join_weight", tile.join_weight, lambda old: fields.whole("##weight", old, 0, HEAVIEST))

    tileset = form.world.tileset
    members = [each for each in map(tileset.definition, tileset.names) if each.joins == tile.joins and each.join_weight]
    covered = TURNED_BITS[:, [side_bits(each.join_sides) for each in members]]
    if lacking := [name for name, pattern in PATTERNS.items() if pattern not in covered]:
        widgets.note(f"The family has no piece for: {', '.join(lacking)}. The nearest stands in.", theme.FAINT)
    if tileset.piece(tile.name).footprint.volume > 1:
        widgets.note("A tile of several cells does not join.", theme.WARNING)
