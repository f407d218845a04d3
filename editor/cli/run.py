"""`tilewright run`."""

from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, keys_option, plugin_option


@click.command()
@click.argument("script", type=FILE)
@click.argument("path", type=FILE)
@click.option("--save", is_flag=True, help="Save the world if the script succeeds.")
@keys_option
@plugin_option
def run(script: Path, path: Path, save: bool, keys: Path | None, plugins: tuple[str, ...]) -> None:
    """Run a Python file with `world`, `selection` and `app` defined. Needs no display."""
    from tilewright.editor.scripting.script import run_script

    for message in run_script(script, path, keys, plugins, save=save):
        click.echo(message, err=True)
