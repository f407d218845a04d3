"""A mesh on its way to becoming a model: joined where it touches, with all else kept for each face."""

from dataclasses import dataclass, replace

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models import Mesh
from tilewright.engine.models.mesh import unit
from tilewright.engine.models.surface import triangle_normals
from tilewright.engine.osrs.modelling.colouring import face_colours

FAINTEST = 3  # of 255; the two alphas that are clearer still mean other things to the client
SAME_DIRECTION = 0.999
NORMAL_STEPS = 64
JOINING_STEPS = 2**20  # along the longest side


@dataclass(frozen=True)
class Surface:
    points: Array
    triangles: Array
    colours: Array  # RGBA
    flat: Array
    creases: Array  # (faces, 3): corners on one point are lit together only if these are equal
    two_sided: Array

    @classmethod
    def of(cls, mesh: Mesh) -> "Surface":
        positions = mesh.positions.astype(np.float64)
        grid = (positions - positions.min(0)) * (JOINING_STEPS / (np.ptp(positions, axis=0).max() or 1))
        _, firsts, joined = np.unique(packed(np.rint(grid), 21), return_index=True, return_inverse=True)
        triangles, colours = joined[mesh.triangles], face_colours(mesh)
        facing = unit(triangle_normals(grid, mesh.triangles))
        agreement = [np.einsum("ij,ij->i", facing, mesh.normals[corner]) for corner in mesh.triangles.T]
        creases = packed(np.rint(mesh.normals * NORMAL_STEPS) + NORMAL_STEPS, 8).astype(np.int32)[mesh.triangles]
        two_sided = np.array([material.double_sided for material in mesh.materials])[mesh.triangle_materials]
        whole = cls(positions[firsts], triangles, colours, np.min(agreement, 0) > SAME_DIRECTION, creases, two_sided)
        seen = whole.only(np.flatnonzero((colours[:, 3] >= FAINTEST) & are_whole(triangles)))
        if not len(seen.triangles):
            raise TilewrightError("None of its faces can be seen: they are clear, or have no area. Export it again.")
        # Modelling programs mark every material as two-sided, which a closed solid never needs.
        if seen.two_sided.any() and _is_closed(seen.triangles):
            return replace(seen, two_sided=np.zeros_like(seen.two_sided))
        return seen

    def only(self, faces: Array) -> "Surface":
        """Without the points that no face is then on."""
        used = np.zeros(len(self.points), bool)
        used[triangles := self.triangles[faces]] = True
        rest = (each[faces] for each in (self.colours, self.flat, self.creases, self.two_sided))
        return Surface(self.points[used], (np.cumsum(used) - 1)[triangles], *rest)

    def simplified(self, faces: int) -> "Surface":
        """With that many faces, or as few more as it can do with. Each is one of the old ones, grown."""
        import fast_simplification

        low, size = self.points.min(0), np.ptp(self.points, axis=0).max()  # its thresholds suit a size of about 1
        points, triangles, collapses = fast_simplification.simplify(
            (self.points - low) / size, self.triangles, target_count=faces, return_collapses=True
        )
        heirs = np.arange(len(self.points))
        heirs[collapses[:, 1]] = collapses[:, 0]
        while (heirs != (further := heirs[heirs])).any():
            heirs = further
        kept = self.only(np.flatnonzero(are_whole(heirs[self.triangles])))
        return replace(kept, points=points * size + low, triangles=triangles, creases=np.zeros_like(triangles))


def packed(triples: Array, bits: int) -> Array:
    """One number for each row of three that are not negative."""
    return triples.astype(np.int64) @ (1 << bits * np.arange(3, dtype=np.int64))


def are_whole(triangles: Array) -> Array:
    return (triangles != np.roll(triangles, 1, 1)).all(1)


def _is_closed(triangles: Array) -> bool:
    starts, ends = triangles.ravel().astype(np.int64), np.roll(triangles, 1, 1).ravel().astype(np.int64)
    return np.array_equal(np.sort(starts << 32 | ends), np.sort(ends << 32 | starts))
