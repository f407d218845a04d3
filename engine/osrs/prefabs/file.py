"""The JSON file of an OSRS prefab. `docs/formats.md` describes it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import msgspec
import numpy as np
from msgspec import Meta

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import require_unused, write_file
from tilewright.engine.loose_json import parse_json
from tilewright.engine.osrs.grid import PLANES, WORLD_TILES
from tilewright.engine.osrs.prefabs.ids import KINDS
from tilewright.engine.osrs.prefabs.prefab import FILLS, STEPS, OsrsPrefab, Outline, kinds_of
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.paths import read_file
from tilewright.engine.world.prefab import MOST_PREFAB_CELLS

FORMAT, VERSION = "tilewright-osrs-prefab", 1
MASK = "mask"
BLANKS = {**FILLS, STEPS: np.uint8(0), MASK: np.uint8(0)}
HIGHEST = dict(zip(BLANKS, (32766, 32766, 11, 3, 32, 255, 1), strict=True))
COLUMNS = ["id", "x", "y", "plane", "shape", "rotation"]

Id: TypeAlias = Annotated[int, Meta(ge=0, lt=1 << 31)]
Side: TypeAlias = Annotated[int, Meta(ge=1, le=WORLD_TILES)]
Span: TypeAlias = Annotated[int, Meta(ge=1, le=255)]
Offset: TypeAlias = Annotated[int, Meta(ge=-255, le=WORLD_TILES)]
Shape: TypeAlias = Annotated[int, Meta(ge=0, le=22)]
Quarter: TypeAlias = Annotated[int, Meta(ge=0, le=3)]


class Head(msgspec.Struct):
    format: str = ""
    version: int = 0


class Contents(Head, kw_only=True):
    size: tuple[Side, Side]
    names: dict[str, dict[Id, str]] = {}
    outlines: list[tuple[Id, Shape, Span, Span, Quarter, bool]] = []
    objects: list[tuple[Id, Offset, Offset, Quarter, Shape, Quarter]] = []
    layers: dict[str, list[int | list[list[int]]]] = {}  # by plane: one value for all, or by x and then y


def write_prefab(stamp: OsrsPrefab, path: Path) -> None:
    if os.path.lexists(path) and not _is_ours(path):
        require_unused(path)
    layers = {**stamp.layers} if stamp.mask is None else {**stamp.layers, MASK: stamp.mask.astype(np.uint8)}
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "size": _line(stamp.size[1:]),
        "names": stamp.names,
        "outlines": [_line((*kind, *outline)) for kind, outline in sorted(stamp.outlines.items())],
        "objects": [_line(row) for row in stamp.rows[COLUMNS].tolist()],
        "layers": {name: [_plane(plane) for plane in layer] for name, layer in layers.items()},
    }
    write_file(path, _laid_out(contents, b"\n") + b"\n")


def read_prefab(path: Path) -> OsrsPrefab | None:
    """None if the file is something else."""
    data = read_file(path) if os.path.isfile(path) else b""  # noqa: PTH113 (Path.is_file raises in a locked folder)
    if FORMAT.encode() not in data and FORMAT.encode("utf-16-le") not in data:
        return None
    keys = parse_json(data, str(path))
    if not isinstance(keys, dict) or keys.get("format") != FORMAT:
        return None
    try:
        if (version := msgspec.convert(keys, Head).version) > VERSION:
            raise TilewrightError(f"It has version {version}, and this Tilewright reads {VERSION}. Update Tilewright.")
        if version < 1:
            raise TilewrightError(f'It has no version. Add "version": {VERSION}.')
        return _prefab(msgspec.convert(keys, Contents, str_keys=True))
    except msgspec.ValidationError as error:
        raise TilewrightError(f"{path}: {error}. Mend that, or save the prefab again.") from None
    except TilewrightError as error:
        raise TilewrightError(f"{path}: {error}") from None


def _prefab(contents: Contents) -> OsrsPrefab:
    width, length = contents.size
    if PLANES * width * length > MOST_PREFAB_CELLS:
        raise TilewrightError(f"It is over the limit of {MOST_PREFAB_CELLS:,} cells. Split it into parts.")
    layers = {name: _layer(contents, name) for name in BLANKS if name != MASK or MASK in contents.layers}
    rows = np.array([(0, *row) for row in contents.objects], OBJECT)
    given = {entry[:2]: Outline(*entry[2:]) for entry in contents.outlines}
    kinds = kinds_of(rows)[0]
    if bare := [kind for kind in kinds if kind not in given]:
        raise TilewrightError('Object {} in shape {} is not among the "outlines". Add it there.'.format(*bare[0]))
    names, mask = {kind: contents.names.get(kind, {}) for kind in KINDS}, layers.pop(MASK, None)
    return OsrsPrefab(
        layers, rows, {kind: given[kind] for kind in kinds}, names, mask=None if mask is None else mask > 0
    )


def _layer(contents: Contents, name: str) -> Array:
    blank, shape = BLANKS[name], tuple(side + (name == STEPS) for side in contents.size)
    layer = np.full((PLANES, *shape), blank)
    with suppress(ValueError, OverflowError):
        planes = [np.array(plane, np.int32) for plane in contents.layers.get(name, [blank] * PLANES)]
        for into, plane in zip(layer, planes, strict=True):
            if plane.shape not in ((), shape) or plane.min() < blank or plane.max() > HIGHEST[name]:
                break
            into[:] = plane
        else:
            return layer
    raise TilewrightError(
        f'"{name}" must have {PLANES} planes of {shape[0]} by {shape[1]} numbers from {blank} to {HIGHEST[name]}. '
        "Mend that, or save the prefab again."
    )


def _is_ours(path: Path) -> bool:
    try:
        return read_prefab(path) is not None
    except TilewrightError:
        return False


def _line(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(value))


def _plane(plane: Array) -> object:
    return int(plane[0, 0]) if (plane == plane[0, 0]).all() else [_line(column) for column in plane.tolist()]


def _laid_out(value: Any, start: bytes) -> bytes:
    """An entry a line, so that changes show well in a diff."""
    inner = start + b" "
    if isinstance(value, dict) and value:
        entries = [msgspec.json.encode(str(key)) + b": " + _laid_out(item, inner) for key, item in value.items()]
        return b"{" + inner + (b"," + inner).join(entries) + start + b"}"
    if isinstance(value, list) and value:
        return b"[" + inner + (b"," + inner).join(_laid_out(item, inner) for item in value) + start + b"]"
    return msgspec.json.encode(value)
