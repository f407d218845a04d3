"""Where the piece in hand goes as an object."""

import numpy as np

from tilewright.editor.blocks.building.aim import AXES, CLEARANCE, UP, Aim, index, rows_at
from tilewright.editor.blocks.building.forms import (
    Form,
    are_walls,
    extent_of,
    extents_of,
    fences_of,
    form_of,
    stands_on_lines,
)
from tilewright.editor.blocks.hand import Hand, Snap
from tilewright.engine.arrays import Array, mix
from tilewright.engine.blocks.objects import with_offsets
from tilewright.engine.blocks.sides import AXIS_SIDES, BOTTOM, TOP
from tilewright.engine.blocks.tileset import snap_offset, surface_offset, turns_against
from tilewright.engine.blocks.tools import drawing, joining
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.world.box import Box

USUAL = {Form.WALL: Snap.EDGE, Form.POST: Snap.CORNER, Form.SPAN: Snap.FACE}
USUAL |= dict.fromkeys((Form.FIXTURE, Form.PROP), Snap.SURFACE)
NOTCHES = 16  # places across a cell on a surface, so that things can be lined up
GRAZE = 0.25  # of a cell, that a drag must cover to put a wall there


def snap_for(world: BlockWorld, hand: Hand, aim: Aim | None) -> Snap:
    if hand.snap is not Snap.AUTO:
        return hand.snap
    form = form_of(world.pieces[hand.number])
    # Only tiles join. A kit's walls stay on the edges of its floors, which fill the cells.
    if joining.family_of(world.pieces, hand.number) and not world.tileset.definition(world.name_of(hand.number)).kit:
        return Snap.CELL
    if aim and aim.faces_up and form is Form.FIXTURE:
        return Snap.EDGE
    if aim and aim.faces_up and form is Form.BLOCK and aim.form is Form.FLOOR:
        return Snap.FACE  # as a tile it would take the floor's place
    return USUAL.get(form, Snap.CELL)


def snapped(world: BlockWorld, hand: Hand, aim: Aim, snap: Snap) -> Array:
    """The one object that a click makes."""
    piece, cell = world.pieces[hand.number], _cell_of(aim)
    within, facing = aim.point - cell - 0.5, AXIS_SIDES[aim.axis][aim.sign < 0]
    nearest = {axis: AXIS_SIDES[axis][int(within[axis] > 0)] for axis in range(3) if axis != aim.axis}
    if snap is Snap.EDGE and (aim.axis == UP or form_of(piece) is Form.WALL):
        across = aim.axis if aim.axis != UP else 0 if abs(within[0]) > abs(within[2]) else 2
        if aim.form is Form.WALL and aim.row is not None:
            across = int(fences_of(world, aim.row)[0, 3])
        return _on_edge(world, hand, cell, across, bool(within[across] > 0))
    turns = turns_against(piece, facing)
    turns = hand.rotation if turns is None else turns
    if snap is Snap.SURFACE:
        x, y, z = np.where(AXES[aim.axis], within, np.round(within * NOTCHES) / NOTCHES).tolist()
        if aim.axis != UP:  # on a wall, it stays above the floor
            y = max(y, float(np.ptp(extent_of(piece)[:, UP])) / 2 - 0.5)
        return _row(hand, cell, turns, surface_offset(piece, turns, (x, y, z), facing))
    sides = facing
    if snap is not Snap.FACE:
        ways = sorted(nearest, key=lambda axis: -abs(within[axis]))
        sides += sum(nearest[axis] for axis in ways[: 1 if snap is Snap.EDGE else 2])
    if form_of(piece) is Form.POST:
        sides &= ~TOP
    return _row(hand, cell, turns, snap_offset(piece, turns, sides, _inset(world, hand, cell, sides)))


def run_of(world: BlockWorld, hand: Hand, aim: Aim, snap: Snap, travel: Array) -> Array:
    """The objects that a drag makes: a straight run along an edge, or else one for each cell on the way."""
    first = snapped(world, hand, aim, snap)
    if np.abs(travel).max() < 0.5:
        return first
    if snap is not Snap.EDGE or (aim.axis != UP and form_of(world.pieces[hand.number]) is not Form.WALL):
        return repeated(first, drawing.line((0, 0, 0), index(np.round(travel))))
    lengthwise = 0 if abs(travel[0]) > abs(travel[2]) else 2
    across, cell = 2 - lengthwise, _cell_of(aim)
    low, high = sorted((aim.point[lengthwise], aim.point[lengthwise] + travel[lengthwise]))
    places = np.arange(np.floor(low + GRAZE), max(np.floor(high - GRAZE), np.floor(low + GRAZE)) + 1, dtype=np.intp)
    cell[lengthwise] = places[len(places) // 2]
    far = bool(aim.point[across] - cell[across] > 0.5)
    middle = _on_edge(world, hand, cell, across, far)
    if aim.form is Form.WALL and aim.faces_up:
        # A run from the top of a wall is a storey above only where there is a wall to stand on.
        below = _on_edge(world, hand, cell - AXES[UP], across, far)
        middle = middle if spots_of(world, below)[0] in spots_of(world, objects_near(world, below)) else below
    return repeated(middle, np.outer(places - cell[lengthwise], AXES[lengthwise]))


def walls_around(world: BlockWorld, hand: Hand, box: Box) -> Array:
    """A wall on each outer edge of a box, facing in."""
    low, last, runs = np.array(box.low), np.subtract(box.shape, 1), []
    for across in (0, 2):
        for far in (False, True):
            corner = _against(world, hand, low + last * AXES[across] * far, AXIS_SIDES[across][far])
            runs.append(repeated(corner, drawing.box((0, 0, 0), index(last * (1 - AXES[across])))))
    return np.concatenate(runs)


def repeated(row: Array, steps: Array) -> Array:
    rows = np.repeat(row, len(steps))
    for axis, column in enumerate("xyz"):
        rows[column] += steps[:, axis]
    return rows


def objects_near(world: BlockWorld, rows: Array) -> Array:
    return world.rows_in(Box.around(world.cells_of(rows)).grown((1, 1, 1)))


def spots_of(world: BlockWorld, rows: Array) -> Array:
    """A number for each object, equal where two cannot both stay: walls on one edge, or one piece in one place."""
    middles, walls = extents_of(world, rows).mean(1), are_walls(world, rows)
    spots = mix(rows["id"], *np.round(middles * NOTCHES / 2).astype(np.int64).T)
    fences = fences_of(world, rows[walls])
    across = AXES[fences[:, 3]]
    # A wall stands on its line, or on one side of it.
    side = np.sign(np.round(((middles[walls] - fences[:, :3]) * across).sum(1) * NOTCHES))
    quarter = np.round((middles[walls] * across[:, ::-1]).sum(1) * 4)
    spots[walls] = mix(*fences.T, side.astype(np.int64), quarter.astype(np.int64))
    return spots


def _cell_of(aim: Aim) -> Array:
    """A surface may lie anywhere in a cell, unlike the faces that tiles are put against."""
    if aim.form is Form.FLOOR or aim.row is None:
        return np.array(aim.cell)
    return np.floor(aim.point + AXES[aim.axis] * aim.sign * CLEARANCE).astype(np.intp)


def _on_edge(world: BlockWorld, hand: Hand, cell: Array, across: int, far: bool) -> Array:
    beyond = cell + AXES[across] * (1 if far else -1)
    # A wall on the line is the same from both cells. It joins the one with a floor, to be copied with its room.
    if stands_on_lines(world.pieces[hand.number]) and _welcome(world, beyond) > _welcome(world, cell):
        cell, far = beyond, not far
    return _against(world, hand, cell, AXIS_SIDES[across][far])


def _welcome(world: BlockWorld, cell: Array) -> int:
    if not world.bounds.holds(index(cell)):
        return 0
    number = int(world.tiles[index(cell)])
    return 2 if number and form_of(world.pieces[number]) is Form.FLOOR else 1


def _against(world: BlockWorld, hand: Hand, cell: Array, side: int) -> Array:
    piece = world.pieces[hand.number]
    form, turns = form_of(piece), turns_against(piece, side)
    turns = hand.rotation if turns is None else (turns + 2 * (hand.reversed and form is Form.WALL)) % 4
    sides = side if form in (Form.WALL, Form.FIXTURE) else side | BOTTOM
    return _row(hand, cell, turns, snap_offset(piece, turns, sides, _inset(world, hand, cell, side)))


def _inset(world: BlockWorld, hand: Hand, cell: Array, sides: int) -> float:
    """How far the walls on these sides reach into a cell, for a piece that must stand clear of them."""
    if form_of(world.pieces[hand.number]) in (Form.WALL, Form.POST):
        return 0
    rows = world.rows_in(Box.of_cell(index(cell)).grown((1, 0, 1)))
    walls = rows[are_walls(world, rows)]
    fences, extents, reach = fences_of(world, walls), extents_of(world, walls) - cell, 0.0
    for across in (0, 2):
        for far, side in enumerate(AXIS_SIDES[across]):
            there = extents[(fences == (*(cell + AXES[across] * far), across)).all(1) & bool(sides & side), :, across]
            reach = (1 - there[:, 0] if far else there[:, 1]).max(initial=reach)
    return float(reach)


def _row(hand: Hand, cell: Array, turns: int, offset: tuple[float, float, float]) -> Array:
    return with_offsets(rows_at(cell[None], hand.number, turns, hand.tint), np.array([offset]))
