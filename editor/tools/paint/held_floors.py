"""The floors in hand, which the Floors panel and the tools that paint share."""

from enum import Enum

from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.grid import BLOCKED
from tilewright.engine.osrs.regions.landform import SAND, colour_difference, underlay_like, water_overlay
from tilewright.engine.osrs.tools.floors import floors_of
from tilewright.engine.osrs.tools.paint import Coat
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.area import Area

PANEL = "Floors"
ROAD_RGB = 0x9C8C70


class Use(Enum):
    """Each remembers its own floor."""

    UNDERLAY = "Underlay"
    OVERLAY = "Overlay"
    FLAGS = "Flags"
    BRIDGE = "Bridge"
    ROAD = "Road"
    RIVER = "River"

    @property
    def layer(self) -> Coat:
        return "underlays" if self is Use.UNDERLAY else "flags" if self is Use.FLAGS else "overlays"


class HeldFloors(Struct):
    use: Use = Use.UNDERLAY  # the one that the panel shows
    revealed: Use | None = None  # the one whose floor the panel last scrolled to
    chosen: dict[Use, int] = field(default_factory=lambda: {Use.FLAGS: BLOCKED})
    shape: int | None = None  # None follows the outline
    rotation: int = 0

    def held(self, world: OsrsWorld, use: Use) -> int:
        """A floor that has been undone gives way to the usual one. -1 if the cache has none."""
        if use is not Use.FLAGS and self.chosen.get(use, -1) not in floors_of(world, use.layer).files:
            self.chosen[use] = _usual(world, use)
        return self.chosen[use]

    def floor(self, document: Document, use: Use) -> int:
        if (floor := self.held(osrs_world(document), use)) < 0:
            raise TilewrightError(f"This cache has no {use.layer}. Make one in the {PANEL} panel.")
        return floor


def show_floors(app: App, use: Use) -> None:
    app.document.state(HeldFloors).use = use
    app.panels[PANEL].show()


def mask_of(document: Document) -> Area:
    """Where tools may paint: in the selected tiles, or else in all that is shown."""
    return document.selection.area or Area.of_box(document.block)


def _usual(world: OsrsWorld, use: Use) -> int:
    definitions = world.definitions
    if use is Use.UNDERLAY:
        return underlay_like(definitions, SAND)
    overlays = {id_: floor for id_ in definitions.overlays.files if (floor := definitions.overlays[id_])}
    if use is Use.RIVER and overlays:
        return water_overlay(definitions)
    unlikeness = {id_: (floor.texture >= 0, colour_difference(floor.rgb, ROAD_RGB)) for id_, floor in overlays.items()}
    return min(unlikeness, key=unlikeness.__getitem__, default=-1)
