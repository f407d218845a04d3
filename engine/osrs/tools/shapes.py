"""Chooses overlay shapes and turns that follow an outline.

A cut is what an overlay leaves of a tile: 0 is none of it, and otherwise 1 + shape * 4 + rotation. Of all the ways to
cut the tiles along an outline, the best strays least from it and has the shortest rim. A step between two tiles
lengthens the rim, which is what keeps neighbours continuous.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.scene.ground import POINTS, TILE_MESHES

SAMPLES = 4  # along each side of a tile
BARE, WHOLE = 0, 1
SHAPES = len(TILE_MESHES) - 1
FAR = 1.0  # tiles; no distance counts for more
RIM_COST = 0.3  # of a tile's length of rim, against straying
BEND = 0.12  # tiles of rim that a bend inside a tile counts for, as it shows as a bump
STIFFNESS = 16  # straying far costs much more, or narrow roads would be cheapest left out
ROUNDS = 6
FORBIDDEN = 1e3
_PLACES = dict(zip(POINTS, [complex(int(x), int(y)) / 4 for x, y in (
    "00", "04", "44", "40", "20", "02", "24", "42", "21", "12", "23", "32", "11", "13", "33", "31",
)], strict=True))  # fmt: skip
_STEPS = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])  # the side opposite to each is two further on
_HALVES_APART = np.array([[0, 1, 1, 2], [1, 0, 2, 1], [1, 2, 0, 1], [2, 1, 1, 0]], np.float32)


class Cuts(NamedTuple):
    cover: Array  # by cut and sample: the share that is overlay
    rims: Array  # the length of its outline inside the tile
    sides: Array  # by cut and side: a bit for each half that is overlay


def triangles_of(shape: int, rotation: int) -> Array:
    """The overlay's triangles as (n, 3) complex points of a unit tile."""
    points = np.array([[_PLACES[name] for name in names.split()] for names in TILE_MESHES[shape + 1][1].split(",")])
    return (points - (0.5 + 0.5j)) * (-1j) ** rotation + (0.5 + 0.5j)


@cache
def cuts() -> Cuts:
    fine = (np.arange(8 * SAMPLES) + 0.5) / (8 * SAMPLES)
    grid = (fine[:, None] + 1j * fine).ravel()
    halves = np.array([[0.01 + 1j * at, at + 0.01j, 0.99 + 1j * at, at + 0.99j] for at in (0.25, 0.75)])
    cover, rims, sides = [np.zeros(SAMPLES**2)], [0.0], [np.zeros(4, int)]
    for shape, rotation in np.ndindex(SHAPES, 4):
        triangles = triangles_of(shape, rotation)
        # Points on a diagonal count half, by being tried a little to each side of it.
        inside = np.mean([_inside(triangles, grid + nudge) for nudge in (1e-4, -1e-4)], 0)
        cover.append(inside.reshape(SAMPLES, 8, SAMPLES, 8).mean((1, 3)).ravel())
        edges = {(a, b) for corners in triangles for a, b in zip(corners, np.roll(corners, 1), strict=True)}
        rim = [(a, b) for a, b in edges if (b, a) not in edges]
        lengths = [abs(a - b) for a, b in rim if max(abs((a + b).real - 1), abs((a + b).imag - 1)) < 0.99]
        rims.append(sum(lengths) + BEND * len(lengths[1:]))
        sides.append((1, 2) @ _inside(triangles, halves.ravel()).reshape(2, 4))
    return Cuts(np.array(cover, np.float32), np.array(rims, np.float32), np.array(sides))


def _inside(triangles: Array, points: Array) -> Array:
    edges = np.roll(triangles, -1, 1) - triangles
    return ((edges.conj() * (points[:, None, None] - triangles)).imag >= 0).all(2).any(1)


def sample_points(first: int, end: int) -> Array:
    """Where distances are wanted, along one axis of a range of tiles."""
    return first + (np.arange((end - first) * SAMPLES) + 0.5) / SAMPLES


def cuts_of(present: Array, shapes: Array, rotations: Array) -> Array:
    return np.where(present, 1 + shapes * 4 + rotations, BARE)


def fit_cuts(distances: Array, before: Array, all_or_none: Array, *, erase: bool = False) -> Array:
    """The cuts that add an area to those `before`, or take it away.

    `distances` are to its outline at the sample points, negative inside. `all_or_none` tiles become whole or stay.
    """
    table, (width, length) = cuts(), before.shape
    tiles = distances.reshape(width, SAMPLES, length, SAMPLES).transpose(0, 2, 1, 3).reshape(width, length, -1)
    least, filled = tiles.min(2), BARE if erase else WHOLE
    inside = tiles.max(2) < -FAR / 2
    chosen = np.where(inside, filled, before)
    x, y = np.nonzero(~inside & (least < FAR / 3) & (before != filled))
    if not len(x):
        return chosen
    near, old = tiles[x, y].clip(-FAR, FAR), before[x, y]
    pull = near + STIFFNESS * near * near * near
    settled = 1 - table.cover[old] if erase else table.cover[old]  # painting uncovers nothing, and erasing adds nothing
    pull = (pull * (1 - settled) - STIFFNESS / 4 * settled) * (-1 if erase else 1)
    costs = pull @ table.cover.T / SAMPLES**2 + RIM_COST * table.rims
    costs[all_or_none[x, y], WHOLE + 1 :] = FORBIDDEN
    costs[np.arange(len(x)), old] -= 1e-3  # of equals, what is there
    chosen[x, y] = _cheapest(costs, x, y, chosen)
    return chosen


def _cheapest(costs: Array, x: Array, y: Array, others: Array) -> Array:
    """Each tile tells its neighbours what each way of meeting it would cost, round after round."""
    sides, every_side = cuts().sides, np.arange(4)
    numbers = np.full(np.add(others.shape, 2), -1)
    numbers[x + 1, y + 1] = np.arange(len(x))
    around = x[:, None] + 1 + _STEPS[:, 0], y[:, None] + 1 + _STEPS[:, 1]
    neighbours, steps = numbers[around], _HALVES_APART * (RIM_COST / 2)
    free = (neighbours >= 0)[..., None]
    fixed = heard = np.where(free, 0, steps[sides[np.pad(others, 1, "edge")[around], every_side ^ 2]])
    # For each side and way of meeting it, the cuts that do, repeated to one length.
    alike = np.array([[np.resize(np.flatnonzero(side == way), 24) for way in range(4)] for side in sides.T])
    meeting = (sides.T[:, None] == every_side[:, None]).reshape(16, -1).astype(np.float32)
    for _ in range(ROUNDS):
        beliefs = (costs + heard.reshape(-1, 16) @ meeting).T.copy()
        own = beliefs[alike].min(2) - heard.transpose(1, 2, 0)
        told = (own[:, :, None] + steps[:, :, None]).min(1)
        told -= told.min(1, keepdims=True)
        heard = np.where(free, told[every_side ^ 2, :, neighbours], fixed)
    return (costs + heard.reshape(-1, 16) @ meeting).argmin(1)
