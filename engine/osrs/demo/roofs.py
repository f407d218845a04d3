"""Roofs. At rotation 0 a slope rises to the east, and a corner to the south-east."""

from tilewright.engine.osrs.demo import colours as c
from tilewright.engine.osrs.demo.animations import PUFFS, billowing
from tilewright.engine.osrs.demo.kit import Mesh, Span, blob, box, join, polygon, post, textured
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.demo.textures import Texture
from tilewright.engine.osrs.shapes import (
    DIAGONAL,
    DIAGONAL_EAVE,
    EAVE,
    EDGED_DIAGONAL,
    FLAT,
    INNER_CORNER,
    INNER_EAVE,
    OUTER_CORNER,
    OUTER_EAVE,
    SLOPE,
)

RISE = 108  # across one tile
TIERS = 3
LIFT = 4  # clears the top of the wall
OVERHANG = 34
SPIRE_STRETCH = 2

_NW, _NE, _SE, _SW = (-64, 64), (64, 64), (64, -64), (-64, -64)
_COVERINGS = {"Slate roof": Texture.SLATES, "Thatched roof": Texture.THATCH}
_FASCIA = 12


def add_roofs(library: Library) -> None:
    """Keys end in a tier, as in "Slate roof 1": each tier is the same models, raised to carry on from the last."""
    library.add("Tiled roof 0", _slopes() | _eaves(), name="Tiled roof", walk_mode=0)
    for name, texture in _COVERINGS.items():
        library.vary(f"{name} 0", "Tiled roof 0", name=name, retexture=((Texture.CLAY_TILES, texture),))
    for name in ("Tiled roof", *_COVERINGS):
        for tier in range(1, TIERS):
            library.vary(f"{name} {tier}", f"{name} 0", name=f"{name}, tier {tier + 1}", offset=(0, -tier * RISE, 0))
    library.vary("Spire 0", "Slate roof 0", name="Spire", scale=(128, 128 * SPIRE_STRETCH, 128))
    library.vary("Spire 1", "Spire 0", name="Spire, tier 2", offset=(0, -RISE * SPIRE_STRETCH, 0))

    stack = textured(Texture.MASONRY, (-26, -26, 0), (26, -26, 0), (26, -26, 260), (-26, -26, 260)).around(4)
    stack += post(c.PALE_STONE, 0, 0, 32, (260, 274)) + post(c.IRON, 0, 0, 18, (274, 274), "t").on_top()
    puff = blob(c.WHITE, 30, 28, 5).translucent(70)
    smoke = join(puff.turned(40 * i).moved(z=280 + 70 * i).labelled(i + 1) for i in range(PUFFS))
    library.add("Chimney", stack + smoke, billowing(280, 70), walk_mode=0, casts_shadow=False)
    library.add("Dormer", _dormer(), walk_mode=0, casts_shadow=False)


def _facet(*corners: tuple[Span, float], size: float = 128) -> Mesh:
    """Each corner is a position and how many rises it stands above the wall."""
    points = [(x, y, LIFT + rises * RISE) for (x, y), rises in corners]
    return textured(Texture.CLAY_TILES, *points, size=size) + polygon(c.WOOD, *points).reversed()


def _slopes() -> dict[int, Mesh]:
    return {
        SLOPE: _facet((_SW, 0), (_SE, 1), (_NE, 1), (_NW, 0)),
        EDGED_DIAGONAL: _facet((_SW, 0), (_SE, 1), (_NE, 0), size=182),
        DIAGONAL: _facet((_SW, 1), (_NE, 1), (_NW, 0), size=182) + _facet((_SW, 1), (_SE, 1), (_NE, 1)),
        INNER_CORNER: _facet((_SW, 1), (_SE, 1), (_NW, 0)) + _facet((_SE, 1), (_NE, 1), (_NW, 0)),
        OUTER_CORNER: _facet((_SW, 0), (_SE, 1), (_NW, 0)) + _facet((_SE, 1), (_NE, 0), (_NW, 0)),
        FLAT: _facet((_SW, 0), (_SE, 0), (_NE, 0), (_NW, 0)),
    }


def _eaves() -> dict[int, Mesh]:
    """They go on the tiles just outside the walls, except the diagonal one, which shares its wall's tile."""
    out = 64 - OVERHANG
    return {
        EAVE: _eave(_SE, _NE, (out, 64), (out, -64)),
        DIAGONAL_EAVE: _eave(_SW, _NE, (64, 64 + OVERHANG), (-64 - OVERHANG, -64), size=230),
        INNER_EAVE: _eave(_SE, _NE, (out, 64), (out, -out)) + _eave(_SW, _SE, (out, -out), (-64, -out)),
        OUTER_EAVE: _eave(_SE, (out, -out), (out, -64)) + _eave(_SE, (64, -out), (out, -out)),
    }


def _eave(*corners: Span, size: float = 128) -> Mesh:
    """The last two corners are the low, outer edge."""
    *upper, left, right = corners
    drop = -OVERHANG / 128
    top = LIFT + drop * RISE
    fascia = polygon(c.TIMBER, (*left, top - _FASCIA), (*right, top - _FASCIA), (*right, top), (*left, top))
    return _facet(*((corner, 0) for corner in upper), (left, drop), (right, drop), size=size) + fascia.two_sided()


def _dormer() -> Mesh:
    """For the lowest tier of a roof that faces south."""
    front = polygon(c.PLASTER, (-40, -44, 0), (40, -44, 0), (40, -44, 100), (0, -44, 138), (-40, -44, 100))
    panes = join(box(c.GLASS, x, (-44, -44), (44, 98), "s") for x in ((-24, -2), (2, 24))).on_top(2)
    frame = box(c.TIMBER, (-30, 30), (-44, -44), (38, 104), "s").on_top()
    cover = textured(Texture.CLAY_TILES, (-54, 58, 88), (-54, -58, 88), (0, -58, 142), (0, 64, 142)).two_sided()
    back = textured(Texture.CLAY_TILES, (-54, 58, 88), (0, 64, 142), (0, 104, 142), size=256)
    half = cover + back
    cheeks = box(c.PLASTER, (-40, 40), (-44, 56), (0, 100), "we")
    return front + frame + panes + cheeks + half + half.scaled(-1, 1, 1).reversed()
