"""`tilewright bench` gives every figure. How large the times are is no matter for a test."""

import json

import numpy as np

from support.commands import run_apart
from support.tiny_cache import TinyCache, box_model
from tilewright.editor.bench.runner import picture_error

PLUGIN = """
import esper

class Watcher(esper.Processor):
    def process(self, dt):
        print("watching")

def register(app):
    print("registering")
    app.add_system(Watcher())
"""
TIMES = ("load_s", "scene_ms", "ui_ms", "stroke_ms", "frame_ms", "gpu_ms", "baseline_frame_ms", "yardstick_s")


def test_bench_prints_one_object_with_every_figure_and_leaves_the_cache_alone(tmp_path):
    tiny = TinyCache()
    tiny.region(key=(1, 2, 3, 4))
    tiny.place(tiny.box_object(), 3232, 3232)
    tiny.place(tiny.box_object(box_model(alpha=100)), 3230, 3230)
    cache = tiny.write(tmp_path / "cache")
    (cache / "xteas.json").rename(tmp_path / "secret.txt")
    (tmp_path / "watcher.py").write_text(PLUGIN)
    before = {path: path.read_bytes() for path in cache.iterdir()}

    options = "--at", 12850, "--camera", "wide", "--keys", "secret.txt", "--plugin", "watcher.py", "--json"
    outcome = run_apart("bench", cache, *options, folder=tmp_path)
    assert outcome.status == 0, outcome.err[-2000:]
    figures = json.loads(outcome.out)
    assert all(figures[name] > 0 for name in TIMES)
    assert figures["load_again_s"] > 0
    assert figures["rss_mb"] > figures["gpu_mb"] >= 1280 * 720 * 12 / 2**20  # colour, ids and depth
    assert figures["triangles"] == 2 * 64 * 64 + 2 * 12
    assert 0 < figures["draw_calls"] <= 16
    assert figures["picture_error"] < 2
    assert figures["renderer"]
    assert (figures["kind"], figures["camera"], figures["regions"]) == ("osrs", "wide", 1)
    assert outcome.err.count("watching") > 3 * 300
    assert {path: path.read_bytes() for path in cache.iterdir()} == before


def test_picture_error_is_the_mean_difference_at_half_size():
    checks = np.kron(np.ones((4, 4)), [[0, 200], [200, 0]]).astype(np.uint8)[..., None].repeat(3, 2)
    assert picture_error(checks, 200 - checks) == 0
    assert picture_error(checks, np.full_like(checks, 90)) == 10
