"""The windmill and the stonework of the bridge."""

import math
from itertools import pairwise

from tilewright.engine.osrs.demo import colours as c
from tilewright.engine.osrs.demo.animations import turning
from tilewright.engine.osrs.demo.kit import Mesh, band, box, join, lathe, polygon, textured
from tilewright.engine.osrs.demo.landscape import VILLAGE_LEVEL, WATER_LEVEL
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.demo.textures import Texture

BRIDGE_SPAN, BRIDGE_WIDTH = 10, 3
# Above the water, at each line of corners from one bank to the other.
DECK_HEIGHTS = [VILLAGE_LEVEL - WATER_LEVEL + rise for rise in (0, 56, 96, 120, 136, 136, 136, 120, 96, 56, 0)]

_HUB_HEIGHT = 640
_SAILS = 4


def add_landmarks(library: Library) -> None:
    library.add("Windmill", _mill() + _sails(), turning(_HUB_HEIGHT, _SAILS), width=4, length=4)
    library.add("Bridge", _bridge(), width=BRIDGE_SPAN, length=BRIDGE_WIDTH, walk_mode=0, casts_shadow=False)


def _mill() -> Mesh:
    foot = lathe(c.STONE, 8, (236, -40), (216, 200)).dappled(5)
    gallery = lathe(c.WOOD, 8, (216, 180), (256, 200), (256, 212), (190, 212))
    body = lathe(c.PLASTER, 8, (204, 200), (146, 570))
    cap = lathe(c.RED, 8, (146, 570), (178, 566), (150, 660), (84, 740), (0, 790)).dappled(2)
    door = box(c.TIMBER, (-42, 42), (-222, -190), (0, 150)) + box(c.WOOD, (-32, 32), (-222, 0), (0, 140), "s").on_top()
    window = (
        box(c.TIMBER, (-24, 24), (-176, -140), (330, 396))
        + box(c.GLASS, (-18, 18), (-176, 0), (336, 390), "s").on_top()
    )
    return foot + gallery + body + cap + door + window.around(4)


def _sails() -> Mesh:
    spar = box(c.TIMBER, (-8, 8), (-8, 8), (0, 400))
    lattice = textured(Texture.LATTICE, (-48, 0, 90), (48, 0, 90), (48, 0, 394), (-48, 0, 394), size=96).two_sided()
    cloth = box(c.WHITE, (8, 84), (4, 6), (110, 386), "sn")
    axle = lathe(c.TIMBER, 8, (22, -110), (22, 14), (0, 26)).turned(90, "x")
    sails = (spar + lattice.moved(54) + cloth).around(_SAILS, "y").turned(25, "y")
    return (sails + axle).moved(0, -256, _HUB_HEIGHT).labelled(1)


def _bridge() -> Mesh:
    """One side and half of the vault, twice. The deck and parapets are the tiles and walls of the plane above."""
    y = -64 * BRIDGE_WIDTH
    half_opening, crown = 320, 196

    def deck(x: int) -> float:
        tile, part = divmod(x + 64 * BRIDGE_SPAN, 128)
        return (DECK_HEIGHTS[tile] + DECK_HEIGHTS[tile + (part > 0)]) / 2

    def arch(x: int) -> float:
        return crown * math.sqrt(max(0, 1 - (x / half_opening) ** 2))

    side = join(
        textured(Texture.MASONRY, (-32, y, arch(a)), (32, y, arch(b)), (32, y, deck(b)), (-32, y, deck(a))).moved(
            a + 32
        )
        for a, b in pairwise(range(-64 * BRIDGE_SPAN, 64 * BRIDGE_SPAN + 1, 64))
    )
    curve = [(x, y, arch(x)) for x in range(-half_opening, half_opening + 1, 64)]
    ring = band((c.PALE_STONE + 8, c.PALE_STONE), [(1.1 * x, y, 1.17 * z) for x, _, z in curve], curve).on_top()
    vault = join(polygon(c.STONE, a, (a[0], 0, a[2]), (b[0], 0, b[2]), b) for a, b in pairwise(curve))
    return (side + ring + vault).around(2)
