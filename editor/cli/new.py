"""`tilewright new`."""

from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, keys_option, plugin_option, warn_of_plugins
from tilewright.editor.demo import DEMOS, write_demo


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option("--kind", type=click.Choice([*DEMOS, "plugin"]), default="osrs", help="A kind of world, or a plugin.")
@keys_option
@plugin_option
def new(folder: Path, kind: str, keys: Path | None, plugins: tuple[str, ...]) -> None:
    """Write a demo world, or the skeleton of a plugin, into a new or empty folder."""
    from tilewright.editor.plugins.skeleton import write_skeleton

    warn_of_plugins(plugins)
    if kind == "plugin":
        write_skeleton(folder)
        click.echo(f"Wrote a plugin to {folder}. To install it, run this there: python -m pip install -e .")
        return
    write_demo(kind, folder)
    click.echo(f"Wrote the demo {DEMOS[kind].lower()} to {folder}.")
