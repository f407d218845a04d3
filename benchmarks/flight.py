"""Flies over every part of a cache in real time with rasterising off, and prints frame times and memory as JSON.

python benchmarks/flight.py CACHE [TILES_A_SECOND] [LAPS]
"""

import json
import math
import os
import sys
import time
from pathlib import Path

os.environ["GALLIUM_NOOP"] = "1"

import numpy as np
import psutil

from tilewright.editor.headless import headless_app
from tilewright.engine.gpu.context import choose_backend

FRAME = 1 / 60
HEIGHT = 30
LANE = 8  # regions


def route(regions):
    """The middle of the regions in each square of LANE x LANE that has any, nearest next."""
    squares = {}
    for region in regions:
        x, y = divmod(region, 256)
        squares.setdefault((x // LANE, y // LANE), []).append((x * 64 + 32, y * 64 + 32))
    left = [tuple(np.mean(places, 0)) for places in squares.values()]
    stops = [left.pop(0)]
    while left:
        stops.append(left.pop(min(range(len(left)), key=lambda n: math.dist(left[n], stops[-1]))))
    return stops


def memory_mb():
    process = psutil.Process()
    return sum(each.memory_info().rss for each in (process, *process.children())) >> 20


def fly(path, speed=150, laps=2):
    choose_backend()
    with headless_app() as app:
        document = app.open(Path(path))
        view, camera, stops = document.view, document.camera, route(document.world.regions)
        view.playing, view.cursor = True, (640, 360)
        times, peaks, seen, here = [], [], set(), np.array(stops[0])
        for lap in range(laps):
            peaks.append(0)
            for stop in stops[:: -1 if lap % 2 else 1]:
                while (gap := math.dist(here, stop)) > 1:
                    east, north = stop - here
                    # Empty space is crossed at once.
                    here += (stop - here) * min(1, (speed * FRAME if view.stream.wanted else 64) / gap)
                    camera.eye, camera.yaw = (here[0], HEIGHT, -here[1]), math.atan2(east, north)
                    started = time.perf_counter()
                    document.frame(FRAME)
                    times.append(time.perf_counter() - started)
                    if len(times) % 30 == 0:
                        seen |= view.stream.shown
                        peaks[-1] = max(peaks[-1], memory_mb())
                    time.sleep(max(started + FRAME - time.perf_counter(), 0))
        median, p99, worst = (1000 * np.percentile(times, (50, 99, 100))).round(2).tolist()
        return {
            "regions": len(document.world.regions),
            "regions_shown": len(seen),
            "frames": len(times),
            "median_ms": median,
            "p99_ms": p99,
            "worst_ms": worst,
            "rss_mb_by_lap": peaks,
            "gpu_mb": view.gpu_bytes >> 20,
        }


if __name__ == "__main__":
    print(json.dumps(fly(sys.argv[1], *map(int, sys.argv[2:]))))
