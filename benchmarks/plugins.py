"""Times what idle plugins cost the editor, and a reload, and prints medians as JSON. Nothing is saved.

python benchmarks/plugins.py CACHE
"""

import json
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from tilewright.editor.bench.runner import yardstick
from tilewright.editor.bench.setup import FRAME, SIZE, median_ms
from tilewright.editor.settings import Settings
from tilewright.engine import open_world
from tilewright.engine.gpu.context import open_window

PLUGINS, BATCH = 10, 100
IDLE = """
import esper

class Idle(esper.Processor):
    def process(self, dt):
        pass

def register(app):
    app.add_system(Idle())
"""


def measure(path, folder):
    window = open_window(*SIZE)
    from tilewright.editor.plugins.manager import Plugins
    from tilewright.editor.shell.blank import blank_frame
    from tilewright.editor.shell.running import run_systems
    from tilewright.editor.shell.shell import Shell

    files = [folder / f"idle_{number}.py" for number in range(PLUGINS)]
    for file in files:
        file.write_text(IDLE)
    shell = Shell(window, Settings())
    app, plugins = shell.app, shell.app.state(Plugins)
    app.workers, run = 0, partial(run_systems, app)
    shell.start(open_world(path), None, 0, list(map(str, files)))
    shell.frame(FRAME)

    def frame_ms():
        with blank_frame():
            return median_ms(lambda _: [app.document.frame(FRAME, run) for _ in range(BATCH)], 100, 5) / BATCH

    # The editor's own systems are paused, since their time varies by more than what is being measured.
    for system, _ in app.systems:
        app.pause(system, system not in app.plugin_systems)
    with_ten = frame_ms()
    figures = {
        "look_for_changes_ms": median_ms(lambda _: [plugin.has_changed() for plugin in plugins.known], 50, 2),
        "reload_plugin_ms": median_ms(lambda _: plugins.reload(app, plugins.known[0]), 20, 1),
    }
    for plugin in plugins.known:
        plugins.set_enabled(app, plugin, False)
    figures["ten_idle_systems_ms"] = round(with_ten - frame_ms(), 4)
    shell.close()
    return figures | {"yardstick_s": yardstick()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["TILEWRIGHT_HOME"] = home  # without the user's own plugins
        print(json.dumps(measure(sys.argv[1], Path(home))))
