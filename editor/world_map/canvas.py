"""A document's map as textures, which the world map and the minimap share."""

import math

import esper
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme
from tilewright.editor.world_map.lens import Lens
from tilewright.engine.gpu.pictures import Pictures
from tilewright.engine.osrs.grid import REGION_TILES, region_key
from tilewright.engine.osrs.world_map.chart import JOBS_A_WORKER, Chart
from tilewright.engine.osrs.world_map.sheets import COARSE, FINE, SIDE, Sheet, regions_in
from tilewright.engine.paths import cache_folder

FINE_FROM = 1.4  # pixels to a tile; a coarse sheet has one
MOST_FINE = 192  # sheets in one view
FREE = theme.CONTROL  # unlike the black of a dungeon
CONE = (1.0, 1.0, 1.0, 0.35)
CONE_LENGTH = 26  # points


class MapCanvas:
    def __init__(self) -> None:
        self.chart: Chart | None = None
        self._pictures = Pictures(SIDE)
        self._fine: list[int] = []  # the regions that the world map has asked for since the last update
        self._near: list[int] = []  # those of the minimap, which is not painted in every frame
        self._middle = (0.0, 0.0)
        self._watched = False  # whether the world map has been painted since then
        self._whole = False  # once it has, the rest is drawn even while it is closed

    def paint(self, document: Document, lens: Lens, *, whole: bool) -> None:
        """Shows what has been drawn so far, and asks for the rest."""
        painter, box, store = imgui.get_window_draw_list(), lens.box, osrs_world(document).store
        painter.add_rect_filled(lens.corner, lens.far_corner, theme.packed(FREE))
        pixels = lens.scale * document.view.pixel_ratio
        fine = [each for each in regions_in(box) if store.exists(region_key(each))] if pixels >= FINE_FROM else []
        if whole:
            self._fine = fine = fine if len(fine) <= MOST_FINE else []
        else:
            self._near = fine
        if whole or not self._watched:
            self._middle, self._watched = lens.middle, whole
        drawn = self.chart.drawn if self.chart else {}
        coarse = [sheet for sheet in drawn if sheet.span == COARSE and not sheet.box.overlap(box).empty]
        for sheet in (*coarse, *(sheet for region in fine if (sheet := Sheet.holding(region, FINE)) in drawn)):
            texture = self._pictures.texture(sheet, sheet.span * REGION_TILES * pixels)
            painter.add_image(imgui.ImTextureRef(texture), *lens.rectangle(sheet.box))

    def update(self, document: Document) -> bool:
        """True while there is more to draw."""
        view, fine, watched = document.view, self._fine + self._near, self._watched
        self._fine, self._watched = [], False
        if self.chart and self.chart.plane != document.plane:
            self.close()
        if self.chart is None:
            if not fine and not watched:
                return False
            self.chart = Chart(osrs_world(document), view.workers, document.plane, cache_folder() / "world-map")
            document.closers.add(self.close)
        self._whole |= watched
        # The scene's builds queue behind these jobs, so they get few unless the map is all that the user sees.
        most_jobs = view.workers.count * (1 if view.busy else JOBS_A_WORKER) if watched else 1
        whole = watched or (self._whole and not view.busy and not document.world.store.editing)
        for patch in self.chart.update(self._middle, fine, whole=whole, most_jobs=max(most_jobs, 1)):
            self._pictures.write(*patch)
        self._pictures.keep_only(self.chart.drawn)
        return self.chart.busy

    def close(self) -> None:
        if self.chart:
            self.chart.close()
        self.chart, self._whole, self._near = None, False, []
        self._pictures.keep_only(())


class MapSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app

    def process(self, dt: float) -> None:
        self.app.wants_frames |= self.app.document.state(MapCanvas).update(self.app.document)


def draw_camera(document: Document, lens: Lens) -> None:
    """A dot with a cone or, for a top-down view, the rectangle that it sees."""
    painter, camera = imgui.get_window_draw_list(), document.camera
    east, _, south = camera.eye
    x, y = lens.point(east, -south)
    if camera.extent:
        across, down = (half * lens.scale for half in camera.extent)
        painter.add_rect((x - across, y - down), (x + across, y + down), theme.packed(theme.WHITE))
    else:
        edges = [camera.yaw + side * math.radians(camera.fov / 2) for side in (-1, 1)]
        left, right = ((x + CONE_LENGTH * math.sin(edge), y - CONE_LENGTH * math.cos(edge)) for edge in edges)
        painter.add_triangle_filled((x, y), left, right, theme.packed(CONE))
    painter.add_circle_filled((x, y), 5, theme.packed(theme.BACKDROP))
    painter.add_circle_filled((x, y), 3.5, theme.packed(theme.WHITE))


def register(app: App) -> None:
    # After the scene has taken its turn with the workers, and before any texture is shown.
    app.add_system(MapSystem(app), "terrain")
