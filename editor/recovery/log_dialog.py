"""Help > Error log."""

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.error_log import latest_errors, log_path
from tilewright.editor.shell import code, widgets
from tilewright.editor.shell.dialogs import buttons

SHOWN_BYTES = 16_000
HEIGHT = 320


class LogDialog:
    title = "Error log"
    width = 760.0

    def __init__(self) -> None:
        self._text = latest_errors(SHOWN_BYTES)
        self._frames = 0

    def draw(self, app: App) -> bool:
        if not self._text:
            widgets.note("No error has been logged.")
            return buttons(["Close"]) is not None
        widgets.note(f"The end of {log_path()}. Copy it into a bug report.")
        imgui.begin_child("##log", (0, HEIGHT), imgui.ChildFlags_.frame_style, imgui.WindowFlags_.horizontal_scrollbar)
        with code.font():
            imgui.text_unformatted(self._text)
        self._frames += 1
        if self._frames < 3:  # until ImGui has measured the text
            imgui.set_scroll_here_y(1)
        imgui.end_child()
        pressed = buttons(["Copy", "Close"])
        if pressed == "Copy":
            imgui.set_clipboard_text(self._text)
            app.notify("The log is on the clipboard.")
        return pressed is not None
