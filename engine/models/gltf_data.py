"""The binary side of glTF: the GLB container, buffers, accessors and images."""

import base64
import struct
from urllib.parse import unquote

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.gltf_schema import Document, pick
from tilewright.engine.models.sources import Sources, Texture
from tilewright.engine.paths import MOST_FILE_BYTES

OLD_VERSION = "Only glTF 2 is read. Export it again as glTF 2.0."
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def split_container(data: bytes) -> tuple[bytes, memoryview]:
    """The JSON, and the binary chunk that a GLB may have."""
    view = memoryview(data)
    if not data.startswith(b"glTF"):
        return data, view[:0]
    version, _, text_length = struct.unpack_from("<III", data, 4)
    if version != 2:
        raise TilewrightError(OLD_VERSION)
    text_end = 20 + text_length
    if text_end > len(data):
        raise ValueError("it is cut short")
    return data[20:text_end].rstrip(b"\0"), view[text_end + 8 :]


class GltfData:
    def __init__(self, document: Document, binary_chunk: memoryview, sources: Sources) -> None:
        self._document, self._binary_chunk, self._sources = document, binary_chunk, sources
        self._buffers: dict[int, memoryview] = {}
        self._arrays: dict[int, Array] = {}
        self._images: dict[int, Texture | None] = {}
        self._bytes_left = MOST_FILE_BYTES

    def array(self, index: int, *widths: int) -> Array:
        """An accessor as (count, width), where the width has to be one of those given."""
        if index not in self._arrays:
            self._arrays[index] = self._read_accessor(index)
        if self._arrays[index].shape[1] not in widths:
            raise ValueError(f"accessor {index} is of the wrong type for its use")
        return self._arrays[index]

    def image_number(self, texture: int) -> int | None:
        entry = pick(self._document.textures, texture, "texture")
        return entry.extensions.webp.source if entry.source is None else entry.source

    def texture(self, index: int) -> Texture | None:
        number = self.image_number(index)
        if number is None:
            self._sources.warn(f"texture {index} is compressed for the GPU and is left out. Export it as PNG.")
            return None
        if number not in self._images:
            self._images[number] = self._read_image(number)
        return self._images[number]

    def _read_image(self, number: int) -> Texture | None:
        image = pick(self._document.images, number, "image")
        if image.uri and not image.uri.startswith("data:"):
            return self._sources.texture(unquote(image.uri))
        data = _inline(image.uri or "") if image.buffer_view is None else bytes(self._view(image.buffer_view))
        return self._sources.embedded_texture(image.name or f"#{number}", data)

    def _read_accessor(self, index: int) -> Array:
        accessor = pick(self._document.accessors, index, "accessor")
        if accessor.type not in _WIDTHS:
            raise ValueError(f"accessor {index} is of the wrong type for its use")
        dtype, width = np.dtype(_COMPONENTS[accessor.component_type]), _WIDTHS[accessor.type]
        # Accessors may overlap or have no bytes behind them, so the file's size is no limit on theirs.
        self._bytes_left -= accessor.count * width * 4
        if self._bytes_left < 0:
            raise TilewrightError(f"Its data is over {MOST_FILE_BYTES >> 20} MiB. Simplify it, or split it into parts.")
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), dtype)
        else:
            values = self._rows(accessor.buffer_view, accessor.byte_offset, accessor.count, width, dtype)
        if sparse := accessor.sparse:
            index_type = np.dtype(_COMPONENTS[sparse.indices.component_type])
            places = self._rows(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, 1, index_type)
            changes = self._rows(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, width, dtype)
            values = values.copy()
            values[places[:, 0]] = changes
        if accessor.normalized and dtype.kind != "f":
            return np.maximum(values / np.float32(np.iinfo(dtype).max), -1)
        return values

    def _rows(self, view: int, offset: int, count: int, width: int, dtype: np.dtype[np.generic]) -> Array:
        data, size = self._view(view), width * dtype.itemsize
        stride = self._document.buffer_views[view].byte_stride or size
        if offset + stride * max(count - 1, 0) + size * min(count, 1) > len(data):
            raise ValueError(f"an accessor runs past the end of buffer view {view}")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize)).copy()

    def _view(self, index: int) -> memoryview:
        view = pick(self._document.buffer_views, index, "buffer view")
        if view.buffer not in self._buffers:
            self._buffers[view.buffer] = self._read_buffer(view.buffer)
        data = self._buffers[view.buffer][view.byte_offset : view.byte_offset + view.byte_length]
        if len(data) < view.byte_length:
            raise ValueError(f"buffer {view.buffer} is cut short")
        return data

    def _read_buffer(self, index: int) -> memoryview:
        uri = pick(self._document.buffers, index, "buffer").uri
        if uri is None:
            return self._binary_chunk
        if uri.startswith("data:"):
            return memoryview(_inline(uri))
        return memoryview(self._sources.read(self._sources.find(unquote(uri))))


def _inline(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2])
