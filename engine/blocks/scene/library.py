"""What the mesher needs of each tile number, in arrays. A piece is prepared when a chunk first uses it."""

import numpy as np

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.blocks.grid import MOST_TILES
from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.scene.parts import parts_of
from tilewright.engine.blocks.scene.textures import Textures, see_through
from tilewright.engine.blocks.sides import ALL_SIDES
from tilewright.engine.world.batch import NO_KEY
from tilewright.engine.world.mesh_parts import CLUSTER, Part

# Beside a cube's sides, in `Library.forms`.
MODEL, UNPREPARED = 1 << 6, 1 << 7

TILE = np.dtype(
    [
        ("codes", "u2", 6),  # of a cube's textures, by side
        ("colour", "u1", 4),
        ("alpha", "?"),
        ("see_through", "?"),
        ("lamp", "?"),
        ("large", "?"),
        ("first_part", "i4"),
        ("parts", "i4"),
    ],
    align=True,
)


class Library:
    def __init__(self, pieces: Pieces) -> None:
        self.textures = Textures()
        self.forms = np.full(MOST_TILES + 1, UNPREPARED, np.uint8)
        self.forms[0] = 0
        self.tiles = np.zeros(len(pieces), TILE)
        self._pieces = pieces
        self._prepared: dict[int, tuple[Piece, dict[int, Part]]] = {}
        self._last_key = NO_KEY
        self._index()

    def follow(self, pieces: Pieces) -> list[int]:
        """Takes a new tile set. Gives the numbers in use whose pieces it changed."""
        self._pieces = pieces
        self.tiles = np.concatenate([self.tiles, np.zeros(max(len(pieces) - len(self.tiles), 0), TILE)])
        changed = [n for n, (old, _) in self._prepared.items() if n >= len(pieces) or pieces[n] is not old]
        for number in changed:
            del self._prepared[number]
        self.forms[changed] = UNPREPARED
        return changed

    def prepare(self, numbers: Array) -> None:
        if fresh := np.unique(numbers[self.forms.take(numbers) == UNPREPARED]).tolist():
            for number in fresh:
                self._prepare(number, self._pieces[number])
            self._index()

    def _prepare(self, number: int, piece: Piece) -> None:
        parts = dict(enumerate(parts_of(piece, self.textures), self._last_key + 1))
        self._last_key += len(parts)
        tile = self.tiles[number]
        tile["alpha"], tile["large"] = piece.alpha, piece.footprint.shape != (1, 1, 1)
        if cube := piece.cube:
            tile["codes"], tile["colour"] = [self.textures.code(picture) for picture in cube.pictures], cube.colour
            tile["see_through"] = piece.alpha and any(map(see_through, cube.pictures))
            tile["lamp"] = piece.filling(0).light.any()
        self.forms[number] = cube.faces & ALL_SIDES if cube else MODEL
        self._prepared[number] = piece, parts

    def _index(self) -> None:
        """Lays all parts end to end."""
        self.parts: dict[int, Part] = {}
        for number, (_, parts) in self._prepared.items():
            self.tiles["first_part"][number], self.tiles["parts"][number] = len(self.parts), len(parts)
            self.parts |= parts
        listed = self.parts.values()
        self.keys = np.array(list(self.parts), np.int64)
        self.animated = np.array(["timeline" in part.streams for part in listed], bool)
        self.scales = np.array([part.scale for part in listed])
        self.bounds = np.array([part.bounds for part in listed]).reshape(-1, 2, 3)
        self.cluster_counts = np.array([len(part.clusters) for part in listed], np.intp)
        self.first_clusters = starts_of(self.cluster_counts)
        self.clusters = np.concatenate([np.empty(0, CLUSTER), *(part.clusters for part in listed)])
