"""Lines of a form that edit the selected definitions. They show the values of the first."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.dragging import followed
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.blocks.tile_set import commands
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.tileset import Definition, TileSet
from tilewright.engine.paths import relative

T = TypeVar("T")
Changes: TypeAlias = Callable[[Definition], Mapping[str, Any]]  # the keys to set on one tile
LABEL_WIDTH = 72.0


class Form:
    def __init__(self, app: App, tiles: Sequence[Definition]) -> None:
        self.app, self.document, self.world = app, app.document, block_world(app.document)
        self.tiles, self.first = tiles, tiles[0]

    def only(self, wanted: Callable[[Definition], object]) -> "Form":
        """For the tiles that are like the first in some way."""
        return Form(self.app, [tile for tile in self.tiles if wanted(tile)])

    def label(self, text: str, tip: str, *keys: str) -> None:
        """It is marked if the tiles differ in these keys."""
        mixed = any(getattr(tile, key) != getattr(self.first, key) for key in keys for tile in self.tiles)
        corner, height = imgui.get_cursor_screen_pos(), imgui.get_frame_height()
        if imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(
            corner, corner + imgui.ImVec2(LABEL_WIDTH, height)
        ):
            imgui.set_tooltip(tip + "\nThe selected tiles differ in this." * mixed)
        if mixed:
            dot = corner + imgui.ImVec2(LABEL_WIDTH + 4, height / 2)
            imgui.get_window_draw_list().add_circle_filled(dot, 2.5, theme.packed(theme.WARNING))
        widgets.label(text, LABEL_WIDTH)

    def changed(self, changes: Changes) -> TileSet:
        tileset, groups = self.world.tileset, defaultdict(list)
        for name in (tile.name for tile in self.tiles):
            tile = tileset.definition(name)
            keys = changes(tile)
            if any(getattr(tile, key) != value for key, value in keys.items()):
                groups[tuple(keys.items())].append(name)
        for items, names in groups.items():
            tileset = tileset.with_properties(names, **dict(items))
        return tileset

    def title(self, what: str) -> str:
        return f"{what} of {commands.title_of([tile.name for tile in self.tiles])}"

    def apply(self, what: str, changes: Changes) -> None:
        commands.change(self.document, self.title(what), self.changed(changes))

    def set(self, what: str, **keys: Any) -> None:
        self.apply(what, lambda _: keys)

    def live(self, title: str, value: T, widget: Callable[[T], T], result: Callable[[T], TileSet]) -> None:
        def edit(new: T) -> None:
            commands.change(self.document, title, result(new))
            self.world.tileset.piece(self.first.name)  # the preview will need it, so it counts in the cost

        followed(self.document, title, value, widget, edit)

    def dragged(self, what: str, key: str, value: T, widget: Callable[[T], T]) -> None:
        self.live(self.title(what), value, widget, lambda new: self.changed(lambda _: {key: new}))

    def check(self, text: str, tip: str, key: str) -> None:
        self.label(text, tip, key)
        pressed, value = imgui.checkbox(f"##{key}", getattr(self.first, key))
        if pressed:
            self.set(text, **{key: value})

    def choice(self, name: str, chosen: int, options: Sequence[str]) -> int | None:
        """What was picked, even if the first tile has it already."""
        picked = None
        if imgui.begin_combo(f"##{name}", widgets.literal(options[chosen]), imgui.ComboFlags_.height_large):
            for place, text in enumerate(options):
                if imgui.selectable(f"{widgets.literal(text)}##{place}", place == chosen)[0]:
                    picked = place
            imgui.end_combo()
        return picked

    def file(
        self, current: str | None, suffixes: Sequence[str], take: Callable[[str], object], room: float = 0
    ) -> None:
        """A button with the file's name, which opens the browser. `room` is left free beside it."""
        name = widgets.literal(Path(current).name) if current else "Choose..."
        if imgui.button(f"{name}###file", (-1 - room, 0)):
            self.browse(current, suffixes, take)
        if current:
            imgui.set_item_tooltip(widgets.printable(current))

    def browse(self, current: str | None, suffixes: Sequence[str], take: Callable[[str], object]) -> None:
        """`take` gets the path as the tile set writes it."""
        home = self.world.tileset.path.parent

        def wants(path: Path) -> bool:
            return path.suffix.lower() in suffixes

        def choose(path: Path) -> None:
            if not wants(path) or not path.is_file():
                raise TilewrightError(f"{path} is not a file of the right kind. Choose one of {', '.join(suffixes)}.")
            take(relative(path, home))

        start = (home / (current or "")).parent
        ask(
            self.app,
            FileBrowser("Choose a file", "Choose", start if current and start.is_dir() else home, choose, wants),
        )
