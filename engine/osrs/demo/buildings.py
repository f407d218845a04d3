"""Putting houses, the tower, the bridge and fences together from their parts."""

from dataclasses import dataclass

import numpy as np

from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.demo.floors import Paving
from tilewright.engine.osrs.demo.landmarks import BRIDGE_SPAN, BRIDGE_WIDTH, DECK_HEIGHTS
from tilewright.engine.osrs.demo.landscape import WATER_LEVEL
from tilewright.engine.osrs.demo.site import EAST, NORTH, SOUTH, WEST, Plot, Site
from tilewright.engine.osrs.demo.walls import TOWER_STOREY
from tilewright.engine.osrs.grid import BRIDGE, UNDER_ROOF
from tilewright.engine.osrs.heights import UNIT
from tilewright.engine.osrs.tools.building_plan import ACROSS, beyond


@dataclass(frozen=True, slots=True)
class House:
    plot: Plot  # four tiles or more each way, and four or six across the ridge
    storeys: tuple[str, ...]  # the style of the walls of each
    roof: str
    gables: tuple[int, ...] = (WEST, EAST)  # none makes a hipped roof
    door: int = SOUTH


def build_house(site: Site, house: House) -> None:
    plot = house.plot
    site.level(plot.grown(1))
    site.is_taken[plot.grown(1).tiles] = True
    for plane, style in enumerate(house.storeys):
        site.pave(plot, Paving.PLANKS, plane)
        site.flags[plane][plot.tiles] |= UNDER_ROOF
        _raise_walls(site, plot, plane, style, house.door if plane == 0 else None)
    _furnish(site, plot, len(house.storeys))
    if house.gables:
        _gabled_roof(site, house)
    else:
        _hipped_roof(site, house)
    # Chimneys are modelled for the second tier of a roof.
    site.place("Chimney", plot.x + plot.width - 2, plot.y + plot.length - 2, plane=len(house.storeys))


def build_tower(site: Site, x: int, y: int) -> None:
    """An octagon, four tiles across, under a spire."""
    plot = Plot(x, y, 4, 4)
    site.level(plot.grown(1))
    site.is_taken[plot.grown(1).tiles] = True
    for plane in (0, 1):
        site.height_bytes[plane + 1][plot.grown(1).corners] = TOWER_STOREY // UNIT
        site.pave(plot, Paving.PLANKS if plane else Paving.FLAGSTONES, plane)
        site.flags[plane][plot.tiles] |= UNDER_ROOF
        for at_x, at_y, edge, is_corner in plot.rim():
            if is_corner:
                _cut_corner(site, at_x, at_y, edge, plane)
            elif (plane, at_x, at_y) == (0, x + 1, y):
                site.place("tower door", at_x, at_y, edge, shapes.STRAIGHT_WALL)
            else:
                site.place("tower wall", at_x, at_y, edge, shapes.STRAIGHT_WALL, plane)
                if plane:
                    hang_outside(site, "Arched window", at_x, at_y, edge, plane)
    hang_outside(site, "Torch", x + 2, y, SOUTH)
    site.place("Ladder", x + 2, y + 3)
    site.place("Trapdoor", x + 2, y + 3, shape=shapes.GROUND_DECORATION, plane=1)
    site.place("Bookcase", x + 1, y + 3, plane=1)

    for at_x, at_y, edge, is_corner in plot.rim():
        site.place("Spire 0", at_x, at_y, edge, shapes.EDGED_DIAGONAL if is_corner else shapes.SLOPE, 2)
        if is_corner:
            site.place("Spire 0", at_x, at_y, edge, shapes.DIAGONAL_EAVE, 2)
        else:
            site.place("Spire 0", *beyond(at_x, at_y, edge)[:2], edge, shapes.EAVE, 2)
    for at_x, at_y, edge, _ in plot.grown(-1).rim():
        site.place("Spire 1", at_x, at_y, edge, shapes.OUTER_CORNER, 2)
    site.place("Pennant", x + 1, y + 1, plane=2)


def build_bridge(site: Site, x: int, y: int) -> None:
    """It runs west to east. Its deck is on plane 1, which the bridge flag makes the plane that is walked on."""
    plot = Plot(x, y, BRIDGE_SPAN, BRIDGE_WIDTH)
    deck = WATER_LEVEL + np.array(DECK_HEIGHTS)[:, None]
    site.height_bytes[1][plot.corners] = deck // UNIT - np.rint(site.ground[plot.corners] / UNIT)
    site.flags[1][plot.tiles] |= BRIDGE
    site.pave(plot, Paving.COBBLES, 1)
    site.place("Bridge", x, y)
    for edge in (NORTH, SOUTH):
        for at_x, at_y in plot.side(edge):
            site.place("Low wall", at_x, at_y, edge, shapes.STRAIGHT_WALL, 1)


def enclose(site: Site, plot: Plot, key: str, gate: tuple[int, int]) -> None:
    for x, y, edge, is_corner in plot.rim():
        site.place("Gate" if (x, y) == gate else key, x, y, edge, shapes.L_WALL if is_corner else shapes.STRAIGHT_WALL)


def hang_outside(site: Site, key: str, x: int, y: int, edge: int, plane: int = 0) -> None:
    site.place(key, *beyond(x, y, edge), shapes.DECORATION, plane)


def _cut_corner(site: Site, x: int, y: int, corner: int, plane: int) -> None:
    site.place("tower wall", x, y, corner, shapes.DIAGONAL_WALL, plane)
    site.place("Banner", x, y, corner, shapes.DOUBLE_DECORATION if plane else shapes.DIAGONAL_DECORATION, plane)
    # Overlay shape 1 covers the south-west half at rotation 0, and the floor must lie opposite the corner.
    tile = Plot(x, y, 1, 1).tiles
    site.overlay_shapes[plane][tile], site.overlay_rotations[plane][tile] = 1, (corner + 3) % 4


def _raise_walls(site: Site, plot: Plot, plane: int, style: str, door: int | None) -> None:
    for edge in range(4):
        _, *middle, corner = plot.side(edge)
        site.place(f"{style} wall", *corner, edge, shapes.L_WALL, plane)
        for i, (x, y) in enumerate(middle):
            key = f"{style} wall" if min(i, len(middle) - 1 - i) % 2 else f"{style} window"
            site.place(
                "Door" if (edge, i) == (door, len(middle) // 2) else key, x, y, edge, shapes.STRAIGHT_WALL, plane
            )


def _furnish(site: Site, plot: Plot, storeys: int) -> None:
    west, south, east, north = plot.x, plot.y, plot.x + plot.width - 1, plot.y + plot.length - 1
    site.place("Fireplace", east - 1, north)
    site.place("Rug", east - 1, north - 1, shape=shapes.GROUND_DECORATION)
    site.place("Table", west + 1, north - 1)
    site.place("Chair", west + 1, north)
    site.place("Barrel", east, south)
    site.place("Shelf", west, south, WEST, shapes.OFFSET_DECORATION)
    site.place("Bed", west, north - 1, plane=storeys - 1)
    if storeys > 1:
        site.place("Ladder", east, north)
        site.place("Trapdoor", east, north, shape=shapes.GROUND_DECORATION, plane=1)
        site.place("Bookcase", west + 1, north, plane=1)
        site.place("Rug", west + 1, north - 1, shape=shapes.GROUND_DECORATION, plane=1)
        site.place("Crate", east, south, plane=1)


def _gabled_roof(site: Site, house: House) -> None:
    plot, plane = house.plot, len(house.storeys)
    for end in house.gables:
        tiles, slope = plot.side(end), (end + 1) % 4
        for i, (x, y) in enumerate(tiles):
            tier = min(i, len(tiles) - 1 - i)
            key = f"{house.storeys[-1]} gable {tier}" + ("" if tier == i else " mirrored")
            site.place(key, x, y, end, shapes.STRAIGHT_WALL, plane)
        for x, y in plot.side(slope):
            site.place(f"{house.roof} 0", *beyond(x, y, slope)[:2], slope, shapes.EAVE, plane)
            step_x, step_y = ACROSS[slope]
            for tier in range(len(tiles) // 2):
                site.place(f"{house.roof} {tier}", x - tier * step_x, y - tier * step_y, slope, shapes.SLOPE, plane)


def _hipped_roof(site: Site, house: House) -> None:
    plot, plane = house.plot, len(house.storeys)
    for x, y, edge, is_corner in plot.grown(1).rim():
        site.place(f"{house.roof} 0", x, y, edge, shapes.OUTER_EAVE if is_corner else shapes.EAVE, plane)
    for tier in range(min(plot.width, plot.length) // 2):
        for x, y, edge, is_corner in plot.grown(-tier).rim():
            site.place(f"{house.roof} {tier}", x, y, edge, shapes.OUTER_CORNER if is_corner else shapes.SLOPE, plane)
