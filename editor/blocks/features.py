"""Everything that is offered only for block maps."""

from tilewright.editor.app import App
from tilewright.editor.blocks import building, tile_set
from tilewright.editor.tools import scatter, sculpt


def register(app: App) -> None:
    building.register(app)
    sculpt.register_for_blocks(app)
    scatter.register_for_blocks(app)
    tile_set.register(app)
