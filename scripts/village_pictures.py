"""The pictures of the demo village: the README's, and those of the OSRS tutorial, made by following it."""

from scripts.studio import editor_on, take


def whole_editor() -> None:
    with editor_on("osrs", (1440, 810)) as editor:
        editor.move(editor.tile(3235, 3227, 0.5))
        editor.click()
        take(editor, "editor")
