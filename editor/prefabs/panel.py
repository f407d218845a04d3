"""The Prefabs panel: the world's own prefabs and the user's library, as thumbnails."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.prefabs import commands
from tilewright.editor.prefabs.files import prefab_name
from tilewright.editor.prefabs.librarian import Librarians, Look, librarian_of
from tilewright.editor.prefabs.osrs import OsrsLibrarian
from tilewright.editor.prefabs.shelf import Shelf
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.cards import Cards, badge, picture
from tilewright.editor.tools.transform.stamp import Stamping, is_stamping
from tilewright.editor.tools.transform.transformer import has_selection

LEAST_WIDTH, TIP_WIDTH = 56, 360
EVERYWHERE = -1


def draw(app: App) -> None:
    shelf = app.document.state(Shelf)
    if librarian_of(app).draw_instead(app):
        return
    shelf.refresh(app)
    _finder(app, shelf)
    _saver(app, shelf)
    imgui.begin_child("prefabs")
    if shelf.found:
        _grid(app, shelf)
    elif shelf.text.strip():
        widgets.note("Nothing matches.")
    else:
        widgets.note("No prefabs here yet. Select what you have built, and type a name above.")
        inner = shelf.folder and shelf.folder.parent in shelf.listing.folders
        if inner and shelf.folder and imgui.button("Remove this folder"):
            app.later(partial(commands.remove_folder, app, shelf.folder))
    imgui.end_child()


def _finder(app: App, shelf: Shelf) -> None:
    room = imgui.get_content_region_avail().x - imgui.get_frame_height() - 2 * imgui.get_style().item_spacing.x
    imgui.set_next_item_width(room * 0.42)
    hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Search"
    shelf.text = imgui.input_text_with_hint("##Find a prefab", hint, shelf.text)[1]
    imgui.same_line()
    imgui.set_next_item_width(room * 0.58)
    folders, titles = list(shelf.listing.folders), dict(enumerate(shelf.listing.folders.values()))
    chosen = folders.index(shelf.folder) if shelf.folder else EVERYWHERE
    chosen = widgets.choice("##Prefab folder", chosen, {EVERYWHERE: "All prefabs"} | titles)
    shelf.folder = None if chosen == EVERYWHERE else folders[chosen]
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_FOLDER_PLUS, "New folder"):
        commands.ask_for_folder(app)


def _saver(app: App, shelf: Shelf) -> None:
    imgui.begin_disabled(not has_selection(app))
    imgui.set_next_item_width(-60)
    flags = imgui.InputTextFlags_.enter_returns_true
    entered, shelf.name = imgui.input_text_with_hint("##Prefab name", "Name the selection", shelf.name, flags)
    imgui.same_line()
    pressed = imgui.button("Save##prefab", (-1, 0))
    if imgui.begin_item_tooltip():
        title = shelf.listing.folders.get(shelf.destination(app), "")
        imgui.text_unformatted(widgets.printable(f"Save the selection as a prefab in {title}"))
        imgui.end_tooltip()
    imgui.end_disabled()
    if entered or pressed:
        app.later(partial(commands.save_selection, app))


def _grid(app: App, shelf: Shelf) -> None:
    cards = Cards(len(shelf.found), LEAST_WIDTH, caption_lines=2)
    if shelf.reveal and shelf.reveal in shelf.found:
        cards.scroll_to(shelf.found.index(shelf.reveal))
    shelf.reveal, held = None, app.document.state(Stamping).path if is_stamping(app) else None
    looks = librarian_of(app).looks(app, [shelf.found[place] for place in cards.visible()])
    for place, look in zip(cards, looks, strict=True):
        path = shelf.found[place]
        clicked, near, far = cards.card(place, prefab_name(path), path == held)
        picture(look.thumbnail, near, far)
        if look.problem:
            badge(icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.ERROR, near)
        if clicked:
            app.later(partial(commands.stamp, app, path))
        if imgui.begin_popup_context_item():
            _menu(app, shelf, path)
            imgui.end_popup()
        elif imgui.begin_item_tooltip():
            _tip(shelf, path, look)
            imgui.end_tooltip()


def _menu(app: App, shelf: Shelf, path: Path) -> None:
    def item(label: str, command: Callable[[], object]) -> None:
        if imgui.menu_item_simple(label):
            app.later(command)

    for label, command in librarian_of(app).commands(app, path):
        item(label, command)
    item("Rename...", partial(commands.ask_to_rename, app, path))
    if imgui.begin_menu("Move to"):
        for number, (folder, title) in enumerate(shelf.listing.folders.items()):
            if folder != path.parent:
                item(f"{widgets.literal(title)}##{number}", partial(commands.move, app, path, folder / path.name))
        imgui.end_menu()
    item("Delete...", partial(commands.ask_to_delete, app, path))


def _tip(shelf: Shelf, path: Path, look: Look) -> None:
    imgui.text_unformatted(widgets.printable(prefab_name(path)))
    for line in filter(None, (shelf.listing.folders[path.parent], look.detail)):
        imgui.text_colored(theme.DIM, widgets.printable(line))
    if look.problem:
        imgui.dummy((TIP_WIDTH, 0))
        widgets.note(look.problem, theme.ERROR)
    imgui.text_colored(theme.DIM, "Right-click to rename, move or delete it")


def register(app: App) -> None:
    app.state(Librarians)["osrs"] = OsrsLibrarian()
    app.add_panel("Prefabs", draw, dock="left_bottom")
