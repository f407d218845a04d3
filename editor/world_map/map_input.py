"""What the mouse does on the world map."""

from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.document import WIDEST_RANGE
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.navigation import LEFT, RIGHT
from tilewright.editor.shell.viewport import ANY_BUTTON
from tilewright.editor.world_map import marks, region_edits
from tilewright.editor.world_map.go_to import ask_name
from tilewright.editor.world_map.lens import Lens, Point
from tilewright.editor.world_map.travel import go, holds_tile
from tilewright.engine.osrs.grid import EVERYWHERE, REGION_SHAPE, REGION_TILES, region_at, region_box
from tilewright.engine.osrs.world_map.places import Place
from tilewright.engine.world.box import Box

Tile = tuple[int, int]
WOBBLE = 4  # points that the cursor may move within a click
MENU = "region menu"
REACH = 2 * WIDEST_RANGE * REGION_TILES  # of a block, from the region at which its drag began


class MapInput(Struct):
    hovered: Point | None = None
    _tile: Tile | None = None  # under the cursor, if that is within the world
    _held: int | None = None  # the button
    _dragged: bool = False
    _anchor: Tile | None = None  # where the drag of a block began
    _copying: int | None = None  # the region that the next click puts down
    _menu_at: Tile = (0, 0)

    def cancel(self) -> bool:
        """False if nothing was half done."""
        busy = self._copying is not None or self._anchor is not None
        self._copying = self._anchor = self._held = None
        return busy

    def take(self, app: App, lens: Lens) -> None:
        io, mouse = imgui.get_io(), imgui.get_mouse_pos()
        imgui.invisible_button("map", lens.size, ANY_BUTTON)
        self.hovered = (mouse.x, mouse.y) if imgui.is_item_hovered() else None
        tile = lens.tile_at((mouse.x, mouse.y)) if self.hovered else None
        self._tile = tile if tile and EVERYWHERE.holds((0, *tile)) else None
        if imgui.is_item_activated():
            self._held, self._dragged = next(filter(imgui.is_mouse_clicked, range(3)), None), False
            self._anchor = self._tile if self._held == LEFT and io.key_shift else None
        elif self._held is not None and imgui.is_item_active() and self._anchor is None:
            if imgui.is_mouse_dragging(self._held, WOBBLE):
                moved = io.mouse_delta if self._dragged else imgui.get_mouse_drag_delta(self._held, 0)
                lens.slide(moved.x, moved.y)
                self._dragged = True
        elif self._held is not None and not imgui.is_item_active():
            button, block, self._held, self._anchor = self._held, self._block(), None, None
            if block:
                app.document.show_box(block)
                (_, west, south), (_, east, north) = block
                camera_moves.go_to(app.document, ((west + east) // 2, (south + north) // 2))
            elif self._tile and not self._dragged and button in (LEFT, RIGHT):
                self._click(app, self._tile, button)

    def show(self, app: App, lens: Lens, locked: set[int]) -> None:
        if self._copying is not None:
            marks.outline(lens, region_box(self._copying), theme.WARNING)
        imgui.push_style_var(imgui.StyleVar_.window_padding, (10, 8))
        if imgui.is_popup_open(MENU):
            marks.outline(lens, region_box(region_at(*self._menu_at)), theme.WHITE)
        elif block := self._block():
            marks.outline(lens, block, theme.WHITE)
            imgui.set_tooltip(f"Load {block.shape[1] // REGION_TILES} x {block.shape[2] // REGION_TILES} regions")
        elif self._tile and not (self._dragged and self._held is not None):
            marks.outline(lens, region_box(region_at(*self._tile)), theme.WHITE)
            self._describe(app, self._tile, locked)
        shown = imgui.begin_popup(MENU)
        imgui.pop_style_var()
        if shown:
            self._menu(app, self._menu_at)
            imgui.end_popup()

    def _block(self) -> Box | None:
        if self._anchor is None or self._tile is None:
            return None
        start = region_box(region_at(*self._anchor))
        return start.union(Box.of_cell((0, *self._tile)).snapped(REGION_SHAPE)).overlap(start.grown((0, REACH, REACH)))

    def _click(self, app: App, tile: Tile, button: int) -> None:
        if button == LEFT and self._copying is not None:
            source, self._copying = self._copying, None
            region_edits.copy(app, source, region_at(*tile))
        elif button == LEFT and holds_tile(app.document, *tile):
            go(app, Place("", *tile, app.document.plane))
        elif button == LEFT:
            region_edits.ask_to_create(app, region_at(*tile))
        else:
            self._menu_at, self._copying = tile, None
            imgui.open_popup(MENU)

    def _describe(self, app: App, tile: Tile, locked: set[int]) -> None:
        region, exists = region_at(*tile), holds_tile(app.document, *tile)
        states = {
            "free": not exists,
            "edited": region in marks.edited_regions(app.document),
            "locked": region in locked,
        }
        if self._copying is not None:
            hint = "Choose a free place. Esc cancels." if exists else f"Click to copy region {self._copying} here."
        else:
            hint = "Click to go there, right-click for more." if exists else "Click to create a region."
        if imgui.begin_tooltip():
            imgui.text_unformatted(", ".join([f"Region {region}", *(name for name, holds in states.items() if holds)]))
            imgui.text_colored(theme.DIM, f"Tile {tile[0]}, {tile[1]}")
            if region in locked:
                imgui.text_colored(theme.WARNING, "Its key is missing or wrong, or its files cannot be read.")
            imgui.text_colored(theme.DIM, hint)
            imgui.end_tooltip()

    def _menu(self, app: App, tile: Tile) -> None:
        region = region_at(*tile)
        widgets.bar_text(f"Region {region}", theme.DIM)
        if not holds_tile(app.document, *tile):
            if imgui.menu_item_simple("Create a region..."):
                region_edits.ask_to_create(app, region)
            return
        if imgui.menu_item_simple("Go here"):
            go(app, Place("", *tile, app.document.plane))
        if imgui.menu_item_simple("Bookmark..."):
            ask_name(app, tile)
        imgui.separator()
        if imgui.menu_item_simple("Copy to..."):
            self._copying = region
        if imgui.menu_item_simple("Delete the region"):
            region_edits.delete(app, region)
