"""Shapes the ground: brushes, ramps and heightmap images."""

from collections.abc import Callable
from functools import partial

from tilewright.editor.app import App
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.sculpt import heightmaps
from tilewright.editor.tools.sculpt.tool import Sculpt, SculptColumns


def register(app: App) -> None:
    app.add_tool(Sculpt())
    add = partial(app.add_action, menu="Tools", group=1, during_gesture=True, enabled=lambda app: bool(_resizer(app)))
    add("Smaller brush", partial(_resize, 0.8), keys="[")
    add("Larger brush", partial(_resize, 1.25), keys="]")
    app.add_action("Import heightmap...", heightmaps.choose_image, menu="Tools", group=2)
    app.add_action("Export heightmap...", heightmaps.offer_export, menu="Tools", group=2)


def register_for_blocks(app: App) -> None:
    """Apart, so that it follows a block map's own tools in the bar."""
    app.add_tool(SculptColumns())


def _resizer(app: App) -> Callable[[float], None] | None:
    """Any tool with a `resize` method takes the two keys."""
    return getattr(app.state(Toolbox).tool(app), "resize", None)


def _resize(factor: float, app: App) -> None:
    if resize := _resizer(app):
        resize(factor)
