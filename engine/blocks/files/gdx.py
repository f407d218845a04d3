"""Reads the maps and prefabs of Gered King's gdx-tilemap3d."""

import base64
import binascii
from dataclasses import replace
from math import prod
from typing import Any

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.files.runs import runs_in
from tilewright.engine.blocks.files.schema import Contents
from tilewright.engine.blocks.grid import (
    CHUNK_SHAPE,
    FILLS,
    FLAGS,
    OFFSETS,
    ROTATIONS,
    TILES,
    TINTS,
    WHITE,
    LightSettings,
    check_shape,
    pack_offsets,
    suits_chunks,
)
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index

TURNED, LARGE, ROOT, TINTED, UNDER_SKY = 2, 4, 8, 16, 64
_HEAD = [("tile", ">i2"), ("flags", ">u2"), ("light", "V2")]
_BLOG = np.dtype([*_HEAD, ("colour", ">u4")])
_LATEST = np.dtype([*_HEAD, ("rotation", "u1"), ("offset", "i1", 3), ("size", "V3"), ("colour", ">u4")])
_MODES: dict[str, Any] = {"": "unlit", "simple": "sky", "skyandsources": "full"}


class GdxMap(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    chunks: list[str]
    chunk_width: int
    chunk_height: int
    chunk_depth: int
    width_in_chunks: int
    height_in_chunks: int
    depth_in_chunks: int
    lighting_mode: str | None = None
    ambient_light_value: int = 0
    sky_light_value: int = 0
    tile_meshes: str | None = None


class GdxPrefab(msgspec.Struct, forbid_unknown_fields=True):
    data: str
    width: int
    height: int
    depth: int


def prefab_contents(file: GdxPrefab) -> Contents:
    size = file.width, file.height, file.depth
    check_shape(size)
    return _contents(_cells([file.data], size, (1, 1, 1)), CHUNK_SHAPE, None, LightSettings())


def map_contents(file: GdxMap) -> Contents:
    chunk, counts = (file.chunk_width, file.chunk_height, file.chunk_depth), _counts(file)
    warnings = []
    if counts[1] != file.height_in_chunks:
        warnings.append("Its height was saved wrongly, so it is read as being as deep as it is wide. Check it.")
    size = chunk[0] * counts[0], chunk[1] * counts[1], chunk[2] * counts[2]
    check_shape(chunk)
    check_shape(size)
    if prod(counts) != len(file.chunks):
        raise TilewrightError(
            f"It has {len(file.chunks)} chunks, but {' x '.join(map(str, counts))} are declared. "
            "Correct widthInChunks, heightInChunks and depthInChunks."
        )
    if (mode := _MODES.get((file.lighting_mode or "").lower())) is None:
        raise TilewrightError(f'lightingMode cannot be "{file.lighting_mode:.40}". Use simple or skyAndSources.')
    cells = _cells(file.chunks, chunk, counts)
    # The first version had no key for the sky, which was always at its brightest.
    sky = file.sky_light_value or (15 if cells.dtype == _BLOG else 0)
    light = LightSettings(mode, sky, file.ambient_light_value)
    contents = _contents(cells, chunk if suits_chunks(size, chunk) else CHUNK_SHAPE, file.tile_meshes, light)
    return replace(contents, warnings=warnings)


def _counts(file: GdxMap) -> Index:
    """The first version's saver worked out all three from the width. For a square map, only the height is wrong."""
    across, up, along = file.width_in_chunks, file.height_in_chunks, file.depth_in_chunks
    width = across * file.chunk_width
    from_width = up == width // max(file.chunk_height, 1) and along == width // max(file.chunk_depth, 1)
    if from_width and file.tile_meshes is None and across * along > 0 and len(file.chunks) % (across * along) == 0:
        up = len(file.chunks) // (across * along)
    return across, up, along


def _cells(texts: list[str], chunk: Index, counts: Index) -> Array:
    """Records indexed [x, y, z]. The file has both chunks and their cells in the order y, z, x."""
    try:
        parts = [base64.b64decode(text) for text in texts]
    except (binascii.Error, ValueError):
        raise TilewrightError("Its cells are not Base64 text. Save it again from the program that made it.") from None
    for layout in (_LATEST, _BLOG):
        if all(len(part) == prod(chunk) * layout.itemsize for part in parts):
            cells = np.frombuffer(b"".join(parts), (np.void, layout.itemsize))
            cells = cells.reshape(counts[1], counts[2], counts[0], chunk[1], chunk[2], chunk[0])
            return cells.transpose(2, 5, 0, 3, 1, 4).reshape(np.multiply(chunk, counts)).view(layout)
    raise TilewrightError(
        f"Its cells do not take 10 or 17 bytes for each of {chunk[0]} x {chunk[1]} x {chunk[2]}. "
        "Check its sizes, and that it is not cut short."
    )


def _contents(cells: Array, chunk: Index, tileset: str | None, light: LightSettings) -> Contents:
    if (cells["tile"] < 0).any():
        raise TilewrightError("A cell has a negative tile id. Save it again from the program that made it.")
    flags, size = cells["flags"].astype(np.uint16), (cells.shape[0], cells.shape[1], cells.shape[2])
    layers: dict[str, Array] = {
        TILES: cells["tile"].astype(np.uint16),
        ROTATIONS: np.zeros(size, np.uint8),
        TINTS: np.where(flags & TINTED, cells["colour"], np.uint32(WHITE)),
        FLAGS: flags & ~np.uint16(TURNED | LARGE | ROOT | TINTED | UNDER_SKY),
        OFFSETS: np.zeros(size, np.uint32),
    }
    if cells.dtype == _LATEST:
        layers[ROTATIONS][...] = np.where(flags & TURNED, -cells["rotation"] & 3, 0)  # his are counter-clockwise
        covered = np.argwhere(flags & (LARGE | ROOT) == LARGE)
        offsets = cells["offset"][tuple(covered.T)]
        rooted = Box.of_shape(size).holds_each(covered - offsets)
        places, roots = tuple(covered[rooted].T), tuple((covered - offsets)[rooted].T)
        layers[OFFSETS][places] = pack_offsets(offsets[rooted])
        for name in (TILES, ROTATIONS, TINTS):
            layers[name][places] = layers[name][roots]
    listed = {name: layer != FILLS[name] for name, layer in layers.items()}
    listed[FLAGS] |= listed[TILES]
    runs = {name: runs_in(layer, listed[name], (0, 0, 0)) for name, layer in layers.items()}
    return Contents(size, chunk, tileset, light, runs)
