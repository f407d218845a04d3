"""Times the start of the editor in a real window, and what it costs when idle, and prints them as JSON.

python benchmarks/starting.py CACHE
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tilewright.engine.gpu.context import has_display

STARTS, SETTLING_SECONDS, IDLE_SECONDS = 3, 8, 10
# The second frame takes the events that came during the first, which is on the screen by then.
PROBE = """
import time

import esper

class Probe(esper.Processor):
    def __init__(self, app):
        self.app, self.frames = app, 0

    def process(self, dt):
        view = self.app.document.view
        view.playing = False
        self.frames += 1
        if self.frames == 2:
            print(time.process_time(), flush=True)
        if self.frames > 2 and not (view.busy or view.stream.unkept or view.workers.busy):
            self.app.pause(self, True)
            print("loaded", flush=True)

def register(app):
    app.add_system(Probe(app), "input")
"""


@contextmanager
def display():
    """What the environment needs for a window."""
    if has_display():
        yield {}
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {"DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


@contextmanager
def editor(cache, environment):
    """The process, and the seconds by the clock and of its processor time until it answered."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        (probe := Path(home) / "probe.py").write_text(PROBE)
        command = [sys.executable, "-m", "tilewright.editor", cache, "--radius", "2", "--plugin", probe]
        environment = {**os.environ, **environment, "TILEWRIGHT_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            try:
                busy = float(process.stdout.readline())
                yield process, (time.perf_counter() - started, busy)
            finally:
                for each in (*psutil.Process(process.pid).children(), process):
                    each.kill()


def idle_percent(process):
    """Of one core, with the workers."""
    process.stdout.readline()
    time.sleep(SETTLING_SECONDS)
    family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
    for each in family:
        each.cpu_percent()
    time.sleep(IDLE_SECONDS)
    return round(sum(each.cpu_percent() for each in family), 1)


def measure(cache, environment):
    with editor(cache, environment) as (process, _):  # the first start may have bytecode and shaders to compile
        idle = idle_percent(process)
    starts = []
    for _ in range(STARTS):
        with editor(cache, environment) as (_, times):
            starts.append(times)
    clock, busy = (round(statistics.median(times), 3) for times in zip(*starts, strict=True))
    return {"start_s": clock, "start_cpu_s": busy, "idle_percent": idle}


if __name__ == "__main__":
    with display() as needed:
        print(json.dumps(measure(sys.argv[1], needed), indent=2))
