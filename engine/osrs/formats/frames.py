"""Animation bases, which list operations on labelled vertices, and frames, which give those operations values."""

from msgspec import Struct

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import Reader, pack, pack_signed_smart

_PIVOT = 0
_SCALE = 3


class Base(Struct, frozen=True):
    types: tuple[int, ...]
    labels: tuple[tuple[int, ...], ...]


class Frame(Struct, frozen=True):
    """The slots of the base to apply, ascending and with implied pivots included, and the values of each."""

    base: int
    slots: tuple[int, ...]
    values: tuple[tuple[int, int, int], ...]


def decode_base(data: bytes) -> Base:
    """A skeleton after the labels is left to `decode_skeleton`."""
    reader = Reader(data)
    count = reader.u8()
    types, label_counts = reader.take(count), reader.take(count)
    return Base(tuple(types), tuple(tuple(reader.take(label_count)) for label_count in label_counts))


def encode_base(base: Base) -> bytes:
    if len(base.types) != len(base.labels):
        raise TilewrightError("an animation base needs one list of labels for each slot")
    values = [len(base.types), *base.types, *map(len, base.labels), *(label for slot in base.labels for label in slot)]
    return pack(f"{len(values)}B", *values)


def frame_base_id(data: bytes) -> int:
    return Reader(data).u16()


def decode_frame(data: bytes, base: Base) -> Frame:
    reader = Reader(data)
    base_id = reader.u16()
    masks = reader.take(reader.u8())
    if len(masks) > len(base.types):
        raise TilewrightError(f"the frame has {len(masks)} slots, but its base has only {len(base.types)}")
    applied: dict[int, tuple[int, int, int]] = {}
    skipped_pivot = None
    for slot, (mask, slot_type) in enumerate(zip(masks, base.types, strict=False)):
        if mask:
            if slot_type != _PIVOT and skipped_pivot is not None:
                applied[skipped_pivot] = (0, 0, 0)
            skipped_pivot = None
            default = _default_value(slot_type)
            applied[slot] = (
                reader.signed_smart() if mask & 1 else default,
                reader.signed_smart() if mask & 2 else default,
                reader.signed_smart() if mask & 4 else default,
            )
        elif slot_type == _PIVOT:
            skipped_pivot = slot
    reader.expect_end()
    return Frame(base_id, tuple(applied), tuple(applied.values()))


def encode_frame(frame: Frame, base: Base) -> bytes:
    slots = list(frame.slots)
    if len(slots) != len(frame.values) or slots != sorted(set(slots).intersection(range(len(base.types)))):
        raise TilewrightError("a frame needs ascending slots of its base, with values for each")
    masks = bytearray(slots[-1] + 1 if slots else 0)
    stored = []
    for slot, values in zip(slots, frame.values, strict=True):
        # An empty mask would skip the slot, so one that is all defaults still stores its x.
        axes = [axis for axis in range(3) if values[axis] != _default_value(base.types[slot])] or [0]
        masks[slot] = sum(1 << axis for axis in axes)
        stored += [pack_signed_smart(values[axis]) for axis in axes]
    return pack("HB", frame.base, len(masks)) + bytes(masks) + b"".join(stored)


def _default_value(slot_type: int) -> int:
    return 128 if slot_type == _SCALE else 0
