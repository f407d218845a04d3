"""What is drawn over the map's picture: the grid, the state of regions, their ids, and names."""

from collections.abc import Iterable

from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Colour
from tilewright.editor.world_map.lens import Lens, Point
from tilewright.engine.osrs.grid import EVERYWHERE, REGION_SHAPE, REGION_TILES, region_box, region_id, region_key
from tilewright.engine.osrs.world_map.places import Place
from tilewright.engine.osrs.world_map.sheets import regions_in
from tilewright.engine.world.box import Box
from tilewright.engine.world.storage.changes import CHUNKS
from tilewright.engine.world.storage.history import Edit

LOADED, EDITED, LOCKED = theme.ACCENT_BRIGHT, (0.42, 0.9, 0.5, 1.0), theme.ERROR
GRID, PLATE = (1.0, 1.0, 1.0, 0.13), (0.0, 0.0, 0.0, 0.6)
# The side of a region, in points, from which each of these shows.
GRID_FROM, IDS_FROM, NAMES_FROM = 14, 48, 12
ID_SIZE = 12.0


class _Edits(Struct):
    regions: dict[Edit, set[int]] = field(default_factory=dict)
    last: Edit | None = None
    edited: set[int] = field(default_factory=set)


def edited_regions(document: Document) -> set[int]:
    """Those changed since the world was opened, by edits that have not been undone."""
    known, history = document.state(_Edits), document.world.history
    if known.last is not history.last:
        edits = history.edits[: history.position]
        known.regions = {edit: known.regions.get(edit) or _regions_of(edit) for edit in edits}
        known.last, known.edited = history.last, set().union(*known.regions.values())
    return known.edited


def _regions_of(edit: Edit) -> set[int]:
    keys = [patch.key for patches in edit.patches for patch in patches]
    keys += [key for value in edit.values if value.name == CHUNKS for key in value.before ^ value.after]
    return set(map(region_id, keys))


def draw_grid(lens: Lens) -> None:
    if lens.scale * REGION_TILES >= GRID_FROM:
        painter, colour = imgui.get_window_draw_list(), theme.packed(GRID)
        (_, west, south), (_, east, north) = box = lens.box.snapped(REGION_SHAPE).overlap(EVERYWHERE)
        (left, top), (right, bottom) = lens.rectangle(box)
        for x in range(west, east + 1, REGION_TILES):
            painter.add_rect_filled((at := lens.point(x, 0)[0], top), (at + 1, bottom), colour)
        for y in range(south, north + 1, REGION_TILES):
            painter.add_rect_filled((left, at := lens.point(0, y)[1]), (right, at + 1), colour)


def draw_states(lens: Lens, regions: Iterable[int], colour: Colour, tint: float) -> None:
    painter = imgui.get_window_draw_list()
    (_, west, south), (_, east, north) = lens.box.snapped(REGION_SHAPE)
    fill, edge = theme.packed((*colour[:3], tint)), theme.packed(colour)
    for region in regions:
        if west <= (region >> 8) * REGION_TILES < east and south <= (region & 255) * REGION_TILES < north:
            low, high = lens.rectangle(region_box(region))
            painter.add_rect_filled(low, high, fill)
            if lens.scale * REGION_TILES >= GRID_FROM:
                painter.add_rect((low[0] + 1, low[1] + 1), high, edge)


def outline(lens: Lens, box: Box, colour: Colour) -> None:
    imgui.get_window_draw_list().add_rect(*lens.rectangle(box), theme.packed(colour), thickness=2)


def draw_ids(document: Document, lens: Lens) -> None:
    if lens.scale * REGION_TILES >= IDS_FROM:
        painter, store = imgui.get_window_draw_list(), osrs_world(document).store
        imgui.push_font(None, ID_SIZE)
        for region in regions_in(lens.box):
            left, top = lens.point((region >> 8) * REGION_TILES, ((region & 255) + 1) * REGION_TILES)
            if store.exists(region_key(region)):
                tag((left + 2, top + 2), str(region), theme.TEXT)
            else:
                painter.add_text((left + 5, top + 2), theme.packed(theme.FAINT), str(region))
        imgui.pop_font()


def draw_names(lens: Lens, groups: Iterable[tuple[Iterable[Place], Colour]]) -> None:
    """A name that would cover an earlier one is left out."""
    taken: list[tuple[float, float, float]] = []
    box, height = lens.box, imgui.get_text_line_height()
    for places, colour in groups if lens.scale * REGION_TILES >= NAMES_FROM else ():
        for place in places:
            if box.holds((0, place.x, place.y)):
                name = widgets.printable(place.name)
                (x, y), half = lens.point(place.x + 0.5, place.y + 0.5), imgui.calc_text_size(name).x // 2 + 3
                if all(abs(y - row) > height or abs(x - column) > half + other for column, row, other in taken):
                    taken.append((x, y, half))
                    tag((x - half, y - height // 2), name, colour)


def tag(at: Point, text: str, colour: Colour) -> None:
    """A line of text that reads over any ground."""
    painter, size = imgui.get_window_draw_list(), imgui.calc_text_size(text)
    painter.add_rect_filled(at, (at[0] + size.x + 6, at[1] + size.y), theme.packed(PLATE), 3)
    painter.add_text((at[0] + 3, at[1]), theme.packed(colour), text)
