"""A frame set: many frames in sections, and the base that they share."""

import struct

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import Reader
from tilewright.engine.osrs.formats.frames import Base, encode_base

_FOOTER_BYTES = 8


class FrameSet:
    def __init__(self, data: bytes) -> None:
        heads, masks, values, durations = Reader(data, len(data) - _FOOTER_BYTES).unpack("4H")
        reader = Reader(data[:-_FOOTER_BYTES])
        count = reader.u16()
        if (heads, durations) != (3 * count, count):
            raise TilewrightError("the frames are in a layout of some server's own")
        self._heads = list(struct.iter_unpack(">HB", reader.take(heads)))
        self._masks, self._values = reader.take(masks), reader.take(values)
        self.durations = {id_: ticks for (id_, _), ticks in zip(self._heads, reader.take(durations), strict=True)}
        self._base = reader.data[reader.offset :]

    def base_file(self) -> bytes:
        reader = Reader(self._base)
        types = reader.take(reader.u8())
        return encode_base(Base(tuple(types), tuple(tuple(reader.take(reader.u8())) for _ in types)))

    def frame_files(self, base_id: int) -> dict[int, bytes]:
        """By the frames' own ids, which are unique in the whole cache."""
        files, masks, values = {}, Reader(self._masks), Reader(self._values)
        for id_, slots in self._heads:
            its_masks, start = masks.take(slots), values.offset
            for _ in range(sum((mask & 7).bit_count() for mask in its_masks)):
                values.signed_smart()
            files[id_] = struct.pack(">HB", base_id, slots) + its_masks + self._values[start : values.offset]
        return files
