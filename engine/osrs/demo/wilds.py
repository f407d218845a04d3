"""What grows by itself on whatever ground the village has left free."""

from collections.abc import Mapping

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.demo.landscape import RIVER_HALF_WIDTH, corner_grid, noise, woodedness
from tilewright.engine.osrs.demo.site import REACH, SIZE, Site
from tilewright.engine.osrs.shapes import shapes_of, turned

_BROADLEAVES = {"Tree": 9, "Beech": 4, "Oak": 2, "Maple": 2, "Poplar": 1, "Bush": 2, "Tree stump": 0.3}
_CONIFERS = {"Pine": 5, "Tall pine": 4}
_LONERS = {"Tree": 3, "Bush": 4, "Rock": 2, "Boulder": 1, "Poplar": 1}
_FLOWERS = ("Daisies", "Poppies", "Buttercups", "Violets")


def grow_wilds(site: Site, river: Array) -> None:
    """`river` is each corner's distance from the middle of the river."""
    random = np.random.default_rng(7)
    from_centre = np.hypot(*corner_grid())[:SIZE, :SIZE]
    from_water = (river[:-1, :-1] + river[1:, 1:]) / 2 - RIVER_HALF_WIDTH
    is_dry, is_near = from_water > 2, from_centre < 45
    # Far woods are thinner, which saves triangles where nobody looks closely.
    woods = woodedness() * is_dry * np.interp(from_centre, (45, 100), (0.2, 0.1))
    is_high = (site.ground + 900 * noise(5, 12))[:SIZE, :SIZE] > 1150

    _scatter(site, random, woods * ~is_high, _BROADLEAVES)
    _scatter(site, random, woods * is_high * 1.3, _CONIFERS)
    _scatter(site, random, 0.012 * is_dry * (from_centre > 24), _LONERS)
    _scatter(site, random, 0.4 * (from_water < 1.1) * is_near, {"Reeds": 6, "Rock": 1})
    for seed, flower in enumerate(_FLOWERS, 10):
        _scatter(site, random, 0.3 * (noise(seed, 4)[:SIZE, :SIZE] > 0.78) * is_near, {flower: 1})
    _scatter(site, random, 0.06 * is_near, {"Long grass": 1})


def _scatter(site: Site, random: np.random.Generator, chances: Array, weights: Mapping[str, float]) -> None:
    """Tries each tile with its chance, and skips whatever does not fit."""
    spots = np.argwhere(random.random((SIZE, SIZE)) < chances) - REACH
    bounds = np.cumsum(list(weights.values()))
    picks = np.searchsorted(bounds, random.random(len(spots)) * bounds[-1])
    kinds = [(key, shapes_of(site.library[key])[0]) for key in weights]
    for (x, y), pick, steps in zip(spots.tolist(), picks, random.integers(8, size=len(spots)).tolist(), strict=True):
        key, shape = kinds[pick]
        shape, rotation = turned(shape, 0, steps)
        plot = site.footprint(key, x, y, rotation)
        if max(x + plot.width, y + plot.length) < REACH and not site.is_taken[plot.tiles].any():
            site.place(key, x, y, rotation, shape)
