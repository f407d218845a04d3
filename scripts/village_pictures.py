"""The pictures of the demo village: the README's, and those of the OSRS tutorial, made by following it."""

import math
from pathlib import Path

from scripts.studio import Editor, editor_on, take, wait_for
from tilewright.engine.world.box import Box

MONUMENT = (3273, 3198)
OBELISK = """\
v -0.4 0 -0.4 0.5 0.5 0.55
v 0.4 0 -0.4 0.5 0.5 0.55
v 0.4 0 0.4 0.5 0.5 0.55
v -0.4 0 0.4 0.5 0.5 0.55
v -0.25 2.4 -0.25 0.9 0.9 0.9
v 0.25 2.4 -0.25 0.9 0.9 0.9
v 0.25 2.4 0.25 0.9 0.9 0.9
v -0.25 2.4 0.25 0.9 0.9 0.9
v 0 3 0 1 0.8 0.2
f 1 5 6 2
f 2 6 7 3
f 3 7 8 4
f 4 8 5 1
f 5 9 6
f 6 9 7
f 7 9 8
f 8 9 5
"""


def whole_editor() -> None:
    with editor_on("osrs", (1440, 810)) as editor:
        editor.click("Cherry tree")
        editor.keys("1")
        _look(editor, 3233, 3231, distance=36, yaw=8, pitch=30)
        editor.click(editor.tile(3235, 3227, 0.5))
        _smooth(editor)
        editor.move("Inspector")
        take(editor, "editor")


def tutorial() -> None:
    with editor_on("osrs") as editor:
        folder = editor.world.path.parent
        editor.menu("Project", "Save as project...")
        editor.fill("Name", "Home")
        editor.keys("Ctrl+G")
        editor.type("3276, 3200")
        editor.keys("Enter")
        _look(editor, 3276, 3201, distance=24, yaw=0, pitch=34)
        _build(editor)
        _add_objects(editor, folder / "Obelisk.obj")
        _add_markers(editor)
        _smooth(editor)
        editor.move("Markers")
        take(editor, "osrs-home")

        editor.click(editor.tile(*MONUMENT))
        editor.keys("Ctrl+Shift+M")
        wait_for(editor, "1 error")
        editor.click("Fix")
        take(editor, "osrs-problem")
        editor.click("Move to a free tile")

        editor.keys("1", "Ctrl+S")
        editor.menu("Project", "Show my edits")
        wait_for(editor, "After")
        take(editor, "osrs-edits")


def _build(editor: Editor) -> None:
    editor.keys("6")
    editor.click("House")
    editor.click("2")
    editor.keys("Esc")
    editor.drag(editor.tile(3274, 3201), editor.tile(3281, 3205))
    editor.keys("5")
    for tile in ((3278, 3200), (3278, 3197), (3275, 3195), (3270, 3195)):
        editor.click(editor.tile(*tile))
    editor.keys("Enter")


def _add_objects(editor: Editor, model: Path) -> None:
    model.write_text(OBELISK)
    editor.drop(model)
    wait_for(editor, "Footprint")
    editor.click("Import")
    editor.click(editor.tile(*MONUMENT))
    for name, tiles in (("Cherry tree", [(3270, 3202), (3281, 3194)]), ("Lamp post", [(3280, 3198)])):
        editor.keys("Ctrl+F")
        editor.type(name)
        editor.keys("Enter")
        for tile in tiles:
            editor.click(editor.tile(*tile))


def _add_markers(editor: Editor) -> None:
    editor.keys("Ctrl+F", "Ctrl+A", "Backspace")
    editor.click("Markers (0)")
    editor.click("Zone")
    editor.drag(editor.tile(3269, 3193), editor.tile(3283, 3207))
    editor.fill("Name", "Home")
    editor.click("Spawn")


def _look(editor: Editor, x: int, y: int, *, distance: float, yaw: float, pitch: float) -> None:
    """At a tile. The angles are in degrees."""
    camera = editor.document.camera
    camera.eye = editor.world.scenery.centre(Box.of_cell((0, x, y)))
    camera.yaw, camera.pitch = math.radians(yaw), math.radians(pitch)
    camera.move(-distance * camera.axes()[2])
    editor.settle()


def _smooth(editor: Editor) -> None:
    editor.menu("View", "Picture", "Anti-aliasing")
