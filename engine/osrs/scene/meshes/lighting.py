"""The light that the client bakes into a model."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array, divide, starts_of
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.meshes.surfaces import BLACK, COLOUR, FLAT, LIGHTING, NORMALS, OPACITY, SMOOTH

AMBIENT, CONTRAST = 64, 768
BLACK_HSL = 128


class Bundle(Struct):
    """Several meshes end to end, with faces that index the joined vertices. They share one sun."""

    meshes: Sequence[Mesh]
    vertex_counts: Array
    face_counts: Array
    vertices: Array  # (3, n)
    faces: Array  # the joined face tables
    corners: Array  # (3, faces)

    @classmethod
    def of(cls, meshes: Sequence[Mesh]) -> "Bundle":
        vertex_counts = np.array([mesh.vertices.shape[1] for mesh in meshes])
        face_counts = np.array([mesh.part.faces.shape[1] for mesh in meshes])
        faces = np.concatenate([mesh.part.faces for mesh in meshes], 1)
        corners = faces[:COLOUR] + np.repeat(starts_of(vertex_counts), face_counts)
        vertices = np.concatenate([mesh.vertices for mesh in meshes], 1)
        return cls(meshes, vertex_counts, face_counts, vertices, faces, corners)


class Normals(Struct):
    """Light needs normals only through their product with the sun's direction, so only that is kept."""

    of_faces: Array
    sums: Array  # for each vertex, over its smooth faces
    counts: Array


def normals_of(bundle: Bundle) -> Normals:
    a, b, c = bundle.corners
    (ux, vx), (uy, vy), (uz, vz) = ((axis[b] - (first := axis[a]), axis[c] - first) for axis in bundle.vertices)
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
    ambient, contrast = np.array([(AMBIENT + m.look.ambient, CONTRAST + m.look.contrast) for m in bundle.meshes]).T
    softness = int(math.hypot(*bundle.meshes[0].sun)) * contrast >> 8
    softness[softness == 0] = 1
    at_vertices = divide(normals.sums, np.repeat(softness, bundle.vertex_counts) * np.maximum(normals.counts, 1))
    at_vertices += np.repeat(ambient, bundle.vertex_counts)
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
