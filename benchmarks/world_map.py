"""Times the world map of a whole cache: first with nothing kept on disk, and then again.

python benchmarks/world_map.py PATH    prints JSON

Each time runs from opening the path until the last picture is on the GPU, with 30 updates a second as in the editor.
"""

import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tilewright.editor.bench.runner import yardstick
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.gpu.context import open_window
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.osrs.world_map.chart import JOBS_A_WORKER, Chart
from tilewright.engine.osrs.world_map.sheets import SIDE
from tilewright.engine.workers import Workers

FRAME = 1 / 30


def draw_all(path: Path, kept_in: Path) -> tuple[float, int]:
    """The seconds taken, and the count of regions."""
    from tilewright.engine.gpu.pictures import Pictures  # which needs the window's choice of backend

    started, pictures = time.perf_counter(), Pictures(SIDE)
    with open_world(path) as world, closing(Workers()) as workers:
        if not isinstance(world, OsrsWorld):
            raise TilewrightError(f"{path} has no world map. Give a cache.")
        chart = Chart(world, workers, 0, kept_in)
        while chart.undrawn:
            frame_end = time.perf_counter() + FRAME
            for patch in chart.update((3232, 3232), (), whole=True, most_jobs=JOBS_A_WORKER * workers.count):
                pictures.write(*patch)
            if chart.problem:
                raise TilewrightError(chart.problem)
            time.sleep(max(frame_end - time.perf_counter(), 0))
        seconds = time.perf_counter() - started
        pictures.keep_only(())
        return round(seconds, 3), len(world.regions)


def measure(path: Path) -> dict[str, float]:
    with closing(open_window()), tempfile.TemporaryDirectory() as folder:
        (first, regions), (again, _) = (draw_all(path, Path(folder)) for _ in range(2))
        disk_mb = round(sum(file.stat().st_size for file in Path(folder).iterdir()) / 2**20, 1)
    return {"regions": regions, "first_s": first, "again_s": again, "disk_mb": disk_mb, "yardstick_s": yardstick()}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(json.dumps(measure(Path(sys.argv[1]))))
    except TilewrightError as error:
        sys.exit(str(error))
