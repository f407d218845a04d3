"""Shows the tile in hand, and edits the definitions of the selected ones."""

from functools import partial

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.hand import block_world, specimen
from tilewright.editor.blocks.tile_set import behaviour_tabs, commands, grid, joins_tab, look_tab, shape_tab
from tilewright.editor.blocks.tile_set.form import Form
from tilewright.editor.blocks.tile_set.shelf import Shelf, shelf_of
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.turntable import Turntable

TABS = {
    "Look": look_tab.draw,
    "Shape": shape_tab.draw,
    "Light": behaviour_tabs.light,
    "Collision": behaviour_tabs.collision,
    "Joins": joins_tab.draw,
}
PREVIEW_SHARE, SMALLEST_PREVIEW = 0.3, 56  # of the panel's height
TAB_GAP = 2


class ChosenTab:
    title = "Look"


def draw(app: App) -> None:
    document = app.document
    shelf, world = shelf_of(document), block_world(document)
    if not shelf.selected:
        widgets.note("The tile that you choose is shown here.")
        return
    # What was being typed for other tiles must never land on these.
    selection = hash(tuple(shelf.selected)) & 0x7FFFFFFF
    piece, room = world.pieces[shelf.held], imgui.get_content_region_avail()
    side = max(min(room.y * PREVIEW_SHARE, room.x / 2), SMALLEST_PREVIEW)
    imgui.begin_child("preview", (side, side))
    document.state(Turntable).draw(document, specimen(shelf.held), 0, look=piece)
    imgui.end_child()
    imgui.same_line(spacing=10)
    imgui.begin_group()
    imgui.push_id(selection)
    _heading(document, shelf)
    imgui.pop_id()
    imgui.end_group()

    if world.pieces.is_missing(shelf.held):
        widgets.note("The map keeps its places. Put its definition back in the file, or make a new one.")
        if imgui.button("Define it as a cube"):
            commands.add_cube(document, world.name_of(shelf.held))
        return
    title = _tabs(app.state(ChosenTab))
    imgui.begin_child(title)
    if piece.problem:
        widgets.note(piece.problem, theme.ERROR)
    imgui.push_id(selection)
    TABS[title](Form(app, shelf_of(document).definitions()))
    imgui.pop_id()
    imgui.end_child()


def _tabs(chosen: ChosenTab) -> str:
    spare = (
        imgui.get_content_region_avail().x - sum(imgui.calc_text_size(title).x + TAB_GAP for title in TABS) + TAB_GAP
    )
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (max(spare / len(TABS) / 2, 0), 4))
    titles = list(TABS)
    chosen.title = titles[widgets.segmented("tab", titles, titles.index(chosen.title))]
    imgui.pop_style_var()
    return chosen.title


def _heading(document: Document, shelf: Shelf) -> None:
    pieces = block_world(document).pieces
    name, renaming, shelf.wants_name = pieces.name_of(shelf.held), shelf.wants_name, False
    if len(shelf.selected) > 1:
        widgets.bar_text(counted(len(shelf.selected), "tile"))
        widgets.note("Changes apply to all.")
        return
    if pieces.is_missing(shelf.held):
        widgets.bar_text(widgets.printable(name))
    else:
        if renaming:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        field = partial(imgui.input_text, flags=imgui.InputTextFlags_.auto_select_all)
        commands.rename(document, name, widgets.settled("##name", name, field))
    widgets.note(grid.summary(pieces, shelf.held, "\n"), theme.ERROR if pieces[shelf.held].problem else theme.DIM)
