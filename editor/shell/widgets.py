"""Small widgets in the editor's style. Users' text is drawn as text, never parsed as an ImGui label."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from imgui_bundle import imgui

from tilewright.editor.shell import theme
from tilewright.editor.tool import Colour

LABEL_WIDTH = 88.0
SLIDER_COLOURS = {
    **dict.fromkeys((imgui.Col_.frame_bg, imgui.Col_.slider_grab, imgui.Col_.slider_grab_active), theme.CLEAR),
    **dict.fromkeys((imgui.Col_.frame_bg_hovered, imgui.Col_.frame_bg_active), (1.0, 1.0, 1.0, 0.07)),
}
T = TypeVar("T")
_unsettled: dict[int, Any] = {}


def printable(text: str) -> str:
    """A file's name need not be valid Unicode, and ImGui takes nothing else."""
    return text.encode(errors="replace").decode()


def literal(text: str) -> str:
    """Text for the few widgets that only take a label, in which ## would hide the rest."""
    return printable(text).replace("##", "# #").replace("##", "# #")


def note(text: str, colour: Colour = theme.DIM) -> None:
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.push_text_wrap_pos(0)
    imgui.text_unformatted(printable(text))
    imgui.pop_text_wrap_pos()
    imgui.pop_style_color()


def heading(title: str, detail: str) -> None:
    imgui.push_font(None, theme.HEADING_SIZE)
    note(title, theme.TEXT)
    imgui.pop_font()
    if detail:
        note(detail)
    imgui.spacing()


def label(text: str, width: float = LABEL_WIDTH) -> None:
    """Starts a line of a form. The next widget fills the rest of it."""
    bar_text(text, theme.DIM)
    imgui.same_line(width + imgui.get_style().window_padding.x)
    imgui.set_next_item_width(-1)


def fact(name: str, text: str) -> None:
    imgui.text_colored(theme.DIM, name)
    imgui.same_line(LABEL_WIDTH + imgui.get_style().window_padding.x)
    note(text, theme.TEXT)


def bar_text(text: str, colour: Colour = theme.TEXT) -> None:
    imgui.align_text_to_frame_padding()
    imgui.text_colored(colour, text)


def bar_slider(name: str, value: float, lowest: float, highest: float, shown: str) -> float:
    imgui.same_line(spacing=theme.GAP)
    bar_text(name, theme.DIM)
    imgui.same_line()
    imgui.set_next_item_width(80)
    return slider(f"##{name}", value, lowest, highest, shown)


def form_slider(name: str, value: float, lowest: float, highest: float, shown: str) -> float:
    label(name)
    return slider(f"##{name}", value, lowest, highest, shown)


def slider(name: str, value: float, lowest: float, highest: float, shown: str, *, typed: bool = True) -> float:
    """A bar that fills, since a grab would cover the text. The format `shown` also sets the rounding."""
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.calc_item_width()
    painter, far = imgui.get_window_draw_list(), (left + width, top + imgui.get_frame_height())
    painter.add_rect_filled((left, top), far, theme.packed(theme.CONTROL), 4)
    painter.push_clip_rect((left, top), (left + 4 + (width - 4) * (value - lowest) / (highest - lowest), far[1]), True)
    painter.add_rect_filled((left, top), far, imgui.get_color_u32(theme.ACCENT_MUTED), 4)
    painter.pop_clip_rect()
    for part, colour in SLIDER_COLOURS.items():
        imgui.push_style_color(part, colour)
    flags = imgui.SliderFlags_.always_clamp | (0 if typed else imgui.SliderFlags_.no_input)
    value = imgui.slider_float(name, value, lowest, highest, shown, flags)[1]
    imgui.pop_style_color(len(SLIDER_COLOURS))
    return value


def button(text: str, size: tuple[float, float] = (0, 0), *, lit: bool = False) -> bool:
    if lit:
        for part in (imgui.Col_.button, imgui.Col_.button_hovered, imgui.Col_.button_active):
            imgui.push_style_color(part, theme.ACCENT)
    pressed = imgui.button(text, size)
    imgui.pop_style_color(3 * lit)
    return pressed


def icon_button(icon: str, tip: str, *, lit: bool = False, width: float = 0) -> bool:
    side = imgui.get_frame_height()
    imgui.push_id(tip)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, 0))
    pressed = button(icon, (width or side, side), lit=lit)
    imgui.pop_style_var()
    imgui.pop_id()
    imgui.set_item_tooltip(tip)
    return pressed


@contextmanager
def popover(name: str, label: str, *, width: float = 340, lit: bool = False, tip: str = "") -> Iterator[bool]:
    """A button in the tool bar, and whether the form that drops from it is to be drawn."""
    if button(f"{label}###{name}", lit=lit or imgui.is_popup_open(name)):
        imgui.open_popup(name)
    if tip:
        imgui.set_item_tooltip(tip)
    if not imgui.is_popup_open(name):
        yield False
        return
    left = min(imgui.get_item_rect_min().x, imgui.get_main_viewport().size.x - width - 8)
    imgui.set_next_window_pos((left, imgui.get_item_rect_max().y + 8))
    imgui.set_next_window_size((width, 0))
    imgui.push_style_color(imgui.Col_.popup_bg, theme.PANEL)
    imgui.push_style_color(imgui.Col_.border, theme.CONTROL_HOVER)
    is_open = imgui.begin_popup(name)
    imgui.pop_style_color(2)
    yield is_open
    if is_open:
        imgui.end_popup()


def segmented(name: str, labels: Sequence[str], chosen: int) -> int:
    imgui.push_id(name)
    picked = chosen
    for number, text in enumerate(labels):
        if number:
            imgui.same_line(spacing=2)
        if button(text, lit=number == chosen):
            picked = number
    imgui.pop_id()
    return picked


def choice(name: str, value: int, options: Mapping[int, str]) -> int:
    if imgui.begin_combo(name, literal(options.get(value, str(value))), imgui.ComboFlags_.height_large):
        for option, text in options.items():
            if imgui.selectable(f"{literal(text)}##{option}", option == value)[0]:
                value = option
        imgui.end_combo()
    return value


def settled(name: str, value: T, widget: Callable[[str, T], tuple[bool, T]]) -> T:
    """Gives a widget's new value only when typing or dragging ends, so that each change is one undo step."""
    key = imgui.get_id(name)
    changed, shown = widget(name, _unsettled.get(key, value))
    if changed:
        _unsettled[key] = shown
    if imgui.is_item_active():
        return value
    shown = _unsettled.pop(key, value)
    return shown if changed or imgui.is_item_deactivated() else value


def number(name: str, value: int, step: int) -> int:
    step *= imgui.calc_item_width() > 4.5 * imgui.get_frame_height()  # where room is short, the digits get it
    return settled(name, value, lambda name, value: imgui.input_int(name, value, step, step * 10))


def fraction(name: str, value: float) -> float:
    return settled(name, value, lambda name, value: imgui.drag_float(name, value, 0.005, format="%.3f"))


def colour_edit(name: str, value: int, flags: int = 0) -> tuple[bool, int]:
    """For 0xRRGGBBAA."""
    flags |= imgui.ColorEditFlags_.display_hex | imgui.ColorEditFlags_.alpha_bar
    changed, parts = imgui.color_edit4(name, [part / 255 for part in value.to_bytes(4)], flags)
    return changed, int.from_bytes(round(min(max(part, 0), 1) * 255) for part in parts)


def typed_path(text: str, folder: Path) -> Path:
    """A path as users type or paste it, relative to a folder."""
    return folder / os.path.expanduser(text.strip().strip('"'))  # noqa: PTH111 (Path.expanduser can raise)


def bit_boxes(name: str, value: int, bits: Mapping[int, str], mixed: int = 0) -> int:
    widest = max(imgui.calc_text_size(text).x for text in bits.values()) + imgui.get_frame_height()
    if widest > imgui.get_content_region_avail().x + imgui.get_style().window_padding.x:
        imgui.new_line()
    imgui.begin_group()
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (2, 2))
    left, top = imgui.get_cursor_screen_pos()
    for line, (bit, text) in enumerate(bits.items()):
        imgui.set_cursor_screen_pos((left, top + 3 + line * (imgui.get_frame_height() + 4)))
        imgui.push_item_flag(imgui.ItemFlags_.mixed_value, bool(mixed & bit))
        if imgui.checkbox(f"{literal(text)}{name}{bit}", bool(value & bit))[0]:
            value ^= bit
        imgui.pop_item_flag()
    imgui.pop_style_var()
    imgui.end_group()
    return value


def row_height() -> float:
    return imgui.get_text_line_height_with_spacing()


def visible_rows(count: int) -> range:
    """The rows of a long list that are in view. The list must fill the rest of its window."""
    top, height = imgui.get_cursor_pos_y(), row_height()
    first = min(max(int((imgui.get_scroll_y() - top) / height), 0), count)
    last = min(first + int(imgui.get_window_height() / height) + 2, count)
    imgui.dummy((1, count * height))
    if last > first:
        imgui.set_cursor_pos_y(top + first * height + imgui.get_style().item_spacing.y / 2)
    return range(first, last)


def scroll_to_row(place: int) -> None:
    top = place * row_height()
    imgui.set_scroll_y(min(max(imgui.get_scroll_y(), top + row_height() - imgui.get_window_height()), top))


def row(key: int, text: str, detail: str, selected: bool, colour: Colour = theme.TEXT) -> bool:
    """One line of a list, with a dim detail on the right. True when clicked, and again on a double click."""
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    flags = imgui.SelectableFlags_.allow_double_click | imgui.SelectableFlags_.no_auto_close_popups
    clicked = imgui.selectable(f"##{key}", selected, flags)[0]
    painter, detail_x = imgui.get_window_draw_list(), corner.x + width - imgui.calc_text_size(detail).x - 6
    painter.add_text((detail_x, corner.y), theme.packed(theme.DIM if selected else theme.FAINT), detail)
    painter.push_clip_rect(corner, (detail_x - 6, corner.y + row_height()), True)
    painter.add_text((corner.x + 6, corner.y), theme.packed(colour), text.replace("\n", " "))
    painter.pop_clip_rect()
    return clicked
