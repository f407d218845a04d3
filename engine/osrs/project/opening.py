"""Starting, opening and building projects."""

import shutil
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.folder_save import save_folder
from tilewright.engine.osrs.cache.records import SAVES_FOLDER
from tilewright.engine.osrs.cache_saving import save_copy
from tilewright.engine.osrs.project import MANIFEST, BaseMovedError, is_project
from tilewright.engine.osrs.project.folder import read_files
from tilewright.engine.osrs.project.manifest import Base, find_base, manifest_text, read_manifest, remember_base
from tilewright.engine.osrs.project.project import Project
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.merging.conflicts import CONFLICTS, Conflict


def open_project(folder: Path, keys: Path | None = None, base: Path | None = None) -> OsrsWorld:
    """Onto its own base, or onto another."""
    if not is_project(folder):
        raise TilewrightError(f"{folder} is not a project: it has no {MANIFEST}. Start one with: tilewright project")
    manifest = read_manifest(folder, (files := read_files(folder))[MANIFEST])
    found = Base(base) if base else find_base(folder, manifest)
    return open_files(folder, files, Base(found.cache, keys or found.keys))


def open_files(folder: Path, files: dict[str, bytes], base: Base) -> OsrsWorld:
    world = OsrsWorld(*base)
    try:
        (project := Project(world, base)).load(folder, files)
    except BaseException:
        world.close()
        raise
    world.keep_in(project, folder)
    return world


def start_project(folder: Path, base: Base) -> bool:
    """False if it is a project already, whose base had moved and has now been found."""
    if is_project(folder):
        try:
            find_base(folder, read_manifest(folder, read_files(folder)[MANIFEST]))
        except BaseMovedError:
            locate_base(folder, base)
            return False
        raise TilewrightError(f"{folder} is a project already. Choose a new or empty folder.")
    with OsrsWorld(*base) as world:
        world.save_as_project(folder)
    return True


def locate_base(folder: Path, base: Base) -> None:
    """Says where the base is on this machine. The project's shared files stay as they are."""
    open_project(folder, base.keys, base.cache).close()
    remember_base(folder, read_manifest(folder, read_files(folder)[MANIFEST]), base)


def change_base(folder: Path, base: Base) -> None:
    open_project(folder, base.keys, base.cache).close()
    save_folder(folder, {MANIFEST: (text := manifest_text(folder, base))}, None)
    remember_base(folder, read_manifest(folder, text), base)


def build_project(
    folder: Path, out: Path, keys: Path | None = None, base: Path | None = None
) -> tuple[Project, tuple[Conflict, ...]]:
    """Writes base plus edits to a new cache. Gives what happened on the way, and the conflicts that ours has won."""
    with open_project(folder, keys, base) as world:
        project, conflicts = world.project, world.store.values[CONFLICTS]
        assert project
        if out.resolve().is_relative_to(project.base.cache.resolve()):
            raise TilewrightError(
                f"{out} is the base cache or inside it, and a build never touches that. Choose another."
            )
        world.store.values[CONFLICTS] = ()
        save_copy(world, out)
    shutil.rmtree(out / SAVES_FOLDER, ignore_errors=True)  # its record holds the time, and there is no earlier state
    return project, conflicts
