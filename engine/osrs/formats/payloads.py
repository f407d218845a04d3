"""Payloads that the definitions of objects and of NPCs share."""

from struct import Struct, unpack_from

from tilewright.engine.osrs.formats.opcodes import Fields, Handler, read_text, skip, skip_text

NO_ID = 0xFFFF

skip_fade = skip(6)
skip_sub_action = skip_text(after=2)
skip_conditional_action = skip_text(after=13)
skip_conditional_sub_action = skip_text(after=15)


def text(name: str) -> Handler:
    def handle(fields: Fields, data: bytes, at: int) -> int:
        fields[name], at = read_text(data, at)
        return at

    return handle


def optional_id(name: str, unread: int = 0) -> Handler:
    """Reads an id, or -1 for none, and then skips `unread` bytes."""

    def handle(fields: Fields, data: bytes, at: int) -> int:
        fields[name] = _id_or_none(data[at] << 8 | data[at + 1])
        return at + 2 + unread

    return handle


def replacements(name: str) -> Handler:
    def handle(fields: Fields, data: bytes, at: int) -> int:
        count = data[at]
        values = unpack_from(">" + "HH" * count, data, at + 1)
        fields[name] = tuple(zip(values[::2], values[1::2], strict=True))
        return at + 1 + 4 * count

    return handle


def state_list(with_fallback: bool) -> Handler:
    header = Struct(">HHHB" if with_fallback else ">HHB")

    def handle(fields: Fields, data: bytes, at: int) -> int:
        varbit, varp, *fallback, last = header.unpack_from(data, at)
        at += header.size
        stored = (*unpack_from(f">{last + 1}H", data, at), *(fallback or [NO_ID]))
        fields.update(varbit=_id_or_none(varbit), varp=_id_or_none(varp), states=tuple(map(_id_or_none, stored)))
        return at + 2 * (last + 1)

    return handle


def skip_params(fields: Fields, data: bytes, at: int) -> int:
    count = data[at]
    at += 1
    for _ in range(count):
        kind = data[at]
        at = data.index(0, at + 4) + 1 if kind == 1 else at + (12 if kind == 2 else 8)
    return at


def _id_or_none(stored: int) -> int:
    return -1 if stored == NO_ID else stored
