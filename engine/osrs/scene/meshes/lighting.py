"""The light that the client bakes into a model."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array, divide, spans, starts_of
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.meshes.surfaces import BLACK, COLOUR, FLAT, LIGHTING, NORMALS, OPACITY, SMOOTH

AMBIENT, CONTRAST = 64, 768
BLACK_HSL = 128


class Bundle(Struct):
    """Several meshes end to end, with faces that index the joined vertices. They share one sun."""

    meshes: Sequence[Mesh]
    finishes: Array  # (2, meshes): ambient and contrast
    vertex_counts: Array
    face_counts: Array
    vertices: Array  # (3, n)
    faces: Array  # the joined face tables
    corners: Array  # (3, faces)

    @classmethod
    def of(cls, meshes: Sequence[Mesh]) -> "Bundle":
        vertices, faces = [mesh.vertices for mesh in meshes], [mesh.part.faces for mesh in meshes]
        vertex_counts, face_counts = (np.array([each.shape[1] for each in runs]) for runs in (vertices, faces))
        finishes = np.array([[mesh.look.ambient for mesh in meshes], [mesh.look.contrast for mesh in meshes]])
        joined = np.concatenate(faces, 1)
        corners = _joined_corners(joined, vertex_counts, face_counts)
        return cls(meshes, finishes, vertex_counts, face_counts, np.concatenate(vertices, 1), joined, corners)

    def take(self, chosen: Array) -> tuple["Bundle", Array, Array]:
        """These of its meshes, and where their vertices and faces were. It is much faster than joining them anew."""
        vertex_counts, face_counts = self.vertex_counts[chosen], self.face_counts[chosen]
        vertices = spans(starts_of(self.vertex_counts)[chosen], vertex_counts)
        faces = spans(starts_of(self.face_counts)[chosen], face_counts)
        meshes, table = [self.meshes[number] for number in chosen.tolist()], self.faces.take(faces, 1)
        points, corners = self.vertices.take(vertices, 1), _joined_corners(table, vertex_counts, face_counts)
        taken = Bundle(meshes, self.finishes[:, chosen], vertex_counts, face_counts, points, table, corners)
        return taken, vertices, faces


def _joined_corners(faces: Array, vertex_counts: Array, face_counts: Array) -> Array:
    corners = faces[:COLOUR].astype(np.intp)
    corners += np.repeat(starts_of(vertex_counts), face_counts)
    return corners


class Normals(Struct):
    """Light needs normals only through their product with the sun's direction, so only that is kept."""

    of_faces: Array
    sums: Array  # for each vertex, over its smooth faces
    counts: Array


def normals_of(bundle: Bundle) -> Normals:
    a, b, c = bundle.corners
    points = bundle.vertices.take(bundle.corners, 1)
    (ux, vx), (uy, vy), (uz, vz) = points[:, 1:] - points[:, :1]
    normal = np.array([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx])
    large = np.flatnonzero(np.abs(normal).max(0) > 8192)
    while len(large):
        normal[:, large] = halved = normal[:, large] >> 1
        large = large[np.abs(halved).max(0) > 8192]
    length = np.sqrt(np.einsum("ij,ij->j", normal, normal)).astype(np.int32)
    x, y, z = ((normal << 8).astype(np.float32) / np.maximum(length, 1).astype(np.float32)).astype(np.int32)
    sun = bundle.meshes[0].sun
    of_faces = sun[0] * x + sun[1] * y + sun[2] * z

    size = bundle.vertices.shape[1]
    smooth = bundle.faces[NORMALS] == SMOOTH
    # One pass adds up both the count and the sum: doubles hold them side by side without rounding.
    weights = (of_faces * 65536.0 + 1) * smooth
    totals = (np.bincount(a, weights, size) + np.bincount(b, weights, size) + np.bincount(c, weights, size)).astype(int)
    return Normals(of_faces, totals >> 16, totals & 65535)


def lit_colours(bundle: Bundle, normals: Normals) -> Array:
    """(3, faces): HSL16, or TEXTURED plus a light level."""
    ambient, contrast = AMBIENT + bundle.finishes[0], CONTRAST + bundle.finishes[1]
    softness = int(math.hypot(*bundle.meshes[0].sun)) * contrast >> 8
    softness[softness == 0] = 1
    at_vertices = divide(normals.sums, np.repeat(softness, bundle.vertex_counts) * np.maximum(normals.counts, 1))
    at_vertices += np.repeat(ambient.astype(np.int32), bundle.vertex_counts)
    light = at_vertices.take(bundle.corners)
    if len(flat := np.flatnonzero(bundle.faces[LIGHTING] == FLAT)):
        owner = np.searchsorted(np.cumsum(bundle.face_counts), flat, side="right")
        light[:, flat] = ambient[owner] + divide(normals.of_faces[flat], (softness + divide(softness, 2))[owner])
    colours = bundle.faces[COLOUR]
    light *= np.where(colours == TEXTURED, 128, colours & 127)
    light >>= 7
    np.clip(light, 2, 126, out=light)
    light += colours & ~127
    light[:, np.flatnonzero(bundle.faces[LIGHTING] == BLACK)] = BLACK_HSL
    return light


def corner_colours(bundle: Bundle, lit: Array) -> Array:
    """RGBA bytes for every corner, face by face."""
    words, colours = palette().view(np.uint32).ravel(), np.empty(lit.shape[::-1], np.uint32)
    for corner, row in enumerate(lit):
        colours[:, corner] = words.take(row, mode="clip")
    rgba = colours.view(np.uint8).reshape(-1, 3, 4)
    blended = np.flatnonzero(bundle.faces[OPACITY] != 255)
    rgba[blended, :, 3] = bundle.faces[OPACITY, blended, None]
    return rgba.reshape(-1, 4)
