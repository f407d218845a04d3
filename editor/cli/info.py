"""`tilewright info`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, json_option, print_figures, print_warnings, usual_radius, world_options

WORTH_WORKERS = 9  # chunks; for fewer, starting processes takes longer than the work


@click.command()
@click.argument("path", type=FILE)
@world_options
@json_option
def info(
    path: Path,
    at: tuple[int, ...] | None,
    radius: int | None,
    keys: Path | None,
    plugins: tuple[str, ...],
    as_json: bool,
) -> None:
    """Count the regions or chunks, objects and triangles of a world, or of the block at --at."""
    from tilewright.editor.plugins.windowless import try_plugins
    from tilewright.engine.opening import open_world
    from tilewright.engine.workers import Workers

    warnings = try_plugins(plugins)
    with open_world(path, keys) as world:
        chunks = world.chunk_keys()
        if at is not None or radius is not None:
            chunks = world.chunk_keys_in(world.block(at, usual_radius(at, radius)))
        with closing(Workers(None if len(chunks) > WORTH_WORKERS and world.scenery.needs_workers else 0)) as workers:
            futures = [workers.submit(world.scenery.census(key)) for key in chunks]
            with click.progressbar(futures, label="Counting", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
                counts = [future.result() for future in bar]
        warnings += [count.warning for count in counts if count.warning]
        volume, about = world.scenery.volume, world.about()
        if volume:
            warnings += world.warnings_in(world.block(None, 0))
    print_warnings(warnings)
    figures = {
        "kind": world.kind,
        **about,
        "regions": len(chunks),
        **({"size": volume.size, "tiles": sum(count.tiles for count in counts)} if volume else {}),
        "objects": sum(count.objects for count in counts),
        "triangles": sum(count.triangles for count in counts),
        "warnings": warnings,
    }
    print_figures(figures, as_json)
