"""Models as indexed vertices. How corners join follows from the model alone, so all its turns and lights share it."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import Array, mix, owners, starts_of
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.meshes.surfaces import COLOUR, LIGHTING, OPACITY, SMOOTH
from tilewright.engine.scenes.description import MOST_POSES, Motion, indexes, turn_matrix
from tilewright.engine.scenes.welding import face_normals, vertex_normals, weld
from tilewright.engine.world.batch import TEXTURE_BITS, TICKS_PER_SECOND, UV_ONE

TO_VIEW = np.array([1, -1, -1], np.float32) / TILE
PRIORITY_LIFT = 1 / 1024  # tiles; stands in for the order in which the client paints faces that lie in one plane
_STEPS = 2048  # to a tile; round positions have short bounds in the JSON
_LIFT = TO_VIEW * TILE * PRIORITY_LIFT * _STEPS


class Outline(NamedTuple):
    """What a scene needs of a form."""

    triangles: Array
    codes: Array  # for each face: (texture + 1) * 2 + whether it is blended
    uvs: Array | None


class Form(NamedTuple):
    outline: Outline
    points: Array  # for each vertex, the model's
    smooth: Array
    lifts: Array | None  # in view space, before the model is mirrored and turned
    colours: Array  # RGBA words, with no light


def forms_of(meshes: Sequence[Mesh]) -> list[Form]:
    counts = np.array([mesh.part.surface.drawn_faces for mesh in meshes])
    drawn = list(zip(meshes, counts.tolist(), strict=True))
    faces = np.concatenate([mesh.part.faces[:, :count] for mesh, count in drawn], 1)
    corners = np.concatenate([mesh.part.corners[:count] for mesh, count in drawn])
    opacities = np.concatenate([_opacities(mesh)[:count] for mesh, count in drawn])
    owner, smooth = owners(counts), faces[LIGHTING] == SMOOTH
    normals, slants, lifts = _planes(meshes, owner, faces, corners[:, 0, 1] >> TEXTURE_BITS)
    corners[..., 1] &= (1 << TEXTURE_BITS) - 1
    looks = mix(faces[COLOUR] << 10 | opacities << 2 | faces[LIGHTING] & 3, slants * ~smooth, lifts)
    corners = corners.reshape(-1, 4)
    samples, vertices = weld(owner.repeat(3), corners.view(np.int64)[:, 0] ^ looks.repeat(3))

    face, chosen = samples // 3, corners.take(samples, 0)
    vertex_counts = np.bincount(owner[face], minlength=len(meshes))
    triangles = vertices.reshape(-1, 3) - starts_of(vertex_counts).astype(np.int32)[owner, None]
    codes = corners[::3, 1] << 1 | (opacities < 255)
    uvs = chosen[:, 2:].view(np.int16) / np.float32(UV_ONE)
    colours = palette()[np.where(faces[COLOUR] == TEXTURED, TEXTURED + 127, faces[COLOUR])[face]]
    colours[:, 3] = opacities[face]
    points, smooth, lifts = chosen[:, 0].astype(np.int32), smooth[face], lifts[face]
    textured, lifted = (np.bincount(owner[face], each, len(meshes)).tolist() for each in (chosen[:, 1], lifts))
    return [
        Form(
            Outline(indexes(triangles[own], at.stop - at.start), codes[own], uvs[at] if textured[place] else None),
            points[at],
            smooth[at],
            normals[face[at]] * (lifts[at, None] * _LIFT) if lifted[place] else None,
            colours[at].view("<u4")[:, 0],
        )
        for place, (own, at) in enumerate(zip(slices_of(counts), slices_of(vertex_counts), strict=True))
    ]


def slices_of(counts: Array) -> list[slice]:
    ends = np.cumsum(counts).tolist()
    return list(map(slice, [0, *ends], ends))


def _opacities(mesh: Mesh) -> Array:
    opacities = mesh.part.faces[OPACITY]
    if mesh.poses and mesh.poses.alphas is not None:
        return np.where(opacities > 0, 255 - mesh.poses.alphas[0, mesh.part.surface.order], 0).astype(np.int32)
    return opacities


def _planes(meshes: Sequence[Mesh], owner: Array, faces: Array, priorities: Array) -> tuple[Array, Array, Array]:
    """For each face: its normal, a number for that, and how far its priority is above the lowest in its plane."""
    models = [mesh.part.surface.model.vertices for mesh in meshes]
    points = np.concatenate(models, dtype=np.float32)
    triangles = faces[:COLOUR].T + starts_of(np.array([len(model) for model in models]))[owner, None]
    sides = np.array([1 - 2 * mesh.part.mirrored for mesh in meshes], np.float32)  # a mirrored part winds backwards
    normals = face_normals(points, triangles) * sides[owner, None]
    slants = np.rint(normals * 64) @ np.array([1, 256, 65536], np.float32)
    depths = np.rint(np.einsum("ij,ij->i", normals, points.take(triangles[:, 0], 0)))
    samples, plane = weld(owner, slants.astype(np.int64) << 20 ^ depths.astype(np.int64))
    lowest = np.full(len(samples), 0xFFFF, np.uint16)
    np.minimum.at(lowest, plane, priorities)
    return normals, slants.astype(np.int64), priorities - lowest[plane]


def _points_of(mesh: Mesh) -> Array:
    """(3, n) in model units, at the first frame."""
    return mesh.poses.vertices[:, 0] if mesh.poses else mesh.vertices


def drawn_points(mesh: Mesh, form: Form) -> Array:
    """Its points, where any that no drawn face is on lies on one that is, and so tells no two bends apart."""
    points = _points_of(mesh)
    places = np.full(points.shape[1], form.points[0])
    places[form.points] = form.points
    return points.take(places, 1)


def positions_of(mesh: Mesh, form: Form) -> Array:
    positions = np.multiply(_points_of(mesh).take(form.points, 1).T, TO_VIEW, dtype=np.float32, order="C")
    if form.lifts is not None:
        positions += np.rint(form.lifts @ _orientation(mesh.part.mirrored, mesh.turns + mesh.diagonal / 2)) / _STEPS
    return positions


@cache
def _orientation(mirrored: bool, turns: float) -> Array:
    return (np.diag([1, 1, 1 - 2 * mirrored]) @ turn_matrix(turns)).astype(np.float32)


def normals_of(form: Form, positions: Array) -> Array:
    families = np.where(form.smooth, form.points + len(positions), np.arange(len(positions)))
    return vertex_normals(positions, form.outline.triangles, families)


def motion_of(mesh: Mesh, form: Form, sequence: int) -> Motion | None:
    if not mesh.clip or not mesh.poses or (count := mesh.poses.vertices.shape[1]) < 2:
        return None
    stride = -(-count // MOST_POSES)
    points = mesh.poses.vertices[:, ::stride].take(form.points, 2)
    shifts = np.multiply((points[:, 1:] - points[:, :1]).transpose(1, 2, 0), TO_VIEW, dtype=np.float32, order="C")
    timeline = mesh.clip.timeline // stride
    ticks = np.flatnonzero(np.diff(timeline, prepend=-1))
    times, poses = np.append(ticks, len(timeline)) / TICKS_PER_SECOND, np.append(timeline[ticks], timeline[-1])
    return Motion(f"Sequence {sequence}", list(shifts), times, poses) if shifts.any() else None
