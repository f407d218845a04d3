"""`tilewright new`."""

from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, keys_option, plugin_option


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option("--kind", type=click.Choice(["osrs"]), default="osrs", help="The kind of world.")
@keys_option
@plugin_option
def new(folder: Path, kind: str, keys: Path | None, plugins: tuple[str, ...]) -> None:
    """Write a demo world into a new or empty folder."""
    from tilewright.editor.app import App
    from tilewright.editor.plugins import load_plugins
    from tilewright.engine.osrs.demo import write_demo

    load_plugins(App(), plugins)
    write_demo(folder)
    click.echo(f"Wrote the demo village to {folder}.")
