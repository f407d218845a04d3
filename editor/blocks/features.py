"""Everything that is offered only for block maps."""

from tilewright.editor.app import App
from tilewright.editor.blocks import building, tile_set


def register(app: App) -> None:
    building.register(app)
    tile_set.register(app)
