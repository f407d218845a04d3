"""The tools and panels that build a block map."""

from tilewright.editor.app import App


def register(app: App) -> None:
    pass
