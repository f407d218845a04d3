"""A grid of tiles from a tile set, as a world."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.blocks import grid
from tilewright.engine.blocks.cells import placing, resizing
from tilewright.engine.blocks.cells.layers import CellLayer, LightLayer, RotationLayer, TileLayer, TintLayer
from tilewright.engine.blocks.checks.checker import BlockChecker
from tilewright.engine.blocks.describing import BlockDescriber
from tilewright.engine.blocks.files.finding import find_given
from tilewright.engine.blocks.files.saving import MapSaver
from tilewright.engine.blocks.grid import FILLS, OBJECT, WHITE, LightSettings, three_numbers
from tilewright.engine.blocks.light import Lighting
from tilewright.engine.blocks.object_table import BlockObjects
from tilewright.engine.blocks.objects import checked_look
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.prefabs import linking, pasting
from tilewright.engine.blocks.prefabs.links import Link
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.blocks.tileset import TileSet
from tilewright.engine.blocks.traits import BlockTraits
from tilewright.engine.blocks.usage import Usage
from tilewright.engine.blocks.warnings import warnings_in
from tilewright.engine.blocks.watching import Watcher, set_pieces
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.prefab import quarter_turns
from tilewright.engine.world.prefab_world import Lack, Replacements
from tilewright.engine.world.storage.chunks import Blank
from tilewright.engine.world.storage.store import Store
from tilewright.engine.world.world import OBJECTS

if TYPE_CHECKING:
    from tilewright.engine.blocks.collision import Collision
    from tilewright.engine.blocks.ledger import BlockLedger
    from tilewright.engine.blocks.scene.scenery import BlockScenery
    from tilewright.engine.world.journal.values import ValueCodec


class BlockWorld(BlockObjects):
    """It starts empty and reads nothing. `create_world` and `open_world` give it a file."""

    kind = "blocks"
    prefab_type = BlockPrefab
    fills = FILLS
    paste_layers = ("tiles", "objects")

    def __init__(
        self,
        path: Path,
        pieces: Pieces,
        size: Index,
        chunk: Index = grid.CHUNK_SHAPE,
        light: LightSettings | None = None,
    ) -> None:
        grid.check_shape(size, chunk)
        super().__init__(path, Store(chunk, Blank(chunk, FILLS, {OBJECTS: OBJECT})))
        self.store.values |= {grid.SIZE: size, grid.LIGHT: light or LightSettings(), grid.PIECES: pieces}
        self.store.values |= {grid.FLAG_NAMES: (), grid.LINKS: ()}
        self.cramped: set[Index] = set()  # the roots of large tiles that have at some time had no room
        self.link_names: dict[Path, str] = {}  # to write in place of these paths; see `files.detached`
        self.usage = Usage(self.store)
        self.watcher = Watcher(self)
        self.saver = MapSaver(self)
        self.describer = BlockDescriber(self)
        self.traits = BlockTraits(self)
        self.checker = BlockChecker(self)
        self.tiles, self.rotations, self.tints = TileLayer(self), RotationLayer(self), TintLayer(self)
        self.flags = CellLayer(self, grid.FLAGS, 0xFFFF)
        self.sky_light = LightLayer(self, "sky_light", lambda box: self.lighting.sky(box))
        self.tile_light = LightLayer(self, "tile_light", lambda box: self.lighting.tile(box))
        self.layers = {
            layer.name: layer
            for layer in (self.tiles, self.rotations, self.tints, self.flags, self.sky_light, self.tile_light)
        }

    # These are made when first used, as maps that only serve to build a prefab need none.
    @cached_property
    def lighting(self) -> Lighting:
        return Lighting(self)

    @cached_property
    def collision(self) -> "Collision":
        from tilewright.engine.blocks.collision import Collision

        return Collision(self)

    @cached_property
    def scenery(self) -> "BlockScenery":  # type: ignore[override]
        from tilewright.engine.blocks.scene.scenery import BlockScenery

        return BlockScenery(self)

    @cached_property
    def ledger(self) -> "BlockLedger":
        from tilewright.engine.blocks.ledger import BlockLedger

        return BlockLedger(self)

    def resize(self, size: Sequence[int], shift: Sequence[int] = (0, 0, 0)) -> None:
        """Moves everything by `shift`, and drops what then lies outside. A placement that is cut is unlinked."""
        resizing.resize(self, three_numbers(size, "A size"), three_numbers(shift, "A shift"))

    def set_tileset(self, tileset: TileSet) -> None:
        """Tiles keep their numbers, and placed ones follow changes of `footprint` and `collidable`."""
        if not isinstance(tileset, TileSet):
            raise TilewrightError(f"set_tileset takes a tile set from load_tileset(), not {tileset!r:.40}.")
        with self.store.all_or_nothing():
            if tileset is not self.tileset:
                set_pieces(self, self.pieces.with_tileset(tileset, self.usage.numbers()))

    def reload_changed(self) -> bool:
        """Takes in changed tile sets, models, images and linked prefabs. It is no edit, and waits while one is open."""
        self._require_open()
        if self.store.editing or not self.watcher.poll():
            return False
        self._amend_again()
        return True

    def root_of(self, cell: Sequence[int]) -> Index:
        return placing.root_of(self, self.cell_of(cell))

    def tile_box(self, cell: Sequence[int]) -> Box:
        """All of the large tile that a cell is part of, or else the cell."""
        return placing.tile_box(self, self.cell_of(cell))

    def refusal(self, tile: int | str, cell: Sequence[int], rotation: int = 0) -> str | None:
        """Why `put_tiles` would refuse this."""
        return placing.refusal(self, self.pieces.checked(tile), self.cell_of(cell), checked_look(rotation, WHITE)[0])

    def put_tiles(self, cells: ArrayLike, tile: int | str, rotation: int = 0, tint: int = WHITE) -> None:
        """Writes (n, 3) scattered cells. Tile 0 erases them, with their rotations, tints and flags."""
        placing.put_tiles(self, cells, self.pieces.checked(tile), *checked_look(rotation, tint))

    def move_tile(self, cell: Sequence[int], to: Sequence[int]) -> None:
        """Moves the whole tile so that this cell of it lands on `to`. Refuses unless there is room."""
        placing.move_tile(self, self.cell_of(cell), self.cell_of(to))

    def turn_tile(self, cell: Sequence[int], turns: int = 1) -> Index:
        """Turns the whole tile clockwise where it stands, and gives its root. Refuses unless there is room."""
        return placing.turn_tile(self, self.cell_of(cell), quarter_turns(turns))

    @property
    def links(self) -> tuple[Link, ...]:
        return self.store.values[grid.LINKS]

    def link_at(self, cell: Sequence[int]) -> Link | None:
        """The last placement whose box holds a cell."""
        return next((link for link in reversed(self.links) if link.box.holds(self.cell_of(cell))), None)

    def link(
        self, path: str | Path, at: Sequence[int], turns: int = 0, mirror: bool = False, *, skip_empty: bool = False
    ) -> Link:
        """Pastes a prefab file, and follows later changes to it."""
        file = find_given(path, self.path.parent)
        return linking.add(self, file, self.cell_of(at), quarter_turns(turns), bool(mirror), bool(skip_empty))

    def unlink(self, link: Link) -> None:
        """Its cells and objects become the map's own."""
        self.store.set_value(grid.LINKS, linking.others(self, link))

    def remove_link(self, link: Link) -> None:
        """Takes its cells and objects away too."""
        linking.remove(self, link)

    def move_link(self, link: Link, at: Sequence[int], turns: int | None = None, mirror: bool | None = None) -> Link:
        turns = link.turns if turns is None else quarter_turns(turns)
        return linking.move(self, link, self.cell_of(at), turns, link.mirror if mirror is None else bool(mirror))

    def write_back(self, link: Link) -> None:
        """Saves what a placement's box now holds to its prefab's file, so that all its placements follow."""
        from tilewright.engine.blocks.files.opening import rewrite_prefab

        self._require_idle("write a prefab")
        linking.others(self, link)
        rewrite_prefab(link, linking.contents_of(self, link))
        self.reload_changed()

    @property
    def warnings(self) -> list[str]:
        return self.warnings_in(self.bounds)

    def warnings_in(self, box: Box) -> list[str]:
        return warnings_in(self, box)

    def blank_copy(self) -> "BlockWorld":
        return BlockWorld(self.path, self.pieces, self.size, self.store.shape)

    def _prefab_of(self, area: Area, layers: dict[str, Array], rows: Array) -> BlockPrefab:
        return pasting.prefab_of(self, area, layers, rows)

    def lacking(self, stamp: BlockPrefab) -> list[Lack]:
        return pasting.lacking(self, stamp)

    def lift(self, stamp: BlockPrefab, box: Box) -> None:
        pasting.lift(self, stamp, box)

    def _replaced(self, stamp: BlockPrefab, replace: Replacements) -> BlockPrefab:
        return pasting.replaced(self, stamp, replace)

    def _paste_cells(self, stamp: BlockPrefab, box: Box, chosen: Array, layers: Collection[str]) -> Array:
        return pasting.paste(self, stamp, box, chosen & ("tiles" in layers))

    def _value_codecs(self) -> "dict[str, ValueCodec]":
        from tilewright.engine.blocks.journal_values import CODECS

        return CODECS

    def _amend_again(self) -> None:
        with self._amending():
            self.watcher.catch_up()

    def _write(self, overwrite: bool) -> None:
        self.saver.save(overwrite)

    def _write_copy(self, path: Path) -> None:
        self.saver.save_as(path)

    def _release(self) -> None:
        """No file is held open."""
