"""Lets the bars and standing panels keep their last picture while the user is busy elsewhere.

ImGui wants every widget again in each frame, which costs several times what the scene does.
"""

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell.layout import VIEWPORT

LONGEST_REST = 0.1  # seconds, so what they show is never older than this
WAKING_FRAMES = 6  # in which ImGui finishes reacting, as by moving the focus into a field
# A key that is held to fly keeps typing its letter.
HARMLESS = {imgui.internal.InputEventType.mouse_pos, imgui.internal.InputEventType.text}
KEEP = int(imgui.internal.WindowRefreshFlags_.try_to_avoid_refresh)
ANY_POPUP = int(imgui.PopupFlags_.any_popup)


class Rest:
    def __init__(self) -> None:
        self.allowed = True
        self.resting = False  # in this frame
        self._awake, self._rested = WAKING_FRAMES, 0.0
        self._setting: object = None
        self._hovered = ""  # the name of a window, which starts with those of the windows around it

    def wake(self) -> None:
        self._awake, self.resting = WAKING_FRAMES, False

    def decide(self, app: App) -> None:
        """At the start of a frame."""
        io, context = imgui.get_io(), imgui.get_current_context()
        self._hovered = context.hovered_window.name if context.hovered_window else ""
        # A kept picture names textures, which go with their document or when the font's has to grow.
        setting = id(app.active), io.fonts.tex_data.unique_id, *io.display_size, self._hovered
        if setting != self._setting or _is_in_use(context) or app.document.view.thumbnails.wanted:
            self._setting = setting
            self.wake()
        self._awake -= 1
        self._rested += io.delta_time
        self.resting = self.allowed and self._awake < 0 and self._rested < LONGEST_REST
        if not self.resting:
            self._rested = 0

    def offer(self, name: str) -> None:
        """Before beginning a window. If that then rests, its `begin` gives False."""
        if self.resting and not self._hovered.startswith(name):
            imgui.internal.set_next_window_refresh_policy(KEEP)


def keep_in_parent() -> None:
    """After beginning a docked or child window, which ImGui leaves out of its parent's picture if it rests."""
    window = imgui.internal.get_current_window_read()
    if window.skip_refresh and (parent := window.parent_window):
        parent.dc.child_windows.push_back(window)


def _is_in_use(context: imgui.internal.Context) -> bool:
    if (held := context.active_id_window) and held.name != VIEWPORT:
        return True
    events = context.input_events_trail
    return imgui.is_popup_open("", ANY_POPUP) or any(events[n].type not in HARMLESS for n in range(events.size()))
