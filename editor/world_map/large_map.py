"""The map of the whole world, which takes the viewport's place while it is open."""

from functools import reduce

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.cover import Cover
from tilewright.editor.world_map import marks
from tilewright.editor.world_map.canvas import FREE, MapCanvas, draw_camera
from tilewright.editor.world_map.go_to import Names, ask_where
from tilewright.editor.world_map.lens import Lens
from tilewright.editor.world_map.map_input import MapInput
from tilewright.engine.osrs.grid import region_box
from tilewright.engine.world.box import Box
from tilewright.systems.planning import focus_of

ZOOM = 2**0.25  # for each notch
MARGIN = 6
HINT = "Drag moves the map. Shift+drag loads a block. Esc closes."
LEGEND = {"Loaded": marks.LOADED, "Edited": marks.EDITED, "Locked": marks.LOCKED, "Free": FREE}


class LargeMap(Struct):
    lens: Lens = field(default_factory=lambda: Lens(1, least=1 / 32, most=8))
    input: MapInput = field(default_factory=MapInput)


def is_open(app: App) -> bool:
    return app.document.state(Cover).draw is draw


def toggle(app: App) -> None:
    document, state = app.document, app.document.state(LargeMap)
    cover = document.state(Cover)
    cover.draw, cover.hint, cover.cancel = None if is_open(app) else draw, HINT, _escape
    if is_open(app):
        state.lens.middle, state.input = focus_of(document.camera), MapInput()
        document.state(Names).read(app)


def wheel_zoom() -> float:
    return ZOOM ** min(max(imgui.get_io().mouse_wheel, -8), 8)


def draw(app: App) -> None:
    document, state = app.document, app.document.state(LargeMap)
    lens, canvas, names = state.lens, document.state(MapCanvas), document.state(Names)
    _bar(app, lens, canvas)
    lens.fill_window()
    state.input.take(app, lens)
    if state.input.hovered:
        lens.zoom(wheel_zoom(), state.input.hovered)
    painter = imgui.get_window_draw_list()
    painter.push_clip_rect(lens.corner, lens.far_corner, True)
    canvas.paint(document, lens, whole=True)
    locked = canvas.chart.locked if canvas.chart else set()
    marks.draw_grid(lens)
    marks.draw_states(lens, locked, marks.LOCKED, 0.25)
    marks.draw_states(lens, marks.edited_regions(document), marks.EDITED, 0.4 if lens.scale < 0.5 else 0.1)
    marks.outline(lens, document.block, marks.LOADED)
    marks.draw_ids(document, lens)
    marks.draw_names(lens, [(names.bookmarks, theme.WARNING), (names.known, theme.WHITE)])
    draw_camera(document, lens)
    state.input.show(app, lens, locked)
    painter.pop_clip_rect()


def _bar(app: App, lens: Lens, canvas: MapCanvas) -> None:
    top, width, chart = imgui.get_cursor_pos_y() + MARGIN, imgui.get_window_width(), canvas.chart
    imgui.set_cursor_pos((MARGIN, top))
    if widgets.icon_button(icons.ICON_FA_MAGNIFYING_GLASS, spelled(app, "Go to ({Go to...})")):
        ask_where(app)
    for icon, tip, factor in ((icons.ICON_FA_MINUS, "Zoom out", 0.5), (icons.ICON_FA_PLUS, "Zoom in", 2)):
        imgui.same_line()
        if widgets.icon_button(icon, tip):
            lens.zoom(factor)
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_EXPAND, "Show all regions"):
        lens.frame(reduce(Box.union, map(region_box, osrs_world(app.document).regions)))
    room = width - imgui.get_frame_height() - MARGIN
    for name, colour in LEGEND.items():
        if imgui.get_item_rect_max().x - imgui.get_window_pos().x + 80 < room:
            imgui.same_line(spacing=theme.GAP)
            (x, y), painter = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
            painter.add_rect_filled((x, y + 7), (x + 11, y + 18), theme.packed(colour), 2)
            painter.add_rect((x, y + 7), (x + 11, y + 18), theme.packed(theme.CONTROL_DOWN), 2)
            imgui.set_cursor_screen_pos((x + 16, y))
            widgets.bar_text(name, theme.DIM)
    if chart and chart.problem:
        app.notify(chart.problem, "error")
    elif chart and chart.undrawn:
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(f"Drawing {1 - len(chart.undrawn) / len(chart.coarse):.0%}", theme.ACCENT_BRIGHT)
    imgui.set_cursor_pos((room, top))
    if widgets.icon_button(icons.ICON_FA_XMARK, spelled(app, "Close the map ({World map})")):
        toggle(app)


def _escape(app: App) -> None:
    if not app.document.state(LargeMap).input.cancel():
        toggle(app)


def register(app: App) -> None:
    app.add_action("World map", toggle, keys="Shift+M", menu="View", checked=is_open, kinds=["osrs"])
