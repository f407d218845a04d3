"""Poses a skeleton at many ticks at once, and carries a model's vertices along.

Matrices act on columns, in the space (x, -y, -z) of a model.
"""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats.skeletons import BONE, SkeletalClip, Skeleton
from tilewright.engine.osrs.scene.animation.curves import sample

CHANNELS = 9  # three each of rotation, translation and scale
BONE_AXES = np.array([[1], [-1], [-1]])
GIMBAL_LOCK = 0.005
FARTHEST = 1 << 20


def skin_matrices(skeleton: Skeleton, clip: SkeletalClip, ticks: Array) -> Array:
    """(bones, ticks, 3, 4): what takes a point from its place at rest to where each bone carries it."""
    bones = len(skeleton.parents)
    if clip.rest_pose >= len(skeleton.rests):
        raise TilewrightError(f"the skeleton has no rest pose {clip.rest_pose}")
    rests = skeleton.rests[clip.rest_pose].astype(float)
    curves = {
        (curve.channel - 1, curve.target): curve
        for curve in clip.curves
        if curve.kind == BONE and 0 <= curve.target < bones and 1 <= curve.channel <= CHANNELS
    }
    channels = np.repeat(_channels_of(rests)[:, :, None], len(ticks), 2)
    if curves:
        channels[*np.array(list(curves)).T] = sample(list(curves.values()), ticks)
    posed = _matrices_of(channels)
    for generation in _generations(skeleton.parents):
        parents = skeleton.parents[generation]
        posed[generation], rests[generation] = posed[parents] @ posed[generation], rests[parents] @ rests[generation]
    return posed[:, :, :3] @ _inverses(rests)[:, None]


def skinned(rest: Array, weights: Array, skins: Array) -> Array:
    """(3, ticks, vertices) from (3, vertices). A vertex without weights stays, and an unknown bone adds nothing."""
    vertex, bone, weight = weights.T
    points = np.concatenate([rest * BONE_AXES, np.ones_like(rest[:1])])
    moved = np.zeros((rest.shape[1], skins.shape[1] * 3))
    for number in np.unique(bone[bone < len(skins)]).tolist():
        shares = np.bincount(vertex[bone == number], weight[bone == number]) / 255
        (chosen,) = shares.nonzero()
        moved[chosen] += (points[:, chosen] * shares[chosen]).T @ skins[number].reshape(-1, 4).T
    rounded = np.floor(np.clip(moved, -FARTHEST, FARTHEST) + 0.5).astype(np.int32)
    posed = rounded.reshape(rest.shape[1], -1, 3).T * BONE_AXES[:, None]
    return np.where(np.bincount(vertex, minlength=rest.shape[1]) > 0, posed, rest[:, None])


def _inverses(matrices: Array) -> Array:
    if not (np.abs(np.linalg.det(matrices)) > 0).all():
        raise TilewrightError("a bone's rest pose is flat")
    return np.linalg.inv(matrices)


def _channels_of(matrices: Array) -> Array:
    """(CHANNELS, bones). The client reads the angles off the inverse."""
    w = _inverses(matrices).transpose(2, 1, 0).reshape(16, -1)
    x = -np.arcsin(np.clip(w[6], -1, 1))
    locked = np.abs(np.cos(x)) <= GIMBAL_LOCK
    y = np.where(locked, np.arctan2(w[1], w[0]) * np.where(w[6] < 0, 1, -1), np.arctan2(w[2], w[10]))
    z = np.where(locked, 0, np.arctan2(w[4], w[5]))
    return np.array([x, y, z, *matrices[:, :3, 3].T, *np.linalg.norm(matrices[:, :3, :3], axis=1).T])


def _matrices_of(channels: Array) -> Array:
    """Turns about z, x and y, then scales, then moves."""
    (sin_x, sin_y, sin_z), (cos_x, cos_y, cos_z) = np.sin(channels[:3]), np.cos(channels[:3])
    turn = [
        [cos_y * cos_z + sin_y * sin_x * sin_z, sin_y * sin_x * cos_z - cos_y * sin_z, sin_y * cos_x],
        [cos_x * sin_z, cos_x * cos_z, -sin_x],
        [cos_y * sin_x * sin_z - sin_y * cos_z, sin_y * sin_z + cos_y * sin_x * cos_z, cos_y * cos_x],
    ]
    matrices = np.zeros((4, 4, *channels.shape[1:]))
    matrices[:3, :3], matrices[:3, 3], matrices[3, 3] = np.array(turn) * channels[6:, None], channels[3:6], 1
    return matrices.transpose(2, 3, 0, 1).copy()


def _generations(parents: Array) -> list[Array]:
    """The children of the roots, then theirs, and so on."""
    generations = [np.flatnonzero(parents < 0)]
    while len(children := np.flatnonzero(np.isin(parents, generations[-1]))):
        generations.append(children)
    if sum(map(len, generations)) < len(parents):
        raise TilewrightError("a bone is its own ancestor")
    return generations[1:]
