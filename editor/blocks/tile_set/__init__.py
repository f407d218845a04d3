"""The panels that show and edit a tile set."""

from tilewright.editor.app import App
from tilewright.editor.blocks.hand import KIND
from tilewright.editor.blocks.tile_set import adding, commands, tile_panel, tiles_panel
from tilewright.editor.blocks.tile_set.reloading import ReloadSystem


def register(app: App) -> None:
    app.add_panel("Tiles", tiles_panel.draw, dock="left", kinds=KIND)
    app.add_panel("Tile", tile_panel.draw, dock="right", kinds=KIND)
    app.add_action("Find a tile", commands.find, keys="Ctrl+F", menu="Edit", group=4, kinds=KIND)
    app.add_action("Rename the tile in hand", commands.start_renaming, keys="F2", menu="Edit", group=4, kinds=KIND)
    app.add_action("Add tiles...", adding.browse, menu="File", group=2, kinds=KIND)
    app.add_system(ReloadSystem(app), "streaming")
    app.drop_takers.append(adding.take_drop)
