"""The pictures of the block-map tutorial, made by following it with the starter tiles."""

from scripts.studio import Editor, editor_on, take
from tilewright.engine import TilewrightError

Point = tuple[float, float, float]


def tutorial() -> None:
    with editor_on("blocks") as editor:
        editor.keys("Ctrl+N")
        editor.type("Crypt")
        editor.keys("Enter")
        _first_room(editor)
        _more_rooms(editor)
        _walk(editor)


def _first_room(editor: Editor) -> None:
    _look(editor, (27, 15, 45), (24.5, 1, 34.5))
    editor.click(editor.find("flagstones", within="grid").point())
    editor.keys("5")
    editor.drag(editor.project((20.5, 0, 30.5)), editor.project((28.5, 0, 38.5)))
    editor.click()
    editor.click(editor.find("stone bricks", within="grid").point())
    editor.click("Walls")
    editor.drag(editor.project((20.5, 1, 30.5)), editor.project((28.5, 1, 38.5)))
    editor.move(editor.project((28.5, 3, 38.5)))
    take(editor, "blocks-walls")
    editor.click()

    editor.keys("2")
    for hole in ((24.5, 1.5, 31), (24.5, 2.5, 31), (24.5, 1.5, 39), (24.5, 2.5, 39)):
        editor.click(editor.project(hole))
    furniture: dict[str, list[Point]] = {
        "doorway": [(24.5, 1, 30.8), (24.5, 1, 38.8)],
        "torch": [(22.5, 2.5, 31), (26.5, 2.5, 31)],
        "barrel": [(21.6, 1, 31.6), (21.6, 1, 32.6)],
        "stairs": [(27.5, 1, 32.5)],
    }
    for name, points in furniture.items():
        _hold(editor, name)
        for point in points:
            editor.click(editor.project(point))


def _more_rooms(editor: Editor) -> None:
    editor.keys("Ctrl+F", "Backspace", "Enter")
    editor.app.panels["Map"].wants_focus = True
    editor.settle()
    editor.click(editor.find("sky").point(0.5))
    editor.keys("Ctrl+A")
    editor.fill("Prefab name", "Room")
    editor.keys("Esc")
    _look(editor, (39, 25, 41), (25, 0, 28))
    editor.click("Room")
    editor.move(editor.project((24.5, 0, 25.5)))
    editor.keys("L")
    editor.click()
    editor.move(editor.project((24.5, 0, 16.5)))
    take(editor, "blocks-stamp")
    editor.click()
    editor.keys("L")


def _walk(editor: Editor) -> None:
    _look(editor, (24.5, 30, 38), (24.5, 0, 27))
    editor.keys("0")
    editor.click(editor.project((26.5, 1, 36.5)))
    editor.click("Trigger")
    editor.drag(editor.project((23.5, 1, 14.5)), editor.project((25.5, 1, 15.5)))
    if problems := editor.world.problems():
        raise TilewrightError(f"The tutorial's dungeon has a problem: {problems[0].message}")
    editor.keys("Esc")
    editor.move(editor.project((23.5, 1, 33.5)))
    editor.keys("F5")
    editor.step(20)
    take(editor, "blocks-walk")


def _look(editor: Editor, eye: Point, at: Point) -> None:
    editor.document.camera.eye = eye
    editor.document.camera.look_at(at)
    editor.settle()


def _hold(editor: Editor, name: str) -> None:
    editor.keys("Ctrl+F")
    editor.type(name)
    editor.keys("Enter")
