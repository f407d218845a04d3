"""Records what each frame shows, so that tests find widgets by the words that a user would look for."""

import re
from dataclasses import dataclass
from functools import lru_cache, partial

from imgui_bundle import imgui

from tilewright.editor.shell import overlay, widgets

ICONS = re.compile("[\ue000-\uf8ff]")
WIDGETS = (
    *("begin", "begin_combo", "begin_menu", "begin_tab_item", "menu_item_simple", "selectable", "collapsing_header"),
    *("button", "small_button", "invisible_button", "image_button", "checkbox", "radio_button", "color_edit4"),
    *("input_text", "input_text_with_hint", "input_int", "input_int3", "input_float"),
    *("slider_int", "slider_float", "drag_int", "drag_float", "color_button"),
)
POPUP = int(imgui.WindowFlags_.popup)
OPENERS = ("begin_combo", "begin_menu")  # once open, these have made their popup the current window


@dataclass
class Item:
    name: str
    window: str
    low: tuple[float, float]
    high: tuple[float, float]
    whole: bool  # whether its window shows all of its width
    in_view: bool  # false if it has been scrolled away
    in_popup: bool

    def point(self, across=0.5):
        assert self.in_view, f"Scroll to {self.name!r} first."
        return self.low[0] + (self.high[0] - self.low[0]) * across, (self.low[1] + self.high[1]) / 2


@lru_cache(4096)
def plain(text):
    return ICONS.sub("", text).strip()


class Items:
    """A widget is known by its label (the part after ## if it shows none), its tooltip, and its `widgets.label`."""

    def __init__(self, patch):
        self.items, self.texts, self._label = [], [], None
        for name in WIDGETS:
            patch.setattr(imgui, name, partial(self._widget, name, getattr(imgui, name)))
        for owner, name, place in ((imgui, "text_unformatted", 0), (imgui, "text_colored", 1), (overlay, "plate", 2)):
            patch.setattr(owner, name, partial(self._text, getattr(owner, name), place))
        patch.setattr(imgui, "set_item_tooltip", partial(self._named, imgui.set_item_tooltip, 0))
        patch.setattr(widgets, "row", partial(self._named, widgets.row, 1))
        patch.setattr(widgets, "label", partial(self._labelled, widgets.label))

    def clear(self):
        self.items, self.texts = [], []

    def _add(self, name):
        if not name:
            return
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        left, top, right, bottom = low.x, low.y, high.x, high.y
        if right > left:
            window = imgui.internal.get_current_window()
            corner, size = window.pos, window.size
            whole = right <= corner.x + size.x + imgui.get_style().item_spacing.x
            in_view = corner.y <= (top + bottom) / 2 <= corner.y + size.y
            in_popup = bool(window.root_window.flags & POPUP)
            self.items.append(Item(name, window.name, (left, top), (right, bottom), whole, in_view, in_popup))

    def _widget(self, kind, draw, label, *args, **options):
        result = draw(label, *args, **options)
        if not (kind in OPENERS and result):
            shown, _, hidden = label.partition("##")
            self._add(plain(shown) or hidden.lstrip("#"))
            self._add(self._label)
        self._label = None
        return result

    def _text(self, draw, place, *args, **options):
        self.texts.append(plain(args[place]))
        return draw(*args, **options)

    def _named(self, draw, place, *args, **options):
        # A tooltip that shows becomes the last item, so the rectangle of its owner is taken first.
        if not place:
            self._add(plain(args[0]))
        result = draw(*args, **options)
        if place:
            self._add(plain(args[place]))
        return result

    def _labelled(self, draw, text, *args, **options):
        draw(text, *args, **options)
        self._label = text
