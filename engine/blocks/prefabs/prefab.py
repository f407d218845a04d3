"""A piece of a block map, and how its tiles and objects turn and mirror."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.cells.access import cells_where
from tilewright.engine.blocks.grid import FLAGS, OFFSETS, ROTATIONS, TILES, pack_offsets, unpack_offsets
from tilewright.engine.blocks.objects import offsets_of, with_offsets
from tilewright.engine.blocks.pieces import Pieces, numbers_in
from tilewright.engine.blocks.sides import turned
from tilewright.engine.world.prefab import Prefab

FLIP_X = (-1, 1, 1)


@dataclass(frozen=True, eq=False)
class BlockPrefab(Prefab):
    """`pieces` gives its numbers their names, by which it is pasted into other maps."""

    pieces: Pieces

    kind = "blocks"
    cell_columns = ("x", "y", "z")
    ground_axes = (0, 2)
    mirror_axis = 0

    @cached_property
    def used(self) -> list[int]:
        return numbers_in(self.layers[TILES], self.rows["id"])

    @cached_property
    def cramped(self) -> bool:
        """Whether any large tile in it lacks some of its cells."""
        tiles, volumes = self.layers[TILES], np.zeros(len(self.pieces), np.intp)
        large = self.pieces.large(self.used)
        volumes[large] = [self.pieces.known(number).footprint.volume for number in large]
        return bool(large) and volumes[tiles[self.layers[OFFSETS] == 0]].sum() != np.count_nonzero(volumes[tiles])

    @property
    def filled(self) -> Array:
        return (self.layers[TILES] != 0) | (self.layers[FLAGS] != 0)

    @property
    def unmirrored(self) -> list[str]:
        return []  # a tile set does not tell which of its meshes are lopsided

    def numbered_as(self, pieces: Pieces) -> tuple[Pieces, Array]:
        """Another map's pieces, with those added that it lacks, and its number for each number that is used here."""
        numbers = np.zeros(len(self.pieces), np.uint16)
        if pieces is self.pieces:
            numbers[self.used] = self.used
        else:
            pieces, numbers[self.used] = pieces.including([self.pieces.known(number) for number in self.used])
        return pieces, numbers

    def save(self, path: str | Path) -> None:
        """Writes it in the format of a map. It replaces an earlier `.prefab.json` of ours, but no other file."""
        from tilewright.engine.blocks.files.saving import save_prefab

        save_prefab(self, Path(path).absolute())

    def _turned_values(self, turns: int) -> Self:
        rotations, offsets = self.layers[ROTATIONS], self.layers[OFFSETS].copy()
        covered = offsets != 0
        offsets[covered] = pack_offsets(turned(unpack_offsets(offsets[covered]), turns))
        rows = with_offsets(self.rows, turned(offsets_of(self.rows), turns))
        rows["rotation"] = (rows["rotation"] + turns) & 3
        return self._with(np.where(self.layers[TILES] != 0, (rotations + turns) & 3, rotations), offsets, rows)

    def _mirrored_values(self) -> Self:
        """A mesh cannot be flipped, so each piece takes the turn most like its image, and fills the image's cells."""
        tiles, rotations, offsets = self.layers[TILES], self.layers[ROTATIONS], self.layers[OFFSETS].copy()
        turns = np.zeros(len(self.pieces), np.uint8)
        turns[self.used] = [self._mirror_turns(number) for number in self.used]
        mirrored = np.where(tiles != 0, (turns[tiles] - rotations) & 3, rotations)

        cells = cells_where((offsets != 0) | np.isin(tiles, self.pieces.large(self.used)))
        places = tuple(cells.T)
        before = unpack_offsets(offsets[places])
        shifts, volumes = self._root_shifts(tiles[places], rotations[places], mirrored[places])
        roots = np.ravel_multi_index(tuple((cells - before).T), self.size)
        _, owner, counts = np.unique(roots, return_inverse=True, return_counts=True)
        as_defined = counts[owner] == volumes
        offsets[places] = pack_offsets(before * FLIP_X + shifts * as_defined[:, None])

        ids, rotation = self.rows["id"], (turns[self.rows["id"]] - self.rows["rotation"]) & 3
        shifts, _ = self._root_shifts(ids, self.rows["rotation"], rotation)
        rows = with_offsets(self.rows, offsets_of(self.rows) * FLIP_X - shifts)
        rows["rotation"] = rotation
        return self._with(mirrored, offsets, rows)

    def _mirror_turns(self, number: int) -> int:
        width, _, depth = self.pieces.known(number).footprint.shape
        turns = self.pieces[number].mirror_turns
        return turns if width == depth else turns & 2

    def _root_shifts(self, numbers: Array, rotations: Array, mirrored: Array) -> tuple[Array, Array]:
        """From each piece's new root to the image of its old one; and how many cells the piece takes."""
        lows, highs = self.pieces.footprints(numbers, rotations)
        image_lows = np.minimum(lows * FLIP_X, highs * FLIP_X)
        return self.pieces.footprints(numbers, mirrored)[0] - image_lows, (highs - lows + 1).prod(1)

    def _with(self, rotations: Array, offsets: Array, rows: Array) -> Self:
        return replace(self, layers={**self.layers, ROTATIONS: rotations, OFFSETS: offsets}, rows=rows)
