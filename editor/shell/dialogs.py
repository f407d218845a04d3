"""Modal dialogs, shown one at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.guard import guarded

BUTTON_WIDTH = 96
PADDING = (18, 16)
FLAGS = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_move
)


class Dialog(Protocol):
    title: str
    width: float

    def draw(self, app: App) -> bool:
        """True when it is finished."""


class Dialogs(Struct):
    waiting: list[Dialog] = field(default_factory=list)

    def draw(self, app: App) -> None:
        if not self.waiting:
            return
        dialog, screen = self.waiting[0], imgui.get_main_viewport()
        name = f"##dialog {dialog.title}"
        if not imgui.is_popup_open(name):
            imgui.open_popup(name)
        imgui.set_next_window_pos(screen.get_center(), pivot=(0.5, 0.5))
        imgui.set_next_window_size((min(dialog.width, screen.size.x - 20), _height(name)))
        imgui.set_next_window_size_constraints((0, 0), (screen.size.x - 20, screen.size.y - 20))
        imgui.push_style_var(imgui.StyleVar_.window_padding, PADDING)
        imgui.push_style_color(imgui.Col_.popup_bg, theme.PANEL)
        imgui.push_style_color(imgui.Col_.border, theme.CONTROL_HOVER)
        shown = imgui.begin_popup_modal(name, None, FLAGS)[0]
        imgui.pop_style_color(2)
        imgui.pop_style_var()
        if shown:
            widgets.heading(dialog.title, "")
            finished = True
            with guarded(app):
                finished = dialog.draw(app)
            if finished:
                self.waiting.remove(dialog)
                imgui.close_current_popup()
            imgui.end_popup()


def _height(name: str) -> float:
    """0 leaves it to ImGui, which stops at the bars. A dialog that needs more may cover them."""
    window = imgui.internal.find_window_by_name(name)
    wanted = window.content_size.y + 2 * PADDING[1] if window and window.was_active else 0
    return wanted if wanted > imgui.get_main_viewport().work_size.y - PADDING[1] else 0


def ask(app: App, dialog: Dialog) -> None:
    app.state(Dialogs).waiting.append(dialog)


def buttons(labels: Sequence[str], *, enter: bool = True, escape: str | None = None) -> str | None:
    """A row on the right. Enter presses the first and Esc the last, unless another is named."""
    imgui.spacing()
    width = len(labels) * (BUTTON_WIDTH + imgui.get_style().item_spacing.x) - imgui.get_style().item_spacing.x
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - width)
    pressed = None
    for label in labels:
        if widgets.button(label, (BUTTON_WIDTH, 0), lit=label == labels[0]):
            pressed = label
        imgui.same_line()
    imgui.new_line()
    if imgui.is_window_appearing():
        return None
    if imgui.is_popup_open("", imgui.PopupFlags_.any_popup_id):  # a drop-down has the keys
        return pressed
    if enter and (imgui.is_key_pressed(imgui.Key.enter, False) or imgui.is_key_pressed(imgui.Key.keypad_enter, False)):
        return labels[0]
    return (escape or labels[-1]) if imgui.is_key_pressed(imgui.Key.escape, False) else pressed


class Question(Struct, eq=False):
    title: str
    text: str
    answers: Mapping[str, Callable[[], object]]  # Cancel is added, or OK if there are none
    width: float = 460

    def draw(self, app: App) -> bool:
        widgets.note(self.text, theme.TEXT)
        pressed = buttons([*self.answers, "Cancel" if self.answers else "OK"])
        if pressed and pressed in self.answers:
            self.answers[pressed]()
        return pressed is not None
