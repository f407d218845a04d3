"""`tilewright check`."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click

from tilewright.editor.cli.options import FILE, json_option, print_warnings, usual_radius, world_options

T = TypeVar("T")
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
    from tilewright.editor.naming import counted
    from tilewright.editor.plugins.faults import describe
    from tilewright.editor.plugins.windowless import plugin_app
    from tilewright.engine.errors import TilewrightError
    from tilewright.engine.opening import open_world
    from tilewright.engine.world.checks.running import CheckFailedError, run_checks

    with plugin_app(plugins) as app, open_world(path, keys) as world:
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


def _with_bar(keys: Sequence[T]) -> Iterator[T]:
    with click.progressbar(keys, label="Checking", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar
