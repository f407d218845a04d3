"""Containers: a group compressed, perhaps encrypted, and followed by a version trailer."""

import bz2
import lzma
import struct
import zlib

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import xtea
from tilewright.engine.osrs.cache.errors import DamagedError, WrongKeyError
from tilewright.engine.osrs.cache.xtea import Key

UNCOMPRESSED, BZIP2, GZIP, LZMA = range(4)
MAX_UNPACKED_BYTES = 64 << 20

_HEADER = struct.Struct(">BI")
_STREAM_START = _HEADER.size + 4
_GZIP_HEADER = b"\x1f\x8b\x08" + bytes(7)
BZIP2_HEADER = b"BZh1"
_BZIP2_OPENINGS = (b"1AY&SY", b"\x17\x72\x45\x38\x50\x90")  # a block; the end of an empty stream
_LZMA_PROPERTY_COUNT = 9 * 5 * 5


def without_trailer(stored: bytes) -> bytes:
    """The container proper, which is what a reference table's CRC covers."""
    if len(stored) < _HEADER.size:
        raise DamagedError("its header is cut short")
    compression, payload_length = _HEADER.unpack_from(stored)
    if compression > LZMA:
        raise DamagedError(f"it names compression {compression}, and only 0 to 3 exist")
    length = payload_length + (_HEADER.size if compression == UNCOMPRESSED else _STREAM_START)
    if length > len(stored):
        raise DamagedError(f"it claims {length:,} bytes and has {len(stored):,}")
    return stored[:length]


def decrypted(container: bytes, key: Key | None) -> tuple[bytes, Key | None]:
    """The plain container and the key that it took. An uncompressed one cannot confirm a key, so counts as plain."""
    if _looks_plain(container):
        return container, None
    if (key := xtea.real_key(key)) is None:
        raise WrongKeyError("there is no key for it")
    plain = container[: _HEADER.size] + xtea.decrypt(container[_HEADER.size :], key)
    if not _looks_plain(plain):
        raise WrongKeyError("its key does not open it")
    return plain, key


def unpack(container: bytes) -> bytes:
    """The content of a plain container that has no trailer."""
    compression = container[0]
    if compression == UNCOMPRESSED:
        return container[_HEADER.size :]
    length = int.from_bytes(container[_HEADER.size : _STREAM_START])
    if length > MAX_UNPACKED_BYTES:
        raise DamagedError(f"it unpacks to {length:,} bytes, over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    stream = container[_STREAM_START:]
    # Asking for one byte too many exposes a longer stream without unpacking it.
    try:
        if compression == GZIP:
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(stream, length + 1)
        elif compression == BZIP2:
            data = bz2.BZ2Decompressor().decompress(BZIP2_HEADER + stream, length + 1)
        else:
            data = _unpack_lzma(stream, length)
    except (zlib.error, lzma.LZMAError, OSError) as error:
        raise DamagedError(f"it does not decompress ({error})") from error
    if len(data) != length:
        raise DamagedError(f"it does not unpack to the {length:,} bytes that it claims")
    return data


def unpacked_length(container: bytes) -> int:
    """What the header claims, or 0 where that is encrypted."""
    if container[0] == UNCOMPRESSED:
        return len(container) - _HEADER.size
    return int.from_bytes(container[_HEADER.size : _STREAM_START]) if _looks_plain(container) else 0


def pack(data: bytes, compression: int, key: Key | None = None) -> bytes:
    """A container without a trailer. Uses gzip where the game's client could not read the compression asked for."""
    if len(data) > MAX_UNPACKED_BYTES:
        raise TilewrightError(f"A group of {len(data):,} bytes is over the limit of {MAX_UNPACKED_BYTES >> 20} MiB.")
    key = xtea.real_key(key)
    if compression == UNCOMPRESSED and key is None:
        return _HEADER.pack(UNCOMPRESSED, len(data)) + data
    if compression == BZIP2:
        stream = bzip2_stream(data)
    else:
        compression, stream = GZIP, gzip_stream(data)
    body = len(data).to_bytes(4) + stream
    return _HEADER.pack(compression, len(stream)) + (xtea.encrypt(body, key) if key else body)


def bzip2_stream(data: bytes) -> bytes:
    return bz2.compress(data, 1)[len(BZIP2_HEADER) :]


def gzip_stream(data: bytes) -> bytes:
    return _GZIP_HEADER + zlib.compress(data, 6, -zlib.MAX_WBITS) + struct.pack("<II", zlib.crc32(data), len(data))


def _looks_plain(container: bytes) -> bool:
    compression = container[0]
    if compression == GZIP:
        return container.startswith(b"\x1f\x8b\x08", _STREAM_START)
    if compression == BZIP2:
        return container.startswith(_BZIP2_OPENINGS, _STREAM_START)
    if compression == LZMA:
        # No magic number, but the properties byte is bounded and the range coder opens with a zero.
        opening = container[_STREAM_START : _STREAM_START + 6]
        return len(opening) == 6 and opening[0] < _LZMA_PROPERTY_COUNT and opening[5] == 0
    return True


def _unpack_lzma(stream: bytes, length: int) -> bytes:
    # The stored dictionary size is ignored: none need be larger than the output, and a false one would be allocated.
    properties = stream[0]
    options = {"lc": properties % 9, "lp": properties // 9 % 5, "pb": properties // 45, "dict_size": max(length, 4096)}
    decompressor = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA1, **options}])
    return decompressor.decompress(stream[5:], length)
