"""Applies a sequence to a model: all its poses at once, slot by slot or bone by bone."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from tilewright.engine.arrays import Array, divide
from tilewright.engine.osrs.formats.frames import Base, Frame
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.scene.animation.bones import skinned
from tilewright.engine.osrs.scene.turns import quarter_turned, rotated

PIVOT, MOVE, ROTATE, SCALE, FADE = 0, 1, 2, 3, 5
LONGEST_TIMELINE = 1 << 18  # ticks, about 87 minutes


class Step(Struct):
    """One slot of a base, with its values in every pose. Poses that skip it hold values that change nothing."""

    kind: int
    labels: tuple[int, ...]
    applied: Array  # (poses,)
    values: Array  # (3, 1, poses)


class Fade(NamedTuple):
    labels: tuple[int, ...]
    amounts: Array  # (poses,), added to the transparency of those faces


class Poses(Struct):
    vertices: Array  # (3, poses, n)
    alphas: Array | None  # (poses, faces) in the model's own order, if any fade


class Clip(Struct, eq=False):
    """A sequence, ready to apply. Pose 0 is its first frame, and a pose that nothing moves is the model at rest."""

    pose_count: int
    durations: Array
    timeline: Array  # the pose at each tick
    loop_start: int  # the tick to go back to after the last
    loops: bool
    steps: list[Step] = field(default_factory=list)
    skins: Array | None = None  # of a skeleton, for every pose but the one at rest
    fades: list[Fade] = field(default_factory=list)
    posed: dict[tuple[int, bytes], Poses] = field(default_factory=dict)

    @property
    def faded_labels(self) -> frozenset[int]:
        return frozenset(label for fade in self.fades for label in fade.labels)


def timed_clip(order: Array, durations: Array, loop_length: int) -> Clip:
    """A clip that moves nothing yet. `order` gives the pose at each place in the sequence."""
    ticks = np.minimum(durations, LONGEST_TIMELINE // len(durations))
    timeline, pose_count = np.repeat(order, ticks), int(order.max()) + 1
    if 0 < loop_length <= len(order):
        loop_start = int(ticks[: len(order) - loop_length].sum())
        if loop_start == len(timeline):  # a loop that takes no time holds its last frame
            timeline = np.append(timeline, order[-1])
    else:
        loop_start, timeline, pose_count = len(timeline), np.append(timeline, pose_count), pose_count + 1
    return Clip(pose_count, ticks, timeline, loop_start, loop_length != -1)


STILL = timed_clip(np.array([0]), np.array([1]), 1)


def clip_of_frames(
    frames: Sequence[tuple[Base, Frame] | None], order: Sequence[int], durations: Sequence[int], loop_length: int
) -> Clip:
    """`frames` are the distinct frames, and `order` gives the one shown at each place in the sequence."""
    clip = timed_clip(np.array(order), np.array(durations), loop_length)
    clip.steps = _steps(frames, clip.pose_count)
    clip.fades = [Fade(step.labels, 8 * step.values[0, 0]) for step in clip.steps if step.kind == FADE]
    return clip


def _steps(frames: Sequence[tuple[Base, Frame] | None], pose_count: int) -> list[Step]:
    steps = []
    for base_id, base in {pair[1].base: pair[0] for pair in frames if pair}.items():
        kinds = np.array(base.types)
        applied = np.zeros((len(kinds), pose_count), bool)
        values = np.zeros((len(kinds), pose_count, 3), np.int64)
        values[kinds == SCALE] = 128
        for pose, pair in enumerate(frames):
            if pair and pair[1].base == base_id and pair[1].slots:
                applied[pair[1].slots, pose], values[pair[1].slots, pose] = True, pair[1].values
        values[kinds == ROTATE] = (values[kinds == ROTATE] & 255) * 8
        for slot in np.flatnonzero(applied.any(1)).tolist():
            steps.append(Step(base.types[slot], base.labels[slot], applied[slot], values[slot].T[:, None]))
    return steps


def pose(model: Model, vertices: Array, turns: int, clip: Clip) -> Poses:
    """Poses a placed model, whose quarter turns are undone first and redone afterwards."""
    x, z = quarter_turned(vertices[0], vertices[2], -turns)
    rest = np.array([x, vertices[1], z], np.int64)
    key = id(model), rest.tobytes()
    if key not in clip.posed:
        clip.posed[key] = Poses(_moved(model, rest, clip), _faded(model, clip))
    upright = clip.posed[key]
    x, z = quarter_turned(upright.vertices[0], upright.vertices[2], turns)
    return Poses(np.array([x, upright.vertices[1], z]), upright.alphas)


def _members(labels: Array) -> dict[int, Array]:
    """The vertices or faces that have each label."""
    order = np.argsort(labels, kind="stable")
    distinct, starts = np.unique(labels[order], return_index=True)
    return {
        label: order[start:end]
        for label, (start, end) in zip(distinct.tolist(), pairwise([*starts.tolist(), len(order)]), strict=True)
    }


def _moved(model: Model, rest: Array, clip: Clip) -> Array:
    vertices = np.repeat(rest[:, None], clip.pose_count, 1)
    if clip.skins is not None:
        vertices[:, : clip.skins.shape[1]] = skinned(rest, model.bone_weights, clip.skins)
    # Each vertex has its poses side by side, so that whole rows are gathered and put back.
    vertices, pivot = vertices.swapaxes(1, 2).copy(), np.zeros((3, 1, clip.pose_count), np.int64)
    members = _members(model.vertex_labels)
    for step in clip.steps:
        groups = [members[label] for label in step.labels if label in members]
        if step.kind == PIVOT:
            points = vertices.take(np.concatenate(groups), 1) if groups else np.zeros_like(pivot)
            np.copyto(pivot, divide(points.sum(1, keepdims=True), points.shape[1]) + step.values, where=step.applied)
        elif groups and step.kind in (MOVE, ROTATE, SCALE):
            # A label listed twice is moved twice.
            for group in [np.concatenate(groups)] if len(set(step.labels)) == len(step.labels) else groups:
                vertices[:, group] = _applied(step, vertices.take(group, 1), pivot)
    return vertices.swapaxes(1, 2).astype(np.int32, order="C")


def _applied(step: Step, points: Array, pivot: Array) -> Array:
    if step.kind == MOVE:
        return points + step.values
    points -= pivot
    if step.kind == SCALE:
        return divide(points * step.values, 128) + pivot
    x, y, z = points
    about_x, about_y, about_z = step.values
    if about_z.any():
        x, y = rotated(x, y, about_z)
    if about_x.any():
        z, y = rotated(z, y, about_x)
    if about_y.any():
        x, z = rotated(x, z, about_y)
    return np.array([x, y, z]) + pivot


def _faded(model: Model, clip: Clip) -> Array | None:
    """A model that stores no alphas fades too: the client gives its animated copy opaque ones."""
    members = _members(model.face_labels)
    if clip.faded_labels.isdisjoint(members):
        return None
    alphas = np.tile(model.alphas.astype(np.int64), (clip.pose_count, 1))
    for fade in clip.fades:
        for label in fade.labels:
            if (chosen := members.get(label)) is not None:
                alphas[:, chosen] = np.clip(alphas[:, chosen] + fade.amounts[:, None], 0, 255)
    return alphas
