"""Runs a file of Python on a world, with no window and no graphics driver."""

import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from tilewright.editor.app import App
from tilewright.editor.plugins.faults import summary, their_line
from tilewright.editor.plugins.windowless import blaming_plugins, plugins_loaded
from tilewright.editor.watch import Watch
from tilewright.engine.errors import TilewrightError
from tilewright.engine.opening import open_world
from tilewright.engine.progress import showing_progress
from tilewright.engine.world.selection import Selection
from tilewright.engine.world.world import World


class ScriptApp(App):
    """It has a world and a selection, but no document to show them in."""

    @property
    def world(self) -> World | None:
        return self.watches[0].world if self.watches else None

    @property
    def selection(self) -> Selection | None:
        return self.watches[0].selection if self.watches else None


def run_script(script: Path, path: Path, keys: Path | None, plugins: Sequence[str], *, save: bool) -> list[str]:
    """Gives the messages for the user."""
    if not script.is_file():
        raise TilewrightError(f"There is no script {script}. Use: tilewright run SCRIPT PATH")
    with plugins_loaded(app := ScriptApp(), plugins), open_world(path, keys) as world:
        app.watches.append(Watch(world, Selection()))
        with blaming_plugins(app):
            app.tell("opened", world)
        with world.scripted(script.name, one_step=False), world.entities.current(), showing_progress():
            _execute(script, {"world": world, "selection": app.selection, "app": app})
        with blaming_plugins(app):
            app.announce()
            if save and (world.modified or not world.closed):
                world.save()
                app.announce()
            app.tell("closed", world)
        unsaved = ["The script's edits were not saved. Add --save to keep them."] * world.modified
    return [notice.text for notice in app.notices] + unsaved


def _execute(script: Path, names: dict[str, object]) -> None:
    # Last, so that it can import its neighbours, but no file beside it stands in for a library.
    sys.path.append(folder := str(script.resolve().parent))
    arguments, sys.argv = sys.argv, [str(script)]
    try:
        runpy.run_path(str(script), names, "__main__")
    except (Exception, SystemExit) as error:
        if not isinstance(error, SystemExit) or error.code:
            raise TilewrightError(_failure(script, error)) from error
    finally:
        sys.argv = arguments
        sys.path.remove(folder)


def _failure(script: Path, error: BaseException) -> str:
    """Two lines: where and what, then the line itself."""
    if isinstance(error, SyntaxError) and error.lineno and error.filename and Path(error.filename).is_file():
        place, cause, text = (
            f"{error.filename}, line {error.lineno}",
            f"{type(error).__name__}: {error.msg}",
            error.text,
        )
    elif line := their_line(error):
        place, cause, text = f"{line.filename}, line {line.lineno}", summary(error), line.line
    else:
        return f"{script} cannot be read as Python. {summary(error)}. It must be a text file in UTF-8."
    return f"{place}: {cause}" + (f"\n    {text.strip().splitlines()[0][:200]}" if text and text.strip() else "")
