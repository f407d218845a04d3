"""`tilewright [PATH]`."""

import gc
from pathlib import Path

import click

from tilewright.editor.cli.options import FILE, print_warnings, world_options

PICTURE = Path("tilewright.png")


@click.command()
@click.argument("path", type=FILE, required=False)
@world_options
def edit(
    path: Path | None, at: tuple[int, ...] | None, radius: int | None, keys: Path | None, plugins: tuple[str, ...]
) -> None:
    """Open the editor. This is what runs when no command is named."""
    from tilewright.editor.demo import demo_path
    from tilewright.engine.gpu.context import has_display

    if has_display():
        gc.disable()  # until the window is up: looking for garbage among the imports would be a tenth of the start
        if path:
            from tilewright.editor.head_start import head_start

            head_start(path)
        from tilewright.editor.start import run_editor

        run_editor(path, keys, at, radius, plugins)
        return
    from tilewright.editor.pictures import Framing, render_picture, save_picture
    from tilewright.engine.files import unused_name
    from tilewright.engine.opening import world_path
    from tilewright.engine.osrs.downloads.clients import WARNING, is_client_cache

    path = path or demo_path()
    picture, warnings = render_picture(path, keys, plugins, Framing(at, 1 if radius is None else radius))
    if is_client_cache(world_path(path)):
        print_warnings([f"{path} is the game's own cache, so edit a copy of it. {WARNING}"])
    print_warnings(warnings)
    save_picture(picture, output := unused_name(PICTURE))
    click.echo(f"There is no display, so the editor cannot open. Rendered {path} to {output.absolute()} instead.")
