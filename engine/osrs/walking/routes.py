"""Steps between tiles, and the game's path finding."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.scene.collision import BY_DECORATION, BY_FLOOR, BY_OBJECT
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.flood import UNSEEN, waves

WHOLE_TILE = BY_OBJECT | BY_DECORATION | BY_FLOOR
# In the order in which the game tries them, each with the edges and corner that it crosses on the tile entered.
STEPS = {(-1, 0): 0x08, (1, 0): 0x80, (0, -1): 0x02, (0, 1): 0x20}
STEPS |= {(-1, -1): 0x0E, (1, -1): 0x83, (-1, 1): 0x38, (1, 1): 0xE0}
NEAR_MISS = 10  # how far from a tile that cannot be reached the game looks for another
WAVES_A_LOOK = 16  # between looks at whether the goal has been reached


class Routes:
    """The tiles of a box, numbered. Its outermost tiles are never entered."""

    def __init__(self, box: Box, words: Array) -> None:
        self.box, self.words = box, words
        self.free = words & WHOLE_TILE == 0
        self.free[:, [0, -1]] = self.free[:, :, [0, -1]] = False
        self.offsets = np.array([east * box.shape[2] + north for east, north in STEPS])
        edges = np.where(self.free, words.astype(np.uint8), np.uint8(0xFF)).ravel()
        allowed: dict[tuple[int, int], Array] = {}
        self._moves = np.zeros(len(edges), np.uint8)
        for bit, ((east, north), crossed) in enumerate(STEPS.items()):
            allowed[east, north] = np.roll(edges & crossed == 0, -self.offsets[bit])
            if east and north:
                allowed[east, north] &= allowed[east, 0] & allowed[0, north]
            self._moves |= allowed[east, north].view(np.uint8) << bit
        # For each set of moves, where they lead. One that is not allowed stays where it is.
        self._leads = (np.arange(256)[:, None] >> np.arange(len(STEPS)) & 1) * self.offsets

    def number_of(self, cell: Index) -> int:
        return int(np.ravel_multi_index(tuple(np.subtract(cell, self.box.low)), self.box.shape))

    def cells_of(self, numbers: Array) -> Array:
        return np.stack(np.unravel_index(numbers, self.box.shape), 1) + self.box.low

    def holds(self, cell: Index) -> bool:
        return self.box.grown((0, -1, -1)).holds(cell)

    def free_near(self, cell: Index) -> Index | None:
        near = Box.of_cell(cell).grown((0, NEAR_MISS, NEAR_MISS)).overlap(self.box)
        if near.empty or not len(cells := np.argwhere(self.free[near.within(self.box)]) + near.low):
            return None
        plane, x, y = cells[np.square(cells - cell).sum(1).argmin()].tolist()
        return plane, x, y

    def unseen(self) -> Array:
        return np.full(self.box.volume, UNSEEN, np.int32)

    def onward(self, wave: Array) -> Array:
        leads = self._leads.take(self._moves.take(wave), 0).ravel()
        leads += wave.repeat(len(STEPS))
        return leads

    def path(self, start: Index, goal: Index, ends: Array | None = None) -> Array:
        """The (n, 3) cells stepped on. As in the game, it ends nearby if it must, and is empty if it cannot.

        `ends` are the numbers of tiles that will do in the goal's stead.
        """
        seen, trail = self.unseen(), []
        ends = np.array([self.number_of(goal)] if self.holds(goal) else [], np.intp) if ends is None else ends
        for wave in waves(seen, np.array([self.number_of(start)]), self.onward):
            trail.append(wave)
            if len(trail) % WAVES_A_LOOK == 0 and (seen[ends] != UNSEEN).any():
                break
        reached = ends[seen[ends] != UNSEEN]
        tile = int(reached[seen[reached].argmin()]) if len(reached) else self._nearest(seen, trail, goal)
        # The start is offered first, and then every tile offers all its steps, so a turn tells which step it was.
        steps, turns, offsets = [], seen.data, self.offsets.tolist()
        while tile is not None and turns[tile]:
            steps.append(tile)
            tile -= offsets[(turns[tile] - 1) % len(STEPS)]
        return self.cells_of(np.array(steps[::-1], np.intp))

    def _nearest(self, seen: Array, trail: list[Array], goal: Index) -> int | None:
        near = Box.of_cell(goal).grown((0, NEAR_MISS, NEAR_MISS)).overlap(self.box)
        if near.empty:
            return None
        turns = seen.reshape(self.box.shape)[near.within(self.box)]
        if not len(cells := np.argwhere(turns != UNSEEN) + near.low):
            return None
        lengths = np.searchsorted([seen[wave[0]] for wave in trail], turns[turns != UNSEEN], "right")
        plane, x, y = cells[np.lexsort((lengths, np.square(cells - goal).sum(1)))[0]].tolist()
        return self.number_of((plane, x, y))
