"""Scattering over either kind of world, for scripts. Each function works inside `world.edit`."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, cast

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.tools.terrain_plot import PlanePlot
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.terrain import Tiles, checked_plane, tiles_of
from tilewright.engine.world.tools.scatter import Plot, Recipe, scattering
from tilewright.engine.world.world import World

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

Things = Mapping[int, float] | Mapping[str, float] | Collection[int | str]


def scatter(
    world: World,
    box: Tiles,
    things: Things,
    *,
    density: float = 0.7,
    spacing: int = 0,
    turns: bool = True,
    seed: int = 0,
    steepest: float = 35,
    on_roads: bool = False,
    plane: int = 0,
) -> int:
    """Strews objects, or in a block map tiles, given as a list or with weights. Gives how many it placed."""
    spacing, seed = whole_number("The spacing", spacing), whole_number("A seed", seed)
    recipe = Recipe(_weights(world, things), density, spacing, turns, seed, steepest, on_roads)
    return _run(world, box, recipe, plane, erase=False)


def erase_scattered(world: World, box: Tiles, things: Things, *, plane: int = 0) -> int:
    """Takes these things off the ground, and gives how many there were."""
    return _run(world, box, Recipe(_weights(world, things)), plane, erase=True)


def plot_of(world: World, recipe: Recipe, plane: int = 0, ceiling: int | None = None) -> Plot:
    if isinstance(world, OsrsWorld):
        return PlanePlot(world, checked_plane(plane))
    from tilewright.engine.blocks.tools.column_plot import ColumnPlot

    return ColumnPlot(cast("BlockWorld", world), recipe.weights, ceiling)


def _weights(world: World, things: Things) -> dict[int, float]:
    if isinstance(things, str) or not isinstance(things, Collection):
        raise TilewrightError(f"Give a list of things to scatter, or a dict of their weights, not {things!r:.40}.")
    pairs = things.items() if isinstance(things, Mapping) else [(thing, 1) for thing in things]
    if isinstance(world, OsrsWorld):
        return {whole_number("An object's id", thing): weight for thing, weight in pairs}
    return {cast("BlockWorld", world).pieces.checked(thing, 1): weight for thing, weight in pairs}


def _run(world: World, box: Tiles, recipe: Recipe, plane: int, *, erase: bool) -> int:
    plot, done = plot_of(world, recipe, plane), list[Array]()
    with world.store.all_or_nothing():
        for _ in scattering(plot, recipe, tiles_of(world, plot.relief, box), done, erase=erase):
            pass
    return sum(map(len, done))
