"""`tilewright project` and `tilewright build`."""

from pathlib import Path

import click

from tilewright.editor.cli.merging import FOUND, print_lines
from tilewright.editor.cli.options import FILE, keys_option, plugin_option, warn_of_plugins


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option("--base", type=FILE, required=True, metavar="CACHE", help="The cache that the project's edits go on.")
@keys_option
@plugin_option
def project(folder: Path, base: Path, keys: Path | None, plugins: tuple[str, ...]) -> None:
    """Start a project: a folder of text that holds only your edits to a cache.

    For a project whose base has moved, this says where it is now.
    """
    from tilewright.engine.opening import world_path
    from tilewright.engine.osrs.project.manifest import Base
    from tilewright.engine.osrs.project.opening import start_project

    warn_of_plugins(plugins)
    started = start_project(folder.absolute(), Base(world_path(base), keys and keys.absolute()))
    click.echo(f"Started a project in {folder}, on {base}." if started else f"The base of {folder} is now at {base}.")


@click.command()
@click.argument("folder", metavar="PROJECT", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, metavar="CACHE", help="A new or empty folder.")
@click.option("--base", type=FILE, metavar="CACHE", help="A newer cache to carry the edits over to.")
@keys_option
@plugin_option
def build(folder: Path, output: Path, base: Path | None, keys: Path | None, plugins: tuple[str, ...]) -> int:
    """Write a project's base, with its edits, to a new cache."""
    from tilewright.engine.opening import world_path
    from tilewright.engine.osrs.project.opening import build_project
    from tilewright.engine.world.merging.report import conflict_line, moved_lines

    warn_of_plugins(plugins)
    built, conflicts = build_project(
        world_path(folder), output.absolute(), keys and keys.absolute(), base and world_path(base)
    )
    click.echo(f"Built {output}.")
    print_lines(moved_lines(built.outcome), "", None)
    print_lines([f"region {region}" for region in sorted(built.updated)], "The update also changed:", None)
    print_lines(built.outcome.notes, "", None)
    lines = [conflict_line(conflict, built.outcome.words) for conflict in conflicts]
    print_lines(lines, f"Conflicts, built as the project has them: {len(conflicts):,}")
    return FOUND if conflicts or built.outcome.notes else 0
