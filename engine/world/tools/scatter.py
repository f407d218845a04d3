"""Strews a weighted set of things over the ground. A kind of world says only what stands where, as a `Plot`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from tilewright.engine.arguments import checked_number
from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.brush import chances
from tilewright.engine.world.tools.relief import Relief, axes_of, parts_of
from tilewright.engine.world.tools.scatter_pattern import NOTHING, PERIOD, Size, pattern

WIDEST, MOST_SPACING = 32, 16  # tiles
SPOT = np.dtype([(name, np.intp) for name in ("id", "turns", "x", "y", "width", "length")])  # by its low corner


class Recipe(Struct):
    weights: dict[int, float] = field(default_factory=dict)  # by object id or tile number
    density: float = 0.7  # the share used of the places that the spacing leaves
    spacing: int = 0  # free tiles between footprints
    turns: bool = True
    seed: int = 0
    steepest: float = 35  # degrees
    on_roads: bool = False  # whether it goes on any floor that is not blocked


class Land(NamedTuple):
    """By tile of a sheet."""

    fit: Array  # where a footprint may lie
    taken: Array  # what it must keep the spacing from


class Plot(ABC):
    """Things are rows of the world's type of object, even where they are stored as tiles."""

    relief: Relief

    @abstractmethod
    def footprint(self, thing: int) -> Size:
        """Unturned. Raises if it cannot be scattered."""

    @abstractmethod
    def land(self, sheet: Box, recipe: Recipe) -> Land: ...

    @abstractmethod
    def rows_for(self, spots: Array, recipe: Recipe) -> Array:
        """Without those that turn out not to fit."""

    @abstractmethod
    def standing(self, tiles: Area, things: Collection[int] | None) -> Array:
        """What is on these tiles: of these things, or of any that could be scattered."""

    @abstractmethod
    def put(self, rows: Array) -> None: ...

    @abstractmethod
    def remove(self, rows: Array) -> None: ...

    @abstractmethod
    def plants(self, sheet: Box) -> dict[int, float]:
        """A set for a wood like the one that grows there or, with none, like any that the world has."""

    def obstacle(self, sheet: Box) -> str:
        """Why some of a sheet can take nothing at all, or empty."""
        return ""


def planned(plot: Plot, recipe: Recipe, tiles: Area) -> Array:
    """The rows that scattering over some tiles would add: those whose middle is on one."""
    choices = _choices(plot, recipe)
    claims = tuple(choices)
    totals = np.array([sum(choices[claim].values()) for claim in claims])
    places = pattern(claims, tuple(totals / totals.sum()), recipe.seed)
    reach = max(map(max, claims))
    x, y = axes_of(corners := Box(tiles.box.grown((0, reach // 2, reach // 2)).low, tiles.box.high))
    numbers = places[x % PERIOD, y % PERIOD]
    x, y = (np.argwhere(numbers != NOTHING) + corners.low[1:]).T
    numbers, spots = numbers[numbers != NOTHING], np.zeros(len(x), SPOT)
    spots["x"], spots["y"] = x, y
    spots["width"], spots["length"] = (np.array(claims)[numbers] - recipe.spacing).T
    luck = chances(x, y, recipe.seed, 1)
    for number, claim in enumerate(claims):
        here, ends = numbers == number, np.cumsum(list(choices[claim].values()))
        picks = np.array(list(choices[claim]))[np.searchsorted(ends[:-1], luck[here] * ends[-1], "right")]
        spots["id"][here], spots["turns"][here] = picks.T
    middles = np.stack([0 * x, x + spots["width"] // 2, y + spots["length"] // 2], 1)
    spots = spots[(chances(x, y, recipe.seed, 2) < recipe.density) & tiles.holds_each(middles)]
    if len(spots):
        sheet = tiles.box.grown((0, reach, reach))
        land = plot.land(sheet, recipe)
        spots = spots[~_touches(spots, 0, ~land.fit, sheet) & ~_touches(spots, recipe.spacing, land.taken, sheet)]
    return plot.rows_for(spots, recipe)


def scattering(plot: Plot, recipe: Recipe, tiles: Area, done: list[Array], *, erase: bool = False) -> Iterator[float]:
    """Works over an area of any size, yielding the share that is finished. The rows are added to `done`."""
    _choices(plot, recipe)
    parts = [part for part in parts_of(tiles.box.overlap(plot.relief.bounds)) if plot.relief.exists(part)]
    for number, part in enumerate(parts):
        piece = Area(part, tiles.mask_in(part))
        done.append(plot.standing(piece, recipe.weights) if erase else planned(plot, recipe, piece))
        (plot.remove if erase else plot.put)(done[-1])
        yield number / len(parts)


def weights_of(things: Array, most: int = 12) -> dict[int, float]:
    """The commonest of some ids, weighted from 1 to 10 as they occur."""
    ids, counts = np.unique(things, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:most]
    return {int(ids[place]): max(round(10 * int(counts[place]) / int(counts.max())), 1) for place in order}


def covered(spots: Array, margin: int = 0) -> tuple[Array, Array, Array]:
    """Every tile of each footprint and its margin: the number of its spot, then x and y."""
    owner, x, y = grid_cells(spots["width"] + 2 * margin, spots["length"] + 2 * margin)
    return owner, spots["x"][owner] + x - margin, spots["y"][owner] + y - margin


def _touches(spots: Array, margin: int, marked: Array, sheet: Box) -> Array:
    owner, x, y = covered(spots, margin)
    return np.bincount(owner[marked[x - sheet.low[1], y - sheet.low[2]]], minlength=len(spots)) > 0


def _choices(plot: Plot, recipe: Recipe) -> dict[Size, Mapping[tuple[int, int], float]]:
    """The weight of each thing and turn, by the room that it claims."""
    checked_number("The density", recipe.density, 0, 1)
    checked_number("The spacing", recipe.spacing, 0, MOST_SPACING)
    checked_number("The steepest slope", recipe.steepest, 0, 90)
    choices: dict[Size, dict[tuple[int, int], float]] = {}
    for thing, weight in sorted(recipe.weights.items()):
        width, length = (side + recipe.spacing for side in plot.footprint(thing))
        if max(width, length) - recipe.spacing > WIDEST:
            raise TilewrightError(f"Number {thing} is over {WIDEST} tiles wide, too wide to scatter. Place it by hand.")
        if checked_number("A weight", weight, 0):
            for turns in range(4 if recipe.turns else 1):
                choices.setdefault((length, width) if turns & 1 else (width, length), {})[thing, turns] = weight
    if not choices:
        raise TilewrightError("There is nothing to scatter. Add something to the set, with a weight above 0.")
    return dict(sorted(choices.items()))
