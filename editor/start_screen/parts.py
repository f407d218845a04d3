"""The pieces that the start screen's pages are made of."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import imgui

from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Colour

FLOATING = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_docking
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_focus_on_appearing
)
TILE_HEIGHT = 46.0
SMALL_SIZE = 13.0


@contextmanager
def floating(name: str, padding: tuple[float, float]) -> Iterator[None]:
    imgui.push_style_var(imgui.StyleVar_.window_padding, padding)
    imgui.push_style_var(imgui.StyleVar_.window_rounding, 10.0)
    imgui.push_style_color(imgui.Col_.border, theme.CONTROL_HOVER)
    imgui.begin(f"{name}##floating", None, FLOATING)
    imgui.pop_style_color()
    imgui.pop_style_var(2)
    yield
    imgui.end()


@contextmanager
def card(name: str, colour: Colour = theme.RAISED) -> Iterator[None]:
    imgui.push_style_color(imgui.Col_.child_bg, colour)
    imgui.push_style_var(imgui.StyleVar_.window_padding, (14, 12))
    imgui.begin_child(name, (0, 0), imgui.ChildFlags_.auto_resize_y | imgui.ChildFlags_.always_use_window_padding)
    imgui.pop_style_var()
    imgui.pop_style_color()
    yield
    imgui.end_child()


@contextmanager
def beside_button(width: float) -> Iterator[None]:
    """Wraps text short of a button, and leaves the cursor where the button goes."""
    top, room = imgui.get_cursor_pos_y(), imgui.get_content_region_avail().x
    imgui.begin_child("text", (room - width - theme.GAP, 0), imgui.ChildFlags_.auto_resize_y)
    yield
    imgui.end_child()
    spare = imgui.get_item_rect_size().y - imgui.get_frame_height()
    imgui.same_line(spacing=theme.GAP)
    imgui.set_cursor_pos_y(top + max(spare, 0) // 2)


def large_text(text: str, size: float = theme.HEADING_SIZE) -> None:
    imgui.push_font(None, size)
    imgui.text_unformatted(text)
    imgui.pop_font()


def tile(icon: str, name: str, detail: str, *, lit: bool = False) -> bool:
    """A wide button with two lines of text. A detail that is too long loses its start, as suits a path."""
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    height = TILE_HEIGHT + 14 * lit
    name, detail = widgets.printable(name).replace("\n", " "), widgets.printable(detail).replace("\n", " ")
    imgui.push_id(detail)
    pressed = imgui.invisible_button(widgets.literal(name), (max(width, 1), height))
    imgui.pop_id()
    hovered, painter, far = imgui.is_item_hovered(), imgui.get_window_draw_list(), (left + width, top + height)
    fill = ((theme.RAISED, theme.CONTROL_HOVER), (theme.ACCENT_MUTED, theme.ACCENT))[lit][hovered]
    painter.add_rect_filled((left, top), far, theme.packed(fill), 6)
    middle, text_left = top + height // 2, left + 44
    imgui.push_font(None, theme.HEADING_SIZE)
    size = imgui.calc_text_size(icon)
    colour = theme.WHITE if lit else theme.ACCENT_BRIGHT
    painter.add_text((left + 22 - size.x // 2, middle - size.y // 2), theme.packed(colour), icon)
    imgui.pop_font()
    painter.push_clip_rect((left, top), (far[0] - 8, far[1]), True)
    imgui.push_font(None, theme.HEADING_SIZE if lit else theme.FONT_SIZE)
    painter.add_text((text_left, middle - imgui.get_font_size() - 1), theme.packed(theme.TEXT), name)
    imgui.pop_font()
    imgui.push_font(None, theme.FONT_SIZE if lit else SMALL_SIZE)
    shown = _ending(detail, far[0] - 8 - text_left)
    painter.add_text((text_left, middle + 2), theme.packed(theme.TEXT if lit else theme.DIM), shown)
    imgui.pop_font()
    painter.pop_clip_rect()
    if shown != detail and hovered:
        imgui.set_item_tooltip(detail)
    return pressed


def _ending(text: str, width: float) -> str:
    full = imgui.calc_text_size(text).x
    if full <= width:
        return text
    return f"...{text[len(text) - max(int(len(text) * width / full) - 4, 0) :]}"
