"""Starts the editor."""

import gc
import os
from collections.abc import Sequence
from pathlib import Path

from tilewright.editor.demo import demo_path
from tilewright.editor.error_log import logging_crashes
from tilewright.editor.settings import load_settings
from tilewright.engine.gpu.context import open_window
from tilewright.engine.opening import open_world
from tilewright.engine.osrs.project import BaseMovedError

BRIEF_COLLECTIONS = 700  # objects made between two of them


def run_editor(
    path: Path | None, keys: Path | None, at: Sequence[int] | None, radius: int | None, plugins: Sequence[str]
) -> None:
    """Without a path, the demo village opens under the start screen."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's others would spin on the cores that the workers need
    moved = None
    try:
        world = open_world(path or demo_path(), keys)
    except BaseMovedError as error:  # the window asks where it is
        world, moved, at = open_world(demo_path()), error, None
    with world, logging_crashes():
        world.block(at, 0)  # bad input is refused before a window flashes up
        settings, warning = load_settings()
        window = open_window(*(min(max(side, 480), 7680) for side in settings.window), visible=True)
        from tilewright.editor.last_view import resume
        from tilewright.editor.projects.commands import ask_for_base
        from tilewright.editor.recovery.journals import Journals
        from tilewright.editor.shell.shell import Shell
        from tilewright.editor.shell.sizing import fit_window
        from tilewright.editor.start_screen.screen import StartScreen

        fit_window(window, settings.window)
        shell = Shell(window, settings)
        try:
            shell.start(world, at, radius, plugins)
            if moved:
                ask_for_base(shell.app, moved, keys)
            else:
                settings.remember(world.path, keys and keys.absolute())
            if path and at is None and radius is None and not moved:
                resume(shell.app, shell.app.document)
            if warning:
                shell.app.notify(warning, "warning")
            if path is None:
                shell.app.state(StartScreen).show(shell.app)
            gc.freeze()  # or each full collection would walk every module, which takes longer than a frame
            gc.set_threshold(BRIEF_COLLECTIONS)
            gc.enable()
            shell.run()
        finally:
            shell.app.state(Journals).interrupted = shell.app.running
            shell.close()
            window.close()
