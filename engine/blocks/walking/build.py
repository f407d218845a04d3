"""How large a character is, and what follows from that. Lengths are in cells."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tilewright.engine.blocks.usage import kit_cell_size
from tilewright.engine.world.checks.starts import start_of

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

USUAL_HEIGHT, SHORTEST, TALLEST = 1.6, 0.4, 8.0
METRES_TALL, TALLEST_IN_A_KIT = 1.7, 0.7  # a kit's walls are mostly one cell high


@dataclass(frozen=True)
class Build:
    height: float = USUAL_HEIGHT

    @classmethod
    def of(cls, world: "BlockWorld") -> "Build":
        """The start's property "height" gives it, or else the kit that the map is built from."""
        height = start.properties.get("height") if (start := start_of(world.markers)) else None
        if not isinstance(height, int | float):
            metres = kit_cell_size(world)
            height = min(METRES_TALL / metres, TALLEST_IN_A_KIT) if metres else USUAL_HEIGHT
        return cls(min(max(height, SHORTEST), TALLEST))

    @property
    def scale(self) -> float:
        return self.height / USUAL_HEIGHT

    @property
    def radius(self) -> float:
        return 0.28 * self.scale

    @property
    def step(self) -> float:
        """The highest ledge that it walks onto."""
        return 0.55 * self.scale

    @property
    def jump(self) -> float:
        return 1.15 * self.scale

    @property
    def leap(self) -> float:
        """The widest gap that it jumps at a walk."""
        return 3.0 * self.scale
