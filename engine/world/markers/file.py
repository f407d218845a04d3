"""Markers as JSON, one to a line."""

from collections.abc import Iterable

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.collection import require_inside
from tilewright.engine.world.markers.marker import Marker, Value

NAME = "tilewright-markers.json"


class MarkerEntry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    kind: str
    at: Index
    size: Index | None = None
    rotation: int = 0
    npc: int | None = None
    properties: dict[str, Value] = {}


def entries_of(markers: Iterable[Marker]) -> list[MarkerEntry]:
    return [
        MarkerEntry(m.name, m.kind, m.at, None if m.size == (1, 1, 1) else m.size, m.rotation, m.npc, {**m.properties})
        for m in markers
    ]


def markers_from(entries: Iterable[MarkerEntry], room: Box) -> tuple[Marker, ...]:
    markers: dict[str, Marker] = {}
    for entry in entries:
        marker = Marker.checked(**msgspec.structs.asdict(entry) | {"size": entry.size or (1, 1, 1)})
        require_inside(marker, room)
        if markers.setdefault(marker.name, marker) is not marker:
            raise TilewrightError(f'Two markers are called "{marker.name}". Rename one.')
    return tuple(markers[name] for name in sorted(markers))
