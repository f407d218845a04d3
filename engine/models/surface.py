"""Turns the triangles of one material, as a file gives them, into a checked mesh."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.mesh import Material, Mesh, check_triangle_count, unit


class Surface(Struct):
    material: Material
    positions: Array
    triangles: Array
    normals: Array | None = None
    uvs: Array | None = None
    colours: ArrayLike = (1.0, 1.0, 1.0, 1.0)  # sRGB and alpha in 0..1, for all vertices or for each.

    def mesh(self) -> Mesh:
        return self.mesh_and_vertices()[0]

    def mesh_and_vertices(self) -> tuple[Mesh, Array]:
        """A mesh of only the vertices in use, and which of the surface's each of them was."""
        corners = self.triangles.ravel().astype(np.intp)
        if len(corners) and not 0 <= corners.min() <= corners.max() < len(self.positions):
            raise ValueError("a face uses a vertex that does not exist")
        if any(each is not None and len(each) != len(self.positions) for each in (self.normals, self.uvs)):
            raise ValueError("the lists of positions, normals and texture coordinates differ in length")
        if self.normals is None:
            used, triangles = corners, np.arange(len(corners))
            normals = np.repeat(triangle_normals(self.positions, corners.reshape(-1, 3)), 3, axis=0)
        else:
            used, triangles = np.unique(corners, return_inverse=True)
            normals = self.normals[used]
        uvs = np.zeros((len(used), 2)) if self.uvs is None else self.uvs[used]
        colours = np.broadcast_to(np.asarray(self.colours), (len(self.positions), 4))[used]
        mesh = Mesh(
            positions=self.positions[used].astype(np.float32),
            triangles=triangles.reshape(-1, 3).astype(np.int32),
            normals=unit(normals),
            uvs=np.nan_to_num(uvs.astype(np.float32), posinf=0, neginf=0),
            colours=np.rint(np.fmax(np.fmin(colours, 1), 0) * 255).astype(np.uint8),
            triangle_materials=np.zeros(len(corners) // 3, np.int32),
            materials=[self.material],
        )
        return mesh, used


def make_mesh(positions: ArrayLike, triangles: ArrayLike, colour: int = 0xFFFFFFFF) -> Mesh:
    """Flat faces of one colour, from (n, 3) points with Y up and (m, 3) corners, counter-clockwise from the front."""
    try:
        points, faces = np.asarray(positions, float), np.asarray(triangles)
        if points.shape[1:] != (3,) or faces.shape[1:] != (3,) or faces.dtype.kind not in "iu":
            raise ValueError("positions and triangles are lists of three numbers each")
        if not np.isfinite(points).all() or not isinstance(colour, int) or not 0 <= colour < 1 << 32:
            raise ValueError("a position is not finite, or the colour is not 0xRRGGBBAA")
        check_triangle_count(len(faces))
        channels = np.array(list(colour.to_bytes(4))) / 255
        return Surface(Material("colour", blend=colour & 255 < 255), points, faces, colours=channels).mesh()
    except (TypeError, ValueError) as error:
        raise TilewrightError(f"This is not a mesh: {error}.") from None


def triangle_normals(positions: Array, triangles: Array) -> Array:
    """Each as long as twice its triangle's area."""
    first = positions[triangles[:, 0]].astype(np.float64)
    return np.cross(positions[triangles[:, 1]] - first, positions[triangles[:, 2]] - first)


def listed_triangles(indices: Array) -> Array:
    return indices[: len(indices) // 3 * 3].reshape(-1, 3)


def strip_triangles(indices: Array) -> Array:
    triangles = np.stack([indices[:-2], indices[1:-1], indices[2:]], axis=1)
    triangles[1::2] = triangles[1::2, ::-1]
    return triangles


def fan_triangles(indices: Array) -> Array:
    return np.stack([np.repeat(indices[:1], len(indices[2:])), indices[1:-1], indices[2:]], axis=1)


def transformed_uvs(uvs: Array, offset: ArrayLike, scale: ArrayLike, radians: float = 0.0) -> Array:
    """Scaled, turned counter-clockwise on an image whose v points down, then moved."""
    cos, sin = np.cos(radians), np.sin(radians)
    return (uvs * np.asarray(scale)) @ np.array([[cos, -sin], [sin, cos]]) + np.asarray(offset)


def flipped_uvs(uvs: Array) -> Array:
    """For formats that count v from the image's bottom."""
    return uvs * (1, -1) + (0, 1)
