"""Varbit definitions: small variables packed into the bits of a varp."""

from collections.abc import Mapping
from dataclasses import dataclass
from struct import unpack_from

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.binary import pack
from tilewright.engine.osrs.formats.opcodes import Fields, read_some_fields


@dataclass(frozen=True, slots=True)
class Varbit:
    varp: int = 0
    lowest: int = 0
    highest: int = 0  # inclusive

    def __post_init__(self) -> None:
        if not 0 <= self.lowest <= self.highest < 32:
            raise TilewrightError(f"bits {self.lowest}..{self.highest} are not a range within a 32-bit varp")

    @property
    def largest(self) -> int:
        return (1 << (self.highest - self.lowest + 1)) - 1

    def value(self, varps: Mapping[int, int]) -> int:
        """Varps that are not given are 0."""
        return (varps.get(self.varp, 0) >> self.lowest) & self.largest

    def store(self, varps: dict[int, int], value: int) -> None:
        varps[self.varp] = varps.get(self.varp, 0) & ~(self.largest << self.lowest) | value << self.lowest


def decode_varbit(data: bytes) -> Varbit:
    return Varbit(**read_some_fields(data, {1: _bits}))


def encode_varbit(varbit: Varbit) -> bytes:
    return pack("BHBB", 1, varbit.varp, varbit.lowest, varbit.highest) + b"\0"


def _bits(fields: Fields, data: bytes, at: int) -> int:
    fields["varp"], fields["lowest"], fields["highest"] = unpack_from(">HBB", data, at)
    return at + 4
