"""Trees, plants, rocks and animals."""

import math

from tilewright.engine.osrs.demo import colours as c
from tilewright.engine.osrs.demo.animations import grazing
from tilewright.engine.osrs.demo.kit import Mesh, blob, box, join, lathe, polygon, post
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.shapes import GROUND_DECORATION

_CHOP = ("Chop down",)


def add_nature(library: Library) -> None:
    _add_trees(library)
    _add_plants(library)
    rock = blob(c.STONE, 52, 44, 5).rough(8).moved(z=12) + blob(c.STONE, 26, 22, 4).rough(4).moved(42, -34, 4)
    library.add("Rock", rock, actions=("Mine",))
    library.vary("Boulder", "Rock", width=2, length=2, scale=(270, 230, 250))
    library.add("Sheep", _sheep(), grazing(34, 54), actions=("Shear",))
    library.add("Duck", _duck(), walk_mode=0, casts_shadow=False)


def _add_trees(library: Library) -> None:
    crown = blob(c.LEAF, 135, 130).moved(z=270) + blob(c.LEAF, 84, 76, 5).moved(72, -52, 205)
    library.add("Tree", _trunk(c.BARK, 22, 200) + crown.rough(11), width=2, length=2, actions=_CHOP)
    library.vary("Maple", "Tree", recolour=((c.LEAF, c.AUTUMN),), mirror=True, scale=(136, 146, 136))
    library.vary("Cherry tree", "Tree", recolour=((c.LEAF, c.BLOSSOM),), scale=(112, 108, 112))
    library.vary("Beech", "Tree", recolour=((c.LEAF, c.PALE_LEAF),), scale=(140, 160, 140))

    boughs = blob(c.DARK_LEAF, 125, 100).moved(120, 0, 290).around(3) + blob(c.LEAF, 150, 125, 7).moved(z=400)
    library.add("Oak", _trunk(c.BARK, 38, 300) + boughs.rough(13), width=3, length=3, actions=_CHOP)

    tiers = join(
        lathe(c.NEEDLES + 3 * tier, 6, (125 - 30 * tier, 80 + 105 * tier), (0, 300 + 90 * tier)).turned(30 * tier)
        for tier in range(3)
    )
    underside = lathe(c.NEEDLES, 6, (0, 90), (125, 80))
    library.add("Pine", lathe(c.BARK, 4, (22, -30), (16, 100)) + underside + tiers, actions=_CHOP)
    library.vary("Tall pine", "Pine", scale=(156, 180, 156), width=2, length=2)

    spire = lathe(c.PALE_LEAF, 5, (0, 90), (66, 170), (58, 320), (0, 480)).rough(7)
    library.add("Poplar", _trunk(c.BARK, 14, 120) + spire, actions=_CHOP)

    apples = join(_gem(c.RED, 13).moved(99 - 13 * (i % 3), 0, 160 + 34 * (i % 3)).turned(52 * i) for i in range(7))
    library.add(
        "Apple tree", _trunk(c.BARK, 16, 140) + blob(c.LEAF, 104, 90, 7).moved(z=185) + apples, actions=("Pick",)
    )
    library.add("Tree stump", _trunk(c.BARK, 26, 36) + lathe(c.PALE_WOOD, 5, (18, 36), (0, 37)))


def _add_plants(library: Library) -> None:
    bush = blob(c.DARK_LEAF, 58, 52, 5).rough(6).moved(z=28)
    library.add("Bush", bush)
    roses = join(_gem(c.BLOSSOM, 10).moved(48 - 14 * (i % 2), 0, 38 + 26 * (i % 2)).turned(61 * i) for i in range(6))
    library.add("Rose bush", bush + roses, actions=("Pick",))

    flowers = join(_flower(26 + i * 11 % 20).moved(*_seed_position(i, 5)) for i in range(5))
    _add_ground_cover(library, "Daisies", flowers)
    for name, colour in (("Poppies", c.RED), ("Buttercups", c.YELLOW), ("Violets", c.VIOLET)):
        library.vary(name, "Daisies", recolour=((c.WHITE, colour),))
    lavender = join(_spike(c.VIOLET + i % 3 * 5, 13, 62).turned(24, "y").turned(72 * i) for i in range(5))
    library.add("Lavender", lathe(c.LEAF, 5, (40, -4), (0, 26)) + lavender.scaled(1.5, 1.5, 1), casts_shadow=False)
    _add_ground_cover(library, "Long grass", _blades(c.PALE_LEAF, 4, 40))
    heads = (_gem(c.BARK, 5).scaled(1, 1, 3).moved(z=84) + _spike(c.LEAF, 3, 84)).moved(22).around(2)
    _add_ground_cover(library, "Reeds", _blades(c.LEAF, 5, 84) + heads)

    ears = join(_spike(c.STRAW + i % 3 * 4, 15, 74 + i * 7 % 22).moved(*_seed_position(i, 8)) for i in range(8))
    library.add("Wheat", ears, walk_mode=0, follow_ground=0, casts_shadow=False, actions=("Pick",))
    heart = lathe(c.PALE_LEAF, 5, (14, 0), (24, 16), (0, 32))
    library.add("Cabbages", heart.moved(30, 30).around(2), walk_mode=0, follow_ground=0, casts_shadow=False)
    pumpkin = blob(c.ORANGE, 30, 22).moved(z=16) + _spike(c.DARK_LEAF, 6, 50)
    library.add("Pumpkin", pumpkin + _blades(c.LEAF, 3, 26), casts_shadow=False, actions=("Pick",))

    library.add("Seedlings", _blades(c.LEAF, 3, 22), walk_mode=0, casts_shadow=False, actions=("Water",))
    library.add_switch("Vegetable patch", "Pumpkin", "Seedlings", "Cabbages")

    pad = lathe(c.LEAF, 6, (22, 3), (0, 3))
    _add_ground_cover(
        library, "Lily pads", pad.moved(-24, 14) + pad.moved(20, -22) + _gem(c.BLOSSOM, 9).moved(20, -22, 9)
    )


def _add_ground_cover(library: Library, name: str, mesh: Mesh) -> None:
    library.add(name, {GROUND_DECORATION: mesh}, walk_mode=0, follow_ground=0, ambient=50, contrast=750)


def _trunk(colour: int, radius: float, height: float) -> Mesh:
    """It starts below the ground, so that it does not hover on a slope."""
    return lathe(colour, 5, (1.4 * radius, -40), (0.7 * radius, height))


def _seed_position(index: int, count: int) -> tuple[float, float]:
    """The golden angle spreads any number of points evenly over a tile."""
    radius = 62 * math.sqrt((index + 0.5) / count)
    return radius * math.cos(2.4 * index), radius * math.sin(2.4 * index)


def _gem(colour: int, radius: float) -> Mesh:
    return lathe(colour, 4, (0, -radius), (radius, 0), (0, radius))


def _spike(colour: int, radius: float, height: float) -> Mesh:
    return lathe(colour, 3, (radius, 0), (0, height))


def _flower(height: float) -> Mesh:
    stem = polygon(c.LEAF, (-4, 0, 0), (4, 0, 0), (0, 0, height)).two_sided()
    return stem + lathe(c.WHITE, 4, (12, height - 3), (0, height + 4))


def _blades(colour: int, count: int, height: float) -> Mesh:
    return polygon(colour, (6, -8, 0), (18, 8, 0), (34, 0, height)).two_sided().around(count)


def _sheep() -> Mesh:
    fleece = blob(c.WHITE, 32, 48).turned(90, "y").rough(3).moved(-6, 0, 52)
    legs = join(post(c.IRON, x, y, 4, (-8, 36), "wesn") for x in (-24, 16) for y in (-13, 13))
    head = box(c.IRON, (32, 62), (-10, 10), (50, 70), "esntb") + box(c.IRON, (38, 45), (-20, 20), (62, 67))
    return fleece + legs + head.labelled(1)


def _duck() -> Mesh:
    body = blob(c.WHITE, 15, 26, 5).turned(-80, "y").moved(z=8) + _gem(c.WHITE, 11).moved(16, 0, 28)
    return body + _spike(c.ORANGE, 5, 14).turned(90, "y").moved(21, 0, 27)
