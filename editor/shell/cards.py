"""A scrolling grid of pictures with captions. Only the cards in view cost anything."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from imgui_bundle import imgui

from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Colour
from tilewright.engine.gpu.thumbnail_sheet import Thumbnail

GAP, INSET, ROUNDING, CAPTION_SIZE = 3, 3, 5, 12.0
WORD_GAP = re.compile("[ _-]|(?<=[a-z])(?=[A-Z])")


class Cards:
    """It fills the rest of its window."""

    def __init__(self, count: int, least_width: float, caption_lines: int) -> None:
        room = imgui.get_window_width() - imgui.get_style().scrollbar_size
        self._count, self._columns = count, max(int(room // (least_width + GAP)), 1)
        self._caption_lines = caption_lines
        self.width = max(room // self._columns - GAP, 2 * INSET + 1)
        self.height = self.width + caption_lines * CAPTION_SIZE + 2
        self._origin, self._scale = imgui.get_cursor_pos(), imgui.get_io().display_framebuffer_scale.x

    def visible(self) -> range:
        first = int(imgui.get_scroll_y() // (self.height + GAP))
        last = first + int(imgui.get_window_height() // (self.height + GAP)) + 2
        return range(min(first * self._columns, self._count), min(last * self._columns, self._count))

    def __iter__(self) -> Iterator[int]:
        """The places in view, with the cursor at each in turn."""
        imgui.dummy((1, max(-(-self._count // self._columns) * (self.height + GAP) - GAP, 0)))
        for place in self.visible():
            row, column = divmod(place, self._columns)
            imgui.set_cursor_pos(self._origin + imgui.ImVec2(column * (self.width + GAP), row * (self.height + GAP)))
            yield place

    def scroll_to(self, place: int) -> None:
        top = place // self._columns * (self.height + GAP)
        scroll, height = imgui.get_scroll_y(), imgui.get_window_height()
        # From afar it goes to the top, so that what follows it shows too.
        imgui.set_scroll_y(top if top > scroll + height else min(max(scroll, top + self.height - height), top))

    def card(self, key: int, caption: str, selected: bool) -> tuple[bool, imgui.ImVec2, imgui.ImVec2]:
        """Whether it was clicked, and the corners of its picture."""
        clicked = imgui.invisible_button(f"{widgets.literal(caption)}###{key}", (self.width, self.height))
        painter, low, high = imgui.get_window_draw_list(), imgui.get_item_rect_min(), imgui.get_item_rect_max()
        if selected or imgui.is_item_hovered():
            colour = theme.ACCENT if selected else theme.CONTROL_DOWN
            painter.add_rect_filled(low, high, theme.packed(colour), ROUNDING)
        imgui.push_font(None, CAPTION_SIZE)
        top, colour = low.y + self.width - 1, theme.WHITE if selected else theme.DIM
        for line, (text, indent) in enumerate(_centred(caption, self.width, self._caption_lines, self._scale)):
            painter.add_text((round(low.x + indent), top + line * CAPTION_SIZE), theme.packed(colour), text)
        imgui.pop_font()
        near, far = low + imgui.ImVec2(INSET, INSET), low + imgui.ImVec2(self.width - INSET, self.width - INSET)
        painter.add_rect_filled(near, far, theme.packed(theme.STAGE), ROUNDING - 2)
        return clicked, near, far


def picture(thumbnail: Thumbnail | None, near: imgui.ImVec2, far: imgui.ImVec2) -> None:
    if thumbnail:
        texture, corners = imgui.ImTextureRef(thumbnail.texture), thumbnail[1:]
        imgui.get_window_draw_list().add_image_rounded(texture, near, far, *corners, 0xFFFFFFFF, ROUNDING - 2)


def badge(icon: str, colour: Colour, corner: imgui.ImVec2) -> None:
    painter, middle = imgui.get_window_draw_list(), corner + imgui.ImVec2(10, 10)
    imgui.push_font(None, CAPTION_SIZE)
    painter.add_circle_filled(middle, 8.5, theme.packed(theme.PLATE))
    painter.add_text(middle - imgui.calc_text_size(icon) * 0.5, theme.packed(colour), icon)
    imgui.pop_font()


@lru_cache(1024)
def _centred(text: str, width: float, most: int, scale: float) -> list[tuple[str, float]]:
    """Each line with its indent. The widths of letters depend a little on the screen's scale."""
    return [(line, (width - imgui.calc_text_size(line).x) / 2) for line in _lines(text, width - 2, most)]


def _lines(text: str, width: float, most: int) -> list[str]:
    """Kits tell their pieces apart by the ends of their names, so what does not fit is left out of the middle."""
    text = widgets.printable(text)
    if imgui.calc_text_size(text).x <= width:
        return [text]
    lines: list[str] = []
    if most > 1:
        fitting = max(_fitting(text, width), 1)
        end = max((gap.start() for gap in WORD_GAP.finditer(text[: fitting + 1])), default=0) or fitting
        lines, text = [text[:end]], text[end:].lstrip(" _-")
    if imgui.calc_text_size(text).x > width:
        text = "…" + text[len(text) - _fitting("…" + text[::-1], width) + 1 :]
    return [*lines, text]


def _fitting(text: str, width: float) -> int:
    """How many characters fit."""
    return bisect_right(range(1, len(text) + 1), width, key=lambda end: imgui.calc_text_size(text[:end]).x)
