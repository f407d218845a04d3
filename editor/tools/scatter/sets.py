"""The set that is scattered, and the ways to fill it."""

import numpy as np
from msgspec import Struct, field

from tilewright.editor.document import Document
from tilewright.editor.palette import Palette
from tilewright.editor.tools.brushing import ceiling_of
from tilewright.engine import TilewrightError
from tilewright.engine.scattering import plot_of
from tilewright.engine.world.tools.relief import sheet_around
from tilewright.engine.world.tools.scatter import Plot, Recipe, weights_of
from tilewright.systems.planning import focus_of

NEARBY = 40  # tiles
USUAL_WEIGHT = 5


class ScatterState(Struct):
    """Each document has its own, since ids mean nothing in another."""

    recipe: Recipe = field(default_factory=Recipe)
    begun: bool = False


def recipe_in(document: Document) -> Recipe:
    """It starts as a wood."""
    state = document.state(ScatterState)
    if not state.begun:
        state.begun = True
        state.recipe.weights = nearby(document)
    return state.recipe


def plot_in(document: Document) -> Plot:
    plane = document.plane if document.world.scenery.ground else 0
    return plot_of(document.world, document.state(ScatterState).recipe, plane, ceiling_of(document))


def nearby(document: Document) -> dict[int, float]:
    plot, (x, y) = plot_in(document), focus_of(document.camera)
    return plot.plants(sheet_around(np.array([(x, y * plot.relief.north)]), NEARBY))


def selected(document: Document) -> dict[int, float]:
    """The selected objects or, with none, what stands on the selected tiles."""
    plot, selection, ids = plot_in(document), document.selection, document.selected_rows()["id"]
    if not len(ids) and selection.area:
        ids = plot.standing(plot.relief.flattened(selection.area), None)["id"]
    fitting = [thing for thing in np.unique(ids).tolist() if _can_scatter(plot, thing)]
    return weights_of(ids[np.isin(ids, fitting)])


def in_hand(document: Document) -> int | None:
    if document.world.scenery.ground:
        return document.state(Palette).object_id
    from tilewright.editor.blocks.hand import Hand, block_world

    return document.state(Hand).held(block_world(document))


def add_in_hand(document: Document) -> None:
    if (thing := in_hand(document)) is not None:
        plot_in(document).footprint(thing)
        recipe_in(document).weights.setdefault(thing, USUAL_WEIGHT)


def _can_scatter(plot: Plot, thing: int) -> bool:
    try:
        plot.footprint(thing)
    except TilewrightError:
        return False
    return True
