"""The prefabs beside a map, and the map's linked placements of them."""

import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.building import placements, selected, stamps
from tilewright.editor.blocks.building.selected import prefab_name
from tilewright.editor.blocks.building.stamp import Stamp
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.naming import dimensions, file_stem
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.transform.stamp import Stamping, take_up
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.files import PREFAB_SUFFIX
from tilewright.engine.blocks.prefab import BlockPrefab

FOLDER = "prefabs"
RELIST_SECONDS = 1.0
PICTURE = 56


@dataclass
class Shelf:
    name: str = ""
    paths: list[Path] = field(default_factory=list)
    listed: float | None = None
    shows_placed: bool = False


def folder_of(document: Document) -> Path:
    """A prefab that is open in a tab shares the folder that it lies in."""
    home = document.world.path.parent
    return home if home.name == FOLDER else home / FOLDER


def draw(app: App) -> None:
    document, shelf = app.document, app.document.state(Shelf)
    if links := block_world(document).links:
        shelf.shows_placed = bool(
            widgets.segmented("list", ["Library", f"Linked here ({len(links):,})"], shelf.shows_placed)
        )
    if links and shelf.shows_placed:
        placements.draw(app)
        return
    _saver(app, shelf)
    if shelf.listed is None or time.monotonic() - shelf.listed > RELIST_SECONDS:
        found = (path for path in folder_of(document).glob("*") if path.name.lower().endswith(PREFAB_SUFFIX))
        shelf.paths = sorted((path for path in found if path != document.world.path), key=lambda p: p.name.casefold())
        shelf.listed = time.monotonic()
    if not shelf.paths:
        widgets.note("No prefabs yet. Press 1, drag a box around what you have built, and save it here.")
    for path in shelf.paths:
        imgui.push_id(str(path))
        _entry(app, path)
        imgui.pop_id()


def _saver(app: App, shelf: Shelf) -> None:
    imgui.begin_disabled(selected.bounds(app.document) is None)
    imgui.set_next_item_width(-60)
    flags = imgui.InputTextFlags_.enter_returns_true
    entered, shelf.name = imgui.input_text_with_hint("##Prefab name", "Name the selection", shelf.name, flags)
    imgui.same_line()
    pressed = imgui.button("Save##prefab", (-1, 0))
    imgui.set_item_tooltip("Save the selection as a prefab")
    imgui.end_disabled()
    if entered or pressed:
        path = folder_of(app.document) / f"{file_stem(shelf.name, PREFAB_SUFFIX)}{PREFAB_SUFFIX}"
        save = partial(_save, app, app.document, selected.take(app.document), path)
        if path.exists():
            text = f"There is a prefab called {prefab_name(path)}. Replacing it changes every linked placement of it."
            ask(app, Question("Replace the prefab?", text, {"Replace": save}))
        else:
            save()


def _save(app: App, document: Document, prefab: BlockPrefab, path: Path) -> None:
    if not prefab.used:
        raise TilewrightError("The selection is empty. Select something to make a prefab of.")
    prefab.save(path)
    block_world(document).reload_changed()
    shelf = document.state(Shelf)
    shelf.name, shelf.listed = "", None
    app.notify(f"Saved {path.name}. Click it in the Prefabs panel to stamp it.")


def _entry(app: App, path: Path) -> None:
    document, world = app.document, block_world(app.document)
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    if not imgui.is_rect_visible((width, PICTURE)):
        imgui.dummy((width, PICTURE))
        return
    source, side = world.watcher.source(path), imgui.get_frame_height()
    held = document.state(Stamping).path == path and isinstance(app.state(Toolbox).tool(app), Stamp)
    if imgui.selectable(f"##{widgets.literal(prefab_name(path))}", held, size=(width - side - 8, PICTURE))[0]:
        if source.prefab is None:
            raise TilewrightError(source.problem)
        take_up(app, prefab_name(path), source.prefab, path)
    painter, prefab, far = imgui.get_window_draw_list(), source.prefab, (corner.x + PICTURE, corner.y + PICTURE)
    painter.add_rect_filled(corner, far, theme.packed(theme.STAGE), 4)
    if prefab and len(stamps.lacking(world, prefab)) < len(prefab.used):
        picture = document.view.thumbnails.get((source, world.pieces), lambda: stamps.rows_of(world, prefab))
        if picture:
            texture = imgui.ImTextureRef(picture.texture)
            painter.add_image_rounded(texture, corner, far, *picture[1:], theme.packed(theme.WHITE), 4)
    uses = sum(link.path == path for link in world.links)
    detail = dimensions(prefab.size) + f"  ·  {uses} linked" * bool(uses) if prefab else "Cannot be read"
    painter.push_clip_rect(corner, (corner.x + width - side - 8, far[1]), True)
    painter.add_text((far[0] + 10, corner.y + 10), theme.packed(theme.TEXT), widgets.printable(prefab_name(path)))
    painter.add_text((far[0] + 10, corner.y + 30), theme.packed(theme.DIM if prefab else theme.ERROR), detail)
    painter.pop_clip_rect()
    imgui.same_line(spacing=6)
    if widgets.icon_button(icons.ICON_FA_PEN, "Edit this prefab in a tab"):
        placements.open_prefab(app, path)
