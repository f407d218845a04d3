"""A world's markers. They are one immutable value of its store, which is all that undo needs."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import attrgetter, is_
from typing import TYPE_CHECKING, Any

from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import near_miss, unused_name
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.marker import Marker, Value

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

MARKERS = "markers"
PLACE_IN_AT = {"x": 0, "y": 1, "z": 2, "plane": 2}


class Markers:
    """Iterates in order of name, over a snapshot. Wherever a marker is taken, so is its name."""

    def __init__(self, world: "World") -> None:
        self._world = world
        self._axes = [PLACE_IN_AT[column] for column in world.cell_columns]
        self._index: tuple[object, dict[str, Marker]] = (), {}
        world.store.values[MARKERS] = ()

    @property
    def all(self) -> tuple[Marker, ...]:
        """The same tuple for as long as nothing changes."""
        return self._world.store.values[MARKERS]

    @property
    def room(self) -> Box:
        """Where markers can be, along the axes of `at`."""
        a, b, c = (self._world.bounds.high[self._axes.index(axis)] for axis in range(3))
        return Box.of_shape((a, b, c))

    def __iter__(self) -> Iterator[Marker]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name()

    def __getitem__(self, which: Marker | str) -> Marker:
        name = which.name if isinstance(which, Marker) else which
        if not isinstance(name, str) or (marker := self.get(name)) is None:
            remedy = near_miss(str(name), self._by_name()) or "It may have been renamed or removed."
            raise TilewrightError(f"There is no marker called {name!r:.80}. {remedy}")
        return marker

    def get(self, name: str) -> Marker | None:
        return self._by_name().get(name)

    def add(
        self,
        kind: str,
        at: Sequence[int],
        size: Sequence[int] = (1, 1, 1),
        *,
        name: str | None = None,
        rotation: int = 0,
        npc: int | None = None,
        properties: Mapping[str, Value] | None = None,
    ) -> Marker:
        """Without a name, it is called after its kind, with a number if need be."""
        name = unused_name(str(kind).capitalize(), self._by_name()) if name is None else name
        return self._put(Marker.checked(name, kind, at, size, rotation, npc, properties or {}), None)

    def change(self, which: Marker | str, **changes: Any) -> Marker:
        """Gives it other values for any of the arguments of `add`. `properties` replaces them all."""
        fields = vars(old := self[which])
        for unknown in changes.keys() - fields.keys():
            raise TilewrightError(f'A marker has no "{unknown}". Use any of: {", ".join(fields)}.')
        return self._put(Marker.checked(**fields | changes), old)

    def remove(self, which: Marker | str) -> None:
        self._world._require_editing()
        self._world.store.set_value(MARKERS, self._without(self[which]))

    def cells_of(self, marker: Marker) -> Box:
        """Its box as layers are indexed."""
        (a, b, c), (d, e, f) = ([corner[axis] for axis in self._axes] for corner in marker.box)
        return Box((a, b, c), (d, e, f))

    def follow_resize(self, shift: Index) -> None:
        """Moves them all, cuts them to the world's new bounds, and drops those with nothing left."""
        room = self.room
        cut = ((marker, marker.box.moved(shift).overlap(room)) for marker in self)
        kept = (replace(marker, at=box.low, size=box.shape) for marker, box in cut if not box.empty)
        self._world.store.set_value(MARKERS, tuple(kept))

    def _by_name(self) -> dict[str, Marker]:
        if self._index[0] is not self.all:
            self._index = self.all, {marker.name: marker for marker in self.all}
        return self._index[1]

    def _without(self, marker: Marker) -> tuple[Marker, ...]:
        place = bisect_left(self.all, marker.name, key=attrgetter("name"))
        return self.all[:place] + self.all[place + 1 :]

    def _put(self, marker: Marker, old: Marker | None) -> Marker:
        self._world._require_editing()
        require_inside(marker, self.room)
        if self.get(marker.name) not in (None, old):
            raise TilewrightError(f'There is already a marker called "{marker.name}". Choose another name.')
        others = self._without(old) if old else self.all
        place = bisect_left(others, marker.name, key=attrgetter("name"))
        self._world.store.set_value(MARKERS, (*others[:place], marker, *others[place:]))
        return marker


def differing(before: tuple[Marker, ...], after: tuple[Marker, ...]) -> set[Marker]:
    """Those in only one of them. The ends that they share are passed over, since hashing thousands slows a drag."""
    head = sum(takewhile(bool, map(is_, before, after)))
    before, after = before[head:][::-1], after[head:][::-1]
    tail = sum(takewhile(bool, map(is_, before, after)))
    return set(before[tail:]) ^ set(after[tail:])


def require_inside(marker: Marker, room: Box) -> None:
    if marker.box.overlap(room) != marker.box:
        raise TilewrightError(
            f'The marker "{marker.name}" at {marker.at} with size {marker.size} reaches outside the world, '
            f"which has size {room.shape}. Move it, or make it smaller."
        )
