"""`tilewright ship`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tilewright.editor.cli.exchange import report
from tilewright.editor.cli.options import (
    FILE,
    json_option,
    keys_option,
    plugin_option,
    print_figures,
    print_warnings,
    with_plugins,
)
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.shipping import OPTIONS

PROBLEMS_FOUND, MOST_LISTED = 1, 10


def _outputs(command: Callable[..., Any]) -> Callable[..., Any]:
    """None of them has a default, so that those not given stay as remembered."""
    for option in reversed(OPTIONS):
        flag = option.name.replace("_", "-")
        if option.choices:
            command = click.option(f"--{flag}", type=click.Choice(list(option.choices)), help=option.help)(command)
        else:
            command = click.option(f"--{flag}/--no-{flag}", default=None, help=option.help)(command)
    return command


@click.command()
@click.argument("path", type=FILE)
@click.option("-o", "--output", type=FILE, help="The folder to write into.")
@_outputs
@click.option("--force", is_flag=True, help="Ship even if the checks find errors.")
@keys_option
@plugin_option
@json_option
def ship(path: Path, output: Path | None, force: bool, as_json: bool, **rest: Any) -> int:
    """Check a cache or project, write what a server needs, and read it back. The choices are remembered."""
    from tilewright.editor.cli.terminal import Terminal
    from tilewright.editor.exchange.destinations import destination_of, remember
    from tilewright.editor.exchange.ship_words import shipped_words
    from tilewright.editor.naming import counted
    from tilewright.engine.opening import open_world
    from tilewright.engine.osrs.shipping import shipping

    with with_plugins(rest.pop("plugins")) as app, open_world(path, rest.pop("keys")) as world:
        if not shipping.SERVER.suits(world.kind):
            raise TilewrightError(f"{path} is not an OSRS world. Use `tilewright export` for a block map.")
        last = destination_of(world.path)
        if not (folder := output or (last and Path(last.folder))):
            raise TilewrightError(f"{path} has not been shipped before. Name a folder with -o.")
        options = (last.options if last else {}) | {name: value for name, value in rest.items() if value is not None}
        problems = shipping.problems_to_ship(world, app.checks.values(), Terminal())
        errors = [problem for problem in problems if problem.severity == "error"]
        outcome = None if errors and not force else shipping.ship(world, folder, options, Terminal())
        if outcome:
            remember(world.path, folder, options)
    for problem in errors[:MOST_LISTED]:
        click.echo(f"error at {', '.join(map(str, problem.at))}: {problem.message}", err=True)
    figures = {"shipped": bool(outcome), "output": str(folder), "errors": len(errors), "problems": len(problems)}
    if not outcome:
        click.echo("Nothing was shipped. Mend the errors, or give --force.", err=True)
        if as_json:
            print_figures(figures, as_json)
        return PROBLEMS_FOUND
    if as_json:
        report(outcome, figures, as_json)
        return 0
    print_warnings(outcome.warnings)
    click.echo(shipped_words(outcome, folder))
    if problems:
        click.echo(f"The checks found {counted(len(problems), 'problem')}. `tilewright check` lists them.")
    return 0
