"""The Floors panel: swatches, overlay shapes, tile flags and new floors."""

from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.paint import swatches
from tilewright.editor.tools.paint.bar import USES
from tilewright.editor.tools.paint.held_floors import PANEL, HeldFloors, Use
from tilewright.editor.tools.paint.tool import Paint
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.formats.floors import Overlay, Underlay
from tilewright.engine.osrs.tools.floors import HIGHEST_TEXTURE, add_overlay, add_underlay, floors_of
from tilewright.engine.osrs.tools.shapes import SHAPES
from tilewright.engine.world.sight import FLAG_COLOURS

FLAG_NAMES = {1 << bit: name for bit, name in enumerate(FLAG_COLOURS)}
PICKER = (
    imgui.ColorEditFlags_.no_side_preview | imgui.ColorEditFlags_.no_small_preview | imgui.ColorEditFlags_.display_hex
)


def draw(app: App) -> None:
    document = app.document
    world, floors = osrs_world(document), document.state(HeldFloors)
    use, held = floors.use, floors.held(world, floors.use)
    if use is Use.FLAGS:
        widgets.note("Painting sets the ticked flags, and erasing clears them. The others stay.")
        floors.chosen[use] = widgets.bit_boxes("##flags", held, FLAG_NAMES)
        return
    kind, floor = use.layer[:-1], floors_of(world, use.layer)[held]
    if widgets.button("New..."):
        like = floor or Underlay(0x808080)
        ask(app, NewFloor(use, like.rgb, swatches.texture_of(like), f"New {kind}"))
    imgui.set_item_tooltip(f"Define a new {kind}")
    if floor:
        imgui.same_line()
        widgets.bar_text(f"{kind.capitalize()} {held}, {swatches.describe(floor)}", theme.DIM)
    swatches.begin_grid()
    if use is Use.OVERLAY and floors.shape is not None:
        for shape in range(SHAPES):
            swatches.flow(shape)
            if swatches.shape_swatch(shape, floors.rotation, lit=shape == floors.shape):
                floors.shape = shape
        imgui.separator()
    reveal, floors.revealed = floors.revealed is not use, use
    if (clicked := swatches.floor_grid(document, use.layer, held, reveal=reveal and floors.shape is None)) is not None:
        _take(app, use, clicked)
    imgui.end_child()


def _take(app: App, use: Use, floor: int) -> None:
    app.document.state(HeldFloors).chosen[use] = floor
    if use in USES:
        app.state(Toolbox).choose_kind(app, Paint)


class NewFloor(Struct):
    use: Use
    rgb: int
    texture: int
    title: str
    width: float = 330
    problem: str = ""

    def draw(self, app: App) -> bool:
        document, is_overlay = app.document, self.use is not Use.UNDERLAY
        world = osrs_world(document)
        widgets.note("Saving adds it to the cache. Players need that cache to see it.")
        if is_overlay:
            textures = sorted(id_ for id_ in world.definitions.textures.files if id_ <= HIGHEST_TEXTURE)
            imgui.set_next_item_width(-1)
            names = {-1: "Plain colour"} | {id_: f"Texture {id_}" for id_ in textures}
            self.texture = widgets.choice("##texture", self.texture, names)
        if self.texture < 0:
            imgui.set_next_item_width(210)
            parts = imgui.color_picker3("##colour", [part / 255 for part in self.rgb.to_bytes(3)], PICKER)[1]
            self.rgb = int.from_bytes(round(min(max(part, 0), 1) * 255) for part in parts)
            imgui.same_line()
        look = Overlay(self.rgb, self.texture) if is_overlay else Underlay(self.rgb)
        swatches.swatch(document, "On level ground", look, side=72 if self.texture < 0 else 128)
        imgui.set_item_tooltip("On level ground")
        if self.problem:
            widgets.note(self.problem, theme.ERROR)
        if (pressed := buttons(["Add", "Cancel"], enter=False)) != "Add":
            return pressed is not None
        try:
            with world.edit(self.title):
                floor = add_overlay(world, self.rgb, self.texture) if is_overlay else add_underlay(world, self.rgb)
        except TilewrightError as error:
            self.problem = str(error)
            return False
        _take(app, self.use, floor)
        return True


def register(app: App) -> None:
    app.add_panel(PANEL, draw, dock="left", kinds=Paint.kinds)
