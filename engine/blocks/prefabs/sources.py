"""A linked prefab's file, as it was when last read."""

from dataclasses import dataclass, field
from pathlib import Path

from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.stamps import Seen
from tilewright.engine.world.box import Box, Index


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    seen: Seen  # it and the prefabs that it links
    prefab: BlockPrefab | None = None
    problem: str | None = None  # why there is no prefab
    warnings: tuple[str, ...] = ()
    _placed: dict[tuple[int, bool], BlockPrefab] = field(default_factory=dict)

    def placed(self, turns: int, mirror: bool) -> BlockPrefab | None:
        if self.prefab and (turns, mirror) not in self._placed:
            self._placed[turns, mirror] = self.prefab.turned(turns, mirror)
        return self._placed.get((turns, mirror))

    def fitted(self, at: Index, turns: int, mirror: bool, bounds: Box) -> BlockPrefab | None:
        """None if it is not loaded or would reach outside the map."""
        stamp = self.placed(turns, mirror)
        return stamp if stamp and (box := Box.of_shape(stamp.size, at)).overlap(bounds) == box else None
