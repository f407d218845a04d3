"""`tilewright check`."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, json_option, print_warnings, usual_radius, world_options
from tilewright.engine.world.box import Index

ERRORS_FOUND = 1


@click.command()
@click.argument("path", type=FILE)
@world_options
@click.option("--all", "everything", is_flag=True, help="In a project, list the base cache's own problems too.")
@json_option
def check(
    path: Path,
    at: tuple[int, ...] | None,
    radius: int | None,
    keys: Path | None,
    plugins: tuple[str, ...],
    everything: bool,
    as_json: bool,
) -> None:
    """List the problems of a world, or of the block at --at. Exit 1 if any is an error."""
    from tilewright.editor.app import App
    from tilewright.editor.naming import counted
    from tilewright.editor.plugins import describe, load_plugins
    from tilewright.engine import TilewrightError, open_world
    from tilewright.engine.world.checks.running import CheckFailedError, run_checks

    with redirect_stdout(sys.stderr):  # what plugins print is not this command's output
        load_plugins(app := App(), plugins)
        with open_world(path, keys) as world:
            box = None if at is None and radius is None else world.block(at, usual_radius(at, radius))
            edits_only = world.checker.has_base and not everything
            try:
                problems = run_checks(world, app.checks.values(), box, edits_only=edits_only, progress=_with_bar)
            except CheckFailedError as error:
                cause = describe(error.__cause__ or error)
                raise TilewrightError(f'The check "{error.check.name}" failed. {cause}') from error
    print_warnings(notice.text for notice in app.notices)
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        listed = [{"kind": p.kind, "severity": p.severity, "at": p.at, "message": p.message} for p in problems]
        click.echo(json.dumps({"problems": listed}))
    else:
        for problem in problems:
            click.echo(f"{','.join(map(str, problem.at))}: {problem.severity}: {problem.message} [{problem.kind}]")
        click.echo(f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}")
    if errors:
        raise click.exceptions.Exit(ERRORS_FOUND)


def _with_bar(keys: Sequence[Index]) -> Iterator[Index]:
    with click.progressbar(keys, label="Checking", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar
