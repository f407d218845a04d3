"""How a change to one of a world's values is written as plain data, and made again from that."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from tilewright.engine.ecs.attachments import COMPONENTS, Attachment
from tilewright.engine.world.markers.collection import MARKERS
from tilewright.engine.world.markers.file import MarkerEntry, entries_of, markers_from
from tilewright.engine.world.markers.marker import Marker
from tilewright.engine.world.merging.conflicts import CONFLICTS, Conflict

if TYPE_CHECKING:
    from tilewright.engine.world.world import World


class ValueCodec(NamedTuple):
    """A change that is made twice must give what it gave once."""

    pack: Callable[[Any, Any], Any]  # from before and after. It runs in another thread, so it may use nothing else
    unpack: Callable[[Any, Any, Any], Any]  # the new value, from the world, its present value and what was packed


def frozen(plain: Any) -> Any:
    """With tuples where MessagePack gave lists."""
    return tuple(map(frozen, plain)) if isinstance(plain, list) else plain


def _pack_entries(before: tuple[Any, ...], after: tuple[Any, ...]) -> Any:
    return [entry[:-1] for entry in set(before) - set(after)], list(set(after) - set(before))


def _unpack_entries(_: "World", present: tuple[Any, ...], packed: Any) -> tuple[Any, ...]:
    gone, new = frozen(packed)
    replaced = {*gone, *(entry[:-1] for entry in new)}
    return tuple(sorted([*(entry for entry in present if entry[:-1] not in replaced), *new]))


def _pack_markers(before: tuple[Marker, ...], after: tuple[Marker, ...]) -> Any:
    old, new = ({marker.name: marker for marker in markers} for markers in (before, after))
    changed = (marker for name, marker in new.items() if (was := old.get(name)) is not marker and was != marker)
    return list(old.keys() - new.keys()), entries_of(changed)


def _unpack_markers(world: "World", present: tuple[Marker, ...], packed: Any) -> tuple[Marker, ...]:
    gone, entries = msgspec.convert(packed, tuple[set[str], list[MarkerEntry]])
    markers = {marker.name: marker for marker in (*present, *markers_from(entries, world.markers.room))}
    return tuple(markers[name] for name in sorted(markers.keys() - gone))


def _pack_components(before: frozenset[Attachment], after: frozenset[Attachment]) -> Any:
    return list(before - after), list(after - before)


def _unpack_components(_: "World", present: frozenset[Attachment], packed: Any) -> frozenset[Attachment]:
    gone, new = msgspec.convert(packed, tuple[list[Attachment], list[Attachment]])
    slots = {attachment.slot for attachment in (*gone, *new)}
    return frozenset([*(attachment for attachment in present if attachment.slot not in slots), *new])


def _unpack_conflicts(world: "World", present: tuple[Conflict, ...], packed: Any) -> tuple[Conflict, ...]:
    return msgspec.convert(_unpack_entries(world, present, packed), tuple[Conflict, ...])


# For a sorted tuple of tuples of plain data, each known by all of it but its last item.
ENTRIES = ValueCodec(_pack_entries, _unpack_entries)
SHARED = {
    CONFLICTS: ValueCodec(_pack_entries, _unpack_conflicts),
    MARKERS: ValueCodec(_pack_markers, _unpack_markers),
    COMPONENTS: ValueCodec(_pack_components, _unpack_components),
}


def codecs_of(world: "World") -> dict[str, ValueCodec]:
    """In the order in which changes are made again: the kind's own first, as a marker needs the map's new size."""
    own = world._value_codecs()
    return own | {name: SHARED.get(name, ENTRIES) for name in world.store.values if name not in own}
