"""Makes a definition into a piece, or into a placeholder that says what is wrong with it."""

from functools import cached_property

import numpy as np
from msgspec.structs import astuple, replace

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.piece import Cube, Filling
from tilewright.engine.blocks.sides import ALL_SIDES, TURNED_SIDE, turned
from tilewright.engine.blocks.tileset.atlas import picture_of
from tilewright.engine.blocks.tileset.library import Library, Reader
from tilewright.engine.blocks.tileset.meshes.coverage import cells_reached
from tilewright.engine.blocks.tileset.meshes.filling import fill, turned_filling
from tilewright.engine.blocks.tileset.meshes.looks import Look, Recipe, build_look
from tilewright.engine.blocks.tileset.meshes.shapes import box_mesh
from tilewright.engine.blocks.tileset.meshes.surfaces import dressed
from tilewright.engine.blocks.tileset.schema import LARGEST_FOOTPRINT, Cell, Definition, Size
from tilewright.engine.camera import Point
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models import Animation
from tilewright.engine.names import near_miss
from tilewright.engine.world.box import Box

_MOST_FILLINGS = 4096
_CHEQUER = np.array([(255, 0, 255, 255), (40, 0, 40, 255)], np.uint8)[(np.indices((32, 32)) // 8).sum(axis=0) % 2]
_MIRRORED_SIDE = (0, 1, 2, 3, 5, 4)
# The keys that leave the meshes as they are.
_BEHAVIOUR = ("name", "id", "animation", "opaque_sides", "translucency", "light", "light_suggested", "collidable")


class BuiltPiece:
    def __init__(self, tile: Definition, look: Look, problem: str | None = None) -> None:
        self._tile, self._look = tile, look
        self.name, self.problem, self.collidable = tile.name, problem, tile.collidable
        self.cube, self.mesh, self.pictures, self.collision = look.cube, look.mesh, look.pictures, look.collision
        self.alpha = tile.alpha or any(material.blend for material in look.mesh.materials)
        self.seen, self.warnings = look.seen, look.warnings
        self.footprint, self.animation = self._footprint(), self._animation()
        self._fillings: dict[tuple[int, Point | None], Filling] = {}

    def filling(self, turns: int, offset: Point | None = None) -> Filling:
        key = turns % 4, None if offset is None else (float(offset[0]), float(offset[1]), float(offset[2]))
        if (found := self._fillings.get(key)) is None:
            if offset is None and key[0]:
                unturned = self.filling(0)
            else:
                unturned = fill(
                    self._tile, self._look, self.footprint, None if offset is None else turned(key[1] or (), -turns)
                )
            if len(self._fillings) >= _MOST_FILLINGS:
                self._fillings.clear()
            found = self._fillings[key] = turned_filling(unturned, key[0])
        return found

    @cached_property
    def mirror_turns(self) -> int:
        if cube := self.cube:
            closed = int(self.filling(0).closed[0])
            sides = [(cube.faces >> side & 1, closed >> side & 1, cube.pictures[side]) for side in range(6)]
            scores = [
                sum(sides[side] == sides[_MIRRORED_SIDE[to]] for side, to in enumerate(row)) for row in TURNED_SIDE
            ]
            return int(np.argmax(scores))
        # A large tile is put back into its mirrored footprint, so only its shape within that counts.
        middle = (np.add(*self.footprint) - 1) / 2
        points = np.concatenate([hits.points for hits in self._look.probe.hits]) - middle
        flipped = _voxels(points * (-1, 1, 1))
        square = self.footprint.shape[0] == self.footprint.shape[2]
        shares = [
            np.isin(_voxels(turned(points, turns)), flipped).sum() * (square or turns % 2 == 0) for turns in range(4)
        ]
        return int(np.argmax(np.array(shares) >= 0.97 * max(shares)))

    def _footprint(self) -> Box:
        if self._tile.footprint == "auto":
            first, last = cells_reached(self._look.probe.low, self._look.probe.high)
            low, high = np.minimum(first, 0), np.maximum(last, 0) + 1
            if (high - low).max() > LARGEST_FOOTPRINT:
                raise TilewrightError(
                    f"It is over {LARGEST_FOOTPRINT} cells across. Scale it down, or its kit's cells up."
                )
        else:
            low = -np.array(astuple(self._tile.root or Cell()))
            high = low + astuple(self._tile.footprint or Size())
        return Box(tuple(low.tolist()), tuple(high.tolist()))

    def _animation(self) -> Animation | None:
        wanted, choices = self._tile.animation, self.mesh.animations
        found = next((each for each in choices if wanted in ("", each.name)), None)
        if wanted and not found:
            names = [each.name for each in choices]
            hint = near_miss(wanted, names) or f"The model has {', '.join(names) or 'none'}."
            self.warnings += (f'Tile "{self.name}", key "animation": there is no "{wanted}". {hint}',)
        return found


def build_piece(recipe: Recipe, library: Library, where: str) -> BuiltPiece:
    """The same piece as last time, unless one of its files has changed."""

    def build() -> BuiltPiece:
        plain = Definition()
        looks = recipe._replace(tile=replace(recipe.tile, **{key: getattr(plain, key) for key in _BEHAVIOUR}))
        reader = Reader(library)
        try:
            look = library.current(("look", looks), lambda: build_look(looks, reader))
            reader.seen |= look.seen
            return BuiltPiece(recipe.tile, look)
        except TilewrightError as error:
            return placeholder(recipe.tile, f"{where}: {error}", reader)

    return library.current(recipe, build)


def placeholder(tile: Definition, problem: str, reader: Reader) -> BuiltPiece:
    """A chequered box. It keeps a stated footprint, so that the cells of a placed one stay whole."""
    size, root = (tile.footprint, tile.root) if isinstance(tile.footprint, Size) else (Size(), None)
    cube = Cube(ALL_SIDES, (picture_of(reader.library, [_CHEQUER]),) * 6, (255, 255, 255, 255))
    mesh = box_mesh(cube, np.array(astuple(size))).transformed(1, -np.array(astuple(root or Cell())))
    look = Look(
        dressed(mesh, cube.pictures, alpha=False),
        cube.pictures,
        cube if size == Size() else None,
        mesh.positions[mesh.triangles],
        frozenset(reader.seen),
        (),
    )
    plain = Definition(name=tile.name, cube=True, footprint=size, root=root, collidable=tile.collidable)
    return BuiltPiece(plain, look, problem)


def _voxels(points: Array) -> Array:
    return np.unique(np.rint(points * 7.3).astype(np.int64) @ (1 << 40, 1 << 20, 1))
