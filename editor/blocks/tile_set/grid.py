"""The thumbnails of the tiles: clicking selects, and dragging reorders."""

from collections.abc import Hashable
from functools import partial
from typing import cast

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from tilewright.editor.app import App
from tilewright.editor.blocks.building.hand_tool import HandTool
from tilewright.editor.blocks.building.place import PlaceTile
from tilewright.editor.blocks.hand import block_world, specimen
from tilewright.editor.blocks.tile_set import commands
from tilewright.editor.blocks.tile_set.shelf import Shelf
from tilewright.editor.document import Document
from tilewright.editor.naming import counted, dimensions
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.cards import Cards, badge, picture
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.pieces import Pieces

MENU = "tile menu"
LEAST_WIDTH = 56
TIP_WIDTH = 360
EDGE, SCROLLING = 16, 600  # a drag this near the top or bottom scrolls by this much a second


def draw(app: App, shelf: Shelf) -> None:
    document, found = app.document, shelf.found
    pieces, selected = block_world(document).pieces, set(shelf.selected)
    cards = Cards(len(found), LEAST_WIDTH, caption_lines=2)
    if shelf.reveal and shelf.held in found:
        cards.scroll_to(found.index(shelf.held))
        shelf.reveal = False
    built, landing = shelf.built([found[place] for place in cards.visible()]), None
    for place in cards:
        number = found[place]
        clicked, near, far = cards.card(number, pieces.name_of(number), number in selected)
        piece = built.get(number)
        _thumbnail(document, shelf, number, piece, near, far)
        if piece:
            _badge(pieces, number, piece, near)
        if clicked:
            _click(app, shelf, number)
        if imgui.is_item_clicked(1):
            shelf.select(document, shelf.selected if number in selected else [number], number)
            imgui.open_popup(MENU)
        if not pieces.is_missing(number):
            _drag(document, shelf, number)
            landing = _landing(pieces, number) if landing is None else landing
        if piece and imgui.begin_item_tooltip():
            _tip(pieces, number, piece)
            imgui.end_tooltip()
    if (payload := imgui.get_drag_drop_payload_py_id()) and payload.type == MENU:
        _scroll_at_edges()
    if landing is not None:
        commands.move(document, landing)


def start_placing(app: App) -> None:
    """The other tools that build with the tile in hand stay chosen."""
    if not isinstance(app.state(Toolbox).tool(app), HandTool):
        app.state(Toolbox).choose_kind(app, PlaceTile)


def summary(pieces: Pieces, number: int, between: str = "  ·  ") -> str:
    if pieces.is_missing(number):
        return "Not in the tile set"
    piece = pieces[number]
    shape = "Cube" if piece.cube and not piece.problem else counted(len(piece.mesh.triangles), "triangle")
    return "Not loaded" if piece.problem else shape + between + dimensions(piece.footprint.shape)


def _thumbnail(document: Document, shelf: Shelf, number: int, piece: Piece | None, near: ImVec2, far: ImVec2) -> None:
    fresh = document.view.thumbnails.get(cast(Hashable, piece), partial(specimen, number)) if piece else None
    if shown := fresh or shelf.thumbnails.get(number):
        shelf.thumbnails[number] = shown
        picture(shown, near, far)


def _click(app: App, shelf: Shelf, number: int) -> None:
    io, document = imgui.get_io(), app.document
    if io.key_shift and shelf.held in shelf.found:
        first, last = sorted(map(shelf.found.index, (shelf.held, number)))
        shelf.select(
            document, list(dict.fromkeys(shelf.selected * io.key_ctrl + shelf.found[first : last + 1])), shelf.held
        )
        shelf.reveal = False
    elif not io.key_ctrl:
        shelf.select(document, [number])
        start_placing(app)
        if io.mouse_clicked_last_count[imgui.MouseButton_.left] > 1:
            app.panels["Tile"].show()
    elif number not in shelf.selected:
        shelf.select(document, [*shelf.selected, number], number)
    elif len(shelf.selected) > 1:
        shelf.select(document, [other for other in shelf.selected if other != number])
        shelf.reveal = False


def _drag(document: Document, shelf: Shelf, number: int) -> None:
    if imgui.begin_drag_drop_source():
        if number not in shelf.selected:
            shelf.select(document, [number])
        imgui.set_drag_drop_payload_py_id(MENU, number)
        imgui.text_unformatted(commands.title_of([tile.name for tile in shelf.definitions()]))
        imgui.end_drag_drop_source()


def _landing(pieces: Pieces, number: int) -> int | None:
    """The place in the tile set, if dragged tiles were let go over this card."""
    if not imgui.begin_drag_drop_target():
        return None
    low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    after = imgui.get_mouse_pos().x > (low.x + high.x) / 2
    dropped = imgui.accept_drag_drop_payload_py_id(MENU, imgui.DragDropFlags_.accept_no_draw_default_rect)
    imgui.end_drag_drop_target()
    x = high.x if after else low.x - 1
    imgui.get_window_draw_list().add_rect_filled((x - 1, low.y), (x + 2, high.y), theme.packed(theme.ACCENT_BRIGHT))
    return pieces.tileset.names.index(pieces.name_of(number)) + after if dropped else None


def _scroll_at_edges() -> None:
    down = imgui.get_mouse_pos().y - imgui.get_window_pos().y
    way = (down > imgui.get_window_height() - EDGE) - (down < EDGE)
    if way:
        imgui.set_scroll_y(imgui.get_scroll_y() + way * SCROLLING * min(imgui.get_io().delta_time, 0.1))


def _badge(pieces: Pieces, number: int, piece: Piece, corner: ImVec2) -> None:
    if piece.problem:
        badge(icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.ERROR, corner)
    elif (tile := pieces.tileset.definition(pieces.name_of(number))).light:
        badge(icons.ICON_FA_LIGHTBULB, theme.DIM if tile.light_suggested else theme.WARNING, corner)


def _tip(pieces: Pieces, number: int, piece: Piece) -> None:
    imgui.text_unformatted(widgets.printable(pieces.name_of(number)))
    imgui.text_colored(theme.DIM, summary(pieces, number))
    if piece.problem:
        imgui.dummy((TIP_WIDTH, 0))
        widgets.note(piece.problem, theme.ERROR)
    elif (tile := pieces.tileset.definition(pieces.name_of(number))).light:
        imgui.text_colored(theme.DIM, f"Light {tile.light}{', suggested' * tile.light_suggested}")
    imgui.text_colored(theme.DIM, "Double-click to edit it")
