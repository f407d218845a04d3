"""Pieces, and the faces of cubes, as shapes."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Picture, Piece
from tilewright.engine.blocks.scene.textures import CUT_OUT_MARGIN, see_through
from tilewright.engine.blocks.sides import DIRECTIONS
from tilewright.engine.scenes.description import MOST_POSES, Faces, Image, Material, Motion, Shape, indexes
from tilewright.engine.scenes.welding import face_normals, weld

MOST_SHARP_SIDE = 128  # a picture up to this size is taken for pixel art


class Shapes:
    """Measured in metres from the centre of a piece's cell."""

    def __init__(self, metres: float, *, baked: bool, animations: bool) -> None:
        self.metres, self._baked, self._animations = metres, baked, animations
        self._images: dict[str, tuple[Image, bool, bool]] = {}
        self._bare: dict[Piece, Shape] = {}
        self._shapes: dict[tuple[Piece, tuple[int, ...], int], Shape | None] = {}
        self._faces: dict[tuple[Piece, bool, int], Faces] = {}
        self._solids: dict[Piece, Shape | None] = {}

    def material(self, picture: Picture | None, blend: bool = False, glows: bool = False) -> Material:
        image, holes, _ = self._image(picture) if picture else (None, False, False)
        words = [image.key if image else "Colours", *["blended"] * blend, *["glowing"] * glows]
        return Material(" ".join(words), image, "BLEND" if blend else "MASK" if holes else "OPAQUE", glows=glows)

    def of(self, piece: Piece, tint: tuple[int, ...], hidden: int = 0) -> Shape | None:
        """`hidden` are the sides of a cube that are left out."""
        if (key := (piece, tint, hidden)) not in self._shapes:
            alpha = tint[3] if piece.alpha else 255
            faces, bare = self._faces_of(piece, alpha < 255, hidden), self._bare_shape(piece)
            colours = ((piece.mesh.colours * np.array([*tint[:3], alpha], np.uint16) + 127) // 255).astype(np.uint8)
            shape = Shape(piece.name, bare.positions, faces, colours, bare.uvs, bare.normals, bare.motion)
            self._shapes[key] = shape if faces else None
        return self._shapes[key]

    def solid(self, piece: Piece) -> Shape | None:
        if piece not in self._solids:
            self._solids[piece] = self.of_triangles(f"{piece.name} collision", piece.collision)
        return self._solids[piece]

    def of_triangles(self, name: str, triangles: Array) -> Shape | None:
        if not len(points := (triangles.reshape(-1, 3) * self.metres).astype(np.float32) + 0):
            return None
        samples, vertices = weld(np.zeros(len(points), np.int8), *points.view(np.int32).T)
        return Shape(name, points[samples], [(Material("Collision"), indexes(vertices.reshape(-1, 3), len(samples)))])

    def _image(self, picture: Picture) -> tuple[Image, bool, bool]:
        """With whether it has holes, and whether it needs blending."""
        if picture.key not in self._images:
            pixels = picture.frames[0]
            image = Image.of(pixels, sharp=max(pixels.shape) <= MOST_SHARP_SIDE)
            self._images[picture.key] = image, bool(pixels[..., 3].min() < 255 - CUT_OUT_MARGIN), see_through(picture)
        return self._images[picture.key]

    def _bare_shape(self, piece: Piece) -> Shape:
        if piece not in self._bare:
            mesh, animation, motion = piece.mesh, piece.animation, None
            poses = animation.poses if animation else mesh.positions[None]
            frames = np.arange(0, len(poses), -(-len(poses) // MOST_POSES))
            if animation and self._animations and len(frames) > 1:
                times = np.append(frames / len(poses), 1) * animation.seconds
                shifts = list((poses[frames[1:]] - poses[0]) * self.metres)
                motion = Motion(piece.name, shifts, times, np.arange(len(times)) % len(frames), smooth=True)
            uvs = np.nan_to_num(mesh.uvs, posinf=0, neginf=0) if any(piece.pictures) else None
            normals = None if self._baked else mesh.normals
            self._bare[piece] = Shape(piece.name, poses[0] * self.metres, [], None, uvs, normals, motion)
        return self._bare[piece]

    def _faces_of(self, piece: Piece, faded: bool, hidden: int) -> Faces:
        if (piece, faded, hidden) not in self._faces:
            mesh, found = piece.mesh, dict[Material, Array]()
            shown = np.ones(len(mesh.triangles), bool)
            if piece.cube and hidden:
                shown = hidden >> (face_normals(mesh.positions, mesh.triangles) @ DIRECTIONS.T).argmax(1) & 1 == 0
            clear = piece.alpha & (mesh.colours[mesh.triangles, 3] < 255).any(1)
            for number, (own, picture) in enumerate(zip(mesh.materials, piece.pictures, strict=True)):
                blends = clear | faded | own.blend | bool(piece.alpha and picture and self._image(picture)[2])
                for blend in (False, True):
                    if (chosen := shown & (mesh.triangle_materials == number) & (blends == blend)).any():
                        material = self.material(picture, blend, glows=own.emissive)
                        found[material] = found.get(material, False) | chosen
            faces = [(each, indexes(mesh.triangles[chosen], len(mesh.positions))) for each, chosen in found.items()]
            self._faces[piece, faded, hidden] = faces
        return self._faces[piece, faded, hidden]


def fills_its_cell(piece: Piece) -> bool:
    """Whether it collides as a whole cube."""
    triangles = piece.collision
    if piece.footprint.shape != (1, 1, 1) or len(triangles) != 12 or not np.allclose(np.abs(triangles), 0.5):
        return False
    normals = face_normals(triangles.reshape(-1, 3), np.arange(36).reshape(-1, 3))
    return bool(((normals @ DIRECTIONS.T > 0.999).sum(0) == 2).all())
