"""Chooses which regions are loaded."""

from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.document import WIDEST_RANGE, Document
from tilewright.editor.shell import widgets
from tilewright.editor.world_map import go_to, large_map
from tilewright.editor.world_map.travel import looked_at
from tilewright.engine.osrs.grid import PLANES, REGION_TILES
from tilewright.engine.world.box import Box

MODES = ("Follow the camera", "Fixed block")
WIDEST_BLOCK = 2 * WIDEST_RANGE + 1
LABEL_WIDTH = 56


class Chooser(Struct):
    fixed: tuple[int, int] = (3, 3)  # regions across and along, when there last was a fixed block
    held: dict[str, int] = field(default_factory=dict)  # by slider, until it is let go

    def slider(self, name: str, value: int, least: int, most: int, unit: str) -> int:
        """Loading waits for the button to come up."""
        widgets.label(name, LABEL_WIDTH)
        shown = self.held.pop(name, value)
        shown = round(widgets.slider(f"##{name}", shown, least, most, f"%.0f region{'s' * (shown != 1)} {unit}"))
        if imgui.is_item_active():
            self.held[name] = shown
            return value
        return shown


def draw(app: App) -> None:
    document, chooser = app.document, app.document.state(Chooser)
    if not document.follows_camera:
        chooser.fixed = document.block.shape[1] // REGION_TILES, document.block.shape[2] // REGION_TILES
    mode = int(not document.follows_camera)
    if widgets.segmented("mode", MODES, mode) != mode:
        if document.follows_camera:
            _fix(document, *chooser.fixed)
        else:
            _follow(document, document.radius or 1)
    if document.follows_camera:
        if (radius := chooser.slider("Range", document.radius, 1, WIDEST_RANGE, "each way")) != document.radius:
            _follow(document, radius)
    else:
        width = chooser.slider("Width", chooser.fixed[0], 1, WIDEST_BLOCK, "west to east")
        length = chooser.slider("Length", chooser.fixed[1], 1, WIDEST_BLOCK, "south to north")
        if (width, length) != chooser.fixed:
            _fix(document, width, length)
    stream = document.view.stream
    simplified = f", {len(stream.far)} of them simplified" if stream.far else ""
    widgets.note(f"{len(stream.wanted)} region{'s' * (len(stream.wanted) != 1)}{simplified}.")
    if widgets.button("World map", lit=large_map.is_open(app)):
        large_map.toggle(app)
    imgui.same_line()
    if imgui.button("Go to..."):
        go_to.ask_where(app)


def _follow(document: Document, radius: int) -> None:
    document.radius = radius
    document.follows_camera = True


def _fix(document: Document, width: int, length: int) -> None:
    """A block around what the camera looks at. With an even side, the odd region lies on the nearer side."""
    sides = width * REGION_TILES, length * REGION_TILES
    west, south = (
        (at - side // 2 + REGION_TILES // 2) // REGION_TILES * REGION_TILES
        for at, side in zip(looked_at(document), sides, strict=True)
    )
    document.show_box(Box.of_shape((PLANES, *sides), (0, west, south)))


def register(app: App) -> None:
    app.add_panel("Regions", draw, dock="left_bottom", kinds=["osrs"])
