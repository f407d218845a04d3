"""Saving, stamping, renaming, moving and deleting prefabs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.prefabs import files
from tilewright.editor.prefabs.files import prefab_name
from tilewright.editor.prefabs.librarian import librarian_of
from tilewright.editor.prefabs.shelf import Shelf
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask, buttons
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.transform.stamp import Stamping, is_stamping, take_up
from tilewright.editor.tools.transform.transformer import transformer_of
from tilewright.engine import TilewrightError
from tilewright.engine.stamps import stamp_of
from tilewright.engine.world.prefab import Prefab

LOSS = "They lose their prefab, and are left out when a map is next opened. To keep them, unlink them first."


class NameDialog(Struct, eq=False):
    """It stays open if the name is refused."""

    title: str
    verb: str
    name: str
    then: Callable[[str], object]
    width: float = 400
    problem: str = ""

    def draw(self, app: App) -> bool:
        if imgui.is_window_appearing() or (self.problem and imgui.is_key_pressed(imgui.Key.enter)):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        self.name = imgui.input_text("##New name", self.name, imgui.InputTextFlags_.auto_select_all)[1]
        if self.problem:
            widgets.note(self.problem, theme.ERROR)
        if (pressed := buttons([self.verb, "Cancel"])) == self.verb:
            try:
                self.then(self.name)
            except TilewrightError as error:
                self.problem = str(error)
                return False
        return pressed is not None


def save_selection(app: App) -> None:
    document, shelf = app.document, app.document.state(Shelf)
    path = files.prefab_path(shelf.destination(app), shelf.name)
    document.world.drop_preview()
    prefab = transformer_of(app).take(document)
    if not (len(prefab.rows) or (prefab.filled & prefab.held).any()):
        raise TilewrightError("The selection is empty. Select something to make a prefab of.")
    if stamp_of(path) is None:
        _save(app, prefab, path)
        return
    text = f"There is a prefab called {prefab_name(path)}."
    if dependants := librarian_of(app).dependants(app, path):
        text += f" {dependants} They will all change."
    ask(app, Question("Replace the prefab?", text, {"Replace": partial(_save, app, prefab, path)}))


def _save(app: App, prefab: Prefab, path: Path) -> None:
    prefab.save(path)
    librarian_of(app).saved(app)
    shelf = app.document.state(Shelf)
    shelf.name = shelf.text = ""
    shelf.forget(path)
    folder = f'"{shelf.listing.folders.get(path.parent, path.parent)}"'
    app.notify(f"Saved {prefab_name(path)} in {folder}. Click it to stamp it.")


def stamp(app: App, path: Path) -> None:
    """A map that links to the user's own library cannot be handed on, so those prefabs start as copies."""
    document, prefab = app.document, librarian_of(app).load(app, path)
    shelf, own = document.state(Shelf), path.is_relative_to(files.world_folder(document.world))
    if own != shelf.stamped_own:
        shelf.stamped_own = document.state(Stamping).linked = own
    take_up(app, prefab_name(path), prefab, path)


def ask_for_folder(app: App) -> None:
    shelf = app.document.state(Shelf)
    parent = shelf.destination(app)

    def make(name: str) -> None:
        shelf.folder = files.make_folder(parent, name)
        shelf.forget()

    ask(app, NameDialog(f"New folder in {shelf.listing.folders[parent]}", "Create", "", make))


def remove_folder(app: App, folder: Path) -> None:
    """Only an empty one."""
    with files.changing(folder):
        if other := next(folder.iterdir(), None):
            raise TilewrightError(f"{folder} still holds {other.name}. Only an empty folder is removed.")
        folder.rmdir()
    app.document.state(Shelf).forget()


def ask_to_rename(app: App, path: Path) -> None:
    def rename(name: str) -> None:
        move(app, path, files.prefab_path(path.parent, name), "Rename")

    ask(app, NameDialog("Rename the prefab", "Rename", prefab_name(path), rename))


def move(app: App, source: Path, target: Path, verb: str = "Move") -> None:
    if source == target:
        return
    _require_closed(app, source)
    files.require_free(target, source)

    def carry_out() -> None:
        librarian_of(app).move(source, target)
        _follow(app, source, target)

    if dependants := librarian_of(app).dependants(app, source):
        ask(app, Question("Break its links?", f"{dependants} {LOSS}", {verb: carry_out}))
    else:
        carry_out()


def ask_to_delete(app: App, path: Path) -> None:
    _require_closed(app, path)

    def delete() -> None:
        with files.changing(path):
            path.unlink(missing_ok=True)
        _follow(app, path, None)

    text = f"This deletes {path}. Undo cannot bring it back."
    if dependants := librarian_of(app).dependants(app, path):
        text += f"\n\n{dependants} {LOSS}"
    ask(app, Question("Delete the prefab?", text, {"Delete": delete}))


def _require_closed(app: App, path: Path) -> None:
    if any(document.world.path == path for document in app.documents):
        raise TilewrightError(f"{path.name} is open in a tab. Close that first.")


def _follow(app: App, source: Path, target: Path | None) -> None:
    """Each tab's list and stamp keep up with the file."""
    for document in app.documents:
        document.state(Shelf).forget(target)
        if (held := document.state(Stamping)).path == source:
            held.path = target
            held.name, held.prefab = (prefab_name(target), held.prefab) if target else ("", None)
    if is_stamping(app) and app.document.state(Stamping).prefab is None:
        app.state(Toolbox).put_down(app)
