"""An object's model in one orientation."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array, divide, owners, starts_of
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.scene.animation.poses import Clip, Poses
from tilewright.engine.osrs.scene.meshes.surfaces import COLOUR, A, B, C, Surface, texture_code
from tilewright.engine.osrs.scene.turns import EIGHTH, quarter_turned, rotated
from tilewright.engine.world.batch import TEXTURE_BITS

DIAGONAL_SHIFT = 45
SUN = (-50, -10, -50)
UNSCALED = (128, 128, 128)


@dataclass(slots=True)
class Figure(ObjectDefinition):
    """The look of something shown on its own, which need not be an object. Its sequence always repeats."""

    sun: tuple[int, int, int] = SUN
    posed_scale: tuple[int, int, int] = UNSCALED  # applied after light and pose, as an NPC's is


@dataclass(slots=True)
class Part:
    """A surface in a definition's colours, mirrored or not. It serves all four rotations."""

    key: int
    surface: Surface
    mirrored: bool
    faces: Array
    corners: Array


@dataclass(slots=True, eq=False)
class Mesh:
    key: int
    part: Part
    look: ObjectDefinition
    turns: int
    diagonal: bool  # a decoration for a diagonal wall
    clip: Clip | None
    vertices: Array = field(init=False)  # (3, n) at rest, in model axes
    radius: int = field(init=False)
    bounds: list[int] = field(init=False)  # least and greatest x, y, z at rest
    extent: tuple[float, int, int] = field(init=False)  # radius, bottom and top in any pose, with up positive
    poses: Poses | None = None

    def set_poses(self, poses: Poses) -> None:
        x, y, z = poses.vertices
        self.poses, self.extent = poses, (np.hypot(x, z).max(), -y.max(), -y.min())

    @property
    def sun(self) -> tuple[int, int, int]:
        return self.look.sun if isinstance(self.look, Figure) else SUN


def make_part(key: int, surface: Surface, look: ObjectDefinition, mirrored: bool) -> Part:
    faces, corners = surface.faces, surface.corners
    if mirrored:
        faces, corners = faces[[C, B, A, *range(COLOUR, len(faces))]], corners[:, ::-1]
    if look.recolour:
        faces = faces.copy()
        colours = faces[COLOUR]
        for old, new in look.recolour:
            colours[colours == old] = new
    if look.retexture:
        textures = surface.model.textures[surface.order]
        for old, new in look.retexture:
            textures[textures == old] = min(new, 32767)
        corners = corners.copy()
        corners[:, :, 1] = corners[:, :, 1] >> TEXTURE_BITS << TEXTURE_BITS | texture_code(textures)[:, None]
    return Part(key, surface, mirrored, faces, corners)


def orient(meshes: Sequence[Mesh]) -> None:
    """Works out the vertices, radius and bounds of new meshes, all at once. Each must have a vertex."""
    counts = np.array([len(mesh.part.surface.model.vertices) for mesh in meshes])
    owner, starts = owners(counts), starts_of(counts)
    vertices = np.concatenate([mesh.part.surface.model.vertices for mesh in meshes]).T.copy()
    settings = np.array(
        [(m.part.mirrored, m.diagonal, m.turns, *m.look.scale, *m.look.offset) for m in meshes], np.int32
    )
    mirrored, diagonal, turns = settings.T[:3]
    scales, offsets = settings.T[3:6], settings.T[6:]

    x, _, z = vertices
    z *= (1 - 2 * mirrored)[owner]
    if len(chosen := np.flatnonzero(diagonal[owner])):
        east, north = rotated(x[chosen], z[chosen], EIGHTH)
        x[chosen], z[chosen] = east + DIAGONAL_SHIFT, north - DIAGONAL_SHIFT
    x[:], z[:] = quarter_turned(x, z, turns[owner])
    if len(chosen := np.flatnonzero(((scales != 128) | (offsets != 0)).any(0)[owner])):
        scaled = divide(vertices[:, chosen] * scales[:, owner[chosen]], 128)
        vertices[:, chosen] = scaled + offsets[:, owner[chosen]]

    farthest = np.maximum.reduceat(np.square(x, dtype=float) + np.square(z, dtype=float), starts)
    radii = (np.sqrt(farthest) + 0.99).astype(int)
    bounds = np.concatenate([np.minimum.reduceat(vertices, starts, 1), np.maximum.reduceat(vertices, starts, 1)]).T
    for mesh, start, count, radius, box in zip(
        meshes, starts.tolist(), counts.tolist(), radii.tolist(), bounds.tolist(), strict=True
    ):
        mesh.vertices, mesh.radius, mesh.bounds = vertices[:, start : start + count], radius, box
        mesh.extent = radius, -box[4], -box[1]
