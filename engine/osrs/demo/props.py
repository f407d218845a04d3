"""Furniture and the things that stand about outdoors. At rotation 0 they face south."""

from itertools import cycle, pairwise

from tilewright.engine.osrs.demo import colours as c
from tilewright.engine.osrs.demo.animations import FLAG_STRIP_WIDTH, FLAG_STRIPS, FLAMES, flickering, waving
from tilewright.engine.osrs.demo.kit import Mesh, band, blob, box, join, lathe, polygon, post
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.demo.roofs import RISE, SPIRE_STRETCH
from tilewright.engine.osrs.shapes import GROUND_DECORATION

_BUNTING_TILES = 6


def add_props(library: Library) -> None:
    _add_furniture(library)
    _add_market(library)
    _add_fires(library)
    _add_farm(library)
    library.add("Flag", _flag(), waving(), casts_shadow=False)
    library.vary("Blue flag", "Flag", recolour=((c.RED, c.BLUE), (c.YELLOW, c.WHITE)))
    library.vary("Pennant", "Flag", width=2, length=2, walk_mode=0, offset=(0, 170 - 2 * RISE * SPIRE_STRETCH, 0))


def flames(radius: float, height: float) -> Mesh:
    """A yellow heart seen through two translucent tongues, labelled for `flickering`."""
    tongues = ((c.YELLOW, 0.6, 0), (c.ORANGE, 0.85, 90), (c.ORANGE, 1, 130))
    return join(
        lathe(colour, 4, (0.5 * size * radius, 0), (size * radius, 0.25 * size * height), (0, size * height))
        .turned(30 * label)
        .translucent(alpha)
        .labelled(label)
        for label, (colour, size, alpha) in zip(range(1, FLAMES + 1), tongues, strict=True)
    )


def _legs(x: float, y: float, height: float, colour: int = c.WOOD) -> Mesh:
    return join(post(colour, a, b, 5, (0, height), "wesn") for a in (-x, x) for b in (-y, y))


def _add_furniture(library: Library) -> None:
    supper = lathe(c.WHITE, 6, (17, 68), (0, 68)).moved(-16, -8) + post(c.TEAL, 22, 14, 6, (66, 84))
    library.add("Table", _legs(40, 34, 58) + box(c.PALE_WOOD, (-52, 52), (-46, 46), (58, 66)) + supper)
    seat = box(c.PALE_WOOD, (-24, 24), (-24, 24), (34, 40)) + box(c.WOOD, (-24, 24), (18, 24), (40, 92))
    library.add("Chair", _legs(18, 18, 34) + seat, actions=("Sit on",))
    planks = box(c.PALE_WOOD, (-58, 58), (-20, 20), (32, 39)) + box(c.PALE_WOOD, (-58, 58), (18, 24), (50, 74))
    supports = join(post(c.WOOD, x, 24, 4, (0, 70)) for x in (-44, 44))
    library.add("Bench", _legs(44, 14, 32) + planks + supports, actions=("Sit on",))

    bed = box(c.WOOD, (-44, 44), (-100, 96), (0, 28)) + box(c.WOOD, (-44, 44), (96, 106), (0, 78))
    bed += box(c.RED, (-46, 46), (-94, 44), (20, 44)) + box(c.WHITE, (-36, 36), (48, 92), (28, 50))
    library.add("Bed", bed, length=2, actions=("Rest",))

    spines = (c.RED, c.TEAL, c.OCHRE, c.BLUE, c.LEAF)
    books = join(
        box(spines[(i + row * 2) % 5], (x, x + 16), (8, 8), (z, z + 40 - i % 2 * 8), "s")
        for row, z in enumerate((16, 68, 120))
        for i, x in enumerate(range(-44, 44, 18))
    )
    library.add("Bookcase", box(c.TIMBER, (-50, 50), (8, 46), (0, 174)) + books.on_top(), actions=("Search",))

    rungs = join(box(c.PALE_WOOD, (-24, 24), (26, 34), (z, z + 7), "snt") for z in range(30, 280, 40))
    library.add("Ladder", rungs + join(post(c.WOOD, x, 30, 5, (0, 290)) for x in (-28, 28)), actions=("Climb-up",))
    hatch = post(c.WOOD, 0, 0, 44, (0, 3), "t") + post(c.IRON, 0, 0, 36, (0, 3), "t").on_top()
    library.add("Trapdoor", {GROUND_DECORATION: hatch}, walk_mode=0, actions=("Climb-down",))
    rings = ((c.RED, 62), (c.OCHRE, 46), (c.TEAL, 30))
    rug = join(lathe(colour, 8, (radius, 1), (0, 1)).on_top(i) for i, (colour, radius) in enumerate(rings))
    library.add("Rug", {GROUND_DECORATION: rug}, walk_mode=0)


def _add_market(library: Library) -> None:
    library.add("Market stall", _stall(), width=2, actions=("Steal from",))
    library.vary("Baker's stall", "Market stall", recolour=((c.RED, c.BLUE), (c.LEAF, c.STRAW)))
    library.vary("Fruit stall", "Market stall", recolour=((c.RED, c.YELLOW), (c.ORANGE, c.RED)), mirror=True)

    library.add("Bunting", _bunting(), width=_BUNTING_TILES, walk_mode=0, casts_shadow=False)
    tub = lathe(c.WOOD, 6, (28, 0), (38, 36)) + lathe(c.LEAF, 6, (38, 36), (26, 56), (0, 62))
    blooms = lathe(c.RED, 3, (0, 44), (14, 58), (0, 68)).moved(22).around(5)
    library.add("Flower tub", tub + blooms, casts_shadow=False)

    staves = lathe(c.WOOD, 7, (27, 0), (35, 28), (35, 56), (27, 84)) + lathe(c.PALE_WOOD, 7, (27, 84), (0, 84))
    library.add("Barrel", staves + join(lathe(c.IRON, 7, (36, z), (36, z + 6)) for z in (26, 52)), actions=("Search",))
    slats = box(c.PALE_WOOD, (-28, 28), (-36, -36), (8, 62), "s").around(4) + post(c.PALE_WOOD, 0, 0, 28, (0, 70), "t")
    library.add("Crate", post(c.WOOD, 0, 0, 36, (0, 70)) + slats.on_top(), actions=("Search",))

    basin = lathe(c.PALE_STONE, 8, (176, 0), (170, 48), (146, 48), (146, 30)) + lathe(c.WATER, 8, (146, 34), (0, 34))
    bowl = lathe(c.PALE_STONE, 8, (34, 34), (20, 112), (76, 140), (66, 140)) + lathe(c.WATER, 8, (66, 140), (0, 140))
    fall = lathe(c.WATER + 22, 8, (96, 34), (90, 110), (72, 143)).translucent(160)
    jet = flames(20, 84).painted(c.WATER + 30).moved(z=140)
    library.add("Fountain", basin + bowl + fall + jet, flickering(140), width=3, length=3, actions=("Drink from",))

    shaft = lathe(c.STONE, 8, (54, 0), (54, 54), (40, 54), (40, 30)).dappled(6) + lathe(c.GLASS, 8, (40, 32), (0, 32))
    cover = box(c.RED, (-64, 64), (-52, 0), (0, 7), "westb").sloped(0.8).moved(z=182).around(2)
    library.add("Well", shaft + post(c.WOOD, 47, 0, 5, (54, 180)).around(2) + cover, actions=("Draw water",))

    arm = box(c.PALE_WOOD, (-14, 58), (-9, -5), (0, 22))
    signpost = post(c.WOOD, 0, 0, 6, (-10, 160)) + arm.moved(z=128) + arm.turned(150).moved(z=98)
    library.add("Signpost", signpost, actions=("Read",))


def _add_fires(library: Library) -> None:
    logs = box(c.BARK, (-38, 38), (-7, 7), (0, 14)).around(3)
    ring = lathe(c.STONE, 4, (17, -4), (11, 15), (0, 18)).moved(52).around(8)
    library.add("Campfire", logs + ring + flames(34, 104).moved(z=10), flickering(10), ambient=50, actions=("Cook",))

    lamp = lathe(c.IRON, 4, (15, -8), (6, 30), (5, 180), (18, 190), (0, 190)) + lathe(c.IRON, 4, (32, 232), (0, 256))
    lamp += lathe(c.YELLOW, 4, (17, 190), (25, 232)).translucent(110) + flames(11, 32).moved(z=190)
    library.add("Lamp post", lamp, flickering(190), ambient=60, casts_shadow=False)

    hearth = box(c.STONE, (-52, 52), (14, 48), (0, 236)) + box(c.TIMBER, (-58, 58), (-6, 48), (104, 116))
    hearth += box(c.IRON, (-36, 36), (14, 14), (0, 90), "s").on_top() + box(c.PALE_STONE, (-52, 52), (-30, 14), (0, 8))
    library.add("Fireplace", hearth + flames(20, 66).moved(z=8), flickering(8), actions=("Cook",))


def _add_farm(library: Library) -> None:
    stack = lathe(c.STRAW, 7, (84, 0), (92, 56), (60, 124), (0, 168)).rough(4).dappled(4)
    library.add("Haystack", stack + post(c.WOOD, 0, 0, 3, (160, 200)), width=2, length=2, follow_ground=160)

    wheel = lathe(c.TIMBER, 8, (0, -5), (42, -5), (42, 5), (14, 5), (0, 12)).turned(90, "x").moved(0, -54, 40)
    cart = (
        box(c.WOOD, (-84, 64), (-46, 46), (40, 84))
        + wheel.around(2)
        + blob(c.STRAW, 46, 40).scaled(1.6, 1, 1).moved(-10, 0, 94)
    )
    shafts = join(
        box(c.PALE_WOOD, (-4, 4), (-70, 0), (0, 7)).sloped(0.6).turned(90).moved(62, y, 42) for y in (-34, 34)
    )
    library.add("Cart", cart + shafts, width=2, actions=("Search",))

    figure = post(c.WOOD, 0, 0, 4, (-10, 100)) + box(c.BLUE, (-18, 18), (-9, 9), (76, 142))
    figure += box(c.BLUE, (-58, 58), (-7, 7), (122, 138)) + blob(c.ORANGE, 18, 18, 5).moved(z=156)
    library.add("Scarecrow", figure + lathe(c.STRAW, 6, (34, 166), (14, 172), (0, 200)), casts_shadow=False)

    canvas = band(
        (c.WHITE, c.TEAL), [(x, 0, 150) for x in range(-100, 101, 40)], [(x, -96, 0) for x in range(-100, 101, 40)]
    )
    end = polygon(c.WHITE, (100, -96, 0), (100, 96, 0), (100, 0, 150))
    flap = polygon(c.TIMBER, (100, -40, 0), (100, 40, 0), (100, 0, 120)).on_top()
    library.add("Tent", ((canvas + end).around(2) + flap).turned(-90), width=2, length=2, follow_ground=0)

    hull = lathe(c.WOOD, 6, (30, -4), (48, 30), (42, 30)) + lathe(c.PALE_WOOD, 6, (42, 30), (30, 6), (0, 6))
    boat = hull.scaled(2.5, 1, 1) + join(box(c.TIMBER, (x, x + 20), (-37, 37), (20, 26)) for x in (-46, 22))
    library.add("Rowing boat", boat, width=2, casts_shadow=False, actions=("Board",))


def _stall() -> Mesh:
    counter = box(c.WOOD, (-104, 104), (-44, 20), (0, 62)) + _legs(108, 50, 164, c.TIMBER)
    goods = join(
        blob(colour, 24, 16, 5).moved(x, -18, 70) for x, colour in ((-66, c.LEAF), (0, c.ORANGE), (66, c.OCHRE))
    )
    hem, eave, ridge = ([(x, y, z) for x in range(-119, 120, 34)] for y, z in ((-58, 142), (-58, 160), (0, 196)))
    awning = band((c.RED, c.WHITE), ridge, eave) + band((c.RED, c.WHITE), eave, hem)
    return counter + goods + awning.two_sided().around(2)


def _bunting() -> Mesh:
    reach = 64 * _BUNTING_TILES - 24
    cord = [(x, 0, 210 + 56 * (x / reach) ** 2) for x in range(-reach, reach + 1, 60)]
    dyes = cycle((c.RED, c.YELLOW, c.BLUE, c.WHITE))
    pennants = join(polygon(next(dyes), a, (a[0] + 30, 0, a[2] - 56), b) for a, b in pairwise(cord))
    return pennants.two_sided() + post(c.TIMBER, reach, 0, 5, (-10, 280)).around(2)


def _flag() -> Mesh:
    pole = lathe(c.WHITE, 4, (7, -10), (4, 400)) + blob(c.YELLOW, 10, 10, 4).moved(z=406)
    edges = [(i * FLAG_STRIP_WIDTH, 40 - 4 * i) for i in range(FLAG_STRIPS + 1)]

    def stripe(colour: int, top: float, bottom: float) -> Mesh:
        upper, lower = ([(x, 0, 350 + share * half) for x, half in edges] for share in (top, bottom))
        return band((colour,), upper, lower)

    cloth = stripe(c.RED, 1, 0.3) + stripe(c.YELLOW, 0.3, -0.3) + stripe(c.RED, -0.3, -1)
    return pole + cloth.two_sided().jointed(FLAG_STRIP_WIDTH)
