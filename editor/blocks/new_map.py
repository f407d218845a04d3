"""File > New. A map has its file from the start, since the paths in it are relative to that."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.folders import maps_folder
from tilewright.editor.naming import file_stem
from tilewright.editor.settings import Settings
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.engine import TilewrightError, create_world
from tilewright.engine.blocks.files import MAP_SUFFIX
from tilewright.engine.files import require_unused, unused_name

STARTER, NONE, SHARED = range(3)
TILES = {STARTER: "The starter set", NONE: "None, for a kit of your own", SHARED: "Those of the open map"}


class NewMapDialog:
    title = "New block map"
    width = 500.0

    def __init__(self, app: App) -> None:
        self._folder, self._name = str(maps_folder()), unused_name(maps_folder() / "Map").name
        self._size, self._problem = [64, 32, 64], ""
        tileset = getattr(app.world, "tileset", None)
        self._open_tileset: Path | None = tileset.path if tileset and tileset.path.is_file() else None
        self._tiles = STARTER

    def draw(self, app: App) -> bool:
        widgets.label("Name")
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        self._name = imgui.input_text("##name", self._name, imgui.InputTextFlags_.auto_select_all)[1]
        widgets.label("In folder")
        self._folder = imgui.input_text("##folder", self._folder)[1]
        widgets.label("Size")
        self._size = imgui.input_int3("##size", self._size)[1]
        imgui.set_item_tooltip("Cells from west to east, upward, and from north to south. It can be changed later.")
        widgets.label("Tiles")
        offered = {tiles: text for tiles, text in TILES.items() if tiles != SHARED or self._open_tileset}
        self._tiles = widgets.choice("##tiles", self._tiles, offered)
        widgets.note("The map gets a folder of its own, for its tiles and prefabs too.")
        if self._problem:
            widgets.note(self._problem, theme.ERROR)
        pressed = buttons(["Create", "Cancel"])
        if pressed == "Create":
            try:
                self._create(app)
            except TilewrightError as error:
                self._problem = str(error)
                return False
        return pressed is not None

    def _create(self, app: App) -> None:
        name = file_stem(self._name, MAP_SUFFIX)
        path = widgets.typed_path(self._folder, maps_folder()) / name / f"{name}{MAP_SUFFIX}"
        width, height, depth = self._size
        size, tileset = (width, height, depth), self._open_tileset if self._tiles == SHARED else None
        if self._tiles == NONE:
            tileset = _write_no_tiles(path, size)
        world = create_world(path, tileset, size)
        app.state(Settings).remember(world.path, None)
        app.later(partial(app.adopt, world))


def _write_no_tiles(map_path: Path, size: tuple[int, int, int]) -> Path:
    from tilewright.engine.blocks.files.opening import USUAL_TILESET
    from tilewright.engine.blocks.grid import check_shape
    from tilewright.engine.blocks.tileset import empty_tileset

    check_shape(size)  # so that a map that is refused leaves nothing behind
    require_unused(map_path)
    return empty_tileset(unused_name(map_path.with_name(USUAL_TILESET))).save().path


def register(app: App) -> None:
    app.add_action("New block map...", lambda app: ask(app, NewMapDialog(app)), keys="Ctrl+N", menu="File")
