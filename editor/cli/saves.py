"""`tilewright restore` and `tilewright compact`."""

from pathlib import Path

import click

from tilewright.editor.cli.options import (
    FILE,
    json_option,
    keys_option,
    plugin_option,
    print_figures,
    warn_of_plugins,
)


@click.command()
@click.argument("path", metavar="PATH", type=FILE)
@click.option("--list", "listing", is_flag=True, help="Show the saves, and change nothing.")
@click.option("--to", "number", type=click.IntRange(0), metavar="N", help="Go to the state that save N left.")
@json_option
@keys_option
@plugin_option
def restore(
    path: Path, listing: bool, number: int | None, as_json: bool, keys: Path | None, plugins: tuple[str, ...]
) -> None:
    """Take the last save of a world back, or go to another."""
    from tilewright.engine.earlier_saves import keeper_of

    if listing and number is not None:
        raise click.UsageError("Give either --list or --to.")
    saves = keeper_of(folder := _world(path, plugins))
    before = saves.saves_of(folder)
    if not listing:
        saves.restore(folder, number)
    after = saves.saves_of(folder)
    if as_json:
        entries = [save._asdict() | {"time": save.time and save.time.isoformat()} for save in after]
        print_figures({"saves": entries}, True)
    elif listing:
        for save in after:
            click.echo(f"{'*' if save.current else ' '} {save.number:>4}  {save.when:<17}  {save.note}")
        click.echo("* is the present state." if after else f"{folder} has no record of an earlier save.", err=True)
    else:
        was, now = (next((save for save in each if save.current), after[0]) for each in (before, after))
        state = f"as save {now.number} left it, on {now.when}" if now.time else "as it was before its recorded saves"
        click.echo(f"{folder} is {state}." + f" To reverse this, use --to {was.number}." * (was.number != now.number))


@click.command()
@click.argument("path", metavar="CACHE", type=FILE)
@json_option
@keys_option
@plugin_option
def compact(path: Path, as_json: bool, keys: Path | None, plugins: tuple[str, ...]) -> None:
    """Free the room that a cache's earlier saves take. They can no longer be restored."""
    from tilewright.engine.osrs.cache import saves

    freed = saves.compact(folder := _world(path, plugins))
    if as_json:
        print_figures({"freed_bytes": freed}, True)
    else:
        click.echo(f"Freed {freed:,} bytes in {folder}.")


def _world(path: Path, plugins: tuple[str, ...]) -> Path:
    from tilewright.engine.opening import world_path

    warn_of_plugins(plugins)
    return world_path(path)
