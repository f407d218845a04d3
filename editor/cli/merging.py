"""`tilewright diff` and `tilewright merge`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from tilewright.editor.cli.options import FILE, json_option, keys_option, plugin_option, warn_of_plugins

FOUND = 1
MOST_LINES = 50


def print_lines(lines: Sequence[str], heading: str, most: int | None = MOST_LINES) -> None:
    if lines and heading:
        click.echo(heading)
    for line in lines[:most]:
        click.echo(f"  {line}" if heading else line)
    if most and len(lines) > most:
        click.echo(f"  and {len(lines) - most:,} more.")


@click.command()
@click.argument("first", metavar="A", type=FILE)
@click.argument("second", metavar="B", type=FILE)
@keys_option
@plugin_option
@json_option
def diff(first: Path, second: Path, keys: Path | None, plugins: tuple[str, ...], as_json: bool) -> int:
    """List how B differs from A. Each is a cache or a project, or both are block maps."""
    from tilewright.engine import progress
    from tilewright.engine.merging import require_alike
    from tilewright.engine.opening import open_world
    from tilewright.engine.world.merging.report import report

    warn_of_plugins(plugins)
    with open_world(first, keys) as before, open_world(second, keys) as after:
        require_alike(before, after)
        found = report(before.ledger, after.ledger, lambda keys: progress(keys, "Comparing"))
    if as_json:
        click.echo(json.dumps(found))
    else:
        _print_summary(found, before.ledger.layer_words)
    return 0 if found["same"] else FOUND


@click.command()
@click.argument("base", type=FILE)
@click.argument("ours", type=FILE)
@click.argument("theirs", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, metavar="OUT", help="A new path, or OURS itself.")
@keys_option
@plugin_option
def merge(base: Path, ours: Path, theirs: Path, output: Path, keys: Path | None, plugins: tuple[str, ...]) -> int:
    """Put together what OURS and THEIRS have each changed since BASE.

    As git's merge driver: tilewright merge %O %A %B -o %A
    """
    from tilewright.engine.merging import merge_paths
    from tilewright.engine.world.merging.report import conflict_line, moved_lines

    warn_of_plugins(plugins)
    outcome = merge_paths(base, ours, theirs, output, keys)
    print_lines(moved_lines(outcome), "", None)
    print_lines(outcome.notes, "Not taken from theirs:")
    lines = [conflict_line(conflict, outcome.words) for conflict in outcome.conflicts]
    print_lines(lines, f"Conflicts: {len(outcome.conflicts):,}")
    if outcome.conflicts:
        click.echo("The result has ours there. Open it in the editor to settle each conflict.")
    elif not outcome.notes:
        click.echo("Merged with no conflicts.")
    return FOUND if outcome.conflicts or outcome.notes else 0


def _print_summary(found: dict[str, Any], layer_words: Mapping[str, str]) -> None:
    from tilewright.engine.world.merging.report import CHANGED, counted, key_words

    def things(counts: dict[str, Any]) -> str:
        return "; ".join(f"{name}: {text}" for name in ("tiles", "objects") if (text := counted(counts[name])))

    def place_line(place: dict[str, Any]) -> str:
        name = f"region {place['region']}" if "region" in place else f"at {', '.join(map(str, place['box'][:3]))}"
        words = [layer_words.get(layer, layer.replace("_", " ")) for layer in place["layers"]]
        layers = f" ({', '.join(words)})" if words else ""
        change = "" if place["change"] == CHANGED else f" is {place['change']}"
        return f"{name}{change}  {things(place)}{layers}"

    if found["same"]:
        click.echo("No differences.")
    print_lines(list(map(place_line, found["places"])), things(found).capitalize() or "Regions:")
    for table, keys in found["entries"].items():
        heading = f"{table.capitalize()}: {counted({way: len(each) for way, each in keys.items()})}"
        print_lines([f"{way} {key_words(key)}" for way, each in keys.items() for key in each], heading, 10)
    print_lines(found["not_compared"], "Different, but not compared:", 10)
