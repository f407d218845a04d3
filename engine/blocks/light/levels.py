"""The light in each cell, for one size of map and one setting of the sky."""

from tilewright.engine.blocks.grid import MOST_LIGHT, LightSettings
from tilewright.engine.blocks.light.boundaries import fallen_sky, shut_sides
from tilewright.engine.blocks.light.bricks import BRICK, SIDE, Bricks, Marks
from tilewright.engine.blocks.light.flood import WORD_BITS, spread
from tilewright.engine.blocks.light.matter import Matter
from tilewright.engine.blocks.light.merging import merged
from tilewright.engine.world.box import Box

_REACH = MOST_LIGHT - 1  # no change is felt further away, once the sky has fallen
_ONE = (1, 1, 1)


class Levels:
    """A change is handled by lighting all within its reach afresh, which treats darkening and brightening alike."""

    def __init__(self, matter: Matter, bounds: Box, settings: LightSettings, changes: Marks) -> None:
        self._matter, self._bounds, self._mode = matter, bounds, settings.mode
        self._reshut, self._unspread = Marks(), Marks()
        self.shut = Bricks(0, changes, self._reshut)
        self.light = Bricks(0xFF if self._mode == "unlit" else settings.sky << 4, changes)  # sky << 4 | tile
        self._fallen = Bricks(settings.sky, self._unspread)
        for grid, marks in (
            (matter.closed, matter.reclosed),
            (matter.dimming, matter.redimmed),
            (matter.glow, matter.reglowed),
        ):
            for key in grid.held:
                marks.add(Box.of_chunk(key, BRICK).overlap(bounds))

    def update(self) -> None:
        matter = self._matter
        reclosed, redimmed, reglowed = matter.reclosed.take(), matter.redimmed.take(), matter.reglowed.take()
        for box in merged(reclosed, 1):
            box = box.grown(_ONE).overlap(self._bounds)
            self.shut.write(box, shut_sides(matter.closed.read(box.grown(_ONE))))
        reshut = self._reshut.take()
        if self._mode == "unlit":
            return
        self._let_sky_fall(reshut + redimmed)
        if self._mode == "sky":
            for box in self._unspread.take():
                self.light.write(box, self._fallen.read(box) * 16)
            return
        for box in reclosed + redimmed + reglowed:
            self._unspread.add(box)
        for box in merged(self._unspread.take(), _REACH + 1):
            self._spread(box.grown((_REACH, _REACH, _REACH)).overlap(self._bounds))

    def _let_sky_fall(self, changed: list[Box]) -> None:
        columns: dict[tuple[int, int], Box] = {}
        for (x, _, z), high in changed:
            column, key = Box((x, 0, z), high), (x // SIDE, z // SIDE)
            columns[key] = column.union(columns.get(key, column))
        for column in columns.values():
            (left, _, front), (right, top, back) = column
            above = self._fallen.read(Box((left, top, front), (right, top + 1, back)))
            self._fallen.write(column, fallen_sky(above, self.shut.read(column), self._matter.dimming.read(column)))

    def _spread(self, box: Box) -> None:
        """Lights a box from the sources in it and from the light just outside it.

        That light may still be stale from another change, but then so is only what that change reaches, whose turn
        is still to come.
        """
        block = box.grown(_ONE).overlap(self._bounds)
        padded = Box(block.low, (*block.high[:2], block.high[2] + -block.shape[2] % WORD_BITS))
        inner, matter = box.within(block), self._matter
        sources = self.light.read(padded)
        sources[inner] = self._fallen.read(box) * 16
        glow, closed, dimming = matter.glow.read(padded), matter.closed.read(padded), matter.dimming.read(padded)
        screens = matter.screens.read(padded) if matter.screens.held else None
        self.light.write(box, spread(sources, glow, screens, closed, dimming, block.shape[2])[inner])
