"""The plan of the village, laid out to be seen from the south. Coordinates are tiles from its centre."""

import numpy as np

from tilewright.engine.osrs.demo.buildings import House, build_bridge, build_house, build_tower, enclose, hang_outside
from tilewright.engine.osrs.demo.floors import Paving
from tilewright.engine.osrs.demo.landmarks import add_landmarks
from tilewright.engine.osrs.demo.landscape import corner_grid, distance_to, shape_land, spread
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.demo.nature import add_nature
from tilewright.engine.osrs.demo.props import add_props
from tilewright.engine.osrs.demo.roofs import add_roofs
from tilewright.engine.osrs.demo.site import NORTH, SOUTH, WEST, Plot, Site
from tilewright.engine.osrs.demo.walls import add_walls
from tilewright.engine.osrs.demo.wilds import grow_wilds
from tilewright.engine.osrs.shapes import shapes_of, turned

_INN = House(Plot(-4, 3, 9, 6), ("stone", "white"), "Tiled roof")
_HOUSES = [
    _INN,
    House(Plot(10, 2, 4, 6), ("white", "white"), "Slate roof", (NORTH, SOUTH)),
    House(Plot(16, -2, 6, 4), ("stone", "ochre"), "Tiled roof"),
    House(Plot(-25, -2, 7, 4), ("white",), "Thatched roof", ()),
    House(Plot(10, 14, 4, 5), ("stone", "rose"), "Tiled roof", (NORTH, SOUTH)),
    House(Plot(-2, 17, 7, 4), ("ochre", "ochre"), "Slate roof"),
    House(Plot(13, -13, 5, 4), ("stone",), "Thatched roof", ()),
    House(Plot(-33, 5, 4, 6), ("stone", "rose"), "Slate roof", (NORTH, SOUTH)),
    House(Plot(-6, 28, 7, 4), ("stone",), "Thatched roof", ()),
]
# Half the width of each road, and its route.
_ROADS: list[tuple[float, list[tuple[float, float]]]] = [
    (1.3, [(-15.5, -6.5), (-24, -6.5), (-34, -3), (-46, -8), (-62, -22), (-80, -18), (-100, -26)]),
    (1.3, [(8, -5.5), (22, -5.5), (32, -2), (46, -10), (66, -6), (100, -20)]),
    (1.2, [(7.5, -2), (7.5, 12), (7, 24), (3, 34), (10, 46), (4, 58), (14, 76), (10, 100)]),
    (1.0, [(3, -9), (3, -14), (8, -20), (18, -28), (22, -48), (34, -70), (30, -100)]),
    (0.8, [(7.5, 10), (16, 10), (22, 12), (23, 18)]),
    (0.8, [(7.5, 13), (-2, 13), (-6, 10), (-9.5, 10.5), (-9.5, 13)]),
    (0.7, [(-28, -5), (-31.5, 0), (-31.5, 5)]),
    (0.6, [(-21.5, -6), (-21.5, -2)]),
    (0.6, [(18.5, -5), (18.5, -2)]),
]
_MEADOW = Plot(36, -40, 16, 16)  # left flat and empty, for the user's first house
# Where each kind of thing stands: x, y, and clockwise steps of 45° (or of 90° for ground decorations).
_THINGS = {
    "Fountain": [(2, -6, 0)],
    "Market stall": [(-3, -2, 0), (8, -8, 7)],
    "Bunting": [(-3, 1, 0), (3, 1, 0)],
    "Flower tub": [(1, -7, 0), (5, -7, 1), (1, -3, 2), (5, -3, 3), (1, -10, 0), (5, -10, 1), (-1, 2, 0), (1, 2, 1)],
    "Baker's stall": [(3, -1, 0), (-3, -5, 7)],
    "Fruit stall": [(8, -3, 1)],
    "Barrel": [(-4, -2, 0), (3, 2, 0), (4, 2, 1), (14, 2, 0), (18, -13, 0), (25, 18, 0)],
    "Crate": [(-1, -2, 1), (5, -1, 0), (22, -2, 1), (20, 18, 0)],
    "Bench": [(-2, 2, 0), (-1, -9, 4), (6, -9, 4), (-19, -3, 0), (-4, -15, 6), (0, -15, 2)],
    "Lamp post": [(-5, -9, 0), (-5, -5, 0), (-17, -9, 0), (-17, -5, 0), (11, -4, 0), (9, 1, 0), (5, 11, 0)],
    "Flag": [(-5, -1, 0), (11, -9, 0)],
    "Blue flag": [(-7, 12, 0), (19, 16, 0)],
    "Well": [(-27, -3, 0)],
    "Signpost": [(5, -12, 0), (-29, -7, 0)],
    "Cart": [(13, -3, 1), (18, 13, 0)],
    "Haystack": [(19, -10, 0), (22, -12, 1), (28, 19, 0)],
    "Campfire": [(-2, -15, 0)],
    "Tent": [(-4, -13, 7), (-1, -13, 1)],
    "Lavender": [(x, y, x) for x in range(6, 10) for y in (-13, -14)],
    "Tree stump": [(-2, -17, 0)],
    "Rowing boat": [(-11, -13, 3)],
    "Duck": [(-13, -11, 1), (-12, -10, 0), (-12, 1, 5)],
    "Lily pads": [(-13, -13, 0), (-10, -16, 1), (-10, -2, 2), (-13, -2, 0), (-16, 6, 3)],
    "Sheep": [(-21, -12, 0), (-19, -14, 3), (-25, -13, 1), (-19, -11, 4), (-23, -11, 7), (-18, -16, 5)],
    "Oak": [(23, 1, 0), (-40, -1, 1), (11, 29, 2)],
    "Tree": [(-18, 2, 0), (15, 5, 3), (-31, -11, 2), (-14, 19, 1), (12, 24, 0)],
    "Cherry tree": [(-8, 3, 0), (10, -11, 2), (-28, 2, 1)],
    "Maple": [(-6, 19, 0), (26, -10, 1), (-37, 11, 0)],
    "Poplar": [(15, 15, 0), (15, 18, 1), (28, -1, 0), (31, 1, 1), (34, 0, 2), (4, 26, 0)],
    "Apple tree": [(x, y, x + y) for x in (-34, -37, -40) for y in (-10, -13, -16)],
    "Rose bush": [(-5, 2, 0), (13, 1, 1), (16, -3, 2), (21, -3, 3), (-24, -3, 0), (12, -14, 1), (-12, 12, 0)],
    "Bush": [(-26, 0, 0), (-6, 7, 1), (9, 13, 2), (12, -9, 3)],
}


def build_village() -> Site:
    library = Library()
    for add in (add_nature, add_walls, add_roofs, add_props, add_landmarks):
        add(library)
    site = Site(library)
    river = shape_land(site)
    _lay_streets(site)
    _build(site)
    _farm(site)
    for key, spots in _THINGS.items():
        for x, y, steps in spots:
            shape, rotation = turned(shapes_of(library[key])[0], 0, steps)
            site.place(key, x, y, rotation, shape)
    site.level(_MEADOW)
    site.is_taken[_MEADOW.grown(2).tiles] = True
    grow_wilds(site, river)
    return site


def _lay_streets(site: Site) -> None:
    spread(site, Paving.ROAD, np.minimum.reduce([distance_to(route) - half_width for half_width, route in _ROADS]))
    x, y = corner_grid()
    square = np.hypot((abs(x - 3.5) - 4.5).clip(0), (abs(y + 3.5) - 3.5).clip(0)) - 3
    spread(site, Paving.COBBLES, np.minimum(square, distance_to([(-6, -6.5), (0, -6.5)]) - 1.5))


def _build(site: Site) -> None:
    for house in _HOUSES:
        build_house(site, house)
    build_tower(site, -11, 13)
    _fit_out_inn(site, _INN.plot)
    mill = Plot(21, 18, 4, 4)
    site.level(mill)
    site.place("Windmill", mill.x, mill.y)
    # Last, because its deck is measured from the finished ground.
    build_bridge(site, -16, -8)


def _fit_out_inn(site: Site, inn: Plot) -> None:
    hang_outside(site, "Inn sign", inn.x + 2, inn.y, SOUTH)
    hang_outside(site, "Torch", inn.x + 6, inn.y, SOUTH)
    for x in (inn.x + 2, inn.x + 4, inn.x + 6):
        site.place("Dormer", x, inn.y, plane=2)
    site.pave(Plot(inn.x + 3, inn.y, 3, inn.length), Paving.RED_CARPET)
    for x, y in ((inn.x + 1, inn.y + 1), (inn.x + 7, inn.y + 1), (inn.x + 4, inn.y + 4)):
        site.place("Table", x, y)
        site.place("Chair", x, y + 1)
        site.place("Chair", x + 1, y, 1)
    for x in (inn.x + 3, inn.x + 5):
        site.place("Bed", x, inn.y + 4, plane=1)


def _farm(site: Site) -> None:
    wheat = Plot(25, 6, 10, 9)
    site.pave(wheat, Paving.STUBBLE)
    enclose(site, wheat, "Fence", gate=wheat.side(WEST)[4])
    for x, y in wheat.cells():
        site.place("Wheat", x, y, x + 3 * y)
    site.place("Scarecrow", wheat.x + 4, wheat.y + 4)

    garden = Plot(10, -18, 8, 3)
    site.pave(garden, Paving.FURROWS)
    enclose(site, garden, "Fence", gate=garden.side(NORTH)[5])
    for x, y in garden.cells():
        site.place("Vegetable patch" if x < 14 else "Cabbages", x, y)

    enclose(site, Plot(-28, -17, 11, 8), "Fence", gate=(-23, -10))
    enclose(site, Plot(-8, 25, 11, 9), "Hedge", gate=(-3, 25))
