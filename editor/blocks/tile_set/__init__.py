"""The panels that show and edit a tile set."""

from tilewright.editor.app import App


def register(app: App) -> None:
    pass
