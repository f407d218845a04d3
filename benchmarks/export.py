"""Times `tilewright export` of 5 x 5 regions to GLB, from start to exit, and prints the figures as JSON.

python benchmarks/export.py CACHE [REGION]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from tilewright.editor.bench.runner import yardstick

LUMBRIDGE, RUNS = "12850", 3


def once(cache, region, output):
    command = [sys.executable, "-P", "-m", "tilewright.editor", "export", cache, "--at", region, "--radius", "2"]
    started, before, peak = time.perf_counter(), os.times(), 0
    with subprocess.Popen([*command, "-o", output], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in psutil.Process().children(recursive=True)))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4]), peak


def measure(cache, region=LUMBRIDGE):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "block.glb"
        seconds, cpu, peaks = zip(*(once(cache, region, output) for _ in range(RUNS)), strict=True)
        return {
            "yardstick_s": yardstick(),
            "export_s": round(median(seconds), 2),
            "cpu_s": round(median(cpu), 2),
            "rss_mb": max(peaks) >> 20,
            "file_mb": round(output.stat().st_size / 1e6, 1),
        }


if __name__ == "__main__":
    print(json.dumps(measure(*sys.argv[1:])))
