"""How large a character is, and what follows from that. Lengths are in cells."""

from collections.abc import Iterable
from dataclasses import dataclass

from tilewright.engine.world.checks.starts import start_of
from tilewright.engine.world.marker import Marker

USUAL_HEIGHT, SHORTEST, TALLEST = 1.6, 0.4, 8.0


@dataclass(frozen=True)
class Build:
    height: float = USUAL_HEIGHT

    @classmethod
    def of(cls, markers: Iterable[Marker]) -> "Build":
        """The start's property "height" gives it, for kits of another scale."""
        height = start.properties.get("height") if (start := start_of(markers)) else None
        return cls(min(max(height, SHORTEST), TALLEST)) if isinstance(height, int | float) else cls()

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
