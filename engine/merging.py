"""Comparing and merging whatever paths hold."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import require_unused, write_file
from tilewright.engine.opening import is_world, open_world, world_path
from tilewright.engine.osrs.project import FORMAT, MANIFEST
from tilewright.engine.paths import read_file
from tilewright.engine.world.merging.carrying import merge
from tilewright.engine.world.merging.conflicts import CONFLICTS
from tilewright.engine.world.merging.ledger import Outcome
from tilewright.engine.world.world import World

GIT_COPY = ".merge_file_"  # how git begins the names of the copies that it gives a merge driver


def require_alike(*worlds: World) -> None:
    for other in worlds[1:]:
        if other.kind != worlds[0].kind:
            raise TilewrightError(
                f"{worlds[0].path} and {other.path} are different kinds of world. "
                "Use caches and projects with each other, and block maps with block maps."
            )


def merge_paths(base: Path, ours: Path, theirs: Path, out: Path, keys: Path | None = None) -> Outcome:
    """`out` is new, or is `ours`. It has the form of `ours`, and holds the conflicts."""
    paths, in_place = (base, ours, theirs), world_path(out).resolve() == world_path(ours).resolve()
    if (
        ours.is_file()
        and ours.name != MANIFEST
        and (_is_part(ours) or ours.name.startswith(GIT_COPY) or _is_tileset(ours))
    ):
        if not in_place:
            require_unused(out)
        text, outcome = _merge_files(paths)
        write_file(out, text)
        return outcome
    with ExitStack() as stack:
        worlds = [stack.enter_context(open_world(path, keys)) for path in paths]
        require_alike(*worlds)
        with worlds[1].edit("Merge"):
            outcome = merge(*(world.ledger for world in worlds))
        outcome.conflicts = list(worlds[1].store.values[CONFLICTS])
        if in_place:
            worlds[1].save()
        else:
            worlds[1].save_as(out)
    return outcome


def merge_onto_disk(world: World) -> tuple[World, Outcome]:
    """A new world of what its files hold now, with its unsaved edits on top. Those are "ours". Nothing is written."""
    world.drop_preview()
    fresh = world.ledger.reopened()
    try:
        require_alike(world, fresh)
        with world.ledger.as_saved() as saved, fresh.edit("Merge my edits"):
            return fresh, merge(saved, fresh.ledger, world.ledger, other_wins=True)
    except BaseException:
        fresh.close()
        raise


def _is_part(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return FORMAT.encode() in file.read(1024).replace(b"\0", b"")
    except OSError:
        return False


def _is_tileset(path: Path) -> bool:
    from tilewright.engine.blocks.tileset.merging import holds_tileset

    return (
        (path.suffix.lower() == ".json" or path.name.startswith(GIT_COPY))
        and not is_world(path)
        and holds_tileset(path)
    )


def _merge_files(paths: Sequence[Path]) -> tuple[bytes, Outcome]:
    from tilewright.engine.blocks.files.detached import merge_map_files
    from tilewright.engine.blocks.tileset.merging import merge_tileset_files
    from tilewright.engine.osrs.project.file_merging import merge_part_files

    if _is_part(paths[1]):
        return merge_part_files(paths, list(map(read_file, paths)))
    if _is_tileset(paths[1]):
        outcome = Outcome()
        text, outcome.notes = merge_tileset_files(paths)
        return text, outcome
    return merge_map_files(paths, list(map(read_file, paths)))
