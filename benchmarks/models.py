"""Times the import of models into a copy of a cache, and prints seconds as JSON.

python benchmarks/models.py CACHE
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from tilewright.editor.bench.runner import yardstick
from tilewright.engine import open_world, tools


def write_ring(path, around, across):
    """Of 2 x around x across triangles, with a colour for each vertex."""
    a, b = (np.indices((around, across)).reshape(2, -1).T * 2 * np.pi / (around, across)).T
    points = np.column_stack([(1.5 + np.cos(b) / 2) * np.cos(a), np.sin(b) / 2, (1.5 + np.cos(b) / 2) * np.sin(a)])
    first = np.arange(around * across).reshape(around, across) + 1
    quads = np.stack([first, np.roll(first, -1, 1), np.roll(first, (-1, -1), (0, 1)), np.roll(first, -1, 0)], -1)
    with path.open("w") as file:
        np.savetxt(file, np.hstack([points, np.abs(np.sin(points))]), "v" + " %.6f" * 6)
        np.savetxt(file, quads.reshape(-1, 4), "f %d %d %d %d")
    return path


def timed(name, work):
    started, used = time.perf_counter(), sum(psutil.Process().cpu_times()[:4])
    work()
    used = sum(psutil.Process().cpu_times()[:4]) - used
    return {f"{name}_s": round(time.perf_counter() - started, 2), f"{name}_cpu_s": round(used, 2)}


def measure(source, folder):
    cache = shutil.copytree(source, folder / "cache", copy_function=shutil.copyfile)
    cache.chmod(0o755)
    small, large = write_ring(folder / "small.obj", 100, 25), write_ring(folder / "large.obj", 500, 100)
    figures = {"yardstick_s": yardstick()}
    with open_world(cache) as world:

        def bring(path):
            with world.edit("Benchmark"):
                tools.import_model(world, path)

        figures |= timed("import_5000", lambda: bring(small))
        figures |= timed("save_import", world.save)
        figures |= timed("import_100000", lambda: bring(large))
    command = [sys.executable, "-P", "-m", "tilewright.editor", "import", small, cache]
    return figures | timed("import_command", lambda: subprocess.run(command, check=True, capture_output=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(sys.argv[1]), Path(scratch))))
