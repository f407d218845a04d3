"""Everything that is offered only for block maps."""

from tilewright.editor.app import App
from tilewright.editor.blocks import building, tile_set
from tilewright.editor.tools import path, scatter, sculpt
from tilewright.editor.tools.path.blocks import BlockPath


def register(app: App) -> None:
    path.add_curve_tool(app, BlockPath(), "tile path")
    building.register(app)
    sculpt.register_for_blocks(app)
    scatter.register_for_blocks(app)
    tile_set.register(app)
