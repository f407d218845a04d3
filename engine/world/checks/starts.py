"""Where a player starts, which is where reach is measured from."""

from collections.abc import Iterable

from tilewright.engine.world.markers.marker import SPAWN, Marker

START = "Start"


def start_of(markers: Iterable[Marker]) -> Marker | None:
    """Among spawns without an NPC: the one called Start, or else one with "start" or "player" in its name, or any."""

    def rank(marker: Marker) -> tuple[bool, bool, bool]:
        name = marker.name.casefold()
        return name != START.casefold(), "start" not in name, "player" not in name

    return min((marker for marker in markers if marker.kind == SPAWN and marker.npc is None), key=rank, default=None)
