"""`tilewright export` and `tilewright import`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tilewright.editor.cli import options as shared
from tilewright.editor.cli.options import FILE, Numbers, print_figures, print_warnings, usual_radius, with_plugins
from tilewright.engine.errors import TilewrightError

if TYPE_CHECKING:
    from tilewright.engine.exchange.running import Outcome

SCENE_SUFFIXES = (".glb", ".gltf", ".obj")  # for which several regions are built in workers

format_option = click.option("--format", "name", metavar="NAME", help="The format, where the suffix does not say.")
set_option = click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="An option of the format.")


@click.command()
@click.argument("path", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The file or folder to write.")
@shared.world_options
@format_option
@set_option
@shared.json_option
def export(
    path: Path, output: Path, at: tuple[int, ...] | None, radius: int | None, name: str | None, **rest: Any
) -> None:
    """Write a world, or the block at --at, in another program's format."""
    from tilewright.editor.head_start import head_start_for_export

    if radius and output.suffix.lower() in SCENE_SUFFIXES:
        head_start_for_export(path)
    from tilewright.editor.cli.terminal import Terminal
    from tilewright.editor.exchange.blame import blaming_format
    from tilewright.engine.exchange.choosing import writer_for
    from tilewright.engine.exchange.running import run_export
    from tilewright.engine.opening import open_world

    with with_plugins(rest["plugins"]) as app, open_world(path, rest["keys"]) as world:
        chosen = writer_for(app.formats.values(), output, world.kind, name)
        block = world.block(at, usual_radius(at, radius))
        with blaming_format(chosen):
            outcome = run_export(world, chosen, output, block, pairs(rest["settings"], "--set"), Terminal())
    report(outcome, {"format": chosen.name, "output": str(output)}, rest["as_json"])


@click.command("import")
@click.argument("file", type=FILE)
@click.argument("path", type=FILE)
@click.option(
    "--at",
    type=Numbers("REGION, X,Y or X,Y,Z", int, (1, 2, 3)),
    metavar="REGION|X,Y|X,Y,Z",
    help="Where its south-west corner goes.",
)
@format_option
@set_option
@click.option("--replace", multiple=True, metavar="OLD=NEW", help="Such as 1276=1278, overlay:5=6 or wall=none.")
@click.option("--skip-missing", is_flag=True, help="Leave out what the world has no definition for.")
@shared.keys_option
@shared.plugin_option
@shared.json_option
def import_(file: Path, path: Path, at: tuple[int, ...] | None, name: str | None, **rest: Any) -> None:
    """Bring a model, map file or prefab into a world, and save."""
    from tilewright.editor.cli.terminal import Terminal
    from tilewright.editor.exchange.blame import blaming_format
    from tilewright.engine.exchange.choosing import reader_for
    from tilewright.engine.exchange.piece import put_fitted
    from tilewright.engine.exchange.running import Outcome, run_import
    from tilewright.engine.opening import open_world

    settings = pairs(rest["settings"], "--set")
    replace = {_id(old): _id(new) for old, new in pairs(rest["replace"], "--replace").items()}
    with with_plugins(rest["plugins"]) as app:
        makers = [each for each in app.formats.values() if each.create and each.suffix_of(file)]
        if makers and makers[-1].create and not os.path.lexists(path):
            with blaming_format(chosen := makers[-1]):
                made = makers[-1].create(file, path)
            outcome = Outcome(made if isinstance(made, dict) else {}, [])
        else:
            with open_world(path, rest["keys"]) as world:
                chosen = reader_for(app.formats.values(), file, world.kind, name)
                with blaming_format(chosen):
                    outcome = run_import(world, chosen, file, at, settings, Terminal())
                if outcome.piece:
                    figures, warnings = put_fitted(world, outcome.piece, at, replace, rest["skip_missing"])
                    outcome = Outcome(figures, outcome.warnings + warnings)
                world.save()
    report(outcome, {"format": chosen.name}, rest["as_json"])


def pairs(texts: Sequence[str], flag: str) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise TilewrightError(f"{flag} takes two things with = between them, not {text[:40]!r}.")
    return dict(text.split("=", 1) for text in texts)


def report(outcome: "Outcome", first: dict[str, Any], as_json: bool) -> None:
    print_warnings(outcome.warnings)
    print_figures(first | outcome.figures | {"warnings": outcome.warnings}, as_json)


def _id(text: str) -> Any:
    kind, colon, number = text.rpartition(":")
    if number.isdecimal() and len(number) < 12:
        return (kind, int(number)) if colon else int(number)
    return None if text.lower() == "none" else text
