"""Creating, copying and deleting regions, each as one step of history."""

from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.editor.tools.paint import swatches
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.grid import region_box
from tilewright.engine.osrs.heights import LARGEST_STEP, UNIT
from tilewright.engine.osrs.regions import landform
from tilewright.engine.osrs.regions.editing import meet_neighbours

USUAL_HEIGHT = 240
BORDERS = {
    "Sloped": "The ground slopes to meet the regions around it.",
    "Level": "The ground keeps its height up to the border.",
    "Sea and a beach": "It is an island, with water along all four borders.",
}
SLOPED, LEVEL, SEA = range(len(BORDERS))


class NewRegionDialog(Struct, eq=False):
    region: int
    underlay: int
    title: str = "Create a region"
    width: float = 420
    height: int = USUAL_HEIGHT
    border: int = SLOPED
    problem: str = ""

    def draw(self, app: App) -> bool:
        world, (_, west, south) = osrs_world(app.document), region_box(self.region).low
        widgets.note(f"Region {self.region}, with its south-west corner at {west}, {south}.")
        widgets.label("Base height")
        self.height = min(max(imgui.input_int("##height", self.height, UNIT, 128)[1], 0), LARGEST_STEP)
        imgui.set_item_tooltip(f"From 0 to {LARGEST_STEP}. A tile is 128 wide.")
        widgets.label("Floor")
        self._choose_floor(app.document)
        widgets.label("Border")
        self.border = widgets.segmented("border", list(BORDERS), self.border)
        widgets.note(list(BORDERS.values())[self.border])
        if self.problem:
            widgets.note(self.problem, theme.ERROR)
        pressed = buttons(["Create", "Cancel"])
        if pressed == "Create":
            try:
                with world.edit(f"Create region {self.region}"):
                    world.create_region(self.region, self.height, self.underlay, sea=self.border == SEA)
                    if self.border == SLOPED:
                        meet_neighbours(world, self.region)
            except TilewrightError as error:
                self.problem = str(error)
                return False
            app.notify(f"Created region {self.region}. Click it to go there.")
        return pressed is not None

    def _choose_floor(self, document: Document) -> None:
        imgui.begin_group()
        widgets.bar_text(f"Underlay {self.underlay}")
        swatches.begin_grid(height=3.5 * (swatches.SIDE + swatches.GAP))
        clicked = swatches.floor_grid(document, "underlays", self.underlay, reveal=imgui.is_window_appearing())
        self.underlay = self.underlay if clicked is None else clicked
        imgui.end_child()
        imgui.end_group()


def ask_to_create(app: App, region: int) -> None:
    ask(app, NewRegionDialog(region, landform.underlay_like(osrs_world(app.document).definitions, landform.GRASS)))


def copy(app: App, source: int, target: int) -> None:
    world = osrs_world(app.document)
    with world.edit(f"Copy region {source} to {target}"):
        world.copy_region(source, target)


def delete(app: App, region: int) -> None:
    world = osrs_world(app.document)
    with world.edit(f"Delete region {region}"):
        world.delete_region(region)
    app.notify(f"Deleted region {region}. Undo brings it back.")
