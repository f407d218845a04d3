"""The dialogs that go to a place and that name one."""

from dataclasses import replace

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Dialogs, ask, buttons
from tilewright.editor.world_map.bookmarks import add_bookmark, read_bookmarks, remove_bookmark
from tilewright.editor.world_map.travel import go, looked_at
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.world_map.places import Place, known_places, matching, parse_place

ROWS = 10
LONGEST_NAME = 60
EXPECTED = "Type a name, a region id such as 12850, or X,Y such as 3222,3218."


class Names(Struct):
    """The places of a world that have names."""

    known: list[Place] = field(default_factory=list)
    bookmarks: list[Place] = field(default_factory=list)

    def read(self, app: App) -> None:
        world = osrs_world(app.document)
        self.known = known_places(world.regions)
        try:
            self.bookmarks = read_bookmarks(world.path)
        except TilewrightError as error:
            app.notify(str(error), "warning")


class GoToDialog(Struct, eq=False):
    title: str = "Go to"
    width: float = 440
    text: str = ""
    chosen: int = 0

    def draw(self, app: App) -> bool:
        names = app.document.state(Names)
        if not imgui.is_any_item_active() and not imgui.is_any_mouse_down():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        typed, self.text = imgui.input_text_with_hint("##place", "A name, a region id or X,Y", self.text)
        places, problem = self._found(app, names)
        step = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        self.chosen = 0 if typed else max(min(self.chosen + step, len(places) - 1), 0)

        clicked = None
        imgui.begin_child("places", (0, ROWS * widgets.row_height()), window_flags=imgui.WindowFlags_.no_nav)
        if step or typed:
            widgets.scroll_to_row(self.chosen)
        if not places:
            widgets.note(problem, theme.WARNING if self.text.strip() else theme.DIM)
        for number in widgets.visible_rows(len(places)):
            if _row(app, number, places[number], places[number] in names.bookmarks, number == self.chosen):
                clicked = places[number]
        imgui.end_child()
        pressed = buttons(["Go", "Cancel"])
        if place := clicked or (places[self.chosen] if pressed == "Go" and places else None):
            go(app, place)
        return place is not None or pressed == "Cancel"

    def _found(self, app: App, names: Names) -> tuple[list[Place], str]:
        """What the text may mean and, for when that is nothing, why."""
        places = matching([*names.bookmarks, *names.known], self.text)
        try:
            if typed := parse_place(self.text):
                app.document.world.block([typed.x, typed.y], 0)
                places.insert(0, typed)
        except TilewrightError as error:
            return places, str(error)
        return places, f"No place has that name. {EXPECTED}" if self.text.strip() else EXPECTED


def _row(app: App, number: int, place: Place, is_bookmark: bool, chosen: bool) -> bool:
    (left, top), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    detail = f"{place.x}, {place.y}{f', plane {place.plane}' if place.plane else ''}{' ' * 8 * is_bookmark}"
    imgui.set_next_item_allow_overlap()
    colour = theme.WARNING if is_bookmark else theme.TEXT
    clicked = widgets.row(number, widgets.printable(place.name), detail, chosen, colour)
    if is_bookmark:
        imgui.same_line()
        imgui.set_cursor_screen_pos((left + width - 30, top))
        if imgui.small_button(f"{icons.ICON_FA_XMARK}##forget{number}"):
            remove_bookmark(app.document.world.path, place.name)
            app.document.state(Names).read(app)
        imgui.set_item_tooltip("Remove this bookmark")
    return clicked


class BookmarkDialog(Struct, eq=False):
    place: Place
    title: str = "Add a bookmark"
    width: float = 380

    def draw(self, app: App) -> bool:
        place, names = self.place, app.document.state(Names)
        widgets.label("Name", 56)
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        text = imgui.input_text("##name", place.name, imgui.InputTextFlags_.auto_select_all)[1]
        self.place, name = replace(place, name=text), " ".join(text.split())[:LONGEST_NAME]
        taken = any(other.name.casefold() == name.casefold() for other in names.bookmarks)
        where = f"Tile {place.x}, {place.y} on plane {place.plane}."
        widgets.note(f"{where} It replaces the bookmark of this name." if taken else where)
        pressed = buttons(["Add", "Cancel"])
        if pressed == "Add":
            name = name or f"{place.x}, {place.y}"
            add_bookmark(app.document.world.path, replace(place, name=name))
            names.read(app)
            app.notify(f'Bookmarked "{name}". Go to lists it.')
        return pressed is not None


def ask_where(app: App) -> None:
    if not app.state(Dialogs).waiting:
        app.document.state(Names).read(app)
        ask(app, GoToDialog())


def ask_name(app: App, tile: tuple[int, int] | None = None) -> None:
    app.document.state(Names).read(app)
    x, y = tile or looked_at(app.document)
    ask(app, BookmarkDialog(Place(f"{x}, {y}", x, y, app.document.plane)))


def register(app: App) -> None:
    app.add_action("Go to...", ask_where, keys="Ctrl+G", menu="View", kinds=["osrs"])
    app.add_action("Add a bookmark...", ask_name, keys="Ctrl+B", menu="View", kinds=["osrs"])
