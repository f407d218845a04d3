"""Runs a frame's systems in the window, where each is timed and one that fails does not stop the rest."""

from collections import deque
from time import perf_counter

import esper

from tilewright.editor.app import App
from tilewright.editor.shell.blank import scopes_now
from tilewright.editor.shell.guard import recover

FRAMES = 120


class Timings:
    def __init__(self) -> None:
        self.frames: deque[dict[int, float]] = deque(maxlen=FRAMES)  # seconds, by `id` of the system


def run_systems(app: App, seconds: float) -> None:
    """Takes the place of `esper.process`, whose own timing is in whole milliseconds."""
    document, scopes, spent = app.document, scopes_now(), {}
    esper.clear_dead_entities()
    for system, _ in (systems := document.systems):
        if document.systems is not systems and all(system is not each for each, _ in document.systems):
            continue  # its plugin has just been switched off
        started = perf_counter()
        try:
            system.process(seconds)
        except (Exception, SystemExit) as error:
            recover(app, scopes, error, system)
        spent[id(system)] = perf_counter() - started
    document.state(Timings).frames.append(spent)
