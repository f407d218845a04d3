"""Writes a world's edits into its cache, or into a copy of that."""

from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.engine.files import replace_file
from tilewright.engine.osrs.cache import Cache, GroupChange
from tilewright.engine.osrs.cache.store import Annex
from tilewright.engine.osrs.changed import list_to_save
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.regions.files import RegionFiles
from tilewright.engine.osrs.regions.saving import EditedFile, group_writes, save_note
from tilewright.engine.osrs.tools.floors import floor_writes

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld


def save(world: "OsrsWorld", overwrite: bool) -> None:
    with world.side_files.saving(overwrite):
        if world.files.cache.takes_saves:
            with world.side_files.handing_over() as beside:
                _write(world, overwrite, beside)
        else:
            _write(world, overwrite, {})


def save_copy(world: "OsrsWorld", path: Path) -> None:
    """The world goes on reading from the copy."""
    world.assets.before_saving()
    edited = world._records.edited_files()

    def edits(copy: Cache) -> list[GroupChange]:
        world.side_files.copy_into(copy.path)  # so that the copy appears with its markers, or not at all
        for name, data in list_to_save(world, edited).items():
            replace_file(copy.path / name, data)
        return group_changes(world, edited, copy, overwrite=True)

    cache = world.files.cache.copy_to(path, world._key_file.data, edits)
    world.side_files.mark_saved(path)
    world._records.mark_saved(edited)
    _switch_to(world, cache)


def group_changes(world: "OsrsWorld", edited: list[EditedFile], cache: Cache, *, overwrite: bool) -> list[GroupChange]:
    return [*group_writes(edited, cache, world.files.keys, overwrite=overwrite), *_definition_writes(world, cache)]


def _write(world: "OsrsWorld", overwrite: bool, beside: dict[str, bytes]) -> None:
    world.assets.before_saving()
    if (edited := world._records.edited_files()) or beside or _definition_writes(world, world.files.cache):
        # An overwrite goes on top of what is on disk now, where groups may have other ids.
        cache = Cache(world.path) if overwrite else world.files.cache
        annex = Annex(beside | list_to_save(world, edited), save_note(world.history.unsaved_names(), edited))
        cache.write(group_changes(world, edited, cache, overwrite=overwrite), overwrite=overwrite, annex=annex)
        if overwrite:
            _switch_to(world, cache)
    world._records.mark_saved(edited)


def _definition_writes(world: "OsrsWorld", cache: Cache) -> list[GroupChange]:
    return [*floor_writes(world.new_floors, cache), *world.assets.writes(cache)]


def _switch_to(world: "OsrsWorld", cache: Cache) -> None:
    world.files.cache.close()
    world._records.switch_to(RegionFiles(cache, world.files.keys))
    varps, world.definitions = world.definitions.varps, Definitions(cache)
    world.definitions.varps = varps
    world.definitions.take(world.assets.additions)
    world.scenery.forget_files()
