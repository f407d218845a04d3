"""Reads FBX 7 through Assimp, and the embedded images that its Python binding leaves behind."""

import base64
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.assimp_process import AssimpProcess, ImportedMesh, ImportedScene
from tilewright.engine.models.mesh import MOST_TRIANGLES, Material, Mesh, check_triangle_count, join_meshes
from tilewright.engine.models.sources import Sources, make_material
from tilewright.engine.models.surface import Surface, flipped_uvs, transformed_uvs

_OLDEST_VERSION = 7100
_DIFFUSE_MAP, _EMISSIVE_MAP = 1, 4  # Assimp's numbers for them.
_BINARY_START = b"Kaydara FBX Binary"
_TEXT_VERSION = re.compile(rb"FBXVersion:\s*(\d{1,9})")
# The count of corners, whether they are compressed, and their length in bytes.
_BINARY_CORNERS = re.compile(rb"\x12PolygonVertexIndexi(....)(....)(....)", re.DOTALL)
_TEXT_CORNERS = re.compile(rb"PolygonVertexIndex:\s*\*(\d{1,18})([^}]*)")
_BINARY_IMAGE_NAME = re.compile(rb"\x10RelativeFilenameS(....)", re.DOTALL)
# The record after the name. Its header is twice as long from version 7500.
_BINARY_IMAGE = re.compile(rb"(?:.{12}|.{24})\x07ContentR(....)", re.DOTALL)
_TEXT_IMAGE = re.compile(rb'RelativeFilename:\s*"([^"\n]*)"\s*Content:((?:[\s,]*+"[^"]*+")++)')

_assimp = AssimpProcess()


def read_fbx(data: bytes, sources: Sources) -> Mesh:
    binary = data.startswith(_BINARY_START)
    version = struct.unpack_from("<I", data, 23)[0] if binary else _text_version(data)
    if version < _OLDEST_VERSION:
        raise TilewrightError(
            f"It is FBX {version}, which is too old to read. Export it again as FBX 2011 or newer, or as glTF."
        )
    _check_size(data, binary)
    if b"KeyValueFloat" in data:
        sources.warn("its animation is left out. Export it as glTF to have it move.")
    scene = _import(sources.path, data, binary)
    images = _embedded_images(data, binary)
    materials = {
        number: _material(scene.materials[number], images, sources)
        for number in sorted({mesh.material for mesh in scene.meshes})
    }
    return join_meshes([_mesh(mesh, scene.materials[mesh.material], materials[mesh.material]) for mesh in scene.meshes])


def _import(path: Path, data: bytes, binary: bool) -> ImportedScene:
    read = partial(_assimp.read, most_seconds=20 + len(data) / 1e6, most_bytes=(1 << 30) + 16 * len(data))
    if binary or data.isascii():
        return read(path)
    # Assimp's binding reads only from disk, and only UTF-8 with no byte-order mark.
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "model.fbx"
        copy.write_bytes(data.decode("utf-8-sig", "replace").encode())
        return read(copy)


def _text_version(data: bytes) -> int:
    if match := _TEXT_VERSION.search(data, 0, 1 << 16):
        return int(match[1])
    raise ValueError("it does not begin as an FBX file does")


def _check_size(data: bytes, binary: bool) -> None:
    """Refuses too many triangles before Assimp spends seconds on them."""
    lists = list((_BINARY_CORNERS if binary else _TEXT_CORNERS).finditer(data))
    corners = sum(_number(each[1]) if binary else int(each[1]) for each in lists)
    check_triangle_count(corners // 3)
    if corners > MOST_TRIANGLES:
        # The last corner of each polygon is written as a negative number.
        polygons = sum(_binary_polygon_count(each) if binary else each[2].count(b"-") for each in lists)
        check_triangle_count(corners - 2 * polygons)


def _binary_polygon_count(header: re.Match[bytes]) -> int:
    corners, compressed, length = map(_number, header.groups())
    packed = header.string[header.end() : header.end() + length]
    try:
        packed = zlib.decompressobj().decompress(packed, 4 * corners + 1) if compressed else packed
    except zlib.error as error:
        raise ValueError("its faces cannot be unpacked") from error
    return int((np.frombuffer(packed, "<i4", corners) < 0).sum())


def _number(packed: bytes) -> int:
    return int.from_bytes(packed, "little")


def _embedded_images(data: bytes, binary: bool) -> dict[str, bytes]:
    """By file name. Where one image is used twice, only one of its records has the bytes."""
    found = _binary_images(data) if binary else _text_images(data)
    return {PureWindowsPath(name.decode(errors="replace")).name: image for name, image in found if image}


def _binary_images(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    for name in _BINARY_IMAGE_NAME.finditer(data):
        name_end = name.end() + _number(name[1])
        if image := _BINARY_IMAGE.match(data, name_end):
            yield data[name.end() : name_end], data[image.end() : image.end() + _number(image[1])]


def _text_images(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    for name, content in _TEXT_IMAGE.findall(data):
        yield name, b"".join(map(base64.b64decode, content.split(b",")))


def _material(entry: dict[str, Any], images: dict[str, bytes], sources: Sources) -> Material:
    maps = entry["TEXTURES"]
    texture = None
    for name in maps.get(_DIFFUSE_MAP, [])[:1]:
        embedded = images.get(PureWindowsPath(name).name)
        texture = sources.embedded_texture(name, embedded) if embedded else sources.texture(name)
    glows = any(entry.get("COLOR_EMISSIVE", ())) and maps.get(_EMISSIVE_MAP) in (None, maps.get(_DIFFUSE_MAP))
    return make_material(entry.get("NAME", ""), texture, blend=_opacity(entry) < 1, emissive=glows)


def _opacity(entry: dict[str, Any]) -> float:
    # Exporters disagree on which way transparency counts, so 0 is far likelier to mean solid than invisible.
    return entry.get("OPACITY") or 1.0


def _mesh(imported: ImportedMesh, entry: dict[str, Any], material: Material) -> Mesh:
    # In FBX a texture takes the place of the colour, where other formats multiply the two.
    colour = entry.get("COLOR_DIFFUSE", (1, 1, 1))[:3] if material.image is None else (1, 1, 1)
    colours = np.array([*colour, _opacity(entry)]) * (1 if imported.colours is None else imported.colours)
    uvs = imported.uvs
    if uvs is not None:
        change = entry.get("UVTRANSFORM_BASE", (0, 0, 1, 1))
        uvs = flipped_uvs(transformed_uvs(uvs, change[0:2], change[2:4]))
    surface = Surface(material, imported.positions, imported.triangles, imported.normals, uvs, colours)
    return surface.mesh().placed(imported.matrices)
