"""The tools and panels that build a block map."""

from tilewright.editor.app import App
from tilewright.editor.blocks.building import actions, map_panel, stage
from tilewright.editor.blocks.building.brushes import Erase, Tint
from tilewright.editor.blocks.building.eyedropper import PickPiece
from tilewright.editor.blocks.building.fills import Fill, Replace
from tilewright.editor.blocks.building.footing import BlockFooting
from tilewright.editor.blocks.building.librarian import BlockLibrarian
from tilewright.editor.blocks.building.place import PlaceTile
from tilewright.editor.blocks.building.shapes import DrawShape
from tilewright.editor.blocks.building.stamp import Stamp
from tilewright.editor.blocks.hand import KIND
from tilewright.editor.prefabs.librarian import Librarians
from tilewright.editor.tools.select.footing import Footings
from tilewright.editor.tools.transform.mover import Mover


def register(app: App) -> None:
    for tool in (Erase, Tint, PlaceTile, DrawShape, Fill, Replace, Stamp, PickPiece):
        app.add_tool(tool())
    app.state(Footings)[KIND[0]] = BlockFooting()
    app.state(Footings)[KIND[0]].mover = Mover()
    actions.register(app)
    stage.register(app)
    app.add_panel("Map", map_panel.draw, dock="right", kinds=KIND)
    app.state(Librarians)[KIND[0]] = BlockLibrarian()
