"""The ground that the editor is working on, and the masks that the user has set."""

from contextlib import suppress

from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.tools.brushing import ceiling_of
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.tools.sculpt import PlaneRelief
from tilewright.engine.world.tools.relief import Mask, Relief
from tilewright.engine.world.tools.shaping import Shaped


class Masks(Struct):
    in_selection: bool = False
    floor: int | None = None
    by_slope: bool = False
    slope: tuple[float, float] = (0, 20)

    def mask(self, document: Document, relief: Relief) -> Mask:
        area = document.selection.area if self.in_selection else None
        return Mask(relief.flattened(area) if area else None, self.floor, self.slope if self.by_slope else None)


def relief_in(document: Document) -> Relief:
    if document.world.scenery.ground:
        return PlaneRelief(document.world.store, document.plane)
    from tilewright.editor.blocks.hand import Hand, block_world
    from tilewright.engine.blocks.tools.columns import Columns

    world = block_world(document)
    with suppress(TilewrightError):  # what is in hand cannot be ground, so each column grows by its own tile
        return Columns(world, document.state(Hand).held(world), ceiling_of(document))
    return Columns(world, None, ceiling_of(document))


def tell(app: App, result: Shaped) -> None:
    if result.shortfall:
        app.notify(result.shortfall, "warning")
    elif not result.changed:
        app.notify("No height changed.")
