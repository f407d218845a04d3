"""Decodes model files, many at a time.

Most models are so small that numpy's cost per call would outweigh the work, so the sections of a whole batch are
joined and decoded as one. Damage is noted against its model, which keeps its share of every array until the end.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, owners, starts_of
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.models.model import NO_LABEL, NO_TEXTURE, NO_WEIGHTS, Model
from tilewright.engine.osrs.formats.models.sections import (
    INFO_FLAT,
    INFO_MAPPING_SHIFT,
    INFO_TEXTURED,
    MAPPING_SIZE,
    MAX_TEXTURE,
    TEXTURED_COLOUR,
    FaceCode,
    Sections,
    damaged,
    split_model,
)
from tilewright.engine.osrs.formats.models.smarts import decode_ssmarts

_AXIS_BITS = np.array([[1], [2], [4]], np.uint8)
_ZERO_STEP = b"\x40"


def decode_models(files: Sequence[bytes]) -> list[Model | TilewrightError]:
    """The model in each file, or the reason why it cannot be read. The models' arrays are views of shared ones."""
    splits = [_split_or_error(file) for file in files]
    intact = [split for split in splits if isinstance(split, Sections)]
    models = iter(_decode_batch(_Batch(intact)) if intact else [])
    return [next(models) if isinstance(split, Sections) else split for split in splits]


def _split_or_error(file: bytes) -> Sections | TilewrightError:
    try:
        return split_model(file)
    except TilewrightError as error:
        return error.with_traceback(None)  # the frames would keep the whole batch of files alive


class _Batch:
    """The sections of several models, where each model lies once they are joined, and the damage found so far."""

    def __init__(self, models: Sequence[Sections]) -> None:
        self.models = models
        self.vertex_counts = np.array([model.vertex_count for model in models], np.intp)
        self.face_counts = np.array([model.face_count for model in models], np.intp)
        self.vertex_bounds = _bounds(self.vertex_counts)
        self.face_bounds = _bounds(self.face_counts)
        self.damage: dict[int, str] = {}

    def owners_of(self, faces: Array) -> Array:
        return self.face_bounds.searchsorted(faces, "right") - 1

    def reject(self, models: Array, cause: str) -> None:
        """The first cause stands, because later ones tend to follow from it."""
        for model in set(models.tolist()):
            self.damage.setdefault(model, cause)

    def reject_faces(self, is_bad: Array, cause: str) -> None:
        if is_bad.any():
            self.reject(self.owners_of(is_bad.nonzero()[0]), cause)


class _Surfaces(NamedTuple):
    colours: Array
    textures: Array
    render_types: Array
    mappings: Array


def _decode_batch(batch: _Batch) -> list[Model | TilewrightError]:
    models = batch.models
    vertices = _decode_vertices(batch)
    faces = _decode_faces(batch)
    colours, textures, render_types, mappings = _decode_surfaces(batch, faces)
    alphas = _join([model.alphas for model in models])
    priorities = _join([model.priorities for model in models])
    depth_biases = _join([model.depth_biases for model in models])
    vertex_labels = _labels([(model.vertex_labels, model.has_vertex_labels) for model in models], batch.vertex_counts)
    face_labels = _labels([(model.face_labels, model.has_face_labels) for model in models], batch.face_counts)
    return [
        damaged(batch.damage[number])
        if number in batch.damage
        else Model(
            vertices=vertices[own_vertices],
            faces=faces[own_faces],
            colours=colours[own_faces],
            textures=textures[own_faces],
            alphas=alphas[own_faces],
            render_types=render_types[own_faces],
            priorities=priorities[own_faces],
            mappings=mappings[own_faces],
            depth_biases=depth_biases[own_faces],
            vertex_labels=vertex_labels[own_vertices],
            face_labels=face_labels[own_faces],
            has_alpha=models[number].has_alpha,
            bone_weights=_decode_weights(models[number]),
        )
        for number, (own_vertices, own_faces) in enumerate(
            zip(_slices(batch.vertex_bounds), _slices(batch.face_bounds), strict=True)
        )
    ]


def _decode_vertices(batch: _Batch) -> Array:
    """Treats every axis of every model as one run of steps: all the x runs first, then y, then z."""
    models = batch.models
    run_bounds = _bounds(np.concatenate([batch.vertex_counts] * 3))
    has_step = (_join([model.vertex_masks for model in models]) & _AXIS_BITS).ravel() != 0
    stepped = has_step.nonzero()[0]
    step_bounds = stepped.searchsorted(run_bounds)
    streams = [m.x_steps for m in models] + [m.y_steps for m in models] + [m.z_steps for m in models]
    stored_steps, too_short = decode_ssmarts(streams, step_bounds[1:] - step_bounds[:-1])
    batch.reject(too_short.nonzero()[0] % len(models), "its vertex steps end early")
    steps = np.zeros(len(has_step), np.int32)
    steps[stepped] = stored_steps
    return _rows_of_three(*_running_totals(steps, run_bounds).reshape(3, -1))


def _decode_faces(batch: _Batch) -> Array:
    codes = _join([model.face_codes for model in batch.models])
    batch.reject_faces((codes < FaceCode.NEW) | (codes > FaceCode.SWAP), "a face has an unknown code")
    reads_before = _bounds((codes == FaceCode.NEW) * np.uint8(2) + np.uint8(1))
    model_reads = reads_before[batch.face_bounds]

    # An added index 0 leads each model's list and stands for the face (0, 0, 0) that precedes its first.
    index_counts = model_reads[1:] - model_reads[:-1] + 1
    steps, too_short = decode_ssmarts([_ZERO_STEP + model.index_steps for model in batch.models], index_counts)
    batch.reject(too_short.nonzero()[0], "its face indexes end early")
    index_bounds = _bounds(index_counts)
    indexes = _running_totals(steps, index_bounds)
    origins = index_bounds[:-1]
    largest = np.maximum.reduceat(indexes.view(np.uint32), origins)  # unsigned, so that negative ones count as large
    out_of_range = (largest >= batch.vertex_counts) & (batch.face_counts > 0)
    batch.reject(out_of_range.nonzero()[0], "a face names a vertex that does not exist")

    c_places = reads_before[1:] + np.arange(len(origins)).repeat(batch.face_counts)
    a_places, b_places = _place_corners(
        codes, c_places.astype(np.int32), origins.astype(np.int32).repeat(batch.face_counts)
    )
    return _rows_of_three(indexes.take(a_places), indexes.take(b_places), indexes.take(c_places))


def _place_corners(codes: Array, c_places: Array, origins: Array) -> tuple[Array, Array]:
    """Where in the index list each face's corners a and b are, given that c is the last index that the face reads.

    A corner is either set by its face or inherited. Undoing the swaps leaves two lanes that only ever move on to
    later places in the list, so a running maximum does the inheriting.
    """
    is_new = codes == FaceCode.NEW
    set_a = np.maximum(origins, (c_places - 1 - is_new) * (is_new | (codes == FaceCode.KEEP_B)))
    set_b = np.maximum(origins, (c_places - 1) * (is_new | (codes == FaceCode.KEEP_A)))
    swapped = np.logical_xor.accumulate(codes == FaceCode.SWAP)
    first_lane, second_lane = _swap_where(swapped, set_a, set_b)
    return _swap_where(swapped, np.maximum.accumulate(first_lane), np.maximum.accumulate(second_lane))


def _swap_where(swapped: Array, first: Array, second: Array) -> tuple[Array, Array]:
    exchange = (second - first) * swapped
    return first + exchange, second - exchange


def _decode_surfaces(batch: _Batch, faces: Array) -> _Surfaces:
    """A model has face info or separate sections, and the other kind is all zeros, so both are applied to all."""
    models = batch.models
    info = _join([model.face_info for model in models])
    colours = _join([model.colours for model in models], ">u2").astype(np.uint16)
    stored_textures = _join([model.textures for model in models], ">u2")
    by_info = (info & INFO_TEXTURED != 0).nonzero()[0]
    by_section = (stored_textures != 0).nonzero()[0]

    textured = np.concatenate([by_info, by_section])
    texture_ids = np.concatenate([colours[by_info], stored_textures[by_section] - 1])
    batch.reject(batch.owners_of(textured[texture_ids > MAX_TEXTURE]), f"a texture id is above {MAX_TEXTURE}")
    textures = np.full(len(faces), NO_TEXTURE, np.int16)
    textures[textured] = texture_ids
    colours[by_info] = TEXTURED_COLOUR

    mappings = faces.copy()
    if len(textured):
        numbers = np.concatenate([info[by_info] >> INFO_MAPPING_SHIFT, _selected_mappings(batch, by_section)])
        _resolve_mappings(batch, mappings, textured, numbers)
    return _Surfaces(colours, textures, _join([model.render_types for model in models]) | info & INFO_FLAT, mappings)


def _selected_mappings(batch: _Batch, textured: Array) -> Array:
    """The mapping number of each textured face of B and D, or -1."""
    bounds = textured.searchsorted(batch.face_bounds)
    wanted = (bounds[1:] - bounds[:-1]).tolist()
    selectors = []
    for number, (model, count) in enumerate(zip(batch.models, wanted, strict=True)):
        if model.mappings and len(model.selectors) < count:
            batch.damage.setdefault(number, "its mapping selectors end early")
        selectors.append(model.selectors[:count].ljust(count, b"\0"))
    return _join(selectors).astype(np.intp) - 1


def _resolve_mappings(batch: _Batch, mappings: Array, faces: Array, numbers: Array) -> None:
    """Writes the numbered vertex triples over the faces' rows, except those that point at nothing."""
    triples = _join([model.mappings for model in batch.models], ">u2").reshape(-1, 3)
    triple_counts = np.array([len(model.mappings) // MAPPING_SIZE for model in batch.models])
    owner = batch.owners_of(faces)
    listed = (numbers >= 0) & (numbers < triple_counts[owner])
    faces, owner = faces[listed], owner[listed]
    chosen = triples[starts_of(triple_counts)[owner] + numbers[listed]]
    usable = (chosen < batch.vertex_counts[owner, None]).all(axis=1)
    mappings[faces[usable]] = chosen[usable]


def _decode_weights(model: Sections) -> Array:
    """Weights that do not fill their section are left out, and the model then stays at rest."""
    data, at, starts = model.bone_weights, 0, []
    while at < len(data):  # each count tells where the next is
        starts.append(at)
        at += 1 + 2 * data[at]
    if not starts or (len(starts), at) != (model.vertex_count, len(data)):
        return NO_WEIGHTS
    values = np.frombuffer(data, np.uint8)
    return _rows_of_three(owners(values[starts]), *np.delete(values, starts).reshape(-1, 2).T)


def _labels(sections: Sequence[tuple[bytes, bool]], counts: Array) -> Array:
    """An absent section holds zeros, which an offset turns into NO_LABEL."""
    offsets = np.array([0 if present else NO_LABEL for _, present in sections], np.int16)
    labels: Array = _join([section for section, _ in sections]) + offsets.repeat(counts)
    return labels


def _join(sections: Sequence[bytes], dtype: str = "u1") -> Array:
    return np.frombuffer(bytearray().join(sections), dtype)


def _bounds(counts: Array) -> Array:
    """Where each item begins, and then where the last one ends."""
    bounds = np.zeros(len(counts) + 1, np.intp)
    np.add.accumulate(counts, dtype=np.intp, out=bounds[1:])
    return bounds


def _rows_of_three(first: Array, second: Array, third: Array) -> Array:
    rows = np.empty((len(first), 3), np.int32)
    rows[:, 0], rows[:, 1], rows[:, 2] = first, second, third
    return rows


def _slices(bounds: Array) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(bounds.tolist())]


def _running_totals(steps: Array, run_bounds: Array) -> Array:
    """Cumulative sums that restart with each run. Overflow carried in from earlier runs cancels in the subtraction."""
    totals = np.zeros(len(steps) + 1, np.int32)
    np.add.accumulate(steps, dtype=np.int32, out=totals[1:])
    restarted: Array = totals[1:] - totals[run_bounds[:-1]].repeat(run_bounds[1:] - run_bounds[:-1])
    return restarted
