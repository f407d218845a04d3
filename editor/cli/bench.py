"""`tilewright bench`."""

from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, json_option, print_figures, usual_radius, world_options


@click.command()
@click.argument("path", type=FILE)
@world_options
@click.option("--camera", type=click.Choice(["near", "wide"]), default="near")
@json_option
def bench(
    path: Path,
    at: tuple[int, ...] | None,
    radius: int | None,
    keys: Path | None,
    plugins: tuple[str, ...],
    camera: str,
    as_json: bool,
) -> None:
    """Measure loading, drawing and sculpting. Nothing is saved."""
    from tilewright.editor.bench.runner import measure
    from tilewright.editor.bench.setup import Setup

    setup = Setup(path, keys, at, usual_radius(at, radius), plugins, camera)
    print_figures(measure(setup, lambda step: click.echo(step, err=True)), as_json)
