"""A bar that plays, steps and scrubs the clock of all animation."""

import math
from functools import partial

import esper
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor import view_actions
from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.shell import bars, theme, widgets
from tilewright.editor.shell.guard import guarded
from tilewright.engine.world.batch import TICKS_PER_SECOND

SPEEDS = {percent: f"{percent / 100:g}x" for percent in (10, 25, 50, 100, 200, 400)}
PAGE = 10 * TICKS_PER_SECOND  # the clock has no end, so the ruler shows the page of it that is current
SPEED_WIDTH, CLOCK_WIDTH = 76, 64


class Timeline:
    open = False
    page = 0  # the tick at the left end of the ruler


class TimelineSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app

    def process(self, dt: float) -> None:
        if self.app.state(Timeline).open:
            with bars.side_bar("##timeline", imgui.Dir.down, imgui.get_frame_height(), 5), guarded(self.app):
                _controls(self.app)


def _controls(app: App) -> None:
    view = app.document.view
    icon, verb = (icons.ICON_FA_PAUSE, "Pause") if view.playing else (icons.ICON_FA_PLAY, "Play")
    play = icon, spelled(app, verb + " ({Play animations})")
    if widgets.icon_button(icons.ICON_FA_BACKWARD_FAST, "Back to the start"):
        view.shot.ticks = 0
    imgui.same_line(spacing=2)
    imgui.push_item_flag(imgui.ItemFlags_.button_repeat, True)
    if widgets.icon_button(icons.ICON_FA_BACKWARD_STEP, "Step back (comma)"):
        _step(app, -1)
    imgui.same_line(spacing=2)
    if widgets.icon_button(icons.ICON_FA_FORWARD_STEP, "Step forward (period)"):
        _step(app, 1)
    imgui.pop_item_flag()
    imgui.same_line(spacing=2)
    if widgets.icon_button(*play, lit=view.playing):
        view_actions.toggle_playing(app)
    imgui.same_line(spacing=10)
    left = imgui.get_cursor_pos_x()
    minutes, ticks = divmod(int(view.shot.ticks or 0), 60 * TICKS_PER_SECOND)
    widgets.bar_text(f"{minutes}:{ticks / TICKS_PER_SECOND:05.2f}")
    imgui.same_line(left + CLOCK_WIDTH)
    _ruler(app, imgui.get_content_region_avail().x - SPEED_WIDTH - 10)
    imgui.same_line(spacing=10)
    imgui.set_next_item_width(SPEED_WIDTH)
    view.speed = widgets.choice("##Speed", round(view.speed * 100), SPEEDS) / 100


def _ruler(app: App, width: float) -> None:
    view, timeline = app.document.view, app.state(Timeline)
    (left, top), width, height = imgui.get_cursor_screen_pos(), max(width, 20), imgui.get_frame_height()
    imgui.invisible_button("Scrub", (width, height))
    if imgui.is_item_active():
        along = min(max((imgui.get_mouse_pos().x - left) / width, 0), 1)
        view.playing, view.shot.ticks = False, timeline.page + min(round(along * PAGE), PAGE - 1)
    elif imgui.is_item_hovered() and (notches := imgui.get_io().mouse_wheel):
        view.shot.ticks = max((view.shot.ticks or 0) + notches * TICKS_PER_SECOND, 0)
    timeline.page = int(view.shot.ticks or 0) // PAGE * PAGE
    painter, head = imgui.get_window_draw_list(), left + width * ((view.shot.ticks or 0) - timeline.page) / PAGE
    painter.add_rect_filled((left, top), (left + width, top + height), theme.packed(theme.CONTROL), 4)
    for tick in range(0, PAGE, TICKS_PER_SECOND):
        x = round(left + width * tick / PAGE)
        if tick:
            painter.add_line((x, top + 4), (x, top + height - 4), theme.packed(theme.CONTROL_DOWN))
        painter.add_text(
            (x + 5, top + 5), theme.packed(theme.FAINT), str((timeline.page + tick) // TICKS_PER_SECOND % 60)
        )
    painter.add_rect_filled((head - 1.5, top), (head + 1.5, top + height), theme.packed(theme.ACCENT_BRIGHT), 1.5)


def _step(app: App, ticks: int) -> None:
    view = app.document.view
    view.playing, view.shot.ticks = False, max(math.floor(view.shot.ticks or 0) + ticks, 0)


def toggle(app: App) -> None:
    app.state(Timeline).open ^= True


def register(app: App) -> None:
    app.add_system(TimelineSystem(app), "ui")
    app.add_action(
        "Timeline", toggle, keys="Ctrl+T", menu="View", group=2, checked=lambda app: app.state(Timeline).open
    )
    for name, key, ticks in (("Step back", "Comma", -1), ("Step forward", "Period", 1)):
        app.add_action(name, partial(_step, ticks=ticks), keys=key, menu=None, during_gesture=True)
