"""Makes tiles from files on a thread of its own, so that the window stays alive."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from pathlib import Path

from msgspec.structs import replace

from tilewright.engine.blocks.files.opening import USUAL_TILESET
from tilewright.engine.blocks.tileset import Atlas, Definition, TileSet, add_files, add_kit, load_tileset
from tilewright.engine.blocks.tileset.kits.adding import Progress
from tilewright.engine.blocks.tileset.kits.files import copied, kit_name
from tilewright.engine.blocks.tileset.meshes.built_piece import BuiltPiece
from tilewright.engine.blocks.tileset.rebasing import rebased_tile
from tilewright.engine.models import MODEL_SUFFIXES
from tilewright.engine.names import unused_name
from tilewright.engine.opening import is_world
from tilewright.engine.paths import absolute, is_image


class Job:
    """`work` stops at its next report of progress once it is cancelled."""

    def __init__(self, work: Callable[[Progress], TileSet]) -> None:
        self.done, self.total, self.cancelled = 0, 0, False
        self.outcome: Future[TileSet] = Future()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[Progress], TileSet]) -> None:
        try:
            self.outcome.set_result(work(self._report))
        except Exception as error:
            self.outcome.set_exception(error)

    def _report(self, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError
        self.done, self.total = done, total


def is_art(path: Path) -> bool:
    return is_image(path.name) or path.suffix.lower() in MODEL_SUFFIXES


def is_tileset(path: Path) -> bool:
    return path.name.lower().endswith(USUAL_TILESET) and not is_world(path)


def with_sources(tileset: TileSet, paths: Sequence[Path], copy_to: Path | None, progress: Progress) -> TileSet:
    for path in paths:
        if is_tileset(file := path / USUAL_TILESET if path.is_dir() else path) and file.is_file():
            tileset = _with_tileset(tileset, absolute(file), copy_to, progress)
        elif path.is_dir():
            tileset = add_kit(tileset, path, copy_to=copy_to, progress=progress)
    files = [path for path in paths if not path.is_dir() and not is_tileset(path)]
    return add_files(tileset, files, copy_to=copy_to, progress=progress)


def new_tiles(before: TileSet, after: TileSet) -> list[Definition]:
    return list(map(after.definition, after.names[len(before.names) :]))


def _with_tileset(tileset: TileSet, file: Path, copy_to: Path | None, progress: Progress) -> TileSet:
    """The definitions of another tile set, each of which then names that one's atlas as its own."""
    if file.resolve() == tileset.path.resolve():
        return tileset
    other = load_tileset(file)
    atlas = file.name if isinstance(other.atlas, Atlas) else other.atlas
    needs: dict[Path, list[Path]] = {file: []}
    for done, name in enumerate(other.names):
        progress(done, len(other.names))
        piece = other.piece(name)
        assert isinstance(piece, BuiltPiece)
        needs |= {absolute(path): [] for path, _ in piece.seen if path.is_file()}
    folder = (copied(needs, copy_to / kit_name(file.parent))[file] if copy_to else file).parent
    kits = {
        name: name if tileset.kits.get(name) == kit else unused_name(name, tileset.kits)
        for name, kit in other.kits.items()
    }
    for name, kit in other.kits.items():
        tileset = tileset.with_kit(kits[name], kit)
    tiles = [
        rebased_tile(
            replace(tile, kit=kits.get(tile.kit or ""), texture_atlas=tile.texture_atlas or atlas),
            folder,
            tileset.path.parent,
        )
        for tile in map(other.definition, other.names)
    ]
    present = {replace(tileset.definition(name), name="", id="") for name in tileset.names}
    return tileset.with_added(tile for tile in tiles if replace(tile, name="", id="") not in present)
