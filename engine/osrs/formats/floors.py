"""Underlay and overlay definitions: the colours and textures of the ground."""

from dataclasses import dataclass

from tilewright.engine.osrs.formats.binary import pack, pack_rgb
from tilewright.engine.osrs.formats.opcodes import Table, colour, number, read_some_fields, skip

_UNDERLAY_TABLE: Table = {1: colour("rgb")}
_OVERLAY_TABLE: Table = {
    1: colour("rgb"),
    2: number("texture", "B"),
    5: skip(0),
    7: colour("minimap_rgb"),
    8: skip(0),
    9: skip(1),
}


@dataclass(frozen=True, slots=True)
class Underlay:
    rgb: int = 0


@dataclass(frozen=True, slots=True)
class Overlay:
    rgb: int = 0
    texture: int = -1
    minimap_rgb: int | None = None


def decode_underlay(data: bytes) -> Underlay:
    return Underlay(**read_some_fields(data, _UNDERLAY_TABLE))


def decode_overlay(data: bytes) -> Overlay:
    return Overlay(**read_some_fields(data, _OVERLAY_TABLE))


def encode_underlay(underlay: Underlay) -> bytes:
    return b"\1" + pack_rgb(underlay.rgb) + b"\0"


def encode_overlay(overlay: Overlay) -> bytes:
    data = b"\1" + pack_rgb(overlay.rgb)
    if overlay.texture != -1:
        data += pack("BB", 2, overlay.texture)
    if overlay.minimap_rgb is not None:
        data += b"\7" + pack_rgb(overlay.minimap_rgb)
    return data + b"\0"
