"""Trees of nodes, the meshes that hang on them, and the keyframes that move them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.models.mesh import (
    Animation,
    Mesh,
    frame_times,
    join_meshes,
    moved_points,
    normal_matrices,
    unit,
)

Channel = Literal["translation", "rotation", "scale"]
Interpolation = Literal["LINEAR", "STEP", "CUBICSPLINE"]
# A node's world matrix in one frame, and the working copies made on the way to it.
_BYTES_A_NODE = 512


@dataclass
class Node:
    parent: int | None = None  # Parents come before their children.
    translation: Sequence[float] = (0.0, 0.0, 0.0)
    rotation: Sequence[float] = (0.0, 0.0, 0.0, 1.0)  # A quaternion: x, y, z, w.
    scale: Sequence[float] = (1.0, 1.0, 1.0)
    matrix: Array | None = None  # In place of the three above.


@dataclass
class Track:
    node: int
    channel: Channel
    times: Array
    values: Array  # A row for each key. A spline has three: the tangent in, the value and the tangent out.
    interpolation: Interpolation = "LINEAR"

    def __post_init__(self) -> None:
        rows = len(self.times) * (3 if self.interpolation == "CUBICSPLINE" else 1)
        if not rows or self.values.shape != (rows, 4 if self.channel == "rotation" else 3):
            raise ValueError("an animation's times and values do not match")
        if not (np.isfinite(self.times).all() and np.isfinite(self.values).all()):
            raise ValueError("an animation holds a value that is not a number")

    def sample(self, times: Array) -> Array:
        last = len(self.times) - 1
        # Keys are stored as float32, so one that is due at a frame may lie a hair after it.
        before = np.clip(np.searchsorted(self.times, times + 1e-6, "right") - 1, 0, last)
        after = np.minimum(before + 1, last)
        if self.interpolation == "STEP":
            return self.values[before]
        span = (self.times[after] - self.times[before])[:, None]
        t = np.clip((times - self.times[before])[:, None] / np.where(span > 0, span, np.inf), 0, 1)
        if self.interpolation == "CUBICSPLINE":
            arriving, values, leaving = self.values[0::3], self.values[1::3], self.values[2::3]
            ease = t * t * (3 - 2 * t)
            bend = span * t * (1 - t) * ((1 - t) * leaving[before] - t * arriving[after])
            return values[before] * (1 - ease) + values[after] * ease + bend
        if self.channel == "rotation":
            return _slerp(self.values[before], self.values[after], t)
        return self.values[before] * (1 - t) + self.values[after] * t


@dataclass
class Clip:
    name: str
    tracks: list[Track]


@dataclass
class Skin:
    joints: list[int]  # Nodes.
    inverse_binds: Array  # (joints, 4, 4)
    slots: Array  # (n, k) places in `joints`.
    weights: Array  # (n, k)

    def __post_init__(self) -> None:
        self.slots = np.where(self.weights > 0, self.slots, 0).astype(np.intp)
        if len(self.inverse_binds) != len(self.joints) or ((self.slots < 0) | (self.slots >= len(self.joints))).any():
            raise ValueError("a skin uses a bone that does not exist")
        weights = np.where(self.weights > 0, self.weights, 0.0)
        weights[~weights.any(axis=1), 0] = 1
        self.weights = weights / weights.sum(axis=1, keepdims=True)

    def vertex_matrices(self, world: Array) -> Array:
        """(n, 3, 4), given every node's matrix."""
        bones = (world[self.joints] @ self.inverse_binds)[:, :3].astype(np.float32)
        blended = np.zeros((len(self.slots), 3, 4), np.float32)
        for slots, weights in zip(self.slots.T, self.weights.T.astype(np.float32), strict=True):
            blended += bones[slots] * weights[:, None, None]
        return blended


@dataclass
class Piece:
    """A mesh, drawn once at each of its nodes. A skinned one has one node, and follows its joints instead."""

    mesh: Mesh
    nodes: list[int]
    skin: Skin | None = None

    def still(self, world: Array) -> Mesh:
        if not self.skin:
            return self.mesh.placed(world[self.nodes])
        turns, mirrored = normal_matrices(self.skin.vertex_matrices(world))
        triangles = self.mesh.triangles
        return replace(
            self.mesh,
            positions=self.poses(world[None])[0],
            normals=unit(np.einsum("nij,nj->ni", turns, self.mesh.normals)),
            triangles=np.where(mirrored[triangles[:, :1]], triangles[:, ::-1], triangles),
        )

    def poses(self, worlds: Array) -> Array:
        """(frames, n, 3), given (frames, nodes, 4, 4)."""
        points = self.mesh.positions
        if not self.skin:
            return moved_points(points, worlds[:, self.nodes].astype(np.float32)).reshape(len(worlds), -1, 3)
        points = np.pad(points, ((0, 0), (0, 1)), constant_values=1)
        return np.stack([np.einsum("nij,nj->ni", self.skin.vertex_matrices(world), points) for world in worlds])


@dataclass
class Rig:
    nodes: list[Node] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)

    def mesh(self, clips: Sequence[Clip] = ()) -> Mesh:
        """The pieces at rest, with an animation for each clip that lasts any time."""
        if not self.pieces:
            return join_meshes([])
        world = self._worlds([], np.zeros(1))[0]
        mesh = join_meshes([piece.still(world) for piece in self.pieces])
        for clip in clips:
            seconds = max((float(track.times.max()) for track in clip.tracks), default=0.0)
            if seconds > 0:
                bake = partial(self._bake, clip.tracks, seconds, mesh.positions.nbytes)
                mesh.animations.append(Animation(clip.name, seconds, bake))
        return mesh

    def _bake(self, tracks: list[Track], seconds: float, bytes_a_pose: int) -> Array:
        times = frame_times(seconds, max(bytes_a_pose, len(self.nodes) * _BYTES_A_NODE, 4096))
        with np.errstate(all="ignore"):
            worlds = self._worlds(tracks, times)
            poses = np.concatenate([piece.poses(worlds) for piece in self.pieces], axis=1)
        return np.nan_to_num(poses, copy=False, posinf=0, neginf=0)

    def _worlds(self, tracks: list[Track], times: Array) -> Array:
        """(frames, nodes, 4, 4)"""
        channels = {
            channel: np.tile(np.array([getattr(node, channel) for node in self.nodes], float), (len(times), 1, 1))
            for channel in ("translation", "rotation", "scale")
        }
        for track in tracks:
            channels[track.channel][:, track.node] = track.sample(times)
        worlds = compose(**channels)
        for number, node in enumerate(self.nodes):
            if node.matrix is not None:
                worlds[:, number] = node.matrix
            if node.parent is not None:
                worlds[:, number] = worlds[:, node.parent] @ worlds[:, number]
        return worlds


def compose(translation: Array, rotation: Array, scale: Array) -> Array:
    """(..., 4, 4) matrices that scale, then turn, then move."""
    x, y, z, w = np.moveaxis(_normalised(rotation), -1, 0)
    turn = [
        [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
    ]
    matrices = np.zeros((*x.shape, 4, 4))
    matrices[..., :3, :3] = 2 * np.moveaxis(np.array(turn), (0, 1), (-2, -1)) * scale[..., None, :]
    matrices[..., :3, 3] = translation
    matrices[..., 3, 3] = 1
    return matrices


def _normalised(quaternions: Array) -> Array:
    return quaternions / np.maximum(np.linalg.norm(quaternions, axis=-1, keepdims=True), 1e-30)


def _slerp(start: Array, end: Array, t: Array) -> Array:
    """Turns the short way round at a steady speed. The result is not of unit length."""
    start, end = _normalised(start), _normalised(end)
    cosine = (start * end).sum(axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return start * np.sin((1 - t) * angle) + np.where(cosine < 0, -end, end) * np.sin(t * angle)
