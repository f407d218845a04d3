"""Meshes in the form in which the renderer stores them."""

from collections.abc import Sequence

import numpy as np

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.osrs.scene.meshes.lighting import Bundle, corner_colours, lit_colours, normals_of
from tilewright.engine.osrs.scene.meshes.mesh import Mesh, Part
from tilewright.engine.world.batch import Pack


def corners_pack(parts: Sequence[Part]) -> Pack:
    return Pack.of("corners", {part.key: part.corners.reshape(-1, 4) for part in parts})


def points_pack(meshes: Sequence[Mesh]) -> Pack:
    runs = [mesh.poses.vertices.reshape(3, -1) if mesh.poses else mesh.vertices for mesh in meshes]
    x, y, z = np.clip(np.concatenate([np.empty((3, 0), np.int32), *runs], 1), -32767, 32767)
    points = np.zeros((len(x), 4), np.int16)
    points[:, 0], points[:, 1], points[:, 2] = x, -y, -z
    return Pack(
        np.array([mesh.key for mesh in meshes], np.int64), np.array([run.shape[1] for run in runs], int), points
    )


def colours_pack(meshes: Sequence[Mesh]) -> Pack:
    """Meshes lit on their own. One that fades has its colours once for each pose."""
    if not meshes:
        return Pack.of("colours", {})
    bundle = Bundle.of(meshes)
    colours = corner_colours(bundle, lit_colours(bundle, normals_of(bundle)))
    runs = {}
    for mesh, start, count in zip(
        meshes, starts_of(bundle.face_counts).tolist(), bundle.face_counts.tolist(), strict=True
    ):
        runs[mesh.key] = colours[3 * start : 3 * (start + count)]
        if mesh.poses and mesh.poses.alphas is not None:
            runs[mesh.key] = _faded(runs[mesh.key], mesh.poses.alphas[:, mesh.part.surface.order])
    return Pack.of("colours", runs)


def _faded(colours: Array, alphas: Array) -> Array:
    """Faces that were hidden when the model was lit stay hidden."""
    posed = np.tile(colours, (len(alphas), 1))
    posed[:, 3] = np.where(posed[:, 3] > 0, 255 - alphas.repeat(3), 0)
    return posed


def timeline_pack(meshes: Sequence[Mesh]) -> Pack:
    runs = {}
    for mesh in meshes:
        assert mesh.clip and mesh.poses
        strides = mesh.vertices.shape[1], 0 if mesh.poses.alphas is None else 3 * len(mesh.part.corners)
        header = [(mesh.clip.loop_start, len(mesh.clip.timeline))]
        runs[mesh.key] = np.concatenate([header, mesh.clip.timeline[:, None] * strides]).astype(np.uint32)
    return Pack.of("timeline", runs)
