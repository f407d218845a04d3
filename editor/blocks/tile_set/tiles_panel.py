"""Lists the tile set, to search it, to take a tile in hand, and to add and remove tiles."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.blocks.tile_set import adding, commands, grid
from tilewright.editor.blocks.tile_set.shelf import Shelf, shelf_of
from tilewright.editor.naming import counted
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask

MOST_PROBLEMS = 8


def draw(app: App) -> None:
    _search(app, shelf_of(app.document))
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_PLUS, "Add tiles"):
        imgui.open_popup("add")
    if imgui.begin_popup("add"):
        if imgui.menu_item_simple("A cube"):
            commands.add_cube(app.document)
        if imgui.menu_item_simple("A model, an image or a kit..."):
            adding.browse(app)
        imgui.end_popup()

    imgui.begin_child("grid", (0, -imgui.get_frame_height_with_spacing()))
    shelf = shelf_of(app.document)
    if not shelf.listed:
        widgets.note("There are no tiles yet. Drop a kit's folder, models or images on the window, or press +.")
    elif not shelf.found:
        widgets.note('Nothing matches. Try part of a name, a kit, or "cube", "model" or "light".')
    grid.draw(app, shelf)
    if imgui.begin_popup(grid.MENU):
        _menu(app, shelf_of(app.document))
        imgui.end_popup()
    imgui.end_child()
    _footer(app, shelf_of(app.document))


def _search(app: App, shelf: Shelf) -> None:
    if shelf.wants_search:
        shelf.wants_search = False
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-imgui.get_frame_height() - imgui.get_style().item_spacing.x)
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    before, hint = shelf.search, f"{icons.ICON_FA_MAGNIFYING_GLASS}  Name or kit"
    entered, shelf.search = imgui.input_text_with_hint("##search", hint, shelf.search, flags)
    shelf.follow(app.document)
    if not shelf.found:
        return
    step = imgui.is_item_active() * (
        imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
    )
    shelf.reveal |= shelf.search != before
    if shelf.search != before and shelf.search.strip():
        world, typed = block_world(app.document), shelf.search.strip().casefold()
        shelf.select(app.document, [min(shelf.found, key=lambda number: world.name_of(number).casefold() != typed)])
    elif step:
        place = shelf.found.index(shelf.held) + step if shelf.held in shelf.found else 0
        shelf.select(app.document, [shelf.found[min(max(place, 0), len(shelf.found) - 1)]])
    if entered:
        grid.start_placing(app)


def _menu(app: App, shelf: Shelf) -> None:
    document, tiles = app.document, shelf.definitions()
    imgui.begin_disabled(not tiles)
    if imgui.menu_item_simple("Rename", "F2"):
        commands.start_renaming(app)
    if imgui.menu_item_simple("Duplicate"):
        commands.duplicate(document)
    if imgui.menu_item_simple("Remove"):
        commands.remove(app)
    imgui.separator()
    if imgui.menu_item_simple("Move to the start"):
        commands.move(document, 0)
    if imgui.menu_item_simple("Move to the end"):
        commands.move(document, len(shelf.listed))
    imgui.end_disabled()
    imgui.separator()
    if imgui.menu_item_simple("Select all shown"):
        shelf.select(document, shelf.found, shelf.held if shelf.held in shelf.found else None)


def _footer(app: App, shelf: Shelf) -> None:
    tileset, total = block_world(app.document).tileset, counted(len(shelf.listed), "tile")
    problems, corner = tileset.warnings, imgui.get_cursor_pos()
    room = imgui.get_content_region_avail().x + imgui.get_style().item_spacing.x
    if len(shelf.selected) > 1:
        widgets.bar_text(f"{len(shelf.selected):,} of {len(shelf.listed):,} selected", theme.DIM)
    else:
        widgets.bar_text(f"{len(shelf.found):,} of {total}" if shelf.search.strip() else total, theme.FAINT)
    imgui.set_item_tooltip(widgets.printable(str(tileset.path)))
    imgui.set_cursor_pos((corner.x + room - imgui.get_frame_height_with_spacing() * (2 + bool(problems)), corner.y))
    if problems:
        imgui.push_style_color(imgui.Col_.text, theme.WARNING)
        pressed = widgets.icon_button(icons.ICON_FA_TRIANGLE_EXCLAMATION, "Show the problems")
        imgui.pop_style_color()
        if pressed:
            more = [f"And {len(problems) - MOST_PROBLEMS:,} more."] * (len(problems) > MOST_PROBLEMS)
            ask(app, Question("Problems in the tile set", "\n\n".join([*problems[:MOST_PROBLEMS], *more]), {}, 640))
        imgui.same_line()
    imgui.begin_disabled(not shelf.definitions())
    if widgets.icon_button(icons.ICON_FA_CLONE, "Duplicate the selected tiles"):
        commands.duplicate(app.document)
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_TRASH_CAN, "Remove the selected tiles"):
        commands.remove(app)
    imgui.end_disabled()
