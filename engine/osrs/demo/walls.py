"""Walls, fences and what hangs on them. All stand on the west edge of their tile, with the outside to the west."""

import math
from collections.abc import Callable
from functools import partial

from tilewright.engine.osrs.demo import colours as c
from tilewright.engine.osrs.demo.animations import flickering
from tilewright.engine.osrs.demo.kit import Mesh, Span, box, join, lathe, polygon, post, textured
from tilewright.engine.osrs.demo.library import UNNAMED, Library
from tilewright.engine.osrs.demo.props import flames
from tilewright.engine.osrs.demo.roofs import LIFT, OVERHANG, RISE, TIERS
from tilewright.engine.osrs.demo.textures import Texture
from tilewright.engine.osrs.heights import STOREY
from tilewright.engine.osrs.shapes import DECORATION, DIAGONAL_WALL, L_WALL, SQUARE_POST, STRAIGHT_WALL, TRIANGLE_POST

TOWER_STOREY = 360

_OUTSIDE, _INSIDE = -64, -48
_ALONG = (-64, 64)
# Plaster and shutters for each style of timber framing besides the first.
_LIMEWASHES = {"ochre": (c.OCHRE, c.BLUE), "rose": (c.ROSE, c.WHITE)}


def add_walls(library: Library) -> None:
    """Each style of house has a wall, a window and gables, with keys such as "stone wall" and "rose gable 1"."""
    frame = _slab(partial(polygon, c.PLASTER), c.TIMBER, STOREY) + _framing()
    brace = polygon(c.TIMBER, *_on_wall((-38, 96), (-56, 96), (38, 222), (56, 222))).on_top()
    masonry = _slab(partial(textured, Texture.MASONRY), c.PALE_STONE, STOREY)
    parts = {
        "white wall": _wall_set(frame + brace, c.TIMBER, STOREY),
        "white window": {STRAIGHT_WALL: frame + _window()},
        "stone wall": _wall_set(masonry, c.PALE_STONE, STOREY),
        "stone window": {STRAIGHT_WALL: masonry + _window()},
    }
    for tier in range(TIERS):
        parts[f"white gable {tier}"] = {STRAIGHT_WALL: _gable(partial(polygon, c.PLASTER), tier) + _gable_beams(tier)}
        parts[f"stone gable {tier}"] = {STRAIGHT_WALL: _gable(partial(textured, Texture.MASONRY), tier)}
    for key, meshes in parts.items():
        library.add(key, meshes, name="Window" if "window" in key else UNNAMED)
        if key.startswith("white"):
            for style, (plaster, shutters) in _LIMEWASHES.items():
                recolour = (c.PLASTER, plaster), (c.TEAL, shutters)
                library.vary(key.replace("white", style), key, name=library[key].name, recolour=recolour)
    for key in [key for key in library.ids if "gable" in key]:
        library.vary(f"{key} mirrored", key, name=UNNAMED, mirror=True)
    library.vary("tower wall", "stone wall", name=UNNAMED, scale=(128, 128 * TOWER_STOREY // STOREY, 128))
    library.add("Door", {STRAIGHT_WALL: _door()}, actions=("Open",))
    library.vary("tower door", "Door", name="Large door", scale=library["tower wall"].scale)
    _add_boundaries(library)
    _add_decorations(library)


def _add_boundaries(library: Library) -> None:
    rails = join(box(c.PALE_WOOD, (-63, -57), _ALONG, (z, z + 11), "wet") for z in (24, 54))
    stakes = [post(c.WOOD, -60, y, 7, (-10, 82)) for y in (-60, 60)]
    fence = rails + stakes[0]
    shapes = {STRAIGHT_WALL: fence, L_WALL: fence + stakes[1], SQUARE_POST: stakes[1], DIAGONAL_WALL: _diagonal(fence)}
    library.add("Fence", shapes, follow_ground=0, blocks_projectiles=False, casts_shadow=False)
    bars = join(post(c.WHITE, -60, y, 5, (10, 84 - abs(y) // 3)) for y in (-39, -13, 13, 39))
    library.add("Gate", {STRAIGHT_WALL: fence + stakes[1] + bars}, follow_ground=0, actions=("Open",))

    low = _slab(partial(textured, Texture.MASONRY), c.PALE_STONE, 44)
    low += box(c.PALE_STONE, (-68, -44), _ALONG, (44, 56)) + box(c.STONE, (_OUTSIDE, _INSIDE), _ALONG, (0, 44), "sn")
    library.add("Low wall", _wall_set(low, c.PALE_STONE, 66), follow_ground=0, casts_shadow=False)

    # The ends meet those of the next hedge, and shared lighting then hides them and smooths the joint.
    hedge = lathe(c.DARK_LEAF, 6, (0, -64), (44, -64), (44, 64), (0, 64)).turned(90, "x").scaled(0.7, 1, 1.3)
    hedge = hedge.moved(-56, 0, 30).smooth()
    library.add("Hedge", {STRAIGHT_WALL: hedge, L_WALL: hedge}, follow_ground=0, shares_light=True, contrast=500)


def _add_decorations(library: Library) -> None:
    """These face east, from the face of a wall on their west."""
    torch = lathe(c.TIMBER, 4, (3, 104), (8, 150), (0, 150)) + box(c.IRON, (-18, 0), (-3, 3), (124, 130))
    torch += flames(13, 44).moved(z=150)
    library.add("Torch", {DECORATION: torch.moved(-46)}, flickering(150, x=-46), walk_mode=0, ambient=60)

    cloth = polygon(c.RED, (-61, 0, 70), (-61, 30, 100), (-61, 30, 230), (-61, -30, 230), (-61, -30, 100))
    emblem = polygon(c.YELLOW, (-61, 0, 130), (-61, 18, 160), (-61, 0, 190), (-61, -18, 160)).on_top()
    library.add("Banner", {DECORATION: cloth + emblem + box(c.TIMBER, (-64, -56), (-38, 38), (228, 236))}, walk_mode=0)

    arch = [(-63, -20, 130), (-63, 20, 130), (-63, 20, 220), (-63, 0, 248), (-63, -20, 220)]
    sill = box(c.PALE_STONE, (-64, -52), (-28, 28), (120, 130), "esnt")
    library.add("Arched window", {DECORATION: polygon(c.GLASS, *arch) + sill}, walk_mode=0)

    jars = join(post(colour, -50, y, 7, (136, 158)) for y, colour in ((-26, c.TEAL), (0, c.OCHRE), (26, c.RED)))
    library.add("Shelf", {DECORATION: box(c.WOOD, (-64, -36), (-44, 44), (130, 136)) + jars}, walk_mode=0)

    sign = box(c.IRON, (-64, 24), (-3, 3), (214, 220)) + box(c.TEAL, (-44, 16), (-3, 3), (154, 208))
    tankard = box(c.YELLOW, (-26, -2), (-3, 3), (166, 196), "sn").on_top()
    library.add("Inn sign", {DECORATION: sign + tankard}, walk_mode=0, actions=("Read",))


def _on_wall(*points: Span, x: float = _OUTSIDE) -> list[tuple[float, float, float]]:
    return [(x, y, z) for y, z in points]


def _panel(colour: int, y: Span, z: Span, x: float = _OUTSIDE) -> Mesh:
    return box(colour, (x, x), y, z, "w").on_top()


def _slab(surface: Callable[..., Mesh], top_colour: int, height: int) -> Mesh:
    outline = (64, 0), (-64, 0), (-64, height), (64, height)
    top = box(top_colour, (_OUTSIDE, _INSIDE), _ALONG, (0, height), "t")
    return surface(*_on_wall(*outline)) + surface(*_on_wall(*outline[::-1], x=_INSIDE)) + top


def _wall_set(wall: Mesh, post_colour: int, height: int) -> dict[int, Mesh]:
    wedge = lathe(post_colour, 3, (14, 0), (14, height), (0, height)).turned(45).moved(-58, 58)
    corner = post(post_colour, -57, 57, 11, (0, height))
    # Each half of an L has the corner at its south end.
    return {
        STRAIGHT_WALL: wall,
        TRIANGLE_POST: wedge,
        L_WALL: wall + corner.moved(y=-114),
        SQUARE_POST: corner,
        DIAGONAL_WALL: _diagonal(wall),
    }


def _diagonal(wall: Mesh) -> Mesh:
    """As thick as the game expects when it offsets a decoration."""
    return wall.moved(-_OUTSIDE).scaled(math.sqrt(0.5), math.sqrt(2), 1).turned(-45)


def _framing() -> Mesh:
    beams = join(_panel(c.TIMBER, _ALONG, z) for z in ((0, 14), (84, 96), (222, STOREY)))
    return beams + join(_panel(c.TIMBER, y, (14, 222)) for y in ((-64, -57), (57, 64)))


def _window() -> Mesh:
    frame = box(c.TIMBER, (-68, -44), (-32, 32), (96, 190))
    panes = join(_panel(c.GLASS, y, z, -68) for y in ((-26, -2), (2, 26)) for z in ((102, 141), (145, 184)))
    inner_pane = box(c.WATER, (-44, -44), (-26, 26), (102, 184), "e").on_top()
    shutters = join(box(c.TEAL, (-67, -64), y, (98, 188), "wt") for y in ((-54, -32), (32, 54)))
    trough = box(c.WOOD, (-84, -64), (-34, 34), (76, 94), "wsn") + box(c.LEAF, (-84, -64), (-34, 34), (76, 94), "t")
    blooms = join(lathe(c.RED, 3, (12, 94), (0, 112)).moved(-76, y) for y in (-22, 0, 22))
    return frame + panes + inner_pane + shutters + trough + blooms


def _door() -> Mesh:
    surround = box(c.TIMBER, (-66, -46), _ALONG, (0, STOREY), "wet")
    boards = join(
        box(c.WOOD + 4 * (i % 2), (-66, -46), (y, y + 21), (6, 176 if i in (0, 3) else 190), "we")
        for i, y in enumerate(range(-42, 42, 21))
    )
    iron = join(_panel(c.IRON, (-42, 14), (z, z + 8), -66) for z in (40, 140)).on_top(2)
    knob = box(c.YELLOW, (-72, -40), (24, 32), (88, 96))
    return surround + boards.on_top() + iron + knob + box(c.PALE_STONE, (-96, -64), (-52, 52), (0, 10))


def _gable(surface: Callable[..., Mesh], tier: int) -> Mesh:
    """The wall under one tile of a roof that rises to the north, and the board along the roof's edge."""
    low, high = LIFT + tier * RISE, LIFT + (tier + 1) * RISE
    wall = surface(*_on_wall((64, 0), (-64, 0), (-64, low), (64, high))).two_sided()
    board = box(c.TIMBER, (-86, -58), (-64 - OVERHANG * (tier == 0), 64), (-14, 6), "westb")
    return wall + board.sloped(RISE / 128).moved(z=(low + high) / 2)


def _gable_beams(tier: int) -> Mesh:
    beams = _panel(c.TIMBER, (57, 64), (0, (tier + 1) * RISE))
    if tier:
        beams += _panel(c.TIMBER, (-64, -57), (0, tier * RISE)) + _panel(c.TIMBER, _ALONG, (RISE - 12, RISE))
        beams += _panel(c.GLASS, (26, 57), (28, RISE - 12))
    return beams
