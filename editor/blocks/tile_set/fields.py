"""Widgets for the kinds of value in a definition."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from imgui_bundle import imgui
from msgspec.structs import astuple, replace

from tilewright.editor.blocks.tile_set.form import Form
from tilewright.editor.shell import widgets
from tilewright.engine.blocks.sides import SIDE_NAMES, side_bits, side_names
from tilewright.engine.blocks.tileset import Cell, Colour, Definition, Size, TileSet, Vector

Triple = TypeVar("Triple", Vector, Size, Cell)
Number = Callable[[str, Any], Any]
COMPASS = "up", "down", "north", "south", "west", "east"
CLAMPED = imgui.SliderFlags_.always_clamp
GAP = 2
FARTHEST = 1e6


def decimal(name: str, value: float, lowest: float = -FARTHEST, highest: float = FARTHEST) -> float:
    changed, new = imgui.drag_float(name, value, 0.01 * max(abs(value), 1), lowest, highest, "%.4g", CLAMPED)
    return float(f"{new:.4g}") if changed else value


def factor(name: str, value: float) -> float:
    """Above 0, and dragged in proportion."""
    changed, new = imgui.drag_float(name, value, value / 100, 1 / FARTHEST, FARTHEST, "%.4g", CLAMPED)
    return float(f"{new:.4g}") if changed else value


def whole(name: str, value: int, lowest: int, highest: int) -> int:
    return min(max(imgui.drag_int(name, value, 0.05, lowest, highest)[1], lowest), highest)


def axes(
    form: Form, title: str, value: Triple, result: Callable[[str, Any], TileSet], number: Number = decimal
) -> None:
    """`result` is given only the axis that changed, so that tiles keep their own values on the others."""
    width = (imgui.get_content_region_avail().x - 2 * GAP - 1) / 3
    for axis, amount in zip("xyz", astuple(value), strict=True):
        if axis != "x":
            imgui.same_line(spacing=GAP)
        imgui.set_next_item_width(width)
        imgui.push_id(axis)
        form.live(title, amount, partial(number, f"##{title.partition(' of ')[0]} {axis}"), partial(result, axis))
        imgui.pop_id()


def vector(
    form: Form,
    what: str,
    read: Callable[[Definition], Vector | None],
    write: Callable[[Definition, Vector | None], Mapping[str, Any]],
) -> None:
    def result(axis: str, amount: float) -> TileSet:
        def changes(tile: Definition) -> Mapping[str, Any]:
            new = replace(read(tile) or Vector(), **{axis: amount})
            return write(tile, None if new == Vector() else new)

        return form.changed(changes)

    axes(form, form.title(what), read(form.first) or Vector(), result)


def vector_key(form: Form, what: str, tip: str, key: str) -> None:
    form.label(what, tip, key)
    vector(form, what, lambda tile: getattr(tile, key), lambda _, new: {key: new})


def colour(name: str, value: Colour | None) -> Colour | None:
    flags = imgui.ColorEditFlags_.display_hex | imgui.ColorEditFlags_.alpha_bar
    changed, parts = imgui.color_edit4(name, list(astuple(value or Colour(1, 1, 1))), flags)
    if not changed:
        return value
    new = Colour(*(round(min(max(part, 0), 1), 3) for part in parts))
    return None if new == Colour(1, 1, 1) else new


def side_buttons(name: str, bits: int) -> int:
    """The bit of the side that was clicked, or 0."""
    width, clicked = (imgui.get_content_region_avail().x - 2 * GAP - 1) / 3, 0
    imgui.begin_group()
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (GAP, GAP))
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, 4))
    for side in (0, 2, 4, 1, 3, 5):
        if side > 1:
            imgui.same_line()
        if widgets.button(f"{SIDE_NAMES[side].title()}##{name}", (width, 0), lit=bool(bits >> side & 1)):
            clicked = 1 << side
        imgui.set_item_tooltip(f"It faces {COMPASS[side]} until the tile is turned.")
    imgui.pop_style_var(2)
    imgui.end_group()
    return clicked


def switched(bits: int, side: int, on: bool) -> tuple[str, ...]:
    return side_names(bits | side if on else bits & ~side)


def faces(form: Form) -> None:
    form.label("Faces", "The faces that are drawn", "faces")
    bits = side_bits(form.first.faces)
    if side := side_buttons("faces", bits):
        form.apply("Faces", lambda tile: {"faces": switched(side_bits(tile.faces), side, not bits & side)})
