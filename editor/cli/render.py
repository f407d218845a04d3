"""`tilewright render`."""

import math
from pathlib import Path
from typing import Any

import click

from tilewright.editor.cli.options import FILE, Numbers, print_warnings, usual_radius, world_options
from tilewright.engine.errors import TilewrightError

POINT = Numbers("X,Y,H", float, (3,))
LARGEST_SIDE = 16384


@click.command()
@click.argument("path", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The PNG file to write.")
@world_options
@click.option("--view", type=click.Choice(["perspective", "top", "minimap"]), default="perspective")
@click.option("--plane", type=click.IntRange(0, 4095), help="The highest plane or level shown.")
@click.option("--size", type=Numbers("WxH", int, (2,), "x"), help="Default: 1280x720, or the block's own shape.")
@click.option("--time", "seconds", type=click.FloatRange(0, 1e6), help="Seconds into the animations. Default: frame 0.")
@click.option("--eye", type=POINT, help="The camera, in world tiles with H up.")
@click.option("--look", type=POINT, help="The point that it looks at.")
@click.option("--fov", type=click.FloatRange(1, 170), default=50.0, help="The vertical angle of view in degrees.")
def render(path: Path, output: Path, keys: Path | None, plugins: tuple[str, ...], **options: Any) -> None:
    """Draw a world to a picture. Needs no display."""
    from tilewright.editor.pictures import Framing, render_picture, save_picture

    eye, look, size = options["eye"], options["look"], options["size"]
    if output.suffix.lower() != ".png":
        raise TilewrightError(f"Pictures are written as PNG. Give {output} a name that ends in .png.")
    if size and not all(0 < side <= LARGEST_SIDE for side in size):
        raise TilewrightError(f"--size must be 1 to {LARGEST_SIDE} pixels a side.")
    if (eye is None) != (look is None) or (eye and eye == look):
        raise TilewrightError("--eye and --look go together, and must be different points.")
    if eye and options["view"] != "perspective":
        raise TilewrightError(f"--view {options['view']} sets its own camera. Leave out --eye and --look.")
    if any(math.isnan(options[name] or 0) for name in ("fov", "seconds")):
        raise TilewrightError("--fov and --time must be numbers.")
    options["radius"] = usual_radius(options["at"], options["radius"])
    picture, warnings = render_picture(path, keys, plugins, Framing(**options))
    print_warnings(warnings)
    save_picture(picture, output)
