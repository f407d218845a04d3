"""Times checks and path finding on a real cache and on a large block map, and prints JSON. Nothing is saved.

python benchmarks/checks.py CACHE
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from hills_and_caves import write_map

from tilewright.engine import open_world
from tilewright.engine.blocks.walking.build import Build
from tilewright.engine.blocks.walking.floors import footing
from tilewright.engine.blocks.walking.walker import Walker
from tilewright.engine.osrs.walking.district import survey
from tilewright.engine.world.checks.live import LiveProblems
from tilewright.engine.world.checks.running import finished
from tilewright.engine.world.flood import waves

BLOCK, COURTYARD, OAK = (3072, 3072, 3392, 3392), (3222, 3218, 0), 1276


def cpu_ms(work):
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def median_ms(work, times):
    return round(statistics.median(cpu_ms(work) for _ in range(times)), 2)


def after_edits(world, edit, times):
    """Until the list is current: the median, and the longest step that a frame cannot interrupt."""
    live, totals, steps = LiveProblems(world), [], []
    for number in range(times + 1):
        with world.edit("Benchmark"):
            edit(number)
        parts = [cpu_ms(live.follow)]
        while live.busy:
            parts.append(cpu_ms(lambda: live.work(1e-4)))
        parts.append(cpu_ms(live.problems))
        if number:
            totals.append(sum(parts))
            steps += parts
    return round(statistics.median(totals), 2), round(max(steps), 2)


def longest_path(world):
    """Between the two tiles of the block that are the most steps apart, nearly."""
    routes, ends = finished(survey(world, start := (0, *COURTYARD[:2]))).routes, []
    for _ in range(2):
        *_, last = waves(routes.unseen(), np.array([routes.number_of(start)]), routes.onward)
        ends.append(start := tuple(routes.cells_of(last)[0].tolist()))
    return {"path_ms": median_ms(lambda: routes.path(*ends), 15), "path_tiles": len(routes.path(*ends))}


def measure_cache(path):
    with open_world(path) as world:
        figures = {"check_5x5_first_s": round(cpu_ms(lambda: world.problems(BLOCK)) / 1000, 3)}
        figures["check_5x5_s"] = round(median_ms(lambda: world.problems(BLOCK), 3) / 1000, 3)

        figures |= longest_path(world)

        def place(number):
            world.place(OAK, 3205 + number, 3215 + number % 9)

        def sculpt(number):
            world.heights[0, 3205 + number : 3221 + number, 3210:3226] += 16

        figures["check_after_placing_ms"] = after_edits(world, place, 40)[0]
        figures["check_after_sculpting_ms"] = after_edits(world, sculpt, 40)[0]
        with world.edit("Start"):
            world.markers.add("spawn", COURTYARD)
        figures["check_with_reach_ms"], figures["reach_longest_step_ms"] = after_edits(world, place, 3)
        return figures


def measure_blocks(folder):
    with open_world(write_map(folder / "hills")) as world:

        def build(number):
            world.tiles[100 + number, 60, 100] = 1 + number % 2 + 2 * (world.tiles[100 + number, 60, 100] > 0)

        figures = {"blocks_check_after_edit_ms": after_edits(world, build, 40)[0]}
        feet = footing(world, (128, 63, 128), Build())
        with world.edit("Markers"):
            world.markers.add("spawn", feet.astype(int))
            world.markers.add("trigger", (60, 0, 60), (1, 64, 1))
        figures["blocks_check_with_reach_ms"], figures["blocks_reach_longest_step_ms"] = after_edits(world, build, 2)
        walker, east = Walker(world, feet, Build()), np.array([1.0, 0, 0])
        return figures | {"blocks_walk_frame_ms": median_ms(lambda: walker.advance(1 / 60, east, jump=True), 200)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure_cache(sys.argv[1]) | measure_blocks(Path(scratch))))
