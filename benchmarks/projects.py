"""Times comparing, merging, and saving and building a project.

python benchmarks/projects.py CACHE    prints JSON

The cache is copied. A diff is from opening both paths to the finished report; `diff_command_s` is the whole command.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from tilewright.editor.bench.runner import yardstick
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.merging import merge_paths
from tilewright.engine.osrs.project.opening import build_project
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.merging.report import report

ROUNDS = 5


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def rework(world: OsrsWorld, plane: int = 0) -> None:
    """Every height of one region's plane, and one of its objects."""
    (_, west, south), (_, east, north) = world.block(None, 0)
    with world.edit("Rework"):
        world.heights[plane, west:east, south:north] += 16
        world.remove(world.objects(box=(west, south, east, north))[-plane])


def diff(first: Path, second: Path) -> None:
    with open_world(first) as before, open_world(second) as after:
        assert len(report(before.ledger, after.ledger)["regions"]) == 1


def measure(path: Path, folder: Path) -> dict[str, float]:
    base, changed, ours, theirs = (folder / name for name in ("base", "changed", "ours", "theirs"))
    with open_world(path) as world:
        world.save_as(base)
        world.save_as(changed)
        rework(world)
        world.save()
    saves = []
    for plane, project in enumerate((ours, theirs)):
        with open_world(base) as world:
            world.save_as_project(project)
            for _ in range(ROUNDS):
                rework(world, plane)
                saves.append(seconds(world.save))
    command = [sys.executable, "-P", "-m", "tilewright.editor", "diff", base, changed]
    figures = {
        "diff_s": median(seconds(lambda: diff(base, changed)) for _ in range(ROUNDS)),
        "diff_command_s": median(seconds(lambda: subprocess.run(command, capture_output=True)) for _ in range(3)),
        "project_save_ms": 1000 * median(saves),
        "project_open_s": median(seconds(lambda: open_world(ours).close()) for _ in range(ROUNDS)),
        "merge_s": seconds(lambda: merge_paths(base, ours, theirs, folder / "merged")),
    }
    shutil.rmtree(changed)
    figures["build_s"] = seconds(lambda: build_project(ours, folder / "built"))
    return {name: round(figure, 3) for name, figure in figures.items()} | {"yardstick_s": yardstick()}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            print(json.dumps(measure(Path(sys.argv[1]), Path(scratch))))
    except TilewrightError as error:
        sys.exit(str(error))
