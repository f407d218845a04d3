"""Projects and copies of worlds, edited apart, for tests of diff and merge."""

import shutil

from tilewright.engine import open_world
from tilewright.engine.osrs.project.manifest import Base
from tilewright.engine.osrs.project.opening import start_project


def edited(path, work):
    """Opens a world, runs `work(world)` in an edit, and saves."""
    with open_world(path) as world:
        with world.edit("Work"):
            work(world)
        world.save()
    return path


def project_on(base, name="project", work=lambda _: None):
    start_project(folder := base.with_name(name), Base(base))
    return edited(folder, work)


def branch(source, name, work=lambda _: None):
    """An edited copy of a cache, a project or a map file."""
    return edited((shutil.copytree if source.is_dir() else shutil.copy)(source, source.with_name(name)), work)


def files_in(folder):
    """Without what belongs to one machine."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and ".tilewright" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def put(layer, index, value):
    """Work that writes to one layer."""
    return lambda world: getattr(world, layer).__setitem__(index, value)


def both(*works):
    return lambda world: [work(world) for work in works]


def conflicts_of(world):
    return [(conflict.what, conflict.at or conflict.key) for conflict in world.store.values["conflicts"]]
