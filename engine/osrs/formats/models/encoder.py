"""Writes models in encoding A, which every revision reads, or in B when A cannot hold them."""

from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.models.model import NO_LABEL, NO_TEXTURE, Model
from tilewright.engine.osrs.formats.models.sections import (
    FOOTER_A,
    FOOTER_B,
    INFO_FLAT,
    INFO_MAPPING_SHIFT,
    INFO_TEXTURED,
    MARKER_B,
    MAX_TEXTURE,
    PRIORITY_PER_FACE,
    TEXTURED_COLOUR,
    FaceCode,
)
from tilewright.engine.osrs.formats.models.smarts import SSMART_MAX, SSMART_MIN, encode_ssmarts

_MAX_COUNT = 65535
_MAX_LABEL = 255
_MAX_PRIORITY = 11
_MAX_RENDER_TYPE = 3
_MAX_MAPPINGS_A = 64
_MAX_MAPPINGS_B = 255
_MAX_INDEX_BYTES_A = 65532  # this length ends the file, and a larger one reads as another encoding's marker


class _Shared(NamedTuple):
    """The sections that both encodings store alike. An absent one is empty."""

    vertex_masks: bytes
    axis_steps: list[bytes]
    face_codes: bytes
    index_steps: bytes
    priority: int
    priorities: bytes
    alphas: bytes
    face_labels: bytes
    vertex_labels: bytes


def encode_model(model: Model) -> bytes:
    """A file that decodes to the same model, without bone weights and the mappings of untextured faces.

    Raises `TilewrightError`, with the figures, for a model that neither encoding can hold.
    """
    _check_fields(model)
    shared = _encode_shared(model)
    return _encode_a(model, shared) or _encode_b(model, shared)


def _check_fields(model: Model) -> None:
    _check_count("vertices", len(model.vertices), _MAX_COUNT)
    _check_count("faces", len(model.faces), _MAX_COUNT)
    _check_range("face corner", model.faces, 0, len(model.vertices) - 1)
    _check_range("mapping vertex", model.mappings[model.textures != NO_TEXTURE], 0, len(model.vertices) - 1)
    _check_range("texture id", model.textures, NO_TEXTURE, MAX_TEXTURE)
    _check_range("priority", model.priorities, 0, _MAX_PRIORITY)
    _check_range("render type", model.render_types, 0, _MAX_RENDER_TYPE)
    _check_count("faces with a depth bias", int(np.count_nonzero(model.depth_biases)), 0)


def _check_count(name: str, count: int, limit: int) -> None:
    if count > limit:
        raise TilewrightError(f"The model has {count} {name}, and at most {limit} can be stored. Simplify it.")


def _check_range(name: str, values: Array, low: int, high: int) -> None:
    outside = values[(values < low) | (values > high)]
    if len(outside):
        raise TilewrightError(f"The model has a {name} of {outside[0]}. Keep it within {low}..{high}.")


def _encode_shared(model: Model) -> _Shared:
    vertex_masks, axis_steps = _encode_vertices(model.vertices)
    face_codes, index_steps = _encode_faces(model.faces)
    highest_priority = int(model.priorities.max(initial=0))
    one_priority = (model.priorities == highest_priority).all()
    return _Shared(
        vertex_masks=vertex_masks,
        axis_steps=axis_steps,
        face_codes=face_codes,
        index_steps=index_steps,
        priority=highest_priority if one_priority else PRIORITY_PER_FACE,
        priorities=b"" if one_priority else _u8(model.priorities),
        alphas=_u8(model.alphas) if model.has_alpha or model.alphas.any() else b"",
        face_labels=_encode_labels("face label", model.face_labels),
        vertex_labels=_encode_labels("vertex label", model.vertex_labels),
    )


def _encode_vertices(vertices: Array) -> tuple[bytes, list[bytes]]:
    steps = np.diff(vertices.astype(np.int64), axis=0, prepend=0)
    streams = [_encode_steps(axis, column[column != 0]) for axis, column in zip("xyz", steps.T, strict=True)]
    return _u8((steps != 0) @ np.array([1, 2, 4])), streams


def _encode_faces(faces: Array) -> tuple[bytes, bytes]:
    """A face that shares its first edge with the one before it stores a single index."""
    a, b, _ = faces.T
    last_a, last_b, last_c = np.vstack([[0, 0, 0], faces])[:-1].T
    codes = np.select(
        [(a == last_a) & (b == last_c), (a == last_c) & (b == last_b), (a == last_b) & (b == last_a)],
        [FaceCode.KEEP_A, FaceCode.KEEP_B, FaceCode.SWAP],
        FaceCode.NEW,
    )
    is_stored = np.ones(faces.shape, bool)
    is_stored[codes != FaceCode.NEW, :2] = False
    return _u8(codes), _encode_steps("index", np.diff(faces[is_stored], prepend=0))


def _encode_steps(name: str, steps: Array) -> bytes:
    _check_range(f"step in {name}", steps, SSMART_MIN, SSMART_MAX)
    stream = encode_ssmarts(steps)
    _check_count(f"bytes of {name} steps", len(stream), _MAX_COUNT)
    return stream


def _encode_labels(name: str, labels: Array) -> bytes:
    """The file has a label for every item or for none."""
    if (labels == NO_LABEL).all():
        return b""
    _check_range(name, labels, 0, _MAX_LABEL)
    return _u8(labels)


def _encode_a(model: Model, shared: _Shared) -> bytes | None:
    """None when the model does not fit."""
    textured = model.textures != NO_TEXTURE
    mappings, numbers = np.unique(model.mappings[textured], axis=0, return_inverse=True)
    if (
        len(mappings) > _MAX_MAPPINGS_A
        or len(shared.index_steps) > _MAX_INDEX_BYTES_A
        or (model.render_types > INFO_FLAT).any()
        or (model.colours[textured] != TEXTURED_COLOUR).any()
    ):
        return None
    info = model.render_types.astype(np.intp)
    info[textured] |= INFO_TEXTURED | numbers << INFO_MAPPING_SHIFT
    face_info = _u8(info) if info.any() else b""
    footer = FOOTER_A.pack(
        *(len(model.vertices), len(model.faces), len(mappings), bool(face_info), shared.priority),
        *map(bool, [shared.alphas, shared.face_labels, shared.vertex_labels]),
        *map(len, [*shared.axis_steps, shared.index_steps]),
    )
    sections = [
        shared.vertex_masks,
        shared.face_codes,
        shared.priorities,
        shared.face_labels,
        face_info,
        shared.vertex_labels,
        shared.alphas,
        shared.index_steps,
        _u16(np.where(textured, model.textures, model.colours)),
        _u16(mappings),
        *shared.axis_steps,
    ]
    return b"".join(sections) + footer


def _encode_b(model: Model, shared: _Shared) -> bytes:
    mappings, selectors = _select_mappings(model)
    render_types = _u8(model.render_types) if model.render_types.any() else b""
    textures = _u16(model.textures.astype(np.int32) + 1) if (model.textures != NO_TEXTURE).any() else b""
    footer = FOOTER_B.pack(
        *(len(model.vertices), len(model.faces), len(mappings), bool(render_types), shared.priority),
        *map(bool, [shared.alphas, shared.face_labels, textures, shared.vertex_labels]),
        *map(len, [*shared.axis_steps, shared.index_steps, selectors]),
    )
    sections = [
        bytes(len(mappings)),  # every mapping is of type 0
        shared.vertex_masks,
        render_types,
        shared.face_codes,
        shared.priorities,
        shared.face_labels,
        shared.vertex_labels,
        shared.alphas,
        shared.index_steps,
        textures,
        selectors,
        _u16(model.colours),
        *shared.axis_steps,
        _u16(mappings),
        b"\0",  # the optional block of ten bytes is absent
    ]
    return b"".join(sections) + footer[: -len(MARKER_B)] + MARKER_B


def _select_mappings(model: Model) -> tuple[Array, bytes]:
    """B's distinct mappings and its selectors. A face mapped by its own corners needs no entry."""
    textured = model.textures != NO_TEXTURE
    wanted = model.mappings[textured]
    needs_entry = (wanted != model.faces[textured]).any(axis=1)
    mappings, numbers = np.unique(wanted[needs_entry], axis=0, return_inverse=True)
    _check_count("distinct texture mappings", len(mappings), _MAX_MAPPINGS_B)
    selectors = np.zeros(len(wanted), np.uint8)
    selectors[needs_entry] = numbers + 1
    return mappings, _u8(selectors) if len(mappings) else b""


def _u8(values: Array) -> bytes:
    return values.astype(np.uint8).tobytes()


def _u16(values: Array) -> bytes:
    return values.astype(">u2").tobytes()
