"""The ways to begin, and the worlds that are already on this computer."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor import file_actions
from tilewright.editor.app import App
from tilewright.editor.demo import DEMOS
from tilewright.editor.folders import caches_folder, home
from tilewright.editor.settings import Settings
from tilewright.editor.shell import keys, theme, widgets
from tilewright.editor.start_screen.parts import TILE_HEIGHT, tile
from tilewright.editor.start_screen.transfers import Transfers
from tilewright.engine.osrs.downloads.clients import find_client_caches

BEGINNINGS = (  # icon, name, detail, and the action that it runs
    (icons.ICON_FA_FOLDER_OPEN, "Open...", "A cache or a block map of your own", "Open..."),
    (icons.ICON_FA_SQUARE_PLUS, "New block map...", "Build from nothing, tile by tile", "New block map..."),
    (icons.ICON_FA_HOUSE, "Demo village", "A small world in the game's format", "Open the demo village"),
    (icons.ICON_FA_DUNGEON, "Demo dungeon", "A block map with lamps and stairs", "Open the demo dungeon"),
)


class Place(NamedTuple):
    icon: str
    name: str
    path: Path
    keys: Path | None = None


class FirstPage:
    def __init__(self, app: App, show_downloads: Callable[[], object], close: Callable[[], object]) -> None:
        self._show_downloads, self._close = show_downloads, close
        self._places = _places(app.state(Settings))

    def draw(self, app: App) -> None:
        widgets.note("Edit Old School RuneScape maps and 3D block maps.")
        imgui.spacing()
        detail = "Choose a version of Old School RuneScape, then fly over all of it"
        if tile(icons.ICON_FA_EARTH_EUROPE, "Download the game world", detail, lit=True):
            self._show_downloads()
        app.state(Transfers).draw_card(app)
        imgui.spacing()
        size = (imgui.get_content_region_avail().x - theme.GAP) / 2, _height(len(BEGINNINGS))
        for title, column in (("Start", self._beginnings), ("Recent, and on this computer", self._own_worlds)):
            imgui.begin_group()
            imgui.text_colored(theme.DIM, title)
            imgui.begin_child(title, size)
            column(app)
            imgui.end_child()
            imgui.end_group()
            imgui.same_line(spacing=theme.GAP)
        imgui.new_line()
        imgui.spacing()
        widgets.note(
            "Press Esc or click the world to start editing. File > Start screen brings this back.", theme.FAINT
        )

    def _beginnings(self, app: App) -> None:
        for icon, name, detail, action in BEGINNINGS:
            if tile(icon, name, detail):
                keys.perform(app, app.actions[action])
                if not action.endswith("..."):  # those ask first, and may be cancelled
                    self._close()

    def _own_worlds(self, app: App) -> None:
        if not self._places:
            widgets.note(
                "Nothing yet. Worlds that you open or download appear here, "
                "as does the game's own data if you have played on this computer.",
                theme.FAINT,
            )
        for place in self._places:
            if tile(place.icon, place.name, str(place.path)):
                file_actions.open_path(app, place.path, place.keys)
                self._close()


def _height(tiles: int) -> float:
    return tiles * TILE_HEIGHT + (tiles - 1) * imgui.get_style().item_spacing.y


def _places(settings: Settings) -> list[Place]:
    """Recent paths are not looked at: one on a lost network drive would hold the window up."""
    demos = {home() / name for name in DEMOS.values()}
    clients = [Place(icons.ICON_FA_GAMEPAD, f"Cache of {client}", path) for client, path in find_client_caches()]
    recent = [
        Place(icons.ICON_FA_CLOCK_ROTATE_LEFT, path.name, path, Path(entry.keys) if entry.keys else None)
        for entry in settings.recent
        if demos.isdisjoint(((path := Path(entry.path)), path.parent)) and all(path != each.path for each in clients)
    ]
    downloaded = []
    with suppress(OSError):
        downloaded = [
            Place(icons.ICON_FA_EARTH_EUROPE, path.name, path)
            for path in sorted(caches_folder().glob("[!.]*"))
            if path.is_dir() and all(path != each.path for each in recent)
        ]
    return [*recent, *downloaded, *clients]
