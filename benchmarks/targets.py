"""Measures every speed and memory target, and prints each figure beside its target as a Markdown table.

python benchmarks/targets.py CACHE [WORD ...]    CACHE is revision 1; words choose the groups that have one of them

All of it takes about 15 minutes. Each benchmark's own figures go to standard error.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tilewright.editor.bench.runner import yardstick

REFERENCE_YARDSTICK = 1.65  # seconds, on the machine that the targets were set for
LUMBRIDGE, DENSEST = 12850, 12340
HERE = Path(__file__).parent


class Runs:
    """Each is made once, when a figure of it is first wanted."""

    def __init__(self, path, scratch):
        self.path, self.scratch, self.output = path, scratch, cache(self._output)

    def _output(self, *words):
        command = [sys.executable, *map(str, words)]
        home = {**os.environ, "TILEWRIGHT_HOME": tempfile.mkdtemp(dir=self.scratch)}  # with nothing cached
        text = subprocess.run(command, env=home, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
        print(*words, text, file=sys.stderr)
        return text

    def script(self, name, *words):
        return json.loads(self.output(HERE / f"{name}.py", self.path, *words))

    def bench(self, radius=2, camera="near", at=LUMBRIDGE):
        return self._bench(self.path, "--at", at, "--radius", radius, "--camera", camera)

    def blocks(self, times=1):
        return self._bench(self.output(HERE / "hills_and_caves.py", self.scratch / f"hills{times}", times))

    def _bench(self, *words):
        return json.loads(self.output("-P", "-m", "tilewright.editor", "bench", *words, "--json"))


def against_baseline(figures):
    frame, baseline = figures["frame_ms"], figures["baseline_frame_ms"]
    return frame / baseline, f" ({frame:.0f} ms of {baseline:.0f})"


def lumbridge(runs):
    near, wide, one, many = runs.bench(), runs.bench(camera="wide"), runs.bench(0), runs.bench(4)
    yield "Load, nothing cached", near["load_s"], 2, "s"
    yield "Load, the second time", near["load_again_s"], 0.5, "s"
    yield "Frame against the baseline, near", against_baseline(near), 0.2, "x"
    yield "Frame against the baseline, wide", against_baseline(wide), 0.4, "x"
    yield "Picture error, the worse", max(near["picture_error"], wide["picture_error"]), 2, ""
    yield "Systems for a frame", near["scene_ms"], 0.3, "ms"
    yield "The same while the camera turns", near["turning_scene_ms"], 0.3, "ms"
    yield "Systems and panels", near["scene_ms"] + near["ui_ms"], 1.2, "ms"
    yield "The same when no panel rests", near["scene_ms"] + near["awake_ui_ms"], 1.2, "ms"
    yield "Systems, 81 regions against one", many["scene_ms"] / one["scene_ms"], 1.5, "x"
    yield "Draw calls, 81 regions", many["draw_calls"], 16, ""
    yield "Brush step, 81 regions", many["stroke_ms"], 4, "ms"
    yield "Memory", near["rss_mb"], 800, "MB"
    yield "GPU memory", near["gpu_mb"], 192, "MB"


def densest(runs):
    near, wide = runs.bench(at=DENSEST), runs.bench(camera="wide", at=DENSEST)
    yield "Frame against the baseline, near", against_baseline(near), 0.2, "x"
    yield "Frame against the baseline, wide", against_baseline(wide), 0.4, "x"
    yield "Picture error, the worse", max(near["picture_error"], wide["picture_error"]), 2, ""


def whole_world(runs):
    far, flight, chart = runs.bench(8, "wide"), runs.script("flight"), runs.script("world_map")
    yield "Systems, 17 x 17 regions against one", far["scene_ms"] / runs.bench(0, "wide")["scene_ms"], 2, "x"
    yield "Wide frame, 17 x 17 against 5 x 5", far["frame_ms"] / runs.bench(camera="wide")["frame_ms"], 3, "x"
    yield "Flying over all of it, 99% of frames", flight["p99_ms"], 8, "ms"
    yield "Its memory", max(flight["rss_mb_by_lap"]), 1536, "MB"
    yield "World map", chart["first_s"], 20, "s"
    yield "World map, the second time", chart["again_s"], 1, "s"


def block_map(runs):
    one, ten = runs.blocks(), runs.blocks(10)
    yield "Open, light and mesh", one["load_s"], 1.5, "s"
    yield "Memory", one["rss_mb"], 500, "MB"
    yield "Change a cell", one["cell_ms"], 8, "ms"
    yield "Fill 64³", one["fill_ms"], 150, "ms"
    yield "Systems for a frame", one["scene_ms"], 0.5, "ms"
    yield "Open ten times the cells", ten["load_s"] / one["load_s"], 12, "x"
    yield "Change a cell among those", ten["cell_ms"], 8, "ms"


def tools(runs):
    figures = runs.script("tools")
    yield "The slowest brush step", max(figures["brush_step_ms"].values()), 8, "ms"
    yield "Select every tree in 5 x 5", figures["select_trees_ms"], 20, "ms"
    yield "Paste a region", figures["paste_region_ms"], 150, "ms"
    yield "Undo that", figures["undo_paste_ms"], 150, "ms"
    yield "Search 50,000 definitions", figures["search_ms"], 16, "ms"
    yield "History of 1,000 strokes", figures["history_mb"], 100, "MB"


def plugins(runs):
    entities = runs.script("entities")
    yield "Ten idle systems", runs.script("plugins")["ten_idle_systems_ms"], 0.05, "ms"
    yield "Move 10,000 entities", entities["query_and_move_ms"], 1, "ms"
    yield "Read every object", entities["read_objects_s"], 5, "s"


def files(runs):
    export, saving = runs.script("export"), runs.script("saving")
    yield "5 x 5 regions to GLB", export["export_s"], 5, "s"
    yield "Its memory", export["rss_mb"], 1024, "MB"
    yield "Its file", export["file_mb"], 100, "MB"
    yield "That of the densest 5 x 5", runs.script("export", DENSEST)["file_mb"], 100, "MB"
    yield "Import 5,000 triangles", runs.script("models")["import_5000_s"], 1, "s"
    yield "Save a region", saving["save_region_ms"], 100, "ms"
    yield "Journal an edit", saving["journal_stroke_ms"], 1, "ms"
    yield "Compare two caches", runs.script("projects")["diff_s"], 1, "s"


def checks(runs):
    figures = runs.script("checks")
    yield "After an edit", max(figures["check_after_placing_ms"], figures["check_after_sculpting_ms"]), 5, "ms"
    yield "Of 5 x 5 regions, the first time", figures["check_5x5_first_s"], 1, "s"
    yield "Of 5 x 5 regions again", figures["check_5x5_s"], 1, "s"
    yield "A path across them", figures["path_ms"], 20, "ms"


def window(runs):
    figures = runs.script("starting")
    yield "Start until it answers", figures["start_s"], 1, "s"
    yield "Idle and paused", figures["idle_percent"], 2, "%"


def graphics_card(runs):
    if "llvmpipe" not in runs.bench()["renderer"]:
        yield "Densest 5 x 5, near", runs.bench(at=DENSEST)["frame_ms"], 1000 / 200, "ms a frame"
        yield "Densest 5 x 5, wide", runs.bench(camera="wide", at=DENSEST)["frame_ms"], 1000 / 200, "ms a frame"
        yield "17 x 17 regions in view", runs.bench(8, "wide")["frame_ms"], round(1000 / 144, 1), "ms a frame"


def judged(result, target, unit, seconds):
    value, aside = result if isinstance(result, tuple) else (result, "")
    limit = target * seconds / REFERENCE_YARDSTICK if unit in ("s", "ms") else target
    cells = f"{rounded(value)} {unit}{aside}", f"{target} {unit}", rounded(limit) if limit != target else ""
    return " | ".join([*map(str.strip, cells), "yes" if value <= limit else "**no**"])


def rounded(value):
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def main(path, *words):
    groups = lumbridge, densest, whole_world, block_map, tools, plugins, files, checks, window, graphics_card
    seconds = sorted(yardstick() for _ in range(3))[1]
    print(f"Yardstick {seconds} s\n\n| Group | Measure | Result | Target | Scaled | Holds |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        runs = Runs(path, Path(scratch))
        for group in (group for group in groups if not words or any(word in group.__name__ for word in words)):
            title = group.__name__.replace("_", " ").capitalize()
            for measure, result, target, unit in group(runs):
                print(f"| {title} | {measure} | {judged(result, target, unit, seconds)} |", flush=True)
                title = ""


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
