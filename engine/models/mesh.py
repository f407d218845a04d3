"""The one mesh type that every model format is read into."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError

MOST_TRIANGLES = 2_000_000
FRAMES_A_SECOND = 25
MOST_ANIMATION_BYTES = 64 << 20


@dataclass(eq=False)
class Material:
    name: str
    image: Array | None = None  # RGBA, top row first. Read-only, since materials share it.
    image_key: str | None = None  # A hash of the pixels.
    blend: bool = False
    double_sided: bool = False
    emissive: bool = False


@dataclass(eq=False)
class Animation:
    name: str
    seconds: float
    bake: Callable[[], Array] = field(repr=False)

    @cached_property
    def poses(self) -> Array:
        """(frames, n, 3) float32 positions. Frame k is the pose at k * seconds / frames."""
        return self.bake()


@dataclass(eq=False)
class Mesh:
    positions: Array  # (n, 3) float32, Y up, right-handed, in metres where the file gives a unit.
    triangles: Array  # (m, 3) int32, counter-clockwise from the front.
    normals: Array  # (n, 3) float32, of unit length.
    uvs: Array  # (n, 2) float32, v = 0 at the image's top.
    colours: Array  # (n, 4) uint8 sRGB: the vertex colour times the material's colour and opacity.
    triangle_materials: Array  # (m,) int32 places in `materials`.
    materials: list[Material]
    animations: list[Animation] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # Every file read or looked for.
    warnings: list[str] = field(default_factory=list)

    def transformed(self, scale: ArrayLike = 1.0, offset: ArrayLike = 0.0) -> "Mesh":
        """Each position becomes `position * scale + offset`. Both are one number, or one for each axis."""
        matrix = np.eye(4)
        matrix[range(3), range(3)], matrix[:3, 3] = scale, offset
        moved = [replace(each, bake=partial(_moved_poses, each, matrix)) for each in self.animations]
        return replace(self.placed(matrix[None]), animations=moved)

    def placed(self, matrices: Array) -> "Mesh":
        """A still mesh that holds one copy of this one for each of (k, 4, 4) matrices."""
        copies = len(matrices)
        turns, mirrored = normal_matrices(matrices)
        triangles = np.where(mirrored[:, None, None], self.triangles[:, ::-1], self.triangles)
        triangles += np.arange(copies, dtype=np.int32)[:, None, None] * len(self.positions)
        return Mesh(
            positions=moved_points(self.positions, matrices).reshape(-1, 3),
            triangles=triangles.reshape(-1, 3),
            normals=unit((self.normals @ turns.mT).reshape(-1, 3)),
            uvs=np.tile(self.uvs, (copies, 1)),
            colours=np.tile(self.colours, (copies, 1)),
            triangle_materials=np.tile(self.triangle_materials, copies),
            materials=list(self.materials),
            files=list(self.files),
            warnings=list(self.warnings),
        )


def join_meshes(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh of them all. Animations of the same name play together, while other parts stand still."""
    check_triangle_count(sum(len(mesh.triangles) for mesh in meshes))
    materials = list(dict.fromkeys(material for mesh in meshes for material in mesh.materials))
    places = {material: place for place, material in enumerate(materials)}
    triangles, triangle_materials, first = [], [], 0
    seconds: dict[str, float] = {}
    for mesh in meshes:
        triangles.append(mesh.triangles + first)
        triangle_materials.append(np.array([places[each] for each in mesh.materials])[mesh.triangle_materials])
        first += len(mesh.positions)
        for animation in mesh.animations:
            seconds[animation.name] = max(animation.seconds, seconds.get(animation.name, 0.0))
    return Mesh(
        positions=_joined([mesh.positions for mesh in meshes], np.float32, 3),
        triangles=_joined(triangles, np.int32, 3),
        normals=_joined([mesh.normals for mesh in meshes], np.float32, 3),
        uvs=_joined([mesh.uvs for mesh in meshes], np.float32, 2),
        colours=_joined([mesh.colours for mesh in meshes], np.uint8, 4),
        triangle_materials=_joined(triangle_materials, np.int32),
        materials=materials,
        animations=[
            Animation(name, length, partial(_joined_poses, list(meshes), name, length))
            for name, length in seconds.items()
        ],
        files=list(dict.fromkeys(file for mesh in meshes for file in mesh.files)),
        warnings=list(dict.fromkeys(warning for mesh in meshes for warning in mesh.warnings)),
    )


def check_triangle_count(count: int) -> None:
    if count > MOST_TRIANGLES:
        raise TilewrightError(f"The model has over {MOST_TRIANGLES:,} triangles. Simplify it, or split it into parts.")


def frame_times(seconds: float, bytes_a_frame: int) -> Array:
    """When to sample an animation. Large or long ones get fewer frames a second."""
    wanted = math.floor(seconds * FRAMES_A_SECOND + 1e-3)
    frames = max(1, min(wanted, MOST_ANIMATION_BYTES // max(bytes_a_frame, 1)))
    return np.arange(frames) * (seconds / frames)


def moved_points(points: Array, matrices: Array) -> Array:
    """(..., n, 3) float32: (n, 3) points under each of (..., 4, 4) matrices."""
    return (points @ matrices[..., :3, :3].mT + matrices[..., None, :3, 3]).astype(np.float32)


def normal_matrices(matrices: Array) -> tuple[Array, Array]:
    """The 3 x 3 matrices that carry normals, and which of the given ones mirror."""
    # Cofactors stand in for the inverse transpose, which a flattening matrix lacks.
    rows = matrices[:, :3, :3]
    cofactors = np.cross(rows[:, [1, 2, 0]], rows[:, [2, 0, 1]])
    mirrored = (cofactors[:, 0] * rows[:, 0]).sum(axis=1) < 0
    return np.where(mirrored[:, None, None], -cofactors, cofactors), mirrored


def unit(vectors: Array) -> Array:
    """float32 vectors of length 1. Those with no direction point up."""
    lengths = np.linalg.norm(vectors.astype(np.float64, copy=False), axis=1, keepdims=True)
    result = np.zeros(vectors.shape, np.float32)
    result[:, 1] = 1
    return np.divide(vectors, lengths, out=result, where=(lengths > 0) & (lengths < np.inf))


def _joined(arrays: list[Array], dtype: type, *row_shape: int) -> Array:
    return np.concatenate([np.empty((0, *row_shape), dtype), *arrays], dtype=dtype, casting="unsafe")


def _moved_poses(animation: Animation, matrix: Array) -> Array:
    return moved_points(animation.poses, matrix.astype(np.float32))


def _joined_poses(meshes: list[Mesh], name: str, seconds: float) -> Array:
    times = frame_times(seconds, sum(mesh.positions.nbytes for mesh in meshes))
    parts = []
    for mesh in meshes:
        animation = next((each for each in mesh.animations if each.name == name and each.seconds), None)
        if animation:
            frames = np.rint(times / animation.seconds * len(animation.poses)).astype(np.intp)
            parts.append(animation.poses[frames % len(animation.poses)])
        else:
            parts.append(np.broadcast_to(mesh.positions, (len(times), *mesh.positions.shape)))
    return np.concatenate(parts, axis=1)
