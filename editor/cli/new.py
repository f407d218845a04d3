"""`tilewright new`."""

from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, keys_option, plugin_option, print_warnings
from tilewright.editor.demo import DEMOS, write_demo


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option("--kind", type=click.Choice(list(DEMOS)), default="osrs", help="The kind of world.")
@keys_option
@plugin_option
def new(folder: Path, kind: str, keys: Path | None, plugins: tuple[str, ...]) -> None:
    """Write a demo world into a new or empty folder."""
    from tilewright.editor.plugins import try_plugins

    print_warnings(try_plugins(plugins))
    write_demo(kind, folder)
    click.echo(f"Wrote the demo {DEMOS[kind].lower()} to {folder}.")
