"""Times saves and the journal on a copy of a real cache, and prints medians in milliseconds as JSON.

python benchmarks/saving.py CACHE
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tilewright.editor.bench.runner import yardstick
from tilewright.engine import open_world
from tilewright.engine.osrs.cache import saves
from tilewright.engine.world.journal.recorder import Recorder

LUMBRIDGE, TREE, RUNS = (12850,), 1276, 30


def timed(work):
    """Milliseconds on the clock, and of this thread's own work."""
    clocks = time.perf_counter, time.thread_time
    started = [clock() for clock in clocks]
    work()
    return [1000 * (clock() - start) for clock, start in zip(clocks, started, strict=True)]


def medians(name, times):
    wall, cpu = (round(statistics.median(each), 3) for each in zip(*times, strict=True))
    return {f"{name}_ms": wall, f"{name}_cpu_ms": cpu}


def hill_and_tree(world, step):
    world.heights[0, 3210:3227, 3210:3227] += 8 if step % 2 else -8
    world.place(TREE, 3200 + step % 64, 3205)


def saving(world):
    times = []
    for step in range(RUNS):
        with world.edit("Benchmark"):
            hill_and_tree(world, step)
        times.append(timed(world.save))
    return medians("first_save", times[:1]) | medians("save_region", times)


def journalling(world, folder, name, change):
    """What finishing an edit takes with the journal, less what it takes without."""

    def finishing(rest):
        times = []
        for step in range(RUNS):
            world.begin_edit("Benchmark")
            change(step)
            times.append(timed(world.finish_edit))
            rest()
        return medians(name, times)

    without, recorder = finishing(lambda: time.sleep(0.01)), Recorder(world, folder)
    recorder.writer.flush()
    elsewhere = time.process_time() - time.thread_time()
    recorded = finishing(recorder.writer.flush)
    elsewhere = 1000 * (time.process_time() - time.thread_time() - elsewhere) / RUNS
    recorder.close(keep=False)
    return {key: round(recorded[key] - without[key], 3) for key in recorded} | {
        f"{name}_thread_ms": round(elsewhere, 3)
    }


def measure(path, folder):
    with open_world(path) as world:
        world.save_as(folder / "cache")
        world.rows_in(world.block(LUMBRIDGE, 2))
        stamp = world.copy((3200, 3200, 3264, 3264))
        figures = {
            "yardstick_s": yardstick(),
            **saving(world),
            **journalling(world, folder, "journal_stroke", lambda step: hill_and_tree(world, step)),
            **journalling(world, folder, "journal_paste", lambda step: world.paste(stamp, (3136, 3264), turns=step)),
        }
    figures |= medians("restore", [timed(lambda: saves.restore(folder / "cache"))])
    return figures | medians("compact", [timed(lambda: saves.compact(folder / "cache"))])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(sys.argv[1], Path(scratch))))
