"""The world map, the minimap and going to places."""

from tilewright.editor.app import App
from tilewright.editor.world_map import canvas, go_to, large_map, minimap


def register(app: App) -> None:
    for part in (canvas, large_map, go_to, minimap):
        part.register(app)
