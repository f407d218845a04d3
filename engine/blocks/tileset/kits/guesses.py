"""What a kit's models suggest: the grid that they were made for, and which of them are lamps."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import astuple

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.tileset.schema import LARGEST_FOOTPRINT, Kit, Vector
from tilewright.engine.models import Mesh

_LAMPS = {
    **dict.fromkeys(("lantern", "lamp", "lamppost", "streetlight", "chandelier", "brazier", "glowstone"), 13),
    **dict.fromkeys(("torch", "sconce", "campfire", "bonfire", "fireplace", "lava"), 12),
    **dict.fromkeys(("candle", "candelabra", "candlestick", "lit"), 8),
}
_GLOWING = 10
_DARK = {"unlit", "off", "extinguished", "broken"}
_WAYS_THROUGH = {"doorway", "gateway", "archway", "gate", "gated"}


def guess_kit(meshes: Sequence[Mesh]) -> Kit:
    low, high = (np.array([pick(mesh.positions, axis=0) for mesh in meshes], float) for pick in (np.min, np.max))
    size = _cell_size(high - low)
    origin = np.zeros(3)
    # Most pieces stand on the floor, and most that fill a cell's floor share its middle.
    floor, votes = _commonest(low[:, 1], size / 200)
    if votes >= len(meshes) / 2:
        origin[1] = floor
    whole = (np.abs((high - low)[:, ::2] / size - 1) < 0.03).all(axis=1)
    for axis in (0, 2) if whole.any() else ():
        middle, votes = _commonest((low + high)[whole, axis] / 2, size / 50)
        if votes > whole.sum() / 2 and abs(middle) > size / 4:
            origin[axis] = middle
    return Kit(size, Vector(*(_rounded(value) if abs(value) > size / 1000 else 0.0 for value in origin)))


def fitting_scale(mesh: Mesh, kit: Kit) -> float:
    """1, unless the model is so large that it must be in other units than its kit. Then it is made to fit a cell."""
    cells = float(np.abs(mesh.positions).max()) / kit.cell_size
    return max(_rounded(0.5 / cells), 1e-6) if cells > LARGEST_FOOTPRINT / 2 - 1 else 1.0


def centring_offset(mesh: Mesh, kit: Kit) -> Vector | None:
    """Something a cell long that starts at its origin, as stairs do, was made to start on a line between cells."""
    low, high = ((pick(mesh.positions, axis=0) - astuple(kit.origin)) / kit.cell_size for pick in (np.min, np.max))
    ways = ((np.abs(high) < 0.01) & (low < -0.9)).astype(int) - ((np.abs(low) < 0.01) & (high > 0.9))
    x, _, z = (ways / 2).tolist()
    return Vector(x, 0.0, z) if x or z else None


def suggested_light(name: str, glows: bool) -> int:
    words = _words(name)
    levels = [level for word, level in _LAMPS.items() if words & {word, f"{word}s", f"{word}es"}]
    return 0 if words & _DARK else max(levels, default=_GLOWING if glows else 0)


def is_way_through(name: str) -> bool:
    """Kits often model a doorway with its door in it, shut."""
    return bool(_words(name) & _WAYS_THROUGH)


def _cell_size(sizes: Array) -> float:
    """The width that most pieces share, as floors and walls do. Failing that, a cell is a metre if that is likely."""
    widths = sizes[:, ::2].max(axis=1)
    typical = float(np.median(sizes.max(axis=1)))
    # Props far smaller than the usual piece are no evidence.
    candidates = np.sort(widths[widths > typical / 3])
    if len(sizes) >= 3 and len(candidates):
        logs = np.log(candidates)
        votes = np.searchsorted(logs, logs + 0.01, "right") - np.searchsorted(logs, logs - 0.01)
        heights = np.sort(sizes[:, 1])
        as_tall = np.searchsorted(heights, candidates * 1.01, "right") - np.searchsorted(heights, candidates * 0.99)
        best = (votes + as_tall / 2)[::-1].argmax()
        if votes[::-1][best] >= max(2, len(sizes) / 6):
            return float(np.clip(_rounded(candidates[::-1][best]), 1e-6, 1e6))
    return 1.0 if 0.2 <= typical <= 8 else float(np.clip(_rounded(typical), 1e-6, 1e6))


def _commonest(values: Array, tolerance: float) -> tuple[float, int]:
    steps = np.rint(values / tolerance)
    kinds, counts = np.unique(steps, return_counts=True)
    return float(np.median(values[steps == kinds[counts.argmax()]])), int(counts.max())


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
