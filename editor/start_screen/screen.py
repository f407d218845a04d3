"""The start screen's window, which shows the first page or the downloads."""

from typing import TYPE_CHECKING

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.start_screen.first_page import FirstPage
from tilewright.editor.start_screen.parts import floating, large_text
from tilewright.editor.toolbox import Toolbox

if TYPE_CHECKING:
    from tilewright.editor.start_screen.downloads_page import DownloadsPage

FIRST_SIZE, DOWNLOADS_SIZE = (560, 0), (700, 560)  # 0 fits the content
MARGIN = 16
TITLE_SIZE = 24.0


class StartScreen:
    def __init__(self) -> None:
        self.showing = False
        self._first: FirstPage | None = None  # None while the downloads are shown
        self._downloads: DownloadsPage | None = None
        self._circumstances: object = None

    def show(self, app: App) -> None:
        self.showing, self._circumstances = True, _circumstances(app)
        self._first = FirstPage(app, self._show_downloads, self.close)

    def close(self) -> None:
        self.showing = False

    def is_overtaken(self, app: App) -> bool:
        """Whether the user has gone on to another world, or has chosen a tool."""
        return self._circumstances != _circumstances(app)

    def draw(self, app: App) -> None:
        viewport = app.state(Viewport)
        (left, top), (width, height) = viewport.corner, viewport.size
        room = max(width - 2 * MARGIN, 320), max(height - 2 * MARGIN, 240)
        wanted = FIRST_SIZE if self._first else DOWNLOADS_SIZE
        imgui.set_next_window_pos((left + width // 2, top + height // 2), pivot=(0.5, 0.5))
        imgui.set_next_window_size((min(wanted[0], room[0]), min(wanted[1], room[1])))
        imgui.set_next_window_size_constraints((0, 0), room)
        with floating("Start screen", (22, 18)):
            self._header(app)
            if self._first:
                self._first.draw(app)
            elif self._downloads:
                self._downloads.draw(app)

    def _show_downloads(self) -> None:
        from tilewright.editor.start_screen.downloads_page import DownloadsPage

        self._first, self._downloads = None, self._downloads or DownloadsPage(self.close)
        self._downloads.enter()

    def _header(self, app: App) -> None:
        top, right = imgui.get_cursor_pos_y(), imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
        imgui.push_style_color(imgui.Col_.button, theme.CLEAR)
        if not self._first:
            if widgets.icon_button(icons.ICON_FA_ARROW_LEFT, "Back"):
                self.show(app)
            imgui.same_line()
        large_text("Tilewright" if self._first else "Download the game world", TITLE_SIZE)
        imgui.same_line()
        imgui.set_cursor_pos((right - imgui.get_frame_height(), top))
        if widgets.icon_button(icons.ICON_FA_XMARK, "Close the start screen (Esc)"):
            self.close()
        imgui.pop_style_color()


def _circumstances(app: App) -> object:
    return app.active, app.state(Toolbox).choices
