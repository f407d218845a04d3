"""Floors as they look on level ground."""

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme
from tilewright.engine.gpu.pictures import Pictures
from tilewright.engine.osrs.formats.floors import Overlay, Underlay
from tilewright.engine.osrs.scene.colours import floor_hsl, palette, shade
from tilewright.engine.osrs.scene.ground import INVISIBLE_RGB, packed_rgb
from tilewright.engine.osrs.scene.textures import load_texture
from tilewright.engine.osrs.tools.floors import floors_of
from tilewright.engine.osrs.tools.paint import Coat
from tilewright.engine.osrs.tools.shapes import triangles_of
from tilewright.engine.world.texture import TEXTURE_SIZE

SIDE, GAP = 34.0, 4.0
LEVEL_LIGHT = 84  # of 128
HUES, GREYISH = 14, 0.12
Floor = Underlay | Overlay


class _Textures(Pictures):
    def __init__(self) -> None:
        super().__init__(TEXTURE_SIZE)

    def close(self) -> None:
        self.keep_only(())


def texture_of(floor: Floor) -> int:
    return floor.texture if isinstance(floor, Overlay) else -1


def _look_order(floor: Floor) -> tuple[int, int, float]:
    """Textures first, then greys, then each hue from dark to light."""
    hue, saturation, lightness = floor_hsl(floor.rgb)
    if (texture := texture_of(floor)) >= 0:
        return 0, texture, 0
    return 1, int(hue % 1 * HUES) if saturation > GREYISH else -1, lightness


def describe(floor: Floor) -> str:
    if (texture := texture_of(floor)) >= 0:
        return f"texture {texture}"
    return "invisible" if _is_invisible(floor) else f"#{floor.rgb:06X}"


def begin_grid(height: float = 0) -> None:
    """A child window with room for the ring around a swatch."""
    imgui.push_style_var(imgui.StyleVar_.window_padding, (3, 3))
    imgui.begin_child("swatches", (0, height), imgui.ChildFlags_.always_use_window_padding)
    imgui.pop_style_var()


def floor_grid(document: Document, layer: Coat, held: int, *, reveal: bool) -> int | None:
    """All the underlays or all the overlays. Gives the one that is clicked."""
    group, clicked = floors_of(osrs_world(document), layer), None
    floors = [(id_, floor) for id_ in group.files if (floor := group[id_])]
    for place, (id_, floor) in enumerate(sorted(floors, key=lambda pair: _look_order(pair[1]))):
        flow(place)
        if swatch(document, name := f"{layer[:-1].capitalize()} {id_}", floor, lit=id_ == held):
            clicked = id_
        if id_ == held and reveal:
            imgui.set_scroll_here_y()
        if imgui.is_item_hovered():
            imgui.set_item_tooltip(f"{name}, {describe(floor)}")
    return clicked


def swatch(document: Document, name: str, floor: Floor, *, lit: bool = False, side: float = SIDE) -> bool:
    """True when clicked."""
    clicked, near, far = _cell(name, side, lit)
    if not imgui.is_item_visible():
        return clicked
    painter = imgui.get_window_draw_list()
    if (texture := texture_of(floor)) >= 0:
        textures, world = document.state(_Textures), osrs_world(document)
        if texture not in textures.textures:
            document.closers.add(textures.close)
            textures.write(
                texture, load_texture(world.files.cache, world.definitions.textures[texture]).levels[0], (0, 0)
            )
        picture, light = imgui.ImTextureRef(textures.texture(texture, side)), LEVEL_LIGHT / 128
        painter.add_image_rounded(picture, near, far, (0, 0), (1, 1), theme.packed((light, light, light, 1)), 4)
    elif _is_invisible(floor):
        painter.add_rect_filled(near, far, theme.packed(theme.CONTROL), 4)
        painter.add_line((near.x + 4, far.y - 4), (far.x - 4, near.y + 4), theme.packed(theme.DIM))
    else:
        red, green, blue, _ = palette()[shade(np.array(packed_rgb(floor.rgb)), np.array(LEVEL_LIGHT))].tolist()
        painter.add_rect_filled(near, far, imgui.IM_COL32(red, green, blue, 255), 4)
    return clicked


def shape_swatch(shape: int, rotation: int, *, lit: bool) -> bool:
    clicked, near, far = _cell(f"Shape {shape}", SIDE, lit)
    painter = imgui.get_window_draw_list()
    painter.add_rect_filled(near, far, theme.packed(theme.CONTROL_DOWN))
    for triangle in (triangles_of(shape, rotation) * SIDE).tolist():
        a, b, c = ((near.x + point.real, far.y - point.imag) for point in triangle)
        painter.add_triangle_filled(a, b, c, theme.packed(theme.TEXT))
        painter.add_triangle(a, b, c, theme.packed(theme.TEXT))  # closes the seams
    imgui.set_item_tooltip(f"Shape {shape}. R turns it.")
    return clicked


def flow(place: int) -> None:
    """Puts the next swatch of a grid beside the last, if there is room."""
    if place:
        imgui.same_line(spacing=GAP + 2)
        if imgui.get_content_region_avail().x < SIDE:
            imgui.new_line()


def _is_invisible(floor: Floor) -> bool:
    return isinstance(floor, Overlay) and floor.rgb == INVISIBLE_RGB


def _cell(name: str, side: float, lit: bool) -> tuple[bool, imgui.ImVec2, imgui.ImVec2]:
    clicked = imgui.invisible_button(name, (side, side))
    near, far = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    if lit or imgui.is_item_hovered():
        colour = theme.packed(theme.ACCENT_BRIGHT if lit else theme.FAINT)
        imgui.get_window_draw_list().add_rect_filled((near.x - 3, near.y - 3), (far.x + 3, far.y + 3), colour, 6)
    return clicked, near, far
