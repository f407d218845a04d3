"""A generated landscape of any size, for benchmarks."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index

AIR, GRASS, EARTH, STONE, LAMP = range(5)

_EARTH_DEPTH = 3
_TUNNEL_WIDTH = 0.16  # of the noise's range; about a sixth of the ground is hollow


def hills_and_caves(size: Index, lamps: int, seed: int) -> Array:
    """Tiles by [x, y, z]. Lamps stand on cave floors and on the surface; there are fewer if room runs out."""
    width, height, depth = size
    random = np.random.default_rng(seed)
    hills = _noise(random, (width, depth), (48, 48)) + _noise(random, (width, depth), (13, 13)) / 4
    surface = (height * (0.6 + hills * 0.22)).astype(np.int16)
    below = surface[:, None, :] - np.arange(height, dtype=np.int16)[:, None]
    tiles = (below >= 0).astype(np.uint16)
    tiles += below > 0
    tiles += below > _EARTH_DEPTH
    # Two noises are both near zero along winding lines.
    hollow = np.abs(_noise(random, size, (20, 12, 20))) < _TUNNEL_WIDTH
    hollow &= np.abs(_noise(random, size, (20, 12, 20))) < _TUNNEL_WIDTH
    hollow[:, 0] = False
    tiles[hollow] = AIR
    standing = np.zeros(size, bool)
    standing[:, 1:] = (tiles[:, 1:] == AIR) & (tiles[:, :-1] != AIR)
    places = np.flatnonzero(standing)
    tiles.put(random.choice(places, min(lamps, len(places)), replace=False), LAMP)
    return tiles


def _noise(random: np.random.Generator, shape: tuple[int, ...], spacings: tuple[int, ...]) -> Array:
    """Values from -1 to 1, drawn on a lattice and blended smoothly between."""
    lattice = [length // spacing + 2 for length, spacing in zip(shape, spacings, strict=True)]
    values = random.random(lattice, np.float32) * 2 - 1
    for axis in reversed(range(len(shape))):
        before, rest = np.divmod(np.arange(shape[axis]), spacings[axis])
        share = (rest / spacings[axis]).astype(np.float32).reshape(-1, *[1] * (len(shape) - axis - 1))
        rise = np.diff(values, axis=axis).take(before, axis)
        rise *= share * share * (3 - 2 * share)
        values = values.take(before, axis)
        values += rise
    return values
