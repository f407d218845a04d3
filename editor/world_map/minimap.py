"""A small map that follows the camera."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.editor.settings import Settings
from tilewright.editor.shell import theme, widgets
from tilewright.editor.world_map import large_map, marks
from tilewright.editor.world_map.canvas import MapCanvas, draw_camera
from tilewright.editor.world_map.lens import Lens
from tilewright.editor.world_map.travel import go, holds_tile
from tilewright.engine.osrs.grid import region_at
from tilewright.engine.osrs.world_map.places import Place
from tilewright.systems.planning import focus_of


class _Minimap(Struct):
    lens: Lens = field(default_factory=lambda: Lens(2, least=1.5, most=8))
    seen: object = None  # when it was last drawn


def _outlook(document: Document) -> object:
    camera = document.camera
    return *camera.eye, camera.yaw, camera.pitch, camera.extent, document.plane


def _is_current(app: App) -> bool:
    document, chart = app.document, app.document.state(MapCanvas).chart
    return document.state(_Minimap).seen == _outlook(document) and not (chart and chart.busy)


def draw(app: App) -> None:
    document, lens = app.document, app.document.state(_Minimap).lens
    document.state(_Minimap).seen = _outlook(document)
    lens.fill_window()
    lens.middle = focus_of(document.camera)
    imgui.set_next_item_allow_overlap()
    clicked = imgui.invisible_button("minimap", lens.size)
    if imgui.is_item_hovered():
        lens.zoom(large_map.wheel_zoom())
        mouse = imgui.get_mouse_pos()
        if clicked and holds_tile(document, *(tile := lens.tile_at((mouse.x, mouse.y)))):
            go(app, Place("", *tile, document.plane))
    painter = imgui.get_window_draw_list()
    painter.push_clip_rect(lens.corner, lens.far_corner, True)
    document.state(MapCanvas).paint(document, lens, whole=False)
    marks.draw_grid(lens)
    draw_camera(document, lens)
    x, y = map(int, lens.middle)
    if holds_tile(document, x, y):
        at = lens.corner[0] + 4, lens.corner[1] + 4  # a camera that looks north shows at the bottom
        text = f"{x}, {y}   Region {region_at(x, y)}"
        fits = imgui.calc_text_size(text).x + imgui.get_frame_height() + 16 < lens.size[0]  # beside the button
        marks.tag(at, text if fits else f"{x}, {y}", theme.TEXT)
    painter.pop_clip_rect()
    imgui.set_cursor_screen_pos((lens.far_corner[0] - imgui.get_frame_height() - 4, lens.corner[1] + 4))
    if widgets.icon_button(icons.ICON_FA_MAP, spelled(app, "World map ({World map})"), lit=large_map.is_open(app)):
        large_map.toggle(app)


def register(app: App) -> None:
    app.add_panel("Minimap", draw, dock="right_bottom", kinds=["osrs"])
    app.panels["Minimap"].may_rest = _is_current
    app.panels["Minimap"].wants_focus = not app.state(Settings).layout  # the front tab, until the user chooses another
